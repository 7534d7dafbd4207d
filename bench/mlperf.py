"""The four MLPerf Tiny models on nucleo-l4r5zi, against TFLite Micro with CMSIS-NN."""

import json
import tempfile
import time
from pathlib import Path

from harness import DATA, NUMPY, ROOT, Figures, motesmith, output_of, peer_python, unpack

COSTS = ("cycles", "ram_bytes", "flash_bytes")
# No package has that peer built for a Cortex-M, so its costs are recorded ones: see docs/benchmarks.md.
MODELS = {
    "kws": ("kws_ref_model", 9_937_436, 25_288, 108_148),
    "resnet": ("pretrainedResnet_quant", 42_916_460, 57_464, 150_512),
    "ad": ("ad01_int8", 906_561, 3_680, 304_940),
    "vww": ("vww_96_int8", 32_909_265, 103_176, 387_500),
}
OTHER_BOARDS = ("nucleo-f446re", "nucleo-f746zg", "nucleo-u575zi", "rp2040", "esp32-c3")
# The independent counter that gave the peer's costs.
YARDSTICK = DATA.parent / "yardstick/measure"


def measure_model(short: str, data: Path, python: Path, full: bool) -> Figures:
    name, *peer_costs = MODELS[short]
    model, export = data / f"mlperf_tiny/models/{name}.tflite", data / short
    start = time.monotonic()
    costs = motesmith("compile", model, "--board", "nucleo-l4r5zi", "--out", export)
    figures: Figures = {"compile_seconds": time.monotonic() - start}
    if YARDSTICK.exists():
        counted = json.loads(output_of(YARDSTICK, export, name, "--inputs", 40))
        figures["own_cycles_over_yardstick"] = costs["cycles"] / counted["cycles"]
        figures["yardstick_bit_exact"] = counted["bit_exact"]
        costs = counted
    for cost, theirs in zip(COSTS, peer_costs, strict=True):
        figures |= {cost: costs[cost], f"{cost}_gain": theirs / costs[cost]}

    output_of("cc", "-O2", "-shared", "-fPIC", *export.glob("*.c"), "-o", export / "model.so")
    figures |= json.loads(
        output_of(python, ROOT / "bench/peers/micro_accuracy.py", short, model, export, data)
    )
    for board in OTHER_BOARDS if full else ():
        figures[f"{board}_cycles"] = motesmith("compile", model, "--board", board, "--out", export)["cycles"]
    return figures


def measure(full: bool) -> Figures:
    pins = (ROOT / "tools/requirements.txt").read_text().splitlines()
    python = peer_python(NUMPY, *(pin for pin in pins if pin.startswith("tflite-micro")))
    figures: Figures = {"counted_by": "yardstick" if YARDSTICK.exists() else "motesmith"}
    with tempfile.TemporaryDirectory() as scratch:
        for data_set in ("mlperf_tiny", "toyadmos"):
            unpack(data_set, Path(scratch))
        for short in MODELS:
            figures |= {
                f"{short}_{key}": x for key, x in measure_model(short, Path(scratch), python, full).items()
            }
    return figures
