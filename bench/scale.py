"""What loading and windowing cost as the data grows, and how fast CSV is read. `inspect` does both.

Each command runs several times, and its least time counts. The cost of starting the program is taken off,
since it would flatter the ratios.
"""

import json
import os
import random
import re
import subprocess
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from harness import BIN, Figures, example_task, motesmith, unpack


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def cost_of(repeats: int, *arguments: object) -> Cost:
    costs = []
    for _ in range(repeats):
        with tempfile.NamedTemporaryFile("r") as peak:
            # A child's own account of its peak would start from this interpreter's.
            command = ["/usr/bin/time", "-f", "%M", "-o", peak.name, BIN / "motesmith", *arguments]
            start = time.perf_counter()
            subprocess.run(list(map(str, command)), check=True, capture_output=True)
            costs.append(Cost(time.perf_counter() - start, int(peak.read()) * 1.024e-3))
    return min(costs)


def multiplied(hapt: Path, into: Path, times: int) -> Path:
    """Each copy is of further experiments and people."""
    (into / "RawData").mkdir(parents=True)
    labels = [list(map(int, line.split())) for line in (hapt / "RawData/labels.txt").read_text().splitlines()]
    lines = []
    for shift in range(0, 100 * times, 100):
        for file in (hapt / "RawData").glob("*_exp*.txt"):
            experiment, user = (int(number) + shift for number in re.findall(r"\d+", file.name))
            os.link(file, into / f"RawData/{file.name.split('_')[0]}_exp{experiment}_user{user}.txt")
        lines += [f"{row[0] + shift} {row[1] + shift} {row[2]} {row[3]} {row[4]}\n" for row in labels]
    (into / "RawData/labels.txt").write_text("".join(lines))
    return into


def write_log(path: Path, rows: int) -> Path:
    """Simulated. Short numbers are the hard case, since most of the work is by the cell."""
    noise = random.Random(0)
    with path.open("w") as file:
        file.write("timestamp,accX,accY,accZ,gyrX,gyrY,gyrZ,label,subject\n")
        for row in range(rows):
            values = ",".join(f"{noise.gauss(0, scale):.2f}" for scale in (5, 5, 5, 90, 90, 90))
            file.write(f"{row * 10},{values},{('walk', 'run', 'sit')[row // 3000 % 3]},{row // 90000}\n")
    return path


def measure(full: bool) -> Figures:
    repeats = 9 if full else 3
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        hapt = unpack("hapt", folder)
        once, tenfold = (multiplied(hapt, folder / str(times), times) for times in (1, 10))
        task, dense = folder / "task.toml", folder / "dense.toml"
        task.write_text(example_task("hapt", {}))
        dense.write_text(example_task("hapt", {"stride = 64": "stride = 1"}))
        seen = motesmith("inspect", dense, "--data", once)
        # Its warnings, of the copies, are right and of no interest.
        ended = subprocess.run(
            [BIN / "motesmith", "inspect", task, "--data", tenfold, "--json"], capture_output=True
        )
        assert json.loads(ended.stdout)["samples"] == 10 * seen["samples"]
        windows = sum(count for sides in seen["windows"].values() for count in sides.values())

        idle = cost_of(repeats, "--version")
        small, large = (cost_of(repeats, "inspect", task, "--data", data) for data in (once, tenfold))
        overlapping = cost_of(repeats, "inspect", dense, "--data", once)
        log = write_log(folder / "log.csv", 2_000_000)
        hapt_mb = sum(file.stat().st_size for file in (once / "RawData").iterdir()) / 1e6
        return {
            "time_ratio": (large.seconds - idle.seconds) / (small.seconds - idle.seconds),
            "memory_ratio": (large.megabytes - idle.megabytes) / (small.megabytes - idle.megabytes),
            "csv_mb_per_s": log.stat().st_size / 1e6 / cost_of(repeats, "inspect", log).seconds,
            "hapt_mb_per_s": hapt_mb / small.seconds,
            "hapt_s": small.seconds,
            "hapt_peak_mb": small.megabytes,
            "overlapping_windows": windows,
            "overlapping_peak_mb": overlapping.megabytes,
            "copied_windows_mb": windows * 128 * len(seen["channels"]) * 4 / 1e6,
        }
