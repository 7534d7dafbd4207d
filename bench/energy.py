"""The energy estimator on published silicon measurements and on the emulator, and a search under a limit."""

import json
import random
import statistics
import tempfile
import time
from pathlib import Path
from typing import Any

from harness import Figures, motesmith, search_example, unpack
from silicon_data import heim_rows, micronas_rows, write_rows

BOARD, OTHER_BOARD = "nucleo-f446re", "nucleo-f746zg"
COLLECTED, FEW, GUIDED, UNSEEN = 1000, 36, 96, 120
ENERGY_LIMIT_UJ = 100


def train(data: Path, *flags: object) -> Any:
    return motesmith("energy", "train", data, "--out", data.with_suffix(".estimator"), *flags)


def tested(data: Path, unseen: Path, *flags: object) -> Any:
    train(data, *flags)
    return motesmith("energy", "predict", unseen, "--estimator", data.with_suffix(".estimator"))


def errors(name: str, result: Any, *models: str) -> Figures:
    prefixes = {"network": name} | {model: f"{name}_{model}" for model in models}
    return {
        f"{prefix}_{figure}_error": error
        for model, prefix in prefixes.items()
        for figure, error in result["errors"][model].items()
    }


def mean_errors(name: str, results: list[Any]) -> Figures:
    each = [errors(name, result) for result in results]
    return {key: statistics.fmean(float(figures[key]) for figures in each) for key in each[0]}


def part(data: Path, first: int, count: int) -> Path:
    header, *rows = data.read_text().splitlines(keepends=True)
    path = data.with_stem(f"{data.stem}-{first}-{count}")
    path.write_text("".join([header, *rows[first : first + count]]))
    return path


def collect(path: Path, board: str, rows: int, *flags: object) -> Path:
    collected = motesmith("energy", "collect", "--board", board, "--out", path, "--rows", rows, *flags)
    assert collected["rows"] == rows and collected["source"] == "emulated"
    return path


def transfer(name: str, base: Path, data: Path, draws: int, unseen_rows: int) -> Figures:
    """Each draw has rows of its own, and all are tested on the rows after those."""
    unseen, samples = part(data, draws * FEW, unseen_rows), [part(data, i * FEW, FEW) for i in range(draws)]
    tuned = [tested(few, unseen, "--from", base.with_suffix(".estimator")) for few in samples]
    return mean_errors(name, tuned) | mean_errors(f"{name}_afresh", [tested(few, unseen) for few in samples])


def on_silicon(folder: Path, draws: int) -> Figures:
    def heim_file(name: str, rows: list[Any]) -> Path:
        return write_rows(folder / f"{name}.jsonl", "NUCLEO-L496ZG", "TFLite Micro of 2020, CMSIS-NN", rows)

    heim = heim_rows("cmsis-nn")
    figures: Figures = {"silicon_rows": len(heim)}
    figures |= errors("silicon", train(heim_file("heim", heim)), "mac_ordinary", "mac_weighted")
    for family in sorted({row["origin"] for row in heim}):
        others = heim_file("others", [row for row in heim if row["origin"] != family])
        result = tested(others, heim_file("family", [row for row in heim if row["origin"] == family]))
        figures |= errors(f"without_{family}", result, "mac_weighted")
        warned = [row["unlike_training"] is not None for row in result["predictions"]]
        figures[f"without_{family}_warned"] = statistics.fmean(warned)

    f446 = write_rows(folder / "f446.jsonl", "NUCLEO-F446RE", "TFLite Micro", micronas_rows("NUCLEOF446RE"))
    figures |= errors("micronas", train(f446), "mac_ordinary", "mac_weighted")
    distinct = list({json.dumps(row["nodes"]): row for row in micronas_rows("NUCLEO_old")}.values())
    random.Random(0).shuffle(distinct)
    other = write_rows(folder / "m33.jsonl", "a Cortex-M33 Nucleo", "TFLite Micro", distinct)
    return figures | transfer("silicon_transfer", f446, other, draws, len(distinct))


def on_emulator(folder: Path, draws: int) -> Figures:
    data = collect(folder / "emulated.jsonl", BOARD, COLLECTED)
    figures: Figures = {"emulated_rows": COLLECTED}
    figures |= errors("emulated", train(data), "mac_ordinary", "mac_weighted")
    fresh = collect(folder / "fresh.jsonl", BOARD, UNSEEN, "--seed", 1)
    predict = ("energy", "predict", "--estimator", data.with_suffix(".estimator"))
    result = motesmith(*predict, fresh)
    figures |= errors("fresh", result) | {"fresh_coverage": result["coverage"]}
    start = time.monotonic()
    motesmith(*predict, data)
    figures["query_ms"] = 1e3 * (time.monotonic() - start) / COLLECTED

    other = collect(folder / "other.jsonl", OTHER_BOARD, draws * FEW + UNSEEN, "--seed", 2)
    figures |= transfer("transfer", data, other, draws, UNSEEN)
    for name, flags in (("guided", ["--guided"]), ("unguided", [])):
        sets = [
            collect(folder / f"{name}{i}.jsonl", BOARD, GUIDED, "--seed", 10 + i, *flags)
            for i in range(draws)
        ]
        figures |= mean_errors(name, [tested(rows, data) for rows in sets])
    return figures


def limited_search(folder: Path) -> Figures:
    flags = ("--trials", 12, "--energy", f"{ENERGY_LIMIT_UJ}uJ")
    data = unpack("wand_gestures", folder)
    free = search_example("wand", data, folder / "free", *flags[:2])["best"]
    best = search_example("wand", data, folder / "limited", *flags)["best"]
    return {
        "unlimited_energy_uj": free["energy_uj"],
        "unlimited_accuracy": free["test"]["accuracy"],
        "energy_limit_uj": ENERGY_LIMIT_UJ,
        "limited_energy_uj": best["energy_uj"],
        "limited_accuracy": best["test"]["accuracy"],
        "within_limit": best["energy_uj"] <= ENERGY_LIMIT_UJ,
    }


def measure(full: bool) -> Figures:
    draws = 6 if full else 2
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        return on_silicon(folder, draws) | on_emulator(folder, draws) | limited_search(folder)
