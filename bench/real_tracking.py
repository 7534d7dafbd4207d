"""A detector and a tracker on real frames: of one fixed camera, and of scenes that they have not seen."""

import statistics
import tempfile
from pathlib import Path

from harness import Figures, example_task, unpack
from side_by_side import Job, search_all


def measure(full: bool) -> Figures:
    with tempfile.TemporaryDirectory() as scratch:
        frames = unpack("mot_frames", Path(scratch))
        tasks = {
            "pets": (example_task("tracking", {}), frames / "PETS09-S2L1"),
            "new_scenes": (example_task("tracking/new_scenes", {}), frames),
        }
        jobs = {
            (name, seed): Job(task, ("--data", data, "--seed", seed))
            for seed in range(3 if full else 1)
            for name, (task, data) in tasks.items()
        }
        results = dict(zip(jobs, search_all(jobs.values()), strict=True))
    figures: Figures = {}
    for name in tasks:
        own = [result for (task, _), result in results.items() if task == name]
        winners = [result["best"] for result in own]
        (blobs,) = (baseline for baseline in own[0]["baselines"] if baseline["name"] == "blobs")
        for metric in "mota", "idf1":
            figures[f"{name}_{metric}"] = statistics.fmean(best["test"][metric] for best in winners)
            figures[f"{name}_{metric}_by_seed"] = " ".join(f"{best['test'][metric]:.3f}" for best in winners)
            figures[f"{name}_blobs_{metric}"] = blobs["test"][metric]
        figures[f"{name}_validation"] = statistics.fmean(best["score"] for best in winners)
        for cost in "ram_bytes", "flash_bytes", "latency_ms", "cpu_load":
            figures[f"{name}_{cost}"] = max(best[cost] for best in winners)
    return figures
