"""Every strategy on HAPT within tight limits, from the same one start, and a plot of how each went."""

import json
import os
import re
import statistics
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from harness import BIN, ROOT, Figures, example_task, output_of, peer_python, unpack

STRATEGIES = ["bayes", "mango", "evolution", "tuner", "reinforce", "progressive", "random", "grid"]
RAM, FLASH, SECONDS = 8 * 1024, 24 * 1024, 60
# The usual starts would take all this time, and hide the strategy. All get the score alone as their goal.
EDITS = {"[search]": "[search]\nstarts = [{}]", "[objective]": "[objective]\naims.score = 1"}
PLOT = ROOT / "build/strategies.svg"

Course = list[tuple[float, float, float]]  # seconds, the best validation score, the hypervolume


def hypervolume(trials: list[Any]) -> float:
    """Of the score against the larger share of the two memory limits, as a share of the unit square."""
    volume, best = 0.0, 0.0
    for share, score in sorted(
        (max(t["ram_bytes"] / RAM, t["flash_bytes"] / FLASH), t["score"]) for t in trials
    ):
        volume += max(score - best, 0) * (1 - share)
        best = max(best, score)
    return volume


def course_of(strategy: str, seed: int, task: Path, data: Path) -> Course:
    command = [BIN / "motesmith", "search", task, "--data", data, "--out", task.parent / f"{strategy}{seed}"]
    command += ["--strategy", strategy, "--seed", str(seed), "--time", f"{SECONDS}s", "--jobs", "1", "--json"]
    command += ["--ram", str(RAM), "--flash", str(FLASH)]
    start, ended, log = time.monotonic(), {}, []
    with (
        tempfile.TemporaryFile() as output,
        subprocess.Popen(list(map(str, command)), stdout=output, stderr=subprocess.PIPE, text=True) as search,
    ):
        for line in search.stderr or ():
            log.append(line)
            if found := re.match(r"trial (\d+)", line):
                ended[int(found[1])] = time.monotonic() - start
        # A strategy that finds nothing within the limits scores 0.
        assert search.wait() in (0, 3), f"{strategy}, seed {seed}: {''.join(log[-3:])}"
        output.seek(0)
        trials = [trial for trial in json.load(output).get("trials", []) if trial["state"] == "complete"]
    return [(0, 0, 0)] + [
        (ended[last["number"]], max(trial["score"] for trial in trials[:count]), hypervolume(trials[:count]))
        for count, last in enumerate(trials, 1)
    ]


def measure(full: bool) -> Figures:
    seeds = range(10 if full else 3)
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        data, task = unpack("hapt", Path(scratch)), Path(scratch) / "task.toml"
        task.write_text(example_task("hapt", EDITS))
        runs = {
            name: [pool.submit(course_of, name, seed, task, data) for seed in seeds] for name in STRATEGIES
        }
        courses = {name: [run.result() for run in each] for name, each in runs.items()}
    plotter = [peer_python("matplotlib==3.11.2"), ROOT / "bench/peers/plot_courses.py"]
    output_of(*plotter, PLOT, SECONDS, json.dumps(courses))
    scores = {name: statistics.fmean(course[-1][1] for course in each) for name, each in courses.items()}
    figures: Figures = {"winner": max(scores, key=scores.__getitem__), "plot": str(PLOT.relative_to(ROOT))}
    for name, each in courses.items():
        figures[f"{name}_score"] = scores[name]
        figures[f"{name}_hypervolume"] = statistics.fmean(course[-1][2] for course in each)
    return figures
