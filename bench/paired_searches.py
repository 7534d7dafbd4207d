"""Searches that differ only in a constraint, with the same seeds and the same number of trials."""

import statistics
import tempfile
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from harness import Figures, search_example

SEEDS = 5
Edits = dict[str, str]


def winners(
    example: str, data: Path, arms: Mapping[str, Callable[[int], Edits]], trials: int, seeds: int = SEEDS
) -> dict[str, list[Any]]:
    """Each arm's winners' test figures, by seed. An arm gives the edits of the example for a seed."""

    def search(arm: str, seed: int) -> Any:
        with tempfile.TemporaryDirectory() as scratch:
            flags = ["--seed", seed, "--trials", trials, "--jobs", 1]
            best = search_example(example, data, Path(scratch) / "run", *flags, edits=arms[arm](seed))["best"]
        assert best["device_matches_host"]
        return best["test"] | {key: best[key] for key in ("ram_bytes", "flash_bytes", "latency_ms")}

    with ThreadPoolExecutor(2) as pool:
        running = {arm: [pool.submit(search, arm, seed) for seed in range(seeds)] for arm in arms}
        return {arm: [search.result() for search in searches] for arm, searches in running.items()}


def with_spread(name: str, by_seed: list[float]) -> Figures:
    spread = {f"{name}_sd": statistics.stdev(by_seed)} if len(by_seed) > 1 else {}
    return {name: statistics.fmean(by_seed), **spread}


def column(tests: list[Any], figure: str) -> list[float]:
    return [test[figure] for test in tests]


def gains(tests: list[Any], baseline: list[Any], figure: str) -> list[float]:
    return [test[figure] - base[figure] for test, base in zip(tests, baseline, strict=True)]
