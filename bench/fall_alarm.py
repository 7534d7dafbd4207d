"""objective.detect on falls from an earbud, for people whom the search has not seen."""

import statistics
import tempfile
from pathlib import Path

from harness import Figures, example_task, unpack
from side_by_side import Job, search_all


def measure(full: bool) -> Figures:
    with tempfile.TemporaryDirectory() as scratch:
        flags = ("--data", unpack("auritus", Path(scratch)))
        task = example_task("fall_detector", {})
        results = search_all(Job(task, (*flags, "--seed", seed)) for seed in range(10 if full else 4))
    tests = [result["best"]["test"] for result in results]
    figures: Figures = {"events": tests[0]["events"], "hours": tests[0]["hours"]}
    for name in ("event_recall", "event_precision", "event_f1", "false_alarms_per_hour"):
        figures[name] = statistics.fmean(test.get(name, 0) for test in tests)
        figures[f"{name}_by_seed"] = " ".join(f"{test.get(name, 0):.3g}" for test in tests)
    figures["validation_recall"] = statistics.fmean(result["best"]["score"] for result in results)
    return figures
