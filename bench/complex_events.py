"""Written rules, synthesised ones and two networks, on streams spliced from HAPT."""

import re
import sys
import tempfile
from pathlib import Path

from harness import ROOT, Figures, motesmith, output_of, search_example, unpack

EXAMPLE = ROOT / "examples/complex_events"
WRITTEN = (EXAMPLE / "events.rules").read_text()
OPEN = "".join(f"output {name} = ?\n" for name in re.findall(r"^output (\w+)", WRITTEN, re.MULTILINE))
# Every way has the same limits and the same time. The networks see as far back as the longest event reaches.
WAYS = {
    "rules": (WRITTEN, ""),
    "synthesis": (OPEN, ""),
    "neural": (OPEN, 'reasoner = "learned"\nhistory = "130s"'),
    "distilled": (WRITTEN, 'reasoner = "distilled"\nhistory = "130s"'),
}


def measure(full: bool) -> Figures:
    figures: Figures = {}
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        output_of(sys.executable, EXAMPLE / "prepare.py", unpack("hapt", folder), folder / "streams")
        for way, (text, settings) in WAYS.items():
            edits = {'file = "events.rules"': f'text = """\n{text}"""\n{settings}'}
            flags = ["--time", "10m"] if full else []
            best = search_example("complex_events", folder / "streams", folder / way, *flags, edits=edits)[
                "best"
            ]
            print(best["rules"] or "", file=sys.stderr)
            stream = [folder / way, folder / "streams/user2_0.csv"]
            is_alike = motesmith("predict", *stream) == motesmith("predict", *stream, "--on", "emulator")
            figures |= {
                "test_events": best["test"]["events"],
                f"{way}_f1": best["test"]["event_f1"],
                f"{way}_f1_low": best["test"]["intervals"]["event_f1"][0],
                f"{way}_f1_high": best["test"]["intervals"]["event_f1"][1],
                f"{way}_validation_f1": best["score"],
                f"{way}_delay_s": best["test"]["delay_s"],
                f"{way}_false_alarms_per_hour": best["test"]["false_alarms_per_hour"],
                f"{way}_accuracy": best["test"]["accuracy"],
                f"{way}_flash_bytes": best["flash_bytes"],
                f"{way}_device_matches_host": best["device_matches_host"] and is_alike,
            }
        for seed in range(1, 3):
            edits = {'file = "events.rules"': f'text = """\n{WRITTEN}"""'}
            run = folder / f"seed{seed}"
            result = search_example("complex_events", folder / "streams", run, "--seed", seed, edits=edits)
            figures[f"rules_f1_seed_{seed}"] = result["best"]["test"]["event_f1"]
    return figures
