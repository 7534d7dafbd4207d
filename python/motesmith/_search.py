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
from motesmith._arrays import columns_of, examples_of, names_of
from motesmith._files import PathLike, scratch_folder, with_absolute_paths, write_toml
from motesmith._study import Study


def write_arrays(
    folder: Path, X: ArrayLike, y: ArrayLike | None, groups: ArrayLike | None, kind: str
) -> None:
    arrays: dict[str, Any] = {"X": examples_of(X)}
    if y is None and kind != "anomaly":
        raise TypeError("an array of examples needs y, their labels")
    labels = ["normal"] * len(arrays["X"]) if y is None else y
    are_numbers = kind in ("regress", "multilabel") or np.asarray(labels).dtype.kind in "iuf"
    arrays["y"] = np.asarray(labels) if are_numbers else names_of(labels, "y")
    if groups is not None:
        arrays["groups"] = names_of(groups, "groups")
    for name, array in arrays.items():
        if array.shape[:1] != arrays["X"].shape[:1]:
            raise ValueError(f"X has {len(arrays['X'])} examples, but {name} has the shape {array.shape}")
        np.save(folder / f"{name}.npy", array)


def source_of(
    folder: Path,
    X: ArrayLike | PathLike,
    y: ArrayLike | None,
    groups: ArrayLike | None,
    task: dict[str, Any],
    rate_hz: float | None,
    channels: Sequence[str] | None,
) -> Path:
    data: dict[str, Any] = {"rate_hz": rate_hz, "columns": channels}
    if isinstance(X, str | os.PathLike):
        if y is not None or groups is not None:
            raise TypeError("y and groups are for arrays; recordings have their own labels and groups")
        if not task and rate_hz is None and channels is None:
            return Path(X)
        if Path(X).suffix.lower() == ".toml":
            raise TypeError("a task file says rate_hz, channels and task itself")
        data["path"] = Path(X)
    else:
        write_arrays(folder, X, y, groups, task.get("kind", "classify"))
        data |= {"channel_axis": "last", "columns": columns_of(X) if channels is None else channels}
    return write_toml(folder / "task.toml", task | {"data": data | task.get("data", {})})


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
    latency: str | float | None = None,
    energy: str | None = None,
    load: str | float | None = None,
    cluster: str | None = None,
    progress: Callable[[str], object] | None = None,
    trust: bool = False,
) -> Study:
    """Finds the best program that fits the board, as `motesmith search` does.

    `X` is (examples, rows, channels), (examples, features) or (examples, height, width, colours), and `y` has
    each one's label. Examples of one of `groups` stay on one side of every split. `task` holds any tables
    of a task file. In place of the arrays, `X` may be the path of a task file or of recordings.

    A number for `time` or `latency` is in seconds, for `ram` or `flash` in bytes, and for `load` a share, so
    that 0.1 is "10%". `progress` gets each trial's line. With `out`, the study outlasts the result, and the
    same call resumes it, also after Ctrl-C. `trust` lets one that was made elsewhere run its code.
    """
    keeper = tempfile.TemporaryDirectory(prefix="motesmith-") if out is None else None
    options = _core.SearchOptions()
    options.out = Path(keeper.name if keeper else out or ".")
    options.python = sys.executable
    options.trusts = trust
    given: dict[str, object] = {
        "board": board and os.fspath(board),
        "trials": trials,
        "seed": seed,
        "jobs": jobs,
    }
    given |= {"strategy": strategy, "energy": energy, "cluster": cluster}
    given["load"] = load if load is None or isinstance(load, str) else f"{100 * load:g}%"
    quantities = ("time", time, "s"), ("latency", latency, "s"), ("ram", ram, "B"), ("flash", flash, "B")
    for name, value, unit in quantities:
        given[name] = value if value is None or isinstance(value, str) else f"{value}{unit}"
    for name, setting in given.items():
        try:
            if setting is not None:
                setattr(options, name, setting)
        except TypeError:
            raise TypeError(f"{name} cannot be {setting!r}; see help(motesmith.search)") from None

    def on_progress(status: _core.Progress) -> bool:
        if progress:
            for line in status.trials:
                progress(line)
        return True

    options.on_progress = on_progress
    options.on_warning = lambda text: warnings.warn(text, stacklevel=3)
    with scratch_folder() as scratch:
        options.source = source_of(scratch, X, y, groups, with_absolute_paths(task or {}), rate_hz, channels)
        _core.search(options)
    study = Study(options.out)
    study._keeper = keeper
    return study
