"""What every benchmark needs: the built programs, the data sets, and its peers' own environment."""

import argparse
import importlib
import json
import os
import subprocess
import sys
import tarfile
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
BIN = Path(os.environ.get("MOTESMITH_BIN", ROOT / "build/bin"))
DATA = Path(os.environ.get("MOTESMITH_DATA", ROOT.parent / "shared/data"))
RELEASE = "596f5bd"
BENCHMARKS = [
    "adaptation",
    "cluster",
    "complex-events",
    "energy",
    "fall-alarm",
    "faults",
    "first-search",
    "fixed-point",
    "footprint",
    "fusion",
    "imbalance",
    "install",
    "intervals",
    "machines",
    "mlperf",
    "moved-detector",
    "odometry",
    "optimisers",
    "peers",
    "portfolio",
    "real-tracking",
    "robustness",
    "scale",
    "semantic-loss",
    "series",
    "sooner",
    "strategies",
    "streams",
    "tracking",
    "train-speed",
    "unknown-inputs",
    "wake-word",
    "walking",
]
CASE_STUDIES = ["auritus", "cifar10", "falls", "hapt", "keywords", "toyadmos", "usps"]
# The switches of [features] that need only one channel.
FEATURES = ["mean", "minimum", "maximum", "peak_to_peak", "median", "iqr", "variance", "mad", "mean_change"]
FEATURES += ["energy", "entropy", "zero_crossings", "skew", "kurtosis", "autocorrelation", "spectrum"]
FEATURES += ["band_powers", "fundamental", "max_power", "centroid"]

NUMPY, SCIPY = "numpy==2.4.6", "scipy==1.17.1"
TORCH = ["torch==2.13.0", NUMPY]

Figures = dict[str, float | bool | str]


def output_of(*command: object) -> str:
    return subprocess.run(list(map(str, command)), check=True, stdout=subprocess.PIPE, text=True).stdout


def motesmith(*arguments: object) -> Any:
    return json.loads(output_of(BIN / "motesmith", *arguments, "--json"))


def example_task(example: str, edits: dict[str, str]) -> str:
    """The task of a folder of examples/, or another file there, with each key of `edits` replaced."""
    path = ROOT / "examples" / example
    text = (path / "task.toml" if path.is_dir() else path.with_suffix(".toml")).read_text()
    for old, new in edits.items():
        assert old in text, f"examples/{example} has no {old}"
        text = text.replace(old, new)
    return text


def search_example(
    example: str, data: Path, run: Path, *flags: object, edits: dict[str, str] | None = None
) -> Any:
    run.mkdir()
    (run / "task.toml").write_text(example_task(example, edits or {}))
    return motesmith("search", run / "task.toml", "--data", data, "--out", run, *flags)


def with_tables(tables: str) -> dict[str, str]:
    return {"[target]": f"{tables}\n[target]"}


def unpack(name: str, into: Path) -> Path:
    archive = DATA / name / f"{name}.tar.xz"
    if not archive.exists():
        sys.exit(f"{archive} is missing. Set MOTESMITH_DATA to the folder that has {name}/.")
    with tarfile.open(archive) as contents:
        contents.extractall(into)
    return into / name


def built_release() -> Path:
    """Builds the release from this repository's history, once, and gives its build folder."""
    folder = ROOT / "build" / f"release-{RELEASE}"
    if not folder.exists():
        output_of("git", "clone", "-q", ROOT, folder)
        output_of("git", "-C", folder, "checkout", "-q", RELEASE)
    output_of("make", "-C", folder, "program")
    return folder / "build"


def peer_python(*requirements: str) -> Path:
    """An interpreter with these packages, apart from the tests' older oracles."""
    environment = ROOT / "build/peers"
    if not environment.exists():
        output_of(sys.executable, "-m", "venv", environment)
    output_of(environment / "bin/pip", "install", "-q", *requirements)
    return environment / "bin/python"


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench/run")
    parser.add_argument("name", choices=BENCHMARKS + CASE_STUDIES)
    parser.add_argument("--full", action="store_true", help="add more seeds and variants")
    arguments = parser.parse_args()
    if (ROOT / "tools/packages" / arguments.name).exists():
        output_of(ROOT / "tools/install", arguments.name)
    if arguments.name in CASE_STUDIES:
        figures = importlib.import_module("case_studies").measure(arguments.name, arguments.full)
    else:
        module = "rivals" if arguments.name == "peers" else arguments.name  # peers/ is a folder
        figures = importlib.import_module(module.replace("-", "_")).measure(arguments.full)
    print(json.dumps({name: round(x, 4) if isinstance(x, float) else x for name, x in figures.items()}))
