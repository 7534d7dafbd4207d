"""The peer of bench/train_speed.cpp: the same models, batches and output, in eager PyTorch.

With a second argument it is tuned: fused Adam, and channels-last convolutions.
"""

import itertools
import sys
import time
from collections.abc import Callable
from typing import NamedTuple

import torch
from torch import nn
from torch.nn import functional

BATCH, CLASSES, EXAMPLES, TAPS = 32, 6, 1024, 5


class Model(NamedTuple):
    forward: Callable[[torch.Tensor], torch.Tensor]
    layers: nn.Module
    shape: tuple[int, ...]


def mlp() -> Model:
    layers = nn.Sequential(nn.Linear(40, 32), nn.ReLU(), nn.Linear(32, 16), nn.ReLU(), nn.Linear(16, CLASSES))
    return Model(layers, layers, (40,))


def tcn(filters: int, tuned: bool) -> Model:
    def conv(ins: int, taps: int, dilation: int) -> nn.Module:
        # Only images can be channels-last, so the tuned signal is an image of one row.
        if tuned:
            return nn.Conv2d(ins, filters, (1, taps), dilation=(1, dilation))
        return nn.Conv1d(ins, filters, taps, dilation=dilation)

    convs = [conv(filters if i else 6, TAPS, 1 << i // 2) for i in range(8)]
    skip, logits = conv(6, 1, 1), nn.Linear(filters, CLASSES)

    def causal(i: int, x: torch.Tensor) -> torch.Tensor:
        return convs[i](functional.pad(x, ((TAPS - 1) << i // 2, 0))).relu()

    def forward(x: torch.Tensor) -> torch.Tensor:
        for i in range(0, len(convs), 2):
            x = (causal(i + 1, causal(i, x)) + (x if i else skip(x))).relu()
        return logits(x.mean(-1).flatten(1))

    return Model(forward, nn.ModuleList([*convs, skip, logits]), (6, 1, 128) if tuned else (6, 128))


def normalised(conv: nn.Conv2d) -> list[nn.Module]:
    return [conv, nn.BatchNorm2d(conv.out_channels), nn.ReLU()]


def dscnn(filters: int) -> Model:
    parts = normalised(nn.Conv2d(1, filters, (10, 4), 2, (5, 1), bias=False))
    for _ in range(3):
        parts += normalised(nn.Conv2d(filters, filters, 3, padding=1, groups=filters, bias=False))
        parts += normalised(nn.Conv2d(filters, filters, 1, bias=False))
    layers = nn.Sequential(*parts, nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Linear(filters, 12))
    return Model(layers, layers, (1, 49, 10))


def cnn(filters: int) -> Model:
    parts: list[nn.Module] = []
    for ins, outs in itertools.pairwise([3, filters, 2 * filters, 4 * filters]):
        parts += [*normalised(nn.Conv2d(ins, outs, 3, padding=1, bias=False)), nn.MaxPool2d(2)]
    layers = nn.Sequential(*parts, nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Linear(4 * filters, 10))
    return Model(layers, layers, (3, 32, 32))


def fastgrnn() -> Model:
    driving, recurring, logits = nn.Linear(6, 32, False), nn.Linear(32, 32, False), nn.Linear(32, CLASSES)
    own = nn.ParameterList([torch.ones(32), torch.ones(32), torch.ones(1), torch.full((1,), -4.0)])

    def forward(x: torch.Tensor) -> torch.Tensor:
        state, zeta, nu = torch.zeros(len(x), 32), own[2].sigmoid(), own[3].sigmoid()
        gate_bias, update_bias = own[0], own[1]
        for drive in driving(x).unbind(1):
            total = drive + recurring(state)
            gate = (total + gate_bias).sigmoid()
            state = (zeta * (1 - gate) + nu) * (total + update_bias).tanh() + gate * state
        return logits(state)

    return Model(forward, nn.ModuleList([driving, recurring, logits, own]), (128, 6))


def main(name: str, tuned: bool) -> None:
    torch.set_num_threads(1)
    family = name.rstrip("0123456789")
    filters = int(name.removeprefix(family) or 32)
    families: dict[str, Callable[[], Model]] = {
        "mlp": mlp,
        "fastgrnn": fastgrnn,
        "dscnn": lambda: dscnn(filters),
        "cnn": lambda: cnn(filters),
        "tcn": lambda: tcn(filters, tuned),
    }
    forward, layers, shape = families[family]()
    inputs, labels = torch.randn(EXAMPLES, *shape), torch.randint(CLASSES, (EXAMPLES,))
    if tuned and inputs.dim() == 4:
        inputs = inputs.contiguous(memory_format=torch.channels_last)
        layers.to(memory_format=torch.channels_last)
    batches = list(zip(inputs.split(BATCH), labels.split(BATCH), strict=True))
    optimiser = torch.optim.Adam(layers.parameters(), 1e-3, fused=tuned or None)

    def train_epoch() -> None:
        for x, y in batches:
            optimiser.zero_grad()
            functional.cross_entropy(forward(x), y).backward()
            optimiser.step()

    train_epoch()
    start, samples = time.monotonic(), 0
    while time.monotonic() - start < 1:
        train_epoch()
        samples += EXAMPLES
    print(samples / (time.monotonic() - start), sum(p.numel() for p in layers.parameters()))


if __name__ == "__main__":
    main(sys.argv[1], len(sys.argv) > 2)
