"""Test accuracy against search time, beside Optuna with PyTorch, and scikit-learn with emlearn."""

import json
import statistics
import sys
import tempfile
from pathlib import Path
from typing import Any

from harness import BIN, ROOT, SCIPY, TORCH, Figures, motesmith, output_of, peer_python, unpack
from timed_search import CORES, Curve, curve_text, seconds_to_reach, timed_search

# These are the archive's accelerometer sets with at least 300 test cases, one from each experiment.
DATA_SETS = ["CricketX", "Handwriting"]
MORE_DATA_SETS = ["CricketY", "EOGHorizontalSignal", "LargeKitchenAppliances"]
PACKAGES = [*TORCH, SCIPY, "optuna==5.1.0", "scikit-learn==1.9.1", "emlearn==0.23.2", "msgpack==1.2.4"]
PEERS = ["pytorch", "emlearn"]
SECONDS, RAM_BYTES, FLASH_BYTES = 45.0, 16 * 1024, 64 * 1024
# Each tool is tested after these shares of the time. Each of our points costs a search of its own.
PEER_SHARES = [1 / 32, 1 / 16, 1 / 8, 1 / 4, 1 / 2, 1]
OUR_SHARES = [1 / 32, 1 / 16, 1 / 8, 1 / 4, 1]
COSTS = ["flash_bytes", "ram_bytes", "cycles"]

# A run has a point for each time: its seconds, its test accuracy and, if it found a program, the costs.
Run = list[dict[str, Any]]


def write_task(file: Path, flash_bytes: int) -> Path:
    file.write_text(f"""kind = "classify"
data.files = "*.ts"
objective.metric = "accuracy"

[target]
board = "nucleo-f446re"
ram = {RAM_BYTES}
flash = {flash_bytes}
streaming = false
""")
    return file


def our_run(task: Path, data: Path, seconds: float, seed: int) -> Run:
    searches = [
        timed_search(BIN / "motesmith", task, data, seconds * x, seed, task.parent) for x in OUR_SHARES
    ]
    return [
        (search.result["best"] if search.result else {})
        | {"seconds": search.seconds, "accuracy": search.test}
        for search in searches
    ]


def peer_run(name: str, python: Path, task: Path, data: Path, seconds: float, seed: int) -> Run:
    # A process for each core gets more out of such small models than threads do.
    environment = ["env", "OMP_NUM_THREADS=1", "OPENBLAS_NUM_THREADS=1", "MKL_NUM_THREADS=1"]
    environment += [f"MOTESMITH_BIN={BIN.resolve()}", f"PYTHONPATH={ROOT / 'bench'}:{ROOT / 'tests/tflite'}"]
    script, times = ROOT / f"bench/peers/rival_{name}.py", [seconds * share for share in PEER_SHARES]
    found = json.loads(output_of(*environment, python, script, task, data, seed, CORES, *times))
    ours = motesmith("inspect", task, "--data", data)["windows"]
    assert found["windows"] == ours, f"{name} has other windows than Motesmith"
    return list(found["points"])


def mean_curve(runs: list[Run]) -> Curve:
    return [
        (statistics.fmean(x["seconds"] for x in points), statistics.fmean(x["accuracy"] for x in points))
        for points in zip(*runs, strict=True)
    ]


def compare(data: Path, python: Path, seconds: float, seeds: int) -> Figures:
    with tempfile.TemporaryDirectory() as scratch:
        task = write_task(Path(scratch) / "task.toml", FLASH_BYTES)
        runs = {
            name: [peer_run(name, python, task, data, seconds, seed) for seed in range(seeds)]
            for name in PEERS
        }
        best_peer = max(PEERS, key=lambda name: mean_curve(runs[name])[-1][1])
        # With each seed, we get no more flash than the better peer's program takes.
        limits = [run[-1]["flash_bytes"] for run in runs[best_peer]]
        runs["motesmith"] = [
            our_run(write_task(task, limit), data, seconds, seed) for seed, limit in enumerate(limits)
        ]
    figures: Figures = {"best_peer": best_peer}
    for name, of_tool in runs.items():
        figures[f"{name}_curve"] = curve_text(mean_curve(of_tool))
        figures[f"{name}_accuracy_by_seed"] = ", ".join(f"{run[-1]['accuracy']:.4f}" for run in of_tool)
        for key in "accuracy", *COSTS:
            figures[f"{name}_{key}"] = statistics.fmean(run[-1][key] for run in of_tool)
    goal = mean_curve(runs[best_peer])[-1][1]
    theirs, ours = (seconds_to_reach(goal, mean_curve(runs[name])) for name in (best_peer, "motesmith"))
    assert theirs
    return figures | {
        "peer_seconds_to_reach": theirs,
        "motesmith_seconds_to_reach": ours or "never",
        "time_gain": theirs / ours if ours else 0.0,
        "whole_budget_gain": seconds / ours if ours else 0.0,
        "flash_ratio": max(
            point.get("flash_bytes", 0) / limit
            for run, limit in zip(runs["motesmith"], limits, strict=True)
            for point in run
        ),
    }


def install() -> Path:
    pins = (ROOT / "tools/requirements.txt").read_text().splitlines()
    return peer_python(*PACKAGES, *(pin for pin in pins if pin.startswith(("tflite-micro", "flatbuffers"))))


def measure(full: bool) -> Figures:
    python = install()
    names, seconds, seeds = (DATA_SETS + MORE_DATA_SETS, 4 * SECONDS, 5) if full else (DATA_SETS, SECONDS, 3)
    figures: Figures = {"cores": CORES, "seeds": seeds, "budget_seconds": seconds, "cost_source": "emulated"}
    with tempfile.TemporaryDirectory() as scratch:
        archive = unpack("series", Path(scratch))
        for name in names:
            found = compare(archive / name, python, seconds, seeds)
            print(name, found, file=sys.stderr)
            figures |= {f"{name.lower()}_{key}": value for key, value in found.items()}
    for key, worst in ("flash_ratio", max), ("whole_budget_gain", min), ("time_gain", min):
        figures[key] = worst(float(figures[f"{name.lower()}_{key}"]) for name in names)
    return figures
