"""The windows, split and limits of examples/hapt and examples/wand, read without Motesmith."""

import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
# The values, the label, what validation keeps whole, and whether it is for testing.
Window = tuple[Array, str, str, bool]


@dataclass(frozen=True)
class Side:
    x: Array  # windows, samples, channels
    y: Array
    groups: Array


@dataclass(frozen=True)
class Task:
    train: Side
    test: Side
    labels: list[str]
    board: str
    ram_bytes: int
    flash_bytes: int

    def counts(self) -> dict[str, dict[str, int]]:
        """In the form of `motesmith inspect`."""
        return {
            label: {"train": int(np.sum(self.train.y == i)), "test": int(np.sum(self.test.y == i))}
            for i, label in enumerate(self.labels)
        }


def hapt_windows(task: Any, folder: Path) -> Iterator[Window]:
    length, stride, labels = (task["data"][key] for key in ("window", "stride", "labels"))
    segments = np.loadtxt(folder / task["data"]["label_file"], int)
    for experiment, user in np.unique(segments[:, :2], axis=0):
        name = f"exp{experiment:02}_user{user:02}.txt"
        rows = np.hstack([np.loadtxt(folder / f"RawData/{sensor}_{name}") for sensor in ("acc", "gyro")])
        is_test = user in task["split"]["test_groups"]
        for label, first, last in segments[segments[:, 0] == experiment, 2:]:
            for start in range(first - 1, last - length + 1, stride) if str(label) in labels else ():
                yield rows[start : start + length], labels[str(label)], str(user), is_test


def wand_windows(task: Any, folder: Path) -> Iterator[Window]:
    for file in sorted(folder.glob("*.csv")):
        is_test = any(map(file.match, task["split"]["test_files"]))
        yield np.loadtxt(file, delimiter=",", skiprows=1)[:, 1:], file.name.split(".")[0], file.name, is_test


def read_task(file: Path, folder: Path) -> Task:
    task = tomllib.loads(file.read_text())
    reader = {"hapt": hapt_windows, "wand": wand_windows}[file.parent.name]
    x, names, groups, is_test = map(np.array, zip(*reader(task, folder), strict=True))
    labels, y = np.unique(names, return_inverse=True)
    train, test = (Side(x[side].astype(np.float32), y[side], groups[side]) for side in (~is_test, is_test))
    ram, flash = (1024 * int(task["target"][key].removesuffix("KiB")) for key in ("ram", "flash"))
    return Task(train, test, labels.tolist(), task["target"]["board"], ram, flash)
