import html
import json
import os
import re
import tempfile
import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from motesmith import _core
from motesmith._arrays import examples_of, in_order
from motesmith._files import PathLike, scratch_folder

Record = dict[str, Any]
Params = Mapping[str, float | str] | None
Examples = ArrayLike | PathLike


def flat_record(trial: Record) -> Record:
    record = {key: value for key, value in trial.items() if not isinstance(value, dict)}
    for group in ("params", "measures", "test"):
        record |= {f"{group}.{name}": value for name, value in trial.get(group, {}).items()}
    return record


def fields_of(answer: _core.Answer) -> Record:
    for warning in answer.warnings:
        warnings.warn(warning, stacklevel=3)
    fields: Record = json.loads(answer.json)
    return fields


def changes_of(params: Params) -> list[str]:
    return [f"{name}={value}" for name, value in (params or {}).items()]


class Study:
    """The folder of a search or a tuning, as the command line leaves it."""

    def __init__(self, folder: PathLike, trust: bool = False) -> None:
        """With `trust`, a study that was made elsewhere may run its own C and its board's commands."""
        self.folder = Path(folder).absolute()
        self._trust = trust
        # This reference keeps a temporary folder alive.
        self._keeper: object = None
        self.results: Record = fields_of(_core.show(self.folder))
        """Returns what `motesmith show --json` prints."""

    @property
    def trials(self) -> list[Record]:
        """Returns a flat record for each trial, as `pandas.DataFrame` takes them."""
        return [flat_record(trial) for trial in self.results["trials"]]

    @property
    def pareto(self) -> list[Record]:
        by_number = {trial["number"]: trial for trial in self.trials}
        return [by_number[number] for number in self.results["pareto"]]

    @property
    def best(self) -> Record:
        """Returns the best trial, with its `params` and, after a search, its `test` scores."""
        if self.results["best"] is None:
            raise _core.NothingFits("no trial is complete")
        best: Record = self.results["best"]
        return best

    @property
    def labels(self) -> list[str]:
        """Returns the labels in the order of the outputs, or a regression's targets."""
        return list(self.results["labels"])

    def outputs(
        self, X: Examples, on: str = "host", *, params: Params = None, calibrate: Examples | None = None
    ) -> NDArray[np.float64]:
        """Returns a row of the exported program's outputs for each example. `on` may be "emulator".

        Where an example holds several windows, it is their mean. A recording's path gives a row for each.
        `params` has other values for params, as `--set` takes them. An anomaly detector first adapts to the
        normal data in `calibrate`.
        """
        return mean_outputs(self._examples(X, on, params, calibrate))

    def predict(
        self, X: Examples, on: str = "host", *, params: Params = None, calibrate: Examples | None = None
    ) -> NDArray[Any]:
        """Returns the most common label of each example's windows, or a regression's outputs.

        Labels are integers if all the study's are, and otherwise text.
        """
        examples = self._examples(X, on, params, calibrate)
        votes = [[window["label"] for window in own] for own in examples]
        if any(None in own for own in votes):
            return mean_outputs(examples)
        are_integers = all(re.fullmatch(r"0|-?[1-9][0-9]{0,17}", label) for label in self.labels)
        return np.array([max(own, key=own.count) for own in votes]).astype(int if are_integers else str)

    def export(
        self,
        out: PathLike,
        *,
        trial: int | None = None,
        format: str = "c",
        name: str = "model",
        params: Params = None,
    ) -> Path:
        fields_of(_core.export(self.folder, Path(out), trial, format, name, self._trust, changes_of(params)))
        return Path(out)

    def retune(self, task: PathLike, out: PathLike) -> "Study":
        """Tunes the task file's rules on this study's network, and returns the new study, in `out`."""
        _core.retune(Path(task), self.folder, Path(out), self._trust)
        return Study(out, self._trust)

    def report(self) -> str:
        """Returns the report as one self-contained HTML page."""
        return _core.report(self.folder, self._keeper is not None, self._trust).text

    def _as_file(self, X: Examples, scratch_file: Path) -> Path:
        if isinstance(X, str | os.PathLike):
            return Path(X)
        examples = examples_of(in_order(X, self.results["columns"]))
        if len(examples) == 0:
            raise ValueError("X has no examples")
        # Even where the task skipped such examples, each one here needs its answer.
        if not np.isfinite(examples).all():
            raise ValueError("X holds a NaN or an infinity")
        np.save(scratch_file, examples)
        return scratch_file

    def _examples(self, X: Examples, on: str, params: Params, normal: Examples | None) -> list[list[Record]]:
        """Returns the predictions for the windows of each example."""
        with scratch_folder() as scratch:
            recording = self._as_file(X, scratch / "X.npy")
            normal_files = [] if normal is None else [self._as_file(normal, scratch / "normal.npy")]
            found = _core.predict(self.folder, recording, on, self._trust, changes_of(params), normal_files)
        windows = list(fields_of(found)["predictions"])
        if isinstance(X, str | os.PathLike):
            return [[window] for window in windows]
        examples = examples_of(in_order(X, self.results["columns"]))
        each, rest = divmod(len(windows), len(examples))
        if each == 0 or rest:
            raise ValueError(f"X has the shape {examples.shape}. For one recording or example, give X[None].")
        return [windows[first : first + each] for first in range(0, len(windows), each)]

    def __reduce__(self) -> tuple[Any, ...]:
        """A temporary folder does not outlive the process, so the pickle holds the study's file."""
        if self._keeper is None:
            return Study, (self.folder, self._trust)
        return temporary_study, ((self.folder / "study.db").read_bytes(),)

    def __repr__(self) -> str:
        return _core.show(self.folder).text

    def _repr_html_(self) -> str | None:
        """Shows the report in an iframe, so that its style and the notebook's stay apart."""
        if "kind" not in self.results or "test" not in (self.results["best"] or {}):
            return None
        frame = 'sandbox="allow-scripts" style="width:100%;height:800px;border:0" title="Motesmith report"'
        return f'<iframe {frame} srcdoc="{html.escape(self.report())}"></iframe>'


def mean_outputs(examples: list[list[Record]]) -> NDArray[np.float64]:
    return np.array([np.mean([window["outputs"] for window in own], axis=0) for own in examples])


def temporary_study(database: bytes) -> Study:
    keeper = tempfile.TemporaryDirectory(prefix="motesmith-")
    (Path(keeper.name) / "study.db").write_bytes(database)
    # Loading a pickle runs its code anyway.
    study = Study(keeper.name, trust=True)
    study._keeper = keeper
    return study
