"""Prints whether an int8 stream gives TFLite Micro's outputs on every full window of random frames."""

import ctypes
import json
import re
import sys
from pathlib import Path

import numpy as np
from tflite_micro import runtime

FRAMES, STATE_BYTES = 500, 1 << 20


def main() -> None:
    model, export = map(Path, sys.argv[1:])
    macros = {
        name: int(value)
        for name, value in re.findall(r"#define MODEL_(\w+) (\d+)\b", (export / "model.h").read_text())
    }
    window, stride = macros["WINDOW_SAMPLES"], macros["STRIDE_SAMPLES"]
    library = ctypes.CDLL(str(export / "model.so"))
    library.model_push.restype = ctypes.POINTER(ctypes.c_int8 * macros["OUTPUT_COUNT"])
    workspace, state = (
        (ctypes.c_uint64 * (size // 8))() for size in (macros["WORKSPACE_BYTES"], STATE_BYTES)
    )
    library.model_reset(state)

    # Each band wanders, so that the outputs vary and do not only saturate.
    random = np.random.default_rng(0)
    wandering = np.cumsum(random.normal(0, 0.2, (FRAMES, macros["CHANNEL_COUNT"])), axis=0)
    frames = (127 * np.sin(wandering)).astype(np.int8)
    pushed = (library.model_push(state, workspace, frame.tobytes()) for frame in frames)
    ours = [list(result.contents) for result in pushed if result]

    micro = runtime.Interpreter.from_file(str(model), arena_size=1 << 22)
    theirs = []
    for first in range(0, FRAMES - window + 1, stride):
        micro.set_input(frames[first : first + window].reshape(micro.get_input_details(0)["shape"]), 0)
        micro.invoke()
        theirs.append(micro.get_output(0).flatten().tolist())
    assert len({tuple(outputs) for outputs in theirs}) > 1, (
        "the outputs never vary, so equality would show nothing"
    )
    print(json.dumps(ours == theirs))


if __name__ == "__main__":
    main()
