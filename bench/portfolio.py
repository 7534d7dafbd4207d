"""Learns src/windowed/portfolio.json: every start's validation score and time, on public sets of signals.

No test score is read. Build again to use the new file.
"""

import json
import os
import re
import signal
import statistics
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from harness import BIN, ROOT, Figures, example_task, motesmith, unpack
from machines import bearing_task
from side_by_side import task_text

FILE = ROOT / "src/windowed/portfolio.json"
# These settings tell the starts apart, and shrinking seldom changes them.
SETTINGS = ["model.backbone", "model.input", "training.augment", "model.hidden_layers", "model.kept_share"]
SETTINGS += [
    f"features.{name}" for name in ("frames", "differences", "level", "spectrum", "skew", "centroid")
]
STARTS = 36
# A search this long gives each start its usual work, and no leader trains on before the starts are done.
TIME = "400s"


def start_name(params: dict[str, Any]) -> str:
    values = (params[setting] for setting in SETTINGS if setting in params)
    return " ".join(f"{value:g}" if isinstance(value, float) else str(value).lower() for value in values)


def tried_starts(task_text: str) -> tuple[list[int], dict[str, tuple[float, float]]]:
    """The data's shape, and each start's score and seconds."""
    with tempfile.TemporaryDirectory() as scratch, tempfile.TemporaryFile("w+") as output:
        task = Path(scratch) / "task.toml"
        task.write_text(task_text)
        seen = motesmith("inspect", task)
        command = [
            BIN / "motesmith",
            "search",
            task,
            "--out",
            f"{scratch}/run",
            "--time",
            TIME,
            "--jobs",
            "1",
            "--json",
        ]
        ends = [time.monotonic()]
        with subprocess.Popen(
            list(map(str, command)), stdout=output, stderr=subprocess.PIPE, text=True
        ) as search:
            for line in search.stderr or ():
                if re.match(r"trial \d+", line):
                    ends.append(time.monotonic())
                    if len(ends) == STARTS + 1:
                        search.send_signal(signal.SIGINT)
        output.seek(0)
        trials = json.load(output)["trials"][:STARTS]
    windows = sum(count["train"] for count in seen["windows"].values())
    shape = [windows, trials[0]["params"]["data.window"], len(seen["channels"]), len(seen["labels"])]
    results: dict[str, tuple[float, float]] = {}
    for trial, begun, ended in zip(trials, ends, ends[1:], strict=False):
        score = trial["ranking_score"] or trial["score"] or 0
        results.setdefault(start_name(trial["params"]), (score, max(ended - begun, 0.1)))
    return shape, results


def learned(tasks: list[str]) -> dict[str, Any]:
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        tried = list(pool.map(tried_starts, tasks))
    names = [name for _, results in tried for name in results]
    starts = sorted(name for name in set(names) if 2 * names.count(name) > len(tried))
    sets = []
    for shape, results in tried:
        missing = (0.0, statistics.median(seconds for _, seconds in results.values()))
        scores, seconds = zip(*(results.get(name, missing) for name in starts), strict=True)
        sets.append(
            {
                "shape": shape,
                "scores": [round(x, 3) for x in scores],
                "seconds": [round(x, 1) for x in seconds],
            }
        )
    return {"settings": SETTINGS, "starts": starts, "sets": sets}


def measure(full: bool) -> Figures:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        tasks = [example_task("hapt", {'path = "hapt"': f'path = "{unpack("hapt", folder)}"'})]
        tasks.append(bearing_task(unpack("cwru_loads", folder), "0hp"))
        sets = [
            unpack("wand_gestures", folder),
            *sorted(one for one in unpack("series", folder).iterdir() if one.is_dir()),
        ]
        portfolio = learned(tasks + [task_text(one, "", "32KiB", "64KiB") for one in sets])
    rows = ",\n".join(json.dumps(one) for one in portfolio["sets"])
    head = f'"settings": {json.dumps(SETTINGS)},\n"starts": {json.dumps(portfolio["starts"])}'
    FILE.write_text(f'{{{head},\n"sets": [\n{rows}]}}\n')
    return {
        "sets": len(portfolio["sets"]),
        "starts": len(portfolio["starts"]),
        "file": str(FILE.relative_to(ROOT)),
    }
