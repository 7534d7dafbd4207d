"""Searches that each have one core to themselves, and run side by side."""

import json
import os
import tempfile
import time
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from queue import SimpleQueue
from typing import Any

from harness import BIN, output_of


@dataclass(frozen=True)
class Job:
    task: str  # the text of a task file
    flags: tuple[object, ...] = ()


def search_on_core(job: Job, core: int) -> Any:
    """The search's JSON, with the seconds that it took."""
    with tempfile.TemporaryDirectory() as scratch:
        task = Path(scratch) / "task.toml"
        task.write_text(job.task)
        command = [BIN / "motesmith", "search", task, "--out", f"{scratch}/run", "--jobs", 1, "--json"]
        start = time.monotonic()
        result = json.loads(output_of("taskset", "-c", core, *command, *job.flags))
    assert result["best"]["device_matches_host"]
    return result | {"seconds": time.monotonic() - start}


def search_all(jobs: Iterable[Job]) -> list[Any]:
    free: SimpleQueue[int] = SimpleQueue()
    for core in os.sched_getaffinity(0):
        free.put(core)

    def search(job: Job) -> Any:
        core = free.get()
        try:
            return search_on_core(job, core)
        finally:
            free.put(core)

    with ThreadPoolExecutor(free.qsize()) as pool:
        return list(pool.map(search, jobs))


def task_text(data: Path, settings: str, ram: str, flash: str, kind: str = "classify") -> str:
    """`settings` start in [data]. A classifier is scored by its accuracy."""
    metric = '[objective]\nmetric = "accuracy"\n' if kind == "classify" else ""
    target = f'[target]\nboard = "nucleo-f446re"\nram = "{ram}"\nflash = "{flash}"\n'
    return f'kind = "{kind}"\n{metric}{target}[data]\npath = {json.dumps(str(data))}\n{settings}\n'
