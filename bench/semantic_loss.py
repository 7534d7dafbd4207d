"""Shortest paths on a grid: with no rules, with the semantic loss, and with decoding on the device."""

import re
import sys
import tempfile
from functools import partial
from pathlib import Path

from harness import ROOT, Figures, output_of, unpack, with_tables
from paired_searches import Edits, column, winners, with_spread

EXAMPLE = ROOT / "examples/shortest_paths"
RULES = re.findall(r"^rule = .*\n", (EXAMPLE / "task.toml").read_text(), re.MULTILINE)
# What each of the two rules is given. The weights were chosen on validation data.
ARMS = {
    "plain_": ('method = "none"', 'method = "none"'),
    "": ("weight = 4", "weight = 0.5"),
    "decoded_": ("decode = true", "decode = true"),
}


def edits_for(settings: tuple[str, str], seed: int) -> Edits:
    edits = {rule + "decode = true": rule + setting for rule, setting in zip(RULES, settings, strict=True)}
    edits['file = "grid.rules"'] = f'text = """\n{(EXAMPLE / "grid.rules").read_text()}"""'
    return edits | with_tables(f"[split]\nseed = {seed}")


def measure(full: bool) -> Figures:
    figures: Figures = {}
    with tempfile.TemporaryDirectory() as scratch:
        data = Path(scratch) / "grid"
        output_of(sys.executable, EXAMPLE / "prepare.py", unpack("semantic_loss_grid", data.parent), data)
        arms = {arm: partial(edits_for, settings) for arm, settings in ARMS.items()}
        for arm, tests in winners("shortest_paths", data, arms, 8 if full else 2).items():
            figures |= with_spread(f"{arm}coherent", column(tests, "exact_match"))
            for name, rule in ("valid", "path"), ("on_open_edges", "open"):
                figures |= with_spread(arm + name, [1 - x for x in column(tests, f"{rule}_violations")])
            figures |= {
                arm + cost: max(column(tests, cost)) for cost in ("ram_bytes", "flash_bytes", "latency_ms")
            }
    return figures
