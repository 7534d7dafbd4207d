"""A data set in UEA's .ts files, and a task's limits, read without Motesmith."""

import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


@dataclass(frozen=True)
class Side:
    x: Array  # windows, samples, channels
    y: Array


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


def read_cases(file: Path) -> tuple[Array, Array]:
    """The windows, and the name of each one's label."""
    cases = [line.split(":") for line in file.read_text().splitlines() if line and line[0] not in "#@"]
    x = np.array([[channel.split(",") for channel in case[:-1]] for case in cases], np.float32)
    return x.transpose(0, 2, 1).copy(), np.array([case[-1] for case in cases])


def read_task(file: Path, folder: Path) -> Task:
    sides = [read_cases(folder / f"{folder.name}_{side}.ts") for side in ("TRAIN", "TEST")]
    labels = np.unique(sides[0][1])
    train, test = (Side(x, np.searchsorted(labels, names)) for x, names in sides)
    target = tomllib.loads(file.read_text())["target"]
    return Task(train, test, labels.tolist(), target["board"], target["ram"], target["flash"])
