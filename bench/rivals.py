"""Motesmith beside Optuna with PyTorch, and scikit-learn with emlearn, for equal wall time."""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from harness import BIN, ROOT, SCIPY, TORCH, Figures, motesmith, output_of, peer_python, unpack

DATA_SETS = {"hapt": "hapt", "wand": "wand_gestures"}
PACKAGES = [*TORCH, SCIPY, "optuna==5.1.0", "scikit-learn==1.9.1", "emlearn==0.23.2", "msgpack==1.2.4"]
SECONDS, SHORTEST_SECONDS = 90.0, 1.0
FURTHER_RUNS = {"seed1_": (SECONDS, 1), "seed2_": (SECONDS, 2), "long_": (4 * SECONDS, 0)}
CORES = len(os.sched_getaffinity(0))


def search(task: Path, data: Path, seconds: float, seed: int) -> Figures:
    """A fresh search, timed from outside. One that is too short for any trial gets no window right."""
    with tempfile.TemporaryDirectory() as scratch:
        command = [BIN / "motesmith", "search", task, "--data", data, "--out", f"{scratch}/run", "--json"]
        command += ["--time", f"{seconds}s", "--seed", str(seed), "--jobs", str(CORES)]
        start = time.monotonic()
        ended = subprocess.run(list(map(str, command)), capture_output=True, text=True)
        figures: Figures = {"seconds": time.monotonic() - start, "accuracy": 0.0}
    if ended.returncode == 3 or "before any trial finished" in ended.stderr:
        return figures
    assert ended.returncode == 0, ended.stderr
    result = json.loads(ended.stdout)
    best = result["best"]
    assert best["device_matches_host"] and best["cost_source"] == "emulated"
    figures |= {key: best[key] for key in ("flash_bytes", "ram_bytes", "cycles")}
    return figures | {
        "accuracy": best["test"]["accuracy"],
        "validation": best["score"],
        "model": f"{best['params']['model.backbone']} on {best['params']['model.input']}",
        "trials": len(result["trials"]),
    }


def peer(name: str, python: Path, task: Path, data: Path, seconds: float, seed: int) -> Any:
    # A process for each core gets more out of such small models than threads do.
    environment = ["env", "OMP_NUM_THREADS=1", "OPENBLAS_NUM_THREADS=1", "MKL_NUM_THREADS=1"]
    environment += [f"MOTESMITH_BIN={BIN.resolve()}", f"PYTHONPATH={ROOT / 'bench'}:{ROOT / 'tests/tflite'}"]
    script = ROOT / f"bench/peers/rival_{name}.py"
    figures = json.loads(output_of(*environment, python, script, task, data, seconds, seed, CORES))
    ours = motesmith("inspect", task, "--data", data)["windows"]
    assert figures.pop("windows") == ours, f"{name} has other windows than Motesmith"
    return figures


def seconds_to_reach(accuracy: float, ladder: list[Figures]) -> float | None:
    """The ladder starts with its longest search, and a rung counts only if all the longer ones do."""
    seconds = None
    for rung in ladder:
        if float(rung["accuracy"]) < accuracy - 1e-9:
            break
        seconds = float(rung["seconds"])
    return seconds


def compare(example: str, python: Path, seconds: float, seed: int) -> Figures:
    task, budgets = ROOT / "examples" / example / "task.toml", [seconds]
    while budgets[-1] / 2 >= SHORTEST_SECONDS:
        budgets.append(budgets[-1] / 2)
    with tempfile.TemporaryDirectory() as scratch:
        data = unpack(DATA_SETS[example], Path(scratch))
        tools = {name: peer(name, python, task, data, seconds, seed) for name in ("pytorch", "emlearn")}
        ladder = [search(task, data, budget, seed) for budget in budgets]
    tools = {"motesmith": ladder[0]} | tools
    figures: Figures = {f"{name}_{key}": x for name, found in tools.items() for key, x in found.items()}
    figures["ladder"] = ", ".join(f"{rung['accuracy']:.4f} in {rung['seconds']:.1f} s" for rung in ladder)
    ours = seconds_to_reach(tools["pytorch"]["float_accuracy"], ladder)
    return figures | {
        "seconds_to_reach_pytorch": ours or "never",
        "time_gain": tools["pytorch"]["chosen_at_seconds"] / ours if ours else 0.0,
        "whole_budget_gain": seconds / ours if ours else 0.0,
    }


def compare_all(python: Path, seconds: float, seed: int) -> Figures:
    figures: Figures = {"budget_seconds": seconds}
    for example in DATA_SETS:
        print(f"{example}: {seconds:g} s for each tool, seed {seed}", file=sys.stderr)
        figures |= {f"{example}_{key}": x for key, x in compare(example, python, seconds, seed).items()}
    for gain in "whole_budget_gain", "time_gain":
        figures[gain] = min(float(figures[f"{example}_{gain}"]) for example in DATA_SETS)
    return figures


def install() -> Path:
    pins = (ROOT / "tools/requirements.txt").read_text().splitlines()
    return peer_python(*PACKAGES, *(pin for pin in pins if pin.startswith(("tflite-micro", "flatbuffers"))))


def measure(full: bool) -> Figures:
    python = install()
    figures: Figures = {"cores": CORES, "cost_source": "emulated"}
    figures |= compare_all(python, SECONDS, 0)
    for prefix, (seconds, seed) in FURTHER_RUNS.items() if full else ():
        figures |= {prefix + key: x for key, x in compare_all(python, seconds, seed).items()}
    return figures
