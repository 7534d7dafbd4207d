"""The cost of a whole stride against the first release's, and that of an imported model that streams."""

import json
import re
import sys
import tempfile
from pathlib import Path
from typing import Any

from harness import (
    BIN,
    FEATURES,
    NUMPY,
    ROOT,
    Figures,
    built_release,
    motesmith,
    output_of,
    peer_python,
    unpack,
)
from mlperf import YARDSTICK


def features(*names: str) -> str:
    switches = [*FEATURES, "correlation", "magnitude"]
    return "\n".join(f"{name} = {str(name in names).lower()}" for name in switches)


EXERCISES = 'files = "{label}/subject{group}_*.csv"\nrate_hz = 25\n'
WORDS = 'files = "{split}/{label}/{group}.*.wav"\nwindow = "1s"\nstride = "100ms"\n'
MLP = 'input = "features"\nbackbone = "mlp"\nhidden_layers = 2\nunits = 64\n'
DEMO = features(
    *["mean", "maximum", "median", "variance", "mean_change", "energy", "entropy", "zero_crossings"],
    *["kurtosis", "max_power", "magnitude"],
)
MFCC = "frame_ms = 32\nstep_ms = 20\nmel_bands = 32\ncoefficients = 13"
CNN = 'backbone = "cnn"\nfilters = 32\nkernel = 5\nconv_layers = 4\ndownsample = "pool"\nsummary = "mean"\n'
TCN = 'input = "raw"\nbackbone = "tcn"\nstacks = 1\nfirst_dilation = 1\ndilation_growth = 2\n'
UNFILTERED = 'filter = "none"\n'

# Each has its data set, and the settings of [data], [model] and [features].
PROGRAMS = {
    "demo": ("exercises", EXERCISES + "window = 64\nstride = 16", MLP, UNFILTERED + "frames = 1\n" + DEMO),
    "words": ("words", WORDS, CNN + 'input = "mfcc"\nlayout = "sequence"', MFCC),
    "tcn": (
        "exercises",
        EXERCISES + "window = 128\nstride = 16",
        TCN + "filters = 16\nkernel = 5\nblocks = 3\nstride = 1",
        UNFILTERED,
    ),
    "strided_tcn": (
        "exercises",
        EXERCISES + "window = 192\nstride = 24",
        TCN + "filters = 24\nkernel = 3\nblocks = 4\nstride = 2",
        UNFILTERED,
    ),
    "padded_cnn": (
        "exercises",
        EXERCISES + "window = 128\nstride = 16",
        CNN + 'input = "raw"',
        UNFILTERED,
    ),
    "frames": (
        "exercises",
        EXERCISES + "window = 120\nstride = 20",
        MLP,
        UNFILTERED + "frames = 6\n" + features("mean", "variance", "iqr", "skew", "centroid"),
    ),
    "log_mel": (
        "words",
        WORDS.replace("100ms", "250ms"),
        'input = "log_mel"\nbackbone = "dscnn"\nlayout = "sequence"\nfilters = 48\nkernel = 5',
        "frame_ms = 25\nstep_ms = 10\nmel_bands = 24",
    ),
}
NO_FPU = ("words", "demo")


def searched(program: Path, name: str, data: Path, board: str, run: Path) -> Any:
    """Costs do not depend on how well a network is trained, so this trains one candidate for one epoch."""
    _, reading, model, front_end = PROGRAMS[name]
    if board == "rp2040" and program != BIN / "motesmith":
        front_end = front_end.removeprefix(UNFILTERED)  # The release has no filters without an FPU.
    task = run.with_suffix(".toml")
    task.write_text(
        f'kind = "classify"\n[data]\n{reading}\n[model]\n{model}\n[features]\n{front_end}\n'
        '[training]\nepochs = 1\naugment = "none"\n'
    )
    flags = ["--data", data, "--board", board, "--latency", "10s", "--trials", 1, "--out", run, "--json"]
    return json.loads(output_of(program, "search", task, *flags))["best"]


def by_yardstick(export: Path, *flags: str) -> Any:
    return json.loads(output_of(YARDSTICK, export, "--stream", *flags))


def gains(name: str, ours: Any, theirs: Any) -> Figures:
    figures: Figures = {}
    for cost in "stride_cycles", "ram_bytes":
        figures |= {f"{name}_{cost}": ours[cost], f"{name}_{cost}_gain": theirs[cost] / ours[cost]}
    return figures


def measure_wake_word(scratch: Path) -> Figures:
    model, export = unpack("mlperf_tiny", scratch) / "models/str_ww_ref_model.tflite", scratch / "wake_word"
    motesmith("compile", model, "--board", "nucleo-l4r5zi", "--stream", "--out", export)
    counted = by_yardstick(export)
    assert re.search(r"MODEL_STRIDE_SAMPLES 1\b", (export / "model.h").read_text())
    output_of("cc", "-O2", "-shared", "-fPIC", *export.glob("*.c"), "-o", export / "model.so")
    pins = (ROOT / "tools/requirements.txt").read_text().splitlines()
    python = peer_python(NUMPY, *(pin for pin in pins if pin.startswith("tflite")))
    return {
        "wake_word_frame_cycles": counted["stride_cycles"],
        "wake_word_ram_bytes": counted["ram_bytes"],
        "wake_word_bit_exact": json.loads(
            output_of(python, ROOT / "bench/peers/micro_stream.py", model, export)
        ),
    }


def measure(full: bool) -> Figures:
    if not YARDSTICK.exists():
        sys.exit(f"{YARDSTICK} is missing. It counts the cycles of both sides.")
    programs = {"ours": BIN / "motesmith", "release": built_release() / "bin/motesmith"}
    figures: Figures = {}
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        data = {"exercises": ROOT / "examples/exercises/recordings", "words": scratch / "words"}
        output_of(
            sys.executable,
            ROOT / "examples/keywords/prepare.py",
            unpack("speech_commands", scratch),
            data["words"],
        )
        for name, (data_set, *_) in PROGRAMS.items():
            runs = {side: scratch / f"{name}_{side}" for side in programs}
            best = {
                side: searched(programs[side], name, data[data_set], "nucleo-l4r5zi", runs[side])
                for side in programs
            }
            counted = {side: by_yardstick(run / "export") for side, run in runs.items()}
            figures |= gains(name, counted["ours"], counted["release"])
            figures[f"{name}_slowest_call_gain"] = best["release"]["cycles"] / best["ours"]["cycles"]
            by_sample = by_yardstick(runs["ours"] / "export", "--by-sample")
            figures[f"{name}_own_cycles_over_yardstick"] = (
                best["ours"]["stride_cycles"] / by_sample["stride_cycles"]
            )
        for name in PROGRAMS if full else NO_FPU:
            ours, theirs = (
                searched(program, name, data[PROGRAMS[name][0]], "rp2040", scratch / f"{name}_rp2040_{side}")
                for side, program in programs.items()
            )
            # The release reports only its slowest call, and its RAM without the state.
            theirs = {
                "stride_cycles": theirs["cycles"],
                "ram_bytes": theirs["ram_bytes"] + theirs["state_bytes"],
            }
            figures |= gains(f"{name}_rp2040", ours, theirs)
        return figures | measure_wake_word(scratch)
