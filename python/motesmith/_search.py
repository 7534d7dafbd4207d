import os
import sys
import tempfile
import warnings
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from motesmith import _core
from motesmith._files import PathLike, examples_of, write_toml
from motesmith._study import Study


def write_arrays(
    folder: Path,
    X: ArrayLike,
    y: ArrayLike,
    groups: ArrayLike | None,
    task: dict[str, Any],
    data: dict[str, Any],
) -> Path:
    arrays: dict[str, Any] = {"X": examples_of(X), "y": np.asarray(y)}
    if task.get("kind") not in ("regress", "multilabel") and arrays["y"].dtype.kind not in "iuf":
        arrays["y"] = arrays["y"].astype(str)
    if groups is not None:
        arrays["groups"] = np.asarray(groups).astype(str)
    for name, array in arrays.items():
        if array.shape[:1] != arrays["X"].shape[:1]:
            raise ValueError(f"X has {len(arrays['X'])} examples, but {name} has the shape {array.shape}")
        np.save(folder / f"{name}.npy", array)
    return write_toml(
        folder / "task.toml", task | {"data": {"channel_axis": "last", **data, **task.get("data", {})}}
    )


def search(
    X: ArrayLike | PathLike,
    y: ArrayLike | None = None,
    groups: ArrayLike | None = None,
    *,
    board: PathLike | None = None,
    out: PathLike | None = None,
    rate_hz: float | None = None,
    channels: Sequence[str] | None = None,
    task: Mapping[str, Any] | None = None,
    time: str | float | None = None,
    trials: int | None = None,
    seed: int | None = None,
    jobs: int | None = None,
    strategy: str | None = None,
    ram: str | int | None = None,
    flash: str | int | None = None,
    latency: str | None = None,
    energy: str | None = None,
    cluster: str | None = None,
    progress: Callable[[str], object] | None = None,
) -> Study:
    """Finds the best program that fits the board, as `motesmith search` does.

    `X` is (examples, rows, channels), (examples, features) or (examples, height, width, colours), and `y` has
    each one's label. Examples of one of `groups` stay on one side of every split. `task` holds any tables
    of a task file. In place of the arrays, `X` may be the path of a task file or of recordings.

    A number for `time` is in seconds, and for `ram` or `flash` in bytes. `progress` gets each trial's line.
    With `out`, the study outlasts the result, and the same call resumes it, also after Ctrl-C.
    """
    keeper = tempfile.TemporaryDirectory(prefix="motesmith-") if out is None else None
    options = _core.SearchOptions()
    options.out = Path(keeper.name if keeper else out or ".")
    options.python = sys.executable
    given: dict[str, object] = {
        "board": board and os.fspath(board),
        "trials": trials,
        "seed": seed,
        "jobs": jobs,
    }
    given |= {"strategy": strategy, "latency": latency, "energy": energy, "cluster": cluster}
    for name, value, unit in (("time", time, "s"), ("ram", ram, "B"), ("flash", flash, "B")):
        given[name] = value if value is None or isinstance(value, str) else f"{value}{unit}"
    for name, setting in given.items():
        if setting is not None:
            setattr(options, name, setting)

    def on_progress(status: _core.Progress) -> bool:
        if progress:
            for line in status.trials:
                progress(line)
        return True

    options.on_progress = on_progress
    options.on_warning = lambda text: warnings.warn(text, stacklevel=3)
    with tempfile.TemporaryDirectory(prefix="motesmith-") as scratch:
        if isinstance(X, str | os.PathLike):
            if any(value is not None for value in (y, groups, rate_hz, channels, task)):
                raise TypeError(
                    "y, groups, rate_hz, channels and task are for arrays; a task file says these itself"
                )
            options.source = Path(X)
        elif y is None:
            raise TypeError("an array of examples needs y, their labels")
        else:
            data = {"rate_hz": rate_hz, "columns": channels}
            options.source = write_arrays(Path(scratch), X, y, groups, dict(task or {}), data)
        _core.search(options)
    study = Study(options.out)
    study._keeper = keeper
    return study
