import html
import json
import tempfile
import warnings
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from motesmith import _core
from motesmith._files import PathLike, examples_of

Record = dict[str, Any]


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


class Study:
    """The folder of a search or a tuning, as the command line leaves it."""

    def __init__(self, folder: PathLike) -> None:
        self.folder = Path(folder).absolute()
        # A temporary folder lasts as long as whatever holds it here.
        self._keeper: object = None
        self.results: Record = fields_of(_core.show(self.folder))
        """What `motesmith show --json` prints."""

    @property
    def trials(self) -> list[Record]:
        """A flat record for each trial, as `pandas.DataFrame` takes them."""
        return [flat_record(trial) for trial in self.results["trials"]]

    @property
    def pareto(self) -> list[Record]:
        by_number = {trial["number"]: trial for trial in self.trials}
        return [by_number[number] for number in self.results["pareto"]]

    @property
    def best(self) -> Record:
        """With its `params` and, after a search, its `test` scores."""
        if self.results["best"] is None:
            raise _core.NothingFits("no trial is complete")
        best: Record = self.results["best"]
        return best

    @property
    def labels(self) -> list[str]:
        """In the order of the outputs. Of a regression, its targets."""
        return list(self.results["labels"])

    def outputs(self, X: ArrayLike, on: str = "host") -> NDArray[np.float64]:
        """A row for each example, from the exported program's own arithmetic. `on` may be "emulator".

        Where an example holds several windows, it is their mean.
        """
        examples = examples_of(X)
        windows = self._windows(examples, on)
        rows = np.array([window["outputs"] for window in windows], np.float64)
        means: NDArray[np.float64] = rows.reshape(len(examples), -1, rows.shape[1]).mean(axis=1)
        return means

    def predict(self, X: ArrayLike, on: str = "host") -> NDArray[Any]:
        """Each example's label, as text: the commonest of its windows'. Of a regression, its outputs."""
        if self.results["kind"] in ("regress", "multilabel"):
            return self.outputs(X, on)
        examples = examples_of(X)
        labels = np.array([window["label"] for window in self._windows(examples, on)]).reshape(
            len(examples), -1
        )
        return np.array([max(own, key=own.count) for own in labels.tolist()])

    def export(
        self, out: PathLike, *, trial: int | None = None, format: str = "c", name: str = "model"
    ) -> Path:
        fields_of(_core.export(self.folder, Path(out), trial, format, name))
        return Path(out)

    def report(self) -> str:
        """One HTML page that needs no other file."""
        return _core.report(self.folder).text

    def _windows(self, examples: NDArray[np.float32], on: str) -> list[Record]:
        # Even where the task skipped such examples, each one here needs its answer.
        if not np.isfinite(examples).all():
            raise ValueError("X holds a NaN or an infinity")
        with tempfile.TemporaryDirectory(prefix="motesmith-") as scratch:
            file = Path(scratch) / "X.npy"
            np.save(file, examples)
            return list(fields_of(_core.predict(self.folder, file, on))["predictions"])

    def __repr__(self) -> str:
        return _core.show(self.folder).text

    def _repr_html_(self) -> str | None:
        """In a frame, so that the report's style and the notebook's stay apart."""
        if "kind" not in self.results or "test" not in (self.results["best"] or {}):
            return None
        frame = 'sandbox="allow-scripts" style="width:100%;height:800px;border:0" title="Motesmith report"'
        return f'<iframe {frame} srcdoc="{html.escape(self.report())}"></iframe>'
