"""Bearing faults under loads that the search has not seen, and a pump's faults by its sound."""

import json
import statistics
import tempfile
from pathlib import Path
from typing import Any

from harness import Figures, unpack
from side_by_side import Job, search_all, task_text

LOADS = ["0hp", "1hp", "2hp", "3hp"]
TRAINING_CLIPS = 100


def bearing_task(data: Path, trained_load: str) -> str:
    others = [f"{load}/*" for load in LOADS if load != trained_load]
    settings = 'files = "*/{label}.npy"\nrate_hz = 12000\nwindow = 1024\n'
    settings += f"[split]\ntest_files = {json.dumps(others)}"
    return task_text(data, settings, "32KiB", "32KiB")


def pump_task(data: Path) -> str:
    normal = sorted(data.glob("normal/*.wav"), key=lambda clip: int(clip.stem))
    tested = ["abnormal/*", *(f"normal/{clip.name}" for clip in normal[TRAINING_CLIPS:])]
    return task_text(data, f"[split]\ntest_files = {json.dumps(tested)}", "32KiB", "32KiB", "anomaly")


def figure_of(test: Any) -> float:
    """The loads have equally many windows, so the accuracy is their mean. A pump is judged clip by clip."""
    return float(test.get("accuracy") or test.get("recording_auc") or test["auc"])


def measure(full: bool) -> Figures:
    seeds = range(10 if full else 3)
    with tempfile.TemporaryDirectory() as scratch:
        bearings = unpack("cwru_loads", Path(scratch))
        tasks = {f"cwru_from_{load}": bearing_task(bearings, load) for load in ("0hp", "3hp")}
        tasks["pump_auc"] = pump_task(unpack("pump_sound", Path(scratch)))
        results = iter(
            search_all(
                Job(task, ("--time", "2m", "--seed", seed)) for task in tasks.values() for seed in seeds
            )
        )
    figures: Figures = {}
    for name in tasks:
        own = [next(results) for _ in seeds]
        scores = [figure_of(result["best"]["test"]) for result in own]
        figures[name] = statistics.fmean(scores)
        figures[f"{name}_by_seed"] = " ".join(f"{score:.4f}" for score in scores)
        figures[f"{name}_flash_kib"] = (
            statistics.median(result["best"]["flash_bytes"] for result in own) / 1024
        )
        simple = [[one for one in result["baselines"] if one["name"].endswith("bands")] for result in own]
        figures[f"{name}_bands_baseline"] = statistics.fmean(figure_of(found[0]["test"]) for found in simple)
    return figures
