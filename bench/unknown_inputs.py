"""HAPT's changes of posture as unknown inputs: WOODS beside the largest probability and the energy score."""

import re
import tempfile
from functools import partial
from pathlib import Path

from harness import Figures, example_task, unpack
from paired_searches import Edits, column, gains, winners, with_spread

UNLABELLED = re.findall(r"^unlabelled = .*", example_task("unknown_inputs", {}), re.MULTILINE)[0]


def edits_for(score: str, _seed: int) -> Edits:
    return {} if score == "woods" else {'"woods"': f'"{score}"', UNLABELLED: ""}


def measure(full: bool) -> Figures:
    arms = {score: partial(edits_for, score) for score in ("woods", "softmax", "energy")}
    with tempfile.TemporaryDirectory() as scratch:
        tests = winners("unknown_inputs", unpack("hapt", Path(scratch)), arms, 48 if full else 16)
    figures = with_spread("accuracy_loss", gains(tests["softmax"], tests["woods"], "known_accuracy"))
    for score, found in tests.items():
        for name, figure in {
            "fpr95": "unknown_fpr95",
            "accuracy": "known_accuracy",
            "known_refused": "known_refused",
            "unknown_recall": "unknown_recall",
        }.items():
            figures |= with_spread(f"{score}_{name}", column(found, figure))
    return figures
