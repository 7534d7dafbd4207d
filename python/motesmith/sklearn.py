"""A scikit-learn classifier whose predictions are those of the exported C."""

from collections.abc import Mapping, Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted

from motesmith._arrays import columns_of, names_of
from motesmith._search import search


class MotesmithClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """`fit` runs a search, which `study_` then holds. Each parameter is as in `motesmith.search`."""

    def __init__(
        self,
        board: str = "nucleo-f446re",
        *,
        time: str | float | None = None,
        trials: int | None = None,
        seed: int | None = None,
        jobs: int | None = None,
        ram: str | int | None = None,
        flash: str | int | None = None,
        latency: str | float | None = None,
        energy: str | None = None,
        load: str | float | None = None,
        rate_hz: float | None = None,
        channels: Sequence[str] | None = None,
        task: Mapping[str, Any] | None = None,
        strategy: str | None = None,
        cluster: str | None = None,
    ) -> None:
        self.board, self.time, self.trials, self.seed, self.jobs = board, time, trials, seed, jobs
        self.ram, self.flash, self.latency, self.energy = ram, flash, latency, energy
        self.rate_hz, self.channels, self.task = rate_hz, channels, task
        self.strategy, self.cluster, self.load = strategy, cluster, load

    def fit(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        names = names_of(y, "y")
        check_classification_targets(y)
        classes = np.unique(np.asarray(y))
        if len(np.unique(names)) < len(classes):
            raise ValueError("some labels in y differ only by spaces or accents' forms. Spell them alike.")
        self.study_, self.classes_ = search(X, names, groups, **self.get_params()), classes
        self.n_features_in_ = np.shape(X)[1]
        self.__dict__.pop("feature_names_in_", None)
        if columns := columns_of(X):
            self.feature_names_in_ = np.array(columns, object)
        return self

    def predict_proba(self, X: ArrayLike) -> NDArray[np.float64]:
        check_is_fitted(self)
        order = [self.study_.labels.index(name) for name in names_of(self.classes_, "y")]
        return self.study_.outputs(X)[:, order]

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        check_is_fitted(self)
        # A tie goes to the earlier label in the study's order, as on the device.
        classes = dict(zip(names_of(self.classes_, "y"), self.classes_, strict=True))
        return np.array([classes[str(label)] for label in self.study_.predict(X)], self.classes_.dtype)
