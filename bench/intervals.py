"""How often a search's 95% interval holds its winner's figure on fresh data. The data is simulated."""

import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from harness import Figures, motesmith

WINDOW = 16
TASK = """kind = "{kind}"
[data]
path = "data"
window = {window}
stride = {window}
{targets}
[target]
board = "nucleo-f446re"
[model]
backbone = "{backbone}"
"""


@dataclass(frozen=True)
class Design:
    """Each source, a person or a take, has an offset of its own, of `spread` deviations."""

    sources: int
    labels_each: int
    windows_each: int
    spread: float
    kind: str = "classify"
    metric: str = "accuracy"


DESIGNS = {
    "twelve_people": Design(12, 2, 12, 0.4),
    "six_takes": Design(6, 1, 60, 0.4),
    "twenty_clips": Design(20, 1, 1, 0.4),
    "hundred_test_clips": Design(500, 1, 1, 0.5),
    "thirty_machines": Design(30, 1, 8, 0.3, "anomaly", "auc"),
    "twenty_regressions": Design(20, 1, 20, 0.4, "regress", "rmse"),
}


def write_data(folder: Path, design: Design, sources: int, random: np.random.Generator) -> None:
    for source in range(sources):
        offset = random.normal(0, design.spread, 2)
        for label in range(2) if design.labels_each == 2 else [source % 2]:
            truths = random.normal(size=design.windows_each) if design.kind == "regress" else [label]
            truths = np.resize(np.repeat(truths, WINDOW), WINDOW * design.windows_each)
            rows = random.normal(offset, 0.5, (len(truths), 2)) + np.outer(truths, [1, 0])
            file = folder / ("normal", "other")[label] / f"subject{source}.csv"
            file.parent.mkdir(parents=True, exist_ok=True)
            has_target = design.kind == "regress"
            table, header = (np.c_[rows, truths], "a,b,y") if has_target else (rows, "a,b")
            np.savetxt(file, table, "%.4f", ",", header=header, comments="")


def fresh_figure(run: Path, fresh: Path, design: Design) -> float:
    windows = motesmith("predict", run, fresh)["predictions"]
    labels = np.array([Path(window["file"]).parent.name for window in windows])
    outputs = np.array([window["outputs"][0] for window in windows])
    if design.kind == "classify":
        return float(np.mean(labels == [window["label"] for window in windows]))
    if design.kind == "anomaly":
        return (
            float(np.mean(np.sign(outputs[labels == "other", None] - outputs[labels == "normal"]))) / 2 + 0.5
        )
    files = {name: np.loadtxt(name, delimiter=",", skiprows=1) for name in {w["file"] for w in windows}}
    truths = [files[window["file"]][window["start_row"], -1] for window in windows]
    return float(np.sqrt(np.mean((outputs - truths) ** 2)))


def one_run(design: Design, fresh: Path, seed: int) -> tuple[bool, float]:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        write_data(folder / "data", design, design.sources, np.random.default_rng(seed))
        targets = 'targets = ["y"]' if design.kind == "regress" else ""
        backbone = "gaussian" if design.kind == "anomaly" else "mlp"
        task = TASK.format(kind=design.kind, window=WINDOW, targets=targets, backbone=backbone)
        (folder / "task.toml").write_text(task)
        found = motesmith("search", folder / "task.toml", "--out", folder / "run", "--trials", 2, "--jobs", 1)
        low, high = found["best"]["test"]["intervals"][design.metric]
        return low <= fresh_figure(folder / "run", fresh, design) <= high, high - low


def measure(full: bool) -> Figures:
    runs = 200 if full else 50
    figures: Figures = {"runs": runs}
    for name, design in DESIGNS.items():
        with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(2) as pool:
            few_windows = min(design.windows_each, 3)
            fresh = Design(0, design.labels_each, few_windows, design.spread, design.kind)
            write_data(Path(scratch), fresh, 2000, np.random.default_rng(1 << 30))
            results = list(pool.map(one_run, [design] * runs, [Path(scratch)] * runs, range(runs)))
        figures[f"{name}_coverage"] = float(np.mean([held for held, _ in results]))
        figures[f"{name}_width"] = float(np.median([width for _, width in results]))
    return figures
