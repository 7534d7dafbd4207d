"""Training speed on one core, beside its FMA peak, the release and PyTorch, in interleaved rounds."""

import os
import statistics
from pathlib import Path

from harness import BIN, ROOT, TORCH, Figures, built_release, output_of, peer_python

ROUNDS = 5
RELEASE_MODELS = ["tcn16", "dscnn", "fastgrnn", "mlp", "tcn12"]
# The release's benchmark program cannot build these.
NEWER_MODELS = ["dscnn24", "cnn12"]
FULL_MODELS = ["tcn8", "tcn24", "tcn32"]


def built_programs() -> tuple[Path, Path]:
    """The release's benchmark program, and the one that measures the peak."""
    release, peak = built_release(), BIN / "fma_peak"
    output_of("cmake", "-S", release.parent, "-B", release, "-DMOTESMITH_TESTS=ON")
    output_of("cmake", "--build", release, "--target", "train_speed")
    output_of("cc", "-O2", "-march=native", "-ffp-contract=fast", ROOT / "bench/peers/fma_peak.c", "-o", peak)
    return release / "bin/train_speed", peak


def compare(model: str, python: Path, release: Path, peak: Path) -> Figures:
    peer = [python, ROOT / "bench/peers/torch_training.py", model]
    sides = {"": [BIN / "train_speed", model], "pytorch_": peer, "tuned_": [*peer, "tuned"]}
    if model not in NEWER_MODELS:
        sides["release_"] = [release, model]
    rounds = [
        {side: output_of(*command).split() for side, command in (sides | {"peak": [peak]}).items()}
        for _ in range(ROUNDS)
    ]
    sizes = {rounds[0][side][1] for side in sides}
    assert len(sizes) == 1, f"the sides' models differ in size: {sizes}"
    rates = {side: statistics.median(float(found[side][0]) for found in rounds) for side in rounds[0]}
    figures: Figures = {f"{side}samples_per_s": round(rates[side]) for side in sides}
    figures["fma_peak_per_s"] = round(rates["peak"])
    figures["peak_share"] = rates[""] * int(rounds[0][""][2]) / rates["peak"]
    gains = {"gain": "pytorch_", "gain_over_tuned": "tuned_", "release_gain": "release_"}
    return figures | {gain: rates[""] / rates[side] for gain, side in gains.items() if side in sides}


def measure(full: bool) -> Figures:
    python = peer_python(*TORCH)
    output_of("make", "-C", ROOT, "test-programs")
    programs = built_programs()
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    figures: Figures = {"avx512": "avx512f" in Path("/proc/cpuinfo").read_text()}
    for model in RELEASE_MODELS + NEWER_MODELS + (FULL_MODELS if full else []):
        figures |= {f"{model}_{key}": x for key, x in compare(model, python, *programs).items()}
    return figures
