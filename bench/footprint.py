"""Activities and spoken words in a few KiB, with the streaming state counted."""

import json
import sys
import tempfile
from pathlib import Path

from harness import ROOT, Figures, output_of, search_example, unpack

# Each example's RAM, flash and time.
LIMITS = {"hapt": ("2.5KiB", "8KiB", "3m"), "keywords": ("12KiB", "32KiB", "10m")}


def measure(full: bool) -> Figures:
    seeds = range(3 if full else 1)
    figures: Figures = {}
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        data = {"hapt": unpack("hapt", folder), "keywords": folder / "keywords"}
        output_of(
            sys.executable,
            ROOT / "examples/keywords/prepare.py",
            unpack("speech_commands", folder),
            data["keywords"],
        )
        for name, (ram, flash, time) in LIMITS.items():
            flags = ["--ram", ram, "--flash", flash, "--time", time]
            bests = [
                search_example(name, data[name], folder / f"{name}{seed}", *flags, "--seed", seed)["best"]
                for seed in seeds
            ]
            assert all(best["device_matches_host"] and best["state_bytes"] > 0 for best in bests)
            print(json.dumps([best["params"] for best in bests]), file=sys.stderr)
            figures[f"{name}_accuracy"] = sum(best["test"]["accuracy"] for best in bests) / len(bests)
            figures[f"{name}_validation"] = sum(best["score"] for best in bests) / len(bests)
            figures |= {
                f"{name}_{key}": max(best[key] for best in bests) for key in ("ram_bytes", "flash_bytes")
            }
    return figures
