"""An anomaly detector that learns one bearing at one load, and is calibrated at the other loads."""

import itertools
import shutil
import statistics
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from harness import Figures, motesmith, unpack
from side_by_side import task_text

RATE_HZ, CALIBRATION_ROWS = 12_000, 24_000
LOADS = ["0hp", "1hp", "2hp", "3hp"]
# The calibration was developed with the other four faults as the normal, and searches at the other two loads.
NORMALS, SEARCHED_LOADS = ["B007", "B021", "IR007", "IR014", "OR021"], ["0hp", "3hp"]
TRIALS = 30
MOST_FALSE, LEAST_FOUND = 0.05, 0.9


@dataclass(frozen=True)
class Shares:
    """The shares of the normal's results, and of the other faults', that are flagged."""

    normal: float
    faults: float

    @property
    def passes(self) -> bool:
        return self.normal <= MOST_FALSE and self.faults >= LEAST_FOUND


def searched(recording: Path, with_faults: bool, seed: int, folder: Path) -> Path:
    """With faults, the load's other recordings validate the search. Otherwise simulated ones do."""
    for other in recording.parent.glob("*.npy") if with_faults else [recording]:
        label = folder / "data" / ("normal" if other == recording else "fault")
        label.mkdir(parents=True, exist_ok=True)
        shutil.copy(other, label)
    task = folder / "task.toml"
    task.write_text(
        task_text(folder / "data", f"rate_hz = {RATE_HZ}\nwindow = 1024", "32KiB", "32KiB", "anomaly")
    )
    result = motesmith("search", task, "--out", folder / "run", "--trials", TRIALS, "--seed", seed)
    assert result["best"]["device_matches_host"]
    return folder / "run"


def shares_of(predictions: list[Any], normal: Path) -> dict[str, Shares]:
    own = [one for one in predictions if Path(one["file"]).name == normal.name]
    sides = (
        [one for one in own if one["start_row"] >= CALIBRATION_ROWS],
        [one for one in predictions if Path(one["file"]).name != normal.name],
    )
    return {
        "windows": Shares(*(statistics.fmean(one["label"] == "anomaly" for one in side) for side in sides)),
        "alarms": Shares(*(statistics.fmean(one["rules"]["alarm"] for one in side) for side in sides)),
    }


def moved(run: Path, normal: Path) -> dict[str, Shares]:
    start = run.with_name("start.npy")
    np.save(start, np.load(normal)[:CALIBRATION_ROWS])
    files = sorted(normal.parent.glob("*.npy"))
    before = shares_of(motesmith("predict", run, *files)["predictions"], normal)
    after = shares_of(motesmith("predict", run, *files, "--calibrate", start)["predictions"], normal)
    return after | {"uncalibrated": before["windows"]}


def measure(full: bool) -> Figures:
    moves: dict[str, dict[str, Shares]] = {}
    with tempfile.TemporaryDirectory() as scratch:
        data = unpack("cwru_loads", Path(scratch))
        for seed, fault, first, with_faults in itertools.product(
            range(3 if full else 1), NORMALS, SEARCHED_LOADS, (False, True)
        ):
            name = f"{fault}_{'real' if with_faults else 'simulated'}_seed{seed}_{first}"
            run = searched(data / first / f"{fault}.npy", with_faults, seed, Path(scratch) / name)
            for load in LOADS:
                if load != first:
                    moves[f"{name}_to_{load}"] = moved(run, data / load / f"{fault}.npy")
    figures: Figures = {"moves": len(moves)}
    for way in ("uncalibrated", "windows", "alarms"):
        shares = [move[way] for move in moves.values()]
        figures[f"{way}_normal_flagged"] = statistics.fmean(one.normal for one in shares)
        figures[f"{way}_faults_flagged"] = statistics.fmean(one.faults for one in shares)
        figures[f"{way}_worst_normal"] = max(one.normal for one in shares)
        figures[f"{way}_worst_faults"] = min(one.faults for one in shares)
        figures[f"{way}_moves_passed"] = sum(one.passes for one in shares)
    figures["failed"] = "; ".join(
        f"{name} {move['windows'].normal:.3f} {move['windows'].faults:.3f}"
        for name, move in moves.items()
        if not move["windows"].passes
    )
    return figures
