"""Auritus under 10-step PGD: searches with the robustness term and without, and three backbones alone."""

import tempfile
from functools import partial
from pathlib import Path

from harness import Figures, unpack, with_tables
from paired_searches import SEEDS, Edits, column, gains, winners, with_spread

ATTACK = '[[constraint]]\nattack = "pgd"\nbound = 0.1\n'
ARMS = {"robust": ATTACK, "plain": ATTACK + 'method = "none"\n'}


def edits_for(tables: str, _seed: int) -> Edits:
    return with_tables(tables)


def compare(data: Path, prefix: str, tables: str, trials: int, seeds: int) -> Figures:
    arms = {arm: partial(edits_for, constraint + tables) for arm, constraint in ARMS.items()}
    tests = winners("auritus", data, arms, trials, seeds)
    figures: Figures = {}
    for figure in "attacked_accuracy", "accuracy", "agreement":
        figures |= with_spread(f"{prefix}{figure}_gain", gains(tests["robust"], tests["plain"], figure))
        for arm, found in tests.items():
            figures |= with_spread(f"{prefix}{arm}_{figure}", column(found, figure))
    return figures


def measure(full: bool) -> Figures:
    with tempfile.TemporaryDirectory() as scratch:
        data = unpack("auritus", Path(scratch))
        figures = compare(data, "", "", 36 if full else 12, SEEDS)
        for backbone in "tcn", "bonsai", "protonn":
            figures |= compare(data, f"{backbone}_", f'[model]\nbackbone = "{backbone}"', 1, SEEDS)
    return figures
