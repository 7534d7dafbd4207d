"""Splices each HAPT subject's real segments into streams of random order, and lists their true events."""

import random
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

RATE_HZ = 50
LABELS = ["walking", "upstairs", "downstairs", "sitting", "standing", "lying"]
TEST_SUBJECTS = {2, 4, 9, 10, 12, 13, 18, 20, 24}
STREAM_S = 900

Step = tuple[str, float, float]  # one of some activities, for a time between two bounds
FILLER: list[Step] = [("walking standing upstairs downstairs lying", 6, 25)]
EPISODES: list[list[Step]] = [
    [("walking", 6, 20), ("lying", 13, 25)],
    [("walking", 6, 20), ("standing", 6, 16), ("lying", 13, 25)],
    [("upstairs", 6, 15), ("downstairs", 6, 15)],
    [("upstairs", 6, 15), ("walking standing", 6, 25), ("downstairs", 6, 15)],
    [("sitting", 8, 20), ("walking standing lying", 8, 25)] * 3,
    # Near misses: too brief, too late, interrupted, in the wrong order, and too few.
    [("walking", 6, 20), ("lying", 5, 7), ("standing", 6, 15)],
    [("walking", 6, 20), ("standing", 24, 35), ("lying", 13, 25)],
    [("upstairs", 6, 15), ("walking standing", 35, 45), ("downstairs", 6, 15)],
    [("upstairs", 6, 15), ("sitting", 8, 15), ("downstairs", 6, 15)],
    [("downstairs", 6, 15), ("upstairs", 6, 15), ("walking", 6, 20)],
    [("sitting", 8, 20), ("walking standing", 8, 25)] * 2,
]
WEIGHTS = [2, 2, 2, 2, 3, 1, 1, 1, 1, 1, 1]


class Spell(NamedTuple):
    label: str
    start_s: float
    end_s: float


def segments_by_subject(source: Path) -> dict[int, dict[str, list[list[str]]]]:
    segments: dict[int, dict[str, list[list[str]]]] = defaultdict(lambda: defaultdict(list))
    rows: dict[int, list[str]] = {}
    for line in (source / "RawData/labels.txt").read_text().splitlines():
        experiment, subject, activity, first, last = map(int, line.split())
        if experiment not in rows:
            name = f"exp{experiment:02}_user{subject:02}.txt"
            sensors = [(source / f"RawData/{s}_{name}").read_text().splitlines() for s in ("acc", "gyro")]
            pairs = zip(*sensors, strict=True)
            rows[experiment] = [",".join(f"{float(x):.5f}" for x in f"{a} {b}".split()) for a, b in pairs]
        if activity <= len(LABELS):
            segments[subject][LABELS[activity - 1]].append(rows[experiment][first - 1 : last])
    return segments


def planned(draw: random.Random) -> list[Spell]:
    spells: list[Spell] = []
    end_s = 0.0
    while end_s < STREAM_S:
        for labels, least, most in draw.choices(EPISODES, WEIGHTS)[0] + FILLER * draw.randint(0, 2):
            label, start_s = draw.choice(labels.split()), end_s
            end_s += round(draw.uniform(least, most), 1)
            if spells and spells[-1].label == label:
                start_s = spells.pop().start_s
            spells.append(Spell(label, start_s, end_s))
    return spells


def events_in(spells: list[Spell]) -> Iterator[tuple[str, float]]:
    """By the definitions, so that what two episodes happen to make together counts too."""
    restless_until = -1.0
    for index, (label, start_s, end_s) in enumerate(spells):
        ended = {spell.label: spell.end_s for spell in spells[:index]}
        since = {other: start_s - ended.get(other, -1e9) for other in LABELS}
        if label == "lying" and since["walking"] <= 20 and end_s - start_s >= 10:
            yield "lay_down", start_s + 10
        if label == "downstairs" and since["upstairs"] <= 30 and since["sitting"] > since["upstairs"]:
            yield "round_trip", start_s
        sat = [spell.start_s for spell in spells[: index + 1] if spell.label == "sitting"]
        if label == "sitting" and len(sat) >= 3 and start_s - sat[-3] <= 120:
            if start_s > restless_until:
                yield "restless", start_s
            restless_until = sat[-3] + 120


def rows_of(spell: Spell, segments: list[list[str]], draw: random.Random) -> list[str]:
    count = round(spell.end_s * RATE_HZ) - round(spell.start_s * RATE_HZ)
    rows: list[str] = []
    while len(rows) < count:
        segment = draw.choice(segments)
        rows += segment[draw.randint(0, max(len(segment) - (count - len(rows)), 0)) :]
    return [f"{row},{spell.label}" for row in rows[:count]]


def prepare(source: Path, out: Path, seed: int = 0) -> None:
    draw, events = random.Random(seed), ["file,event,start_s"]
    out.mkdir(parents=True)
    for subject, segments in segments_by_subject(source).items():
        for take in range(3 if subject in TEST_SUBJECTS else 1):
            name, spells = f"user{subject}_{take}.csv", planned(draw)
            rows = [row for spell in spells for row in rows_of(spell, segments[spell.label], draw)]
            (out / name).write_text("\n".join(["ax,ay,az,gx,gy,gz,label", *rows, ""]))
            events += [f"{name},{event},{at_s:.1f}" for event, at_s in events_in(spells)]
    (out / "events.csv").write_text("\n".join([*events, ""]))


if __name__ == "__main__":
    prepare(Path(sys.argv[1]), Path(sys.argv[2]))
