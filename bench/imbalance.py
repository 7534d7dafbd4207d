"""Rare classes: the AUC constraint against weighted cross-entropy, at 95% recall."""

import random
import sys
import tempfile
from functools import partial
from pathlib import Path

from harness import ROOT, Figures, output_of, unpack, with_tables
from paired_searches import Edits, column, winners, with_spread

FASHION = Path("/usr/share/datasets/fashion-mnist")
# Seven windows of each of the 36 training people, against 12,482 of other activities.
FALL_ROWS = 500
WEIGHTED = 'method = "none"\n[training]\nclass_weights = true\n'
ARMS = {"alm": "[training]\n", "weighted": WEIGHTED}
# Two rates, since weights of 25 may want a lower one. Whole searches of 55,000 images would take hours.
SHIRTS = """epochs = 4
[model]
backbone = "cnn"
filters = 16
conv_layers = 3
downsample = "stride"
summary = "flatten"
"""
STARTS = "starts = [{ training.learning_rate = 2e-3 }, { training.learning_rate = 8e-3 }]"


def thin_falls(data: Path) -> None:
    draw = random.Random(0)
    for file in sorted(data.glob("*/*_F.csv")):
        if int(file.name.split("_")[0]) % 5 != 0:
            rows = file.read_text().splitlines(keepends=True)
            first = draw.randrange(len(rows) - FALL_ROWS)
            file.write_text("".join(rows[first : first + FALL_ROWS]))


def fall_edits(arm: str, _seed: int) -> Edits:
    limits = {'"ispu-budget"\nparameters = "2KiB"': '"nucleo-f446re"\nram = "16KiB"\nflash = "64KiB"'}
    return limits | with_tables(f'[[constraint]]\nauc = "fall"\nrecall = 0.95\n{arm}')


def shirt_edits(arm: str, _seed: int) -> Edits:
    return {"recall = 0.95\n": f"recall = 0.95\n{arm}{SHIRTS}", "[search]": f"[search]\n{STARTS}"}


def measure(full: bool) -> Figures:
    if not FASHION.exists():
        sys.exit(f"{FASHION} is missing. Install Debian's dataset-fashion-mnist.")
    with tempfile.TemporaryDirectory() as scratch:
        falls, shirts = unpack("auritus", Path(scratch)), Path(scratch) / "shirts"
        thin_falls(falls)
        output_of(sys.executable, ROOT / "examples/shirts/prepare.py", FASHION, shirts)
        tests = {
            name: winners(name, data, {arm: partial(edits, text) for arm, text in ARMS.items()}, trials)
            for name, data, edits, trials in [
                ("falls", falls, fall_edits, 48 if full else 16),
                ("shirts", shirts, shirt_edits, 6 if full else 2),
            ]
        }
    figures: Figures = {}
    for arm in ARMS:
        both = zip(*(column(found[arm], "fpr_at_recall") for found in tests.values()), strict=True)
        figures |= with_spread(f"{arm}_fpr", [sum(pair) / 2 for pair in both])
        for name, found in tests.items():
            figures |= with_spread(f"{name}_{arm}_fpr", column(found[arm], "fpr_at_recall"))
            for figure in "auc", "recall", "false_positive_rate":
                figures |= with_spread(f"{name}_{arm}_{figure}", column(found[arm], figure))
    return figures
