"""How many times sooner a search reaches the score at which the first release's search ends."""

import math
import shutil
import statistics
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from harness import BIN, ROOT, Figures, built_release, example_task, output_of, unpack
from timed_search import CORES, Search, curve_text, seconds_to_reach, timed_search


class Task(NamedTuple):
    example: str
    archive: str
    seconds: float  # that the release gets
    same_split: str = ""  # makes us split the data as the release does, so that the scores compare


TASKS = {
    "signals": Task("hapt", "hapt", 15),
    "tables": Task("shortest_paths", "semantic_loss_grid", 12, "[split]\nindependent = true\n"),
    "sound": Task("keywords", "speech_commands", 45),
    "images": Task("cifar10", "cifar10", 36),
    "events": Task("complex_events", "hapt", 15),
    "odometry": Task("morpinet", "morpinet", 15),
}
# Our time starts at a third of the release's. It then halves or doubles, until the scores cross.
FIRST_SHARE, LEAST_SHARE, MOST_SHARE = 1 / 3, 1 / 12, 4 / 3


def prepared(task: Task, folder: Path) -> tuple[Path, Path]:
    """The task file and the data."""
    example = ROOT / "examples" / task.example
    shutil.copytree(example, folder)
    data = unpack(task.archive, folder / "archive")
    if (example / "prepare.py").exists():
        output_of(sys.executable, example / "prepare.py", data, data := folder / "prepared")
    if task.example == "shortest_paths":
        # Without its rules and its fixed model, it is a plain table for the search to choose a model for.
        text = example_task(task.example, {})
        (folder / "task.toml").write_text(text[: text.index("[rules]")] + text[text.index("[target]") :])
    return folder / "task.toml", data


def mean(searches: list[Search], figure: str) -> float:
    return statistics.fmean(getattr(search, figure) for search in searches)


def compare(task: Task, release: Path, seeds: int, stretch: float) -> Figures:
    with tempfile.TemporaryDirectory() as scratch:
        file, data = prepared(task, Path(scratch) / "task")

        def searches(program: Path, share: float) -> list[Search]:
            seconds = stretch * task.seconds * share
            return [timed_search(program, file, data, seconds, seed, Path(scratch)) for seed in range(seeds)]

        theirs = searches(release, 1)
        file.write_text(file.read_text() + task.same_split)
        goal, share = mean(theirs, "validation"), FIRST_SHARE
        ladder = [searches(BIN / "motesmith", share)]
        is_ahead = mean(ladder[0], "validation") >= goal
        while (mean(ladder[-1], "validation") >= goal) == is_ahead:
            share *= 0.5 if is_ahead else 2
            if not LEAST_SHARE <= share <= MOST_SHARE:
                break
            ladder.append(searches(BIN / "motesmith", share))
    curve = [(mean(rung, "seconds"), mean(rung, "validation")) for rung in ladder]
    # Where more time gains nothing, the seeds decide when the curves cross. The second goal shows that.
    noise = statistics.stdev(search.validation for search in theirs) / math.sqrt(seeds)
    strict, within_noise = (
        mean(theirs, "seconds") / (seconds_to_reach(score, curve) or math.inf)
        for score in (goal, goal - noise)
    )
    ours_peak, their_peak = (
        max(search.peak_bytes for rung in side for search in rung) for side in (ladder, [theirs])
    )
    return {
        "release_seconds": mean(theirs, "seconds"),
        "release_validation": goal,
        "release_test": mean(theirs, "test"),
        "validation": curve_text(curve),
        "test": curve_text([(mean(rung, "seconds"), mean(rung, "test")) for rung in ladder]),
        "release_gain": strict,
        "gain_within_noise": within_noise,
        "peak_memory_ratio": ours_peak / their_peak,
    }


def measure(full: bool) -> Figures:
    release = built_release() / "bin/motesmith"
    seeds, stretch = (5, 4) if full else (3, 1)
    figures: Figures = {"cores": CORES, "seeds": seeds}
    for name, task in TASKS.items():
        found = compare(task, release, seeds, stretch)
        print(name, found, file=sys.stderr)
        figures |= {f"{name}_{key}": value for key, value in found.items()}
    gains, within_noise = (
        [float(figures[f"{name}_{key}"]) for name in TASKS] for key in ("release_gain", "gain_within_noise")
    )
    return figures | {
        "release_gain": math.prod(gains) ** (1 / len(TASKS)),
        "least_release_gain": min(gains),
        "gain_within_noise": math.prod(within_noise) ** (1 / len(TASKS)),
        "peak_memory_ratio": max(float(figures[f"{name}_peak_memory_ratio"]) for name in TASKS),
    }
