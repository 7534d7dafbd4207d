"""Published measurements of other people's runtimes, as energy data sets."""

import csv
import json
import math
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from harness import DATA

Row = dict[str, Any]
OPS = {"CONV_2D": "conv", "DEPTHWISE_CONV_2D": "depthwise", "FULLY_CONNECTED": "dense", "conv2d": "conv"}


def published(name: str) -> Path:
    path = DATA / "energy" / name
    if not path.exists():
        sys.exit(f"{path} is missing. Set MOTESMITH_DATA to the folder that has energy/.")
    return path


def write_rows(path: Path, board: str, runtime: str, rows: Iterable[Row]) -> Path:
    header = {"format": "motesmith-energy-data", "version": 1, "board": board, "runtime": runtime}
    path.write_text("".join(json.dumps(line) + "\n" for line in [header, *rows]))
    return path


def node_of(layer: Row) -> Row:
    node = {"op": OPS.get(layer["op"], layer["op"].lower())}
    node |= {key: layer[key] for key in ("input", "output", "kernel", "stride", "dilation") if key in layer}
    node["activation"] = layer.get("activation") == "relu"
    node["padded"] = layer.get("padding") == "same" and math.prod(layer["kernel"]) > 1
    if layer["op"] in OPS:
        weights = layer["macs"] // math.prod(layer["output"][:-1])
        node |= {"work": layer["macs"], "bias": True, "constant_bytes": weights + 4 * layer["output"][-1]}
    return node


def heim_rows(kernels: str) -> list[Row]:
    """The usable ones. Each has its family as its origin."""
    networks = map(json.loads, published("heim2021/networks.jsonl").read_text().splitlines())
    return [
        {
            "source": "measured",
            "energy_uj": network["energy_uj"],
            "origin": network["family"],
            "nodes": [node_of(layer) for layer in network["layers"]],
        }
        for network in networks
        if network["kernels"] == kernels and not network["flags"] and not network["repeat"]
    ]


def micronas_rows(board: str) -> list[Row]:
    """Its convolutions. They have no energy, so cycles stand in for microjoules."""
    rows = []
    with published("micronas/layers.csv").open() as table:
        for cells in csv.DictReader(table):
            if cells["group"] != board or cells["op"] != "conv2d":
                continue
            layer: Row = cells | {"macs": int(cells["macs"])}
            for key, skipped in (("input", 1), ("output", 1), ("kernel", 0), ("stride", 0), ("dilation", 0)):
                layer[key] = [int(size) for size in cells[key].split("x")[skipped:]]
            rows.append(
                {"source": "measured", "energy_uj": int(cells["op_cycles"]), "nodes": [node_of(layer)]}
            )
    return rows
