"""A fresh search under a time limit, as seen from outside, and the time at which a curve reaches a score."""

import itertools
import json
import math
import os
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

CORES = len(os.sched_getaffinity(0))
# Seconds, and the mean score at that time.
Curve = list[tuple[float, float]]


@dataclass(frozen=True)
class Search:
    seconds: float
    peak_bytes: int  # of the largest process
    result: Any  # None if the time ran out before any program was found

    @property
    def validation(self) -> float:
        return float(self.result["best"]["score"]) if self.result else 0.0

    @property
    def test(self) -> float:
        return float(self.result["best"]["test"][self.result["metric"]]) if self.result else 0.0


def timed_search(program: Path, task: Path, data: Path, seconds: float, seed: int, cache: Path) -> Search:
    """`cache` is the folder in which compiled kernels stay from one search to the next."""
    with tempfile.TemporaryDirectory() as scratch, tempfile.TemporaryFile("w+") as errors:
        command = [program, "search", task, "--data", data, "--out", f"{scratch}/run", "--json"]
        command += ["--time", f"{seconds:.3f}s", "--seed", str(seed), "--jobs", str(CORES)]
        start = time.monotonic()
        process = subprocess.Popen(
            list(map(str, command)),
            stdout=subprocess.PIPE,
            stderr=errors,
            env=os.environ | {"XDG_CACHE_HOME": str(cache)},
        )
        assert process.stdout
        with process.stdout:
            output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        taken = time.monotonic() - start
        errors.seek(0)
        message = errors.read()
    if process.returncode == 3 or "before any trial finished" in message:
        return Search(taken, 1024 * usage.ru_maxrss, None)
    assert process.returncode == 0, message
    result = json.loads(output)
    assert result["best"]["device_matches_host"] and result["best"]["cost_source"] == "emulated"
    return Search(taken, 1024 * usage.ru_maxrss, result)


def seconds_to_reach(score: float, curve: Curve) -> float | None:
    """When the curve first reaches the score, by a line on a logarithmic scale of time. None if never."""
    points = sorted(curve)
    if points[0][1] >= score:
        return points[0][0]
    for (early, low), (late, high) in itertools.pairwise(points):
        if high >= score:
            return early * math.pow(late / early, (score - low) / (high - low))
    return None


def curve_text(curve: Curve) -> str:
    return ", ".join(f"{score:.4f} in {seconds:.1f} s" for seconds, score in sorted(curve))
