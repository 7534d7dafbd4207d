"""A scikit-learn classifier whose predictions are those of the exported C."""

import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted

from motesmith._files import examples_of
from motesmith._search import search
from motesmith._study import Study


class MotesmithClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """`fit` runs a search, which `study_` then holds. The parameters are those of `motesmith.search`."""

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
        latency: str | None = None,
        energy: str | None = None,
        rate_hz: float | None = None,
        channels: Sequence[str] | None = None,
        task: Mapping[str, Any] | None = None,
    ) -> None:
        self.board, self.time, self.trials, self.seed, self.jobs = board, time, trials, seed, jobs
        self.ram, self.flash, self.latency, self.energy = ram, flash, latency, energy
        self.rate_hz, self.channels, self.task = rate_hz, channels, task

    def fit(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        check_classification_targets(y)
        examples = examples_of(X)
        self.study_ = search(examples, np.asarray(y).astype(str), groups, **self.get_params())
        self.classes_ = np.unique(np.asarray(y))
        self.n_features_in_ = examples.shape[1]
        return self

    def predict_proba(self, X: ArrayLike) -> NDArray[np.float64]:
        check_is_fitted(self)
        order = [self.study_.labels.index(label) for label in self.classes_.astype(str)]
        return self.study_.outputs(X)[:, order]

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        check_is_fitted(self)
        # The study's order settles a tie, as on the device.
        classes = dict(zip(self.classes_.astype(str), self.classes_, strict=True))
        return np.array([classes[label] for label in self.study_.predict(X)], self.classes_.dtype)

    def __getstate__(self) -> dict[str, Any]:
        """The study's folder is temporary, so a pickle holds its one file."""
        state = dict(super().__getstate__())
        if "study_" in state:
            state["study_"] = (self.study_.folder / "study.db").read_bytes()
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        if "study_" in state:
            keeper = tempfile.TemporaryDirectory(prefix="motesmith-")
            (Path(keeper.name) / "study.db").write_bytes(state["study_"])
            self.study_ = Study(keeper.name)
            self.study_._keeper = keeper
