"""Small public sets of sensor signals, on their official splits, beside aeon's MiniRocket."""

import json
import os
import statistics
import sys
import tempfile
from pathlib import Path

from harness import NUMPY, ROOT, SCIPY, Figures, output_of, peer_python, unpack
from side_by_side import Job, search_all, task_text

# Each figure's time and flash.
BUDGETS = {
    "accuracy": ("20s", "64KiB"),
    "accuracy_in_3s": ("3s", "64KiB"),
    "accuracy_in_16kib": ("20s", "16KiB"),
}


def minirocket(sets: list[Path]) -> Figures:
    python = peer_python("aeon==1.7.0", NUMPY, SCIPY)
    core = min(os.sched_getaffinity(0))
    results = json.loads(output_of("taskset", "-c", core, python, ROOT / "bench/peers/minirocket.py", *sets))
    return {
        f"minirocket_{key}": statistics.fmean(one[key] for one in results) for key in ("accuracy", "seconds")
    }


def measure(full: bool) -> Figures:
    seeds = range(3 if full else 1)
    figures: Figures = {"seeds": len(seeds)}
    with tempfile.TemporaryDirectory() as scratch:
        sets = sorted(folder for folder in unpack("series", Path(scratch)).iterdir() if folder.is_dir())
        # A machine's first searches also compile the device's kernels.
        search_all([Job(task_text(sets[0], "", "32KiB", "64KiB"), ("--trials", 8))])
        for name, (time, flash) in BUDGETS.items():
            pairs = [(folder, seed) for folder in sets for seed in seeds]
            results = search_all(
                Job(task_text(folder, "", "32KiB", flash), ("--time", time, "--seed", seed))
                for folder, seed in pairs
            )
            bests = [result["best"] for result in results]
            for (folder, seed), best in zip(pairs, bests, strict=True):
                print(name, folder.name, seed, best["test"]["accuracy"], file=sys.stderr)
            figures[name] = statistics.fmean(best["test"]["accuracy"] for best in bests)
            figures[f"{name}_validation"] = statistics.fmean(best["score"] for best in bests)
            figures[f"{name}_flash_kib"] = statistics.median(best["flash_bytes"] for best in bests) / 1024
            figures[f"{name}_seconds"] = statistics.fmean(result["seconds"] for result in results)
            figures[f"{name}_most_seconds"] = max(result["seconds"] for result in results)
        return figures | minirocket(sets)
