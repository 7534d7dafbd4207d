"""`motesmith compile --stream`, against TFLite Micro on every full window."""

import subprocess
from pathlib import Path

import numpy as np
import pytest
from builder import Net, micro_outputs, probe
from layers import VALID, conv, depthwise, pool, reshape, weights_and_bias
from support import STRICT_C, answer, run

PUSHER = """
#include <stdio.h>
#include "model.h"
static uint64_t workspace[MODEL_WORKSPACE_BYTES / 8];
static model_state_t state;
int main(void) {
  model_input_t frame[MODEL_CHANNEL_COUNT];
  if (model_self_test(workspace) != 0) return 1;
  model_reset(&state);
  while (fread(frame, sizeof frame, 1, stdin) == 1) {
    const model_output_t *result = model_push(&state, workspace, frame);
    if (result) fwrite(result, sizeof *result, MODEL_OUTPUT_COUNT, stdout);
  }
  return 0;
}
"""


def arguments(model, folder):
    return "compile", model, "--stream", "--board", "nucleo-l4r5zi", "--out", folder / "export"


def unpadded_conv(net, x, taps, stride=1):
    levels = net.levels()
    constants = weights_and_bias(net, x, levels, (8, *taps, x.shape[3]), 0, gain=1)
    shape = 1, (x.shape[1] - taps[0]) // stride + 1, x.shape[2] - taps[1] + 1, 8
    options = {"padding": VALID, "strideH": stride, "strideW": 1, "dilationHFactor": 1, "dilationWFactor": 1}
    return net.op("CONV_2D", [x, *constants], shape, "Conv2D", levels, **options)


def check_stream(folder, file, input_shape, oracle=None):
    (folder / "model.tflite").write_bytes(file)
    result = answer(*arguments(folder / "model.tflite", folder))
    window, stride = result["window"], result["stride"]
    frames = np.random.default_rng(0).integers(
        -128, 128, (3 * window, np.prod(input_shape) // window), np.int8
    )
    windows = [[frames[at : at + window].reshape(input_shape)] for at in range(0, 2 * window + 1, stride)]
    expected = oracle(windows) if oracle else b"".join(y.tobytes() for y in micro_outputs(file, windows))
    assert len(set(expected)) > 4

    (folder / "pusher.c").write_text(PUSHER)
    # A stream needs neither model_input nor its buffer.
    sources = [path for path in (folder / "export").glob("*.c") if path.name != "model_window.c"]
    subprocess.run(
        ["gcc", *STRICT_C, f"-I{folder}/export", folder / "pusher.c", *sources, "-o", folder / "pusher"],
        check=True,
    )
    assert subprocess.check_output(folder / "pusher", input=frames.tobytes()) == expected
    return result


@pytest.mark.parametrize("seed", range(4))
def test_a_random_model_with_a_flat_input_streams_exactly(tmp_path, seed):
    net = Net(seed)
    x = unpadded_conv(net, reshape(net, net.input((1, 240)), (1, 40, 6, 1)), (3, 2), stride=1 + seed % 2)
    for layer in conv, net.pick(depthwise, pool):
        x = layer(net, x)
    result = check_stream(tmp_path, net.file(x), (1, 240))
    assert result["window"] == 40 and result["stride"] % (1 + seed % 2) == 0


def test_a_converted_keras_tcn_gives_the_outputs_of_its_whole_windows(tmp_path):
    """TFLite Micro cannot run this file, because its batch size is open."""
    model = Path(__file__).parent / "keras/tcn_int8.tflite"
    result = check_stream(
        tmp_path,
        model.read_bytes(),
        (1, 37, 3),
        lambda windows: probe("run", model, "host", examples=windows),
    )
    assert (result["window"], result["stride"]) == (37, 4)


def test_a_frame_costs_a_small_part_of_a_window_and_the_layers_account_for_it(tmp_path):
    net = Net()
    x = net.input((1, 64, 1, 16))
    for taps in 5, 5, 5, 52:
        x = unpadded_conv(net, x, (taps, 1))
    streamed = check_stream(tmp_path, net.file(x), (1, 64, 1, 16))
    whole = answer(
        "compile", tmp_path / "model.tflite", "--board", "nucleo-l4r5zi", "--out", tmp_path / "whole"
    )
    assert streamed["stride_cycles"] < whole["cycles"] / 5
    assert sum(layer["cycles"] for layer in streamed["layers"]) == streamed["stride_cycles"]
    assert streamed["reuse_ends_at"].startswith("conv4")


def test_a_model_that_cannot_slide_is_refused_with_its_layer(tmp_path):
    net = Net()
    (tmp_path / "model.tflite").write_bytes(net.file(unpadded_conv(net, net.input((1, 20, 4, 1)), (20, 2))))
    refusal = run(*arguments(tmp_path / "model.tflite", tmp_path), status=2).stderr
    assert "conv1" in refusal and "whole window" in refusal and "without --stream" in refusal
    assert not (tmp_path / "export").exists()
