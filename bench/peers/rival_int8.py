"""A PyTorch network as int8 C: quantised as TFLite's converter does it, then through `motesmith compile`."""

from pathlib import Path
from typing import Any

import builder
import numpy as np
import torch
from harness import motesmith
from rival_data import Array, Task
from rival_firmware import Scaling, write_program
from torch import nn
from torch.nn.utils.fusion import fuse_conv_bn_eval

VALID = 1
CLASSIFY = """#include "net.h"
static uint64_t net_workspace[(NET_WORKSPACE_BYTES + 7) / 8];
static int32_t classify(void) {
  const net_output_t* outputs = net_run(net_workspace);
  int32_t best = 0;
  for (int32_t i = 1; i < NET_OUTPUT_COUNT; ++i) best = outputs[i] > outputs[best] ? i : best;
  return best;
}"""


def levels_of(values: torch.Tensor) -> tuple[float, int]:
    low, high = min(values.min().item(), 0), max(values.max().item(), 1e-6)
    scale = (high - low) / 255
    return scale, round(-128 - low / scale)


def shape_of(values: torch.Tensor) -> tuple[int, ...]:
    """Of one example, channels last."""
    return (1, *values.shape[2:], values.shape[1])


def constants(file: Any, x: Any, weights: Array, bias: Array) -> list[Any]:
    scales = np.abs(weights).reshape(len(weights), -1).max(1).clip(1e-5) / 127
    levels = np.rint(weights.T / scales).T.astype(np.int8)
    sum_scales = scales * x.levels[0]
    return [
        file.constant(levels, (scales, 0)),
        file.constant(np.rint(bias / sum_scales).astype(np.int32), (sum_scales, 0)),
    ]


def tflite_of(net: nn.Module, values: torch.Tensor, input_scale: float) -> bytes:
    """`values` calibrate it. Every weighted layer but the last has a ReLU."""
    file, layers = builder.Net(), list(net)
    x = file.input(shape_of(values), levels=(input_scale, 0))
    for i, layer in enumerate(layers):
        if isinstance(layer, nn.Conv2d):
            layer = fuse_conv_bn_eval(layer, layers[i + 1])
            values = layer(values).relu()
            learned = constants(file, x, layer.weight.permute(0, 2, 3, 1).numpy(), layer.bias.numpy())
            options = {
                "padding": VALID,
                "strideH": 1,
                "strideW": layer.stride[1],
                "fusedActivationFunction": 1,
            }
            x = file.op("CONV_2D", [x, *learned], shape_of(values), "Conv2D", levels_of(values), **options)
        elif isinstance(layer, nn.MaxPool2d):
            values = layer(values)
            options = {"padding": VALID, "strideH": 1, "strideW": 2, "filterHeight": 1, "filterWidth": 2}
            x = file.op("MAX_POOL_2D", [x], shape_of(values), "Pool2D", **options)
        elif isinstance(layer, nn.AdaptiveAvgPool2d):
            values = layer(values)
            x = file.op("MEAN", [x, [1, 2]], shape_of(values), "Reducer", levels_of(values), keepDims=True)
        elif isinstance(layer, nn.Linear):
            # PyTorch flattens channel by channel, and TFLite sample by sample.
            weights = layer.weight.reshape(layer.out_features, values.shape[1], -1).transpose(1, 2).flatten(1)
            learned = constants(file, x, weights.numpy(), layer.bias.numpy())
            values, has_relu = layer(values.flatten(1)), layer is not layers[-1]
            values = values.relu() if has_relu else values
            shape, levels, options = (
                shape_of(values),
                levels_of(values),
                {"fusedActivationFunction": +has_relu},
            )
            x = file.op("FULLY_CONNECTED", [x, *learned], shape, "FullyConnected", levels, **options)
    return bytes(file.file(x))


def write_int8_program(
    folder: Path, task: Task, net: nn.Module, scaling: Scaling, calibration: torch.Tensor
) -> None:
    input_scale, file = scaling.limit / 127, folder.with_suffix(".tflite")
    file.write_bytes(tflite_of(net.requires_grad_(False), calibration, input_scale))
    motesmith("compile", file, "--board", task.board, "--out", folder, "--name", "net")
    write_program(
        folder,
        task.train.x,
        scaling.to_levels(input_scale),
        declarations=CLASSIFY,
        c_type="int8_t",
        buffer="net_input(net_workspace)",
        label="classify()",
    )
