import json
import tempfile
import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from numbers import Real
from pathlib import Path
from typing import Any, Self

import numpy as np

from motesmith import _core
from motesmith._files import PathLike, write_toml
from motesmith._study import Study

Result = float | Mapping[str, Any] | None


@dataclass(frozen=True)
class Trial:
    ticket: int
    params: dict[str, Any]


class Tuner:
    """Proposes points of a space, and learns from their results. Several may be pending at once.

    `params` is the [params] table of a tuning file, and `objective` its [objective]. With `out`, the study
    outlasts the tuner and a later one resumes it, once this one is closed.
    """

    def __init__(
        self,
        params: Mapping[str, Any],
        *,
        direction: str | None = None,
        objective: Mapping[str, Any] | None = None,
        strategy: str | None = None,
        seed: int | None = None,
        out: PathLike | None = None,
    ) -> None:
        for name, values in params.items():
            if isinstance(values, tuple) and len(values) == 2 and all(isinstance(x, Real) for x in values):
                bounds = {"low": values[0], "high": values[1]}
                raise TypeError(f"{name}: write {bounds} for a range, or {list(values)} for two choices")
        self._scratch = tempfile.TemporaryDirectory(prefix="motesmith-")
        folder = Path(self._scratch.name)
        space = {"direction": direction, "params": params, "objective": objective}
        file = write_toml(folder / "space.toml", space | {"search": {"strategy": strategy, "seed": seed}})
        self._folder = folder / "run" if out is None else Path(out).absolute()
        self._is_temporary = out is None
        self._core: _core.Tuner | None = _core.Tuner(file, self._folder)
        self._lock = threading.Lock()

    def _open(self) -> _core.Tuner:
        if self._core is None:
            raise ValueError("the tuner is closed")
        return self._core

    def ask(self) -> Trial | None:
        """Returns the next point to try, or None once the space is exhausted."""
        with self._lock:
            question = self._open().ask()
        return Trial(question.ticket, json.loads(question.params)) if question else None

    def tell(self, trial: Trial, result: Result) -> None:
        """Records a score, or a mapping as a tuned command prints it. None or NaN marks a failure."""
        text = json.dumps(
            np.nan if result is None else result,
            default=lambda value: (
                dict(value) if isinstance(value, Mapping) else np.asarray(value, float).tolist()
            ),
        )
        with self._lock:
            self._open().tell(trial.ticket, text)

    @property
    def study(self) -> Study:
        """Returns the study of all the results so far."""
        study = Study(self._folder)
        study._keeper = self._scratch if self._is_temporary else None
        return study

    def close(self) -> None:
        self._core = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def tune(
    function: Callable[..., Result], params: Mapping[str, Any], *, trials: int, **settings: Any
) -> Study:
    """Calls `function(**point)` until the study has this many trials. `settings` are those of `Tuner`."""
    with Tuner(params, **settings) as tuner:
        for _ in range(trials - len(tuner.study.trials)):
            if (trial := tuner.ask()) is None:
                break
            tuner.tell(trial, function(**trial.params))
        return tuner.study
