"""scikit-learn's forests and MLPs on features, tuned by Optuna and converted by emlearn."""

import contextlib
import itertools
import sys
import time
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import emlearn
import numpy as np
import optuna
from rival_data import Array, Task
from rival_firmware import Scaling, features_of, write_program
from rival_search import main, score_of
from sklearn.ensemble import ExtraTreesClassifier, RandomForestClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_selection import SelectKBest
from sklearn.model_selection import StratifiedKFold
from sklearn.neural_network import MLPClassifier

FORESTS = {"forest": RandomForestClassifier, "extra_trees": ExtraTreesClassifier}
# The flash of all but the model, and of one of emlearn's nodes. The linked image has the last word.
CODE_BYTES, NODE_BYTES = 7 * 1024, 8
# emlearn's compact trees compare int16 values, and one is this many deviations.
LEVEL = 1 / 4096
# They index features with an int8, so a forest gets the ones that best tell the labels apart.
MOST_TREE_FEATURES = 127


class Emlearn:
    def __init__(self, task: Task, seed: int) -> None:
        self.task, self.seed = task, seed
        self.features = features_of(task.train.x, Path("features").resolve())
        folds = StratifiedKFold(3, shuffle=True, random_state=seed)
        self.folds = list(folds.split(self.features, task.train.y))
        self.first_guesses: list[dict[str, Any]] = [
            {"model": "mlp", "width": 32, "second_width": 16, "alpha": 1e-2, "rate": 2e-3, "epochs": 40},
            {"model": "forest", "trees": 40, "max_features": 0.09, "min_samples_leaf": 1},
            {"model": "extra_trees", "trees": 40, "max_features": 0.2, "min_samples_leaf": 1},
        ]

    def estimator(self, trial: Any) -> Any:
        room = self.task.flash_bytes - CODE_BYTES
        if (model := trial.suggest_categorical("model", ["mlp", *FORESTS])) in FORESTS:
            trees = trial.suggest_int("trees", 8, 150, log=True)
            return FORESTS[model](
                trees,
                max_leaf_nodes=room // (NODE_BYTES * trees),
                max_features=trial.suggest_float("max_features", 0.03, 0.4, log=True),
                min_samples_leaf=trial.suggest_int("min_samples_leaf", 1, 10, log=True),
                random_state=self.seed,
            )
        widths = [
            trial.suggest_int("width", 16, 96, step=8),
            trial.suggest_int("second_width", 0, 32, step=16),
        ]
        hidden = [width for width in widths if width]
        sizes = [self.features.shape[1], *hidden, len(self.task.labels)]
        if 4 * sum((ins + 1) * outs for ins, outs in itertools.pairwise(sizes)) > room:
            raise optuna.TrialPruned
        return MLPClassifier(
            hidden,
            alpha=trial.suggest_float("alpha", 1e-4, 3, log=True),
            learning_rate_init=trial.suggest_float("rate", 5e-4, 1e-2, log=True),
            max_iter=trial.suggest_int("epochs", 10, 150, log=True),
            batch_size=min(200, len(self.features) // 16),
            random_state=self.seed,
        )

    def fit(self, estimator: Any, rows: Array) -> Scaling:
        scaling = Scaling.standardising(self.features[rows])
        if not isinstance(estimator, MLPClassifier):
            scaling = scaling.to_levels(LEVEL)
            selector = SelectKBest(k=min(MOST_TREE_FEATURES, self.features.shape[1]))
            estimator.kept = selector.fit(self.features[rows], self.task.train.y[rows]).get_support(True)
        estimator.fit(inputs(estimator, scaling, self.features[rows]), self.task.train.y[rows])
        return scaling

    def validate(self, trial: Any, deadline: float) -> float:
        estimator, right, losses = self.estimator(trial), [], []
        for fold, (train, held_out) in enumerate(self.folds):
            if time.monotonic() > deadline or (fold and trial.should_prune()):
                raise optuna.TrialPruned
            shares = votes(estimator, self.fit(estimator, train), self.features[held_out])
            y = self.task.train.y[held_out]
            right += list(shares.argmax(1) == y)
            losses += list(1 - shares[np.arange(len(y)), y])
            score = score_of(float(np.mean(right)), float(np.mean(losses)))
            trial.report(score, fold)
        return score

    def ship(self, trial: Any, folder: Path) -> Callable[[Array], dict[str, Any]]:
        estimator = self.estimator(optuna.trial.FixedTrial(trial.params))
        scaling = self.fit(estimator, np.arange(len(self.features)))
        expected = votes(estimator, scaling, features_of(self.task.test.x, folder / "features")).argmax(1)
        c_type = "float" if isinstance(estimator, MLPClassifier) else "int16_t"
        # scikit-learn goes left at x <= t. emlearn truncates t, and goes left at x < t.
        for tree in getattr(estimator, "estimators_", ()):
            tree.tree_.threshold[:] = np.floor(tree.tree_.threshold) + 1
        with contextlib.redirect_stdout(sys.stderr):
            code = emlearn.convert(estimator, method="loadable").save(name="learned")
        kept = getattr(estimator, "kept", range(len(scaling.gains)))
        label = f"learned_predict(input, {len(kept)})"
        if len(kept) < len(scaling.gains):
            code += f"""
static int16_t* kept_features(int16_t* x) {{
  static const uint16_t kept[] = {{{", ".join(map(str, kept))}}};
  for (int i = 0; i < {len(kept)}; ++i) x[i] = x[kept[i]];
  return x;
}}
"""
            label = label.replace("input", "kept_features(input)")
        write_program(
            folder,
            self.task.train.x,
            scaling,
            declarations=code,
            c_type=c_type,
            buffer="features" if c_type == "float" else f"(int16_t[{len(scaling.gains)}]){{0}}",
            label=label,
        )

        def check(labels: Array) -> dict[str, Any]:
            agreement = float(np.mean(labels == expected))
            assert agreement > 0.99, f"the C gives scikit-learn's label for only {agreement:.1%}"
            return {"c_agrees_with_sklearn": agreement}

        return check


def inputs(estimator: Any, scaling: Scaling, features: Array) -> Array:
    x = scaling(features)
    if isinstance(estimator, MLPClassifier):
        return x.astype(float)  # in float32, decaying weights become denormal and slow
    return np.asarray(np.trunc(x + np.copysign(np.float32(0.5), x))[:, estimator.kept])


def votes(estimator: Any, scaling: Scaling, features: Array) -> Array:
    """Each label's share. A tree has one vote, as in emlearn, so that what is scored is what ships."""
    x = inputs(estimator, scaling, features)
    if isinstance(estimator, MLPClassifier):
        return np.asarray(estimator.predict_proba(x))
    ballots = np.eye(estimator.n_classes_)
    return np.asarray(np.mean([ballots[tree.predict(x).astype(int)] for tree in estimator.estimators_], 0))


if __name__ == "__main__":
    warnings.simplefilter("ignore", ConvergenceWarning)  # the epochs are tuned
    main(Emlearn)
