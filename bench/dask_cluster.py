"""A real Dask scheduler and worker processes on this machine's loopback address, for tests and benchmarks."""

import json
import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import psutil
from distributed import Client

LOCAL = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


def wait_until(condition: Callable[[], object], what: str, patience_s: float = 180) -> None:
    deadline = time.monotonic() + patience_s
    while not condition():
        assert time.monotonic() < deadline, f"gave up waiting until {what}"
        time.sleep(0.02)


class LocalDask:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.processes: list[subprocess.Popen[bytes]] = []

    def start(self, *words: object, **options: Any) -> psutil.Process:
        command = [sys.executable, "-m", "dask", *map(str, words), *LOCAL]
        with (self.folder / "dask.log").open("a") as log:
            self.processes.append(subprocess.Popen(command, stderr=log, cwd=self.folder, **options))
        return psutil.Process(self.processes[-1].pid)

    def start_scheduler(self) -> None:
        self.file = self.folder / "scheduler.json"
        self.scheduler = self.start("scheduler", "--port", 0, "--scheduler-file", self.file)
        wait_until(lambda: self.file.exists() and self.file.read_text().endswith("}"), "the scheduler is up")
        self.address: str = json.loads(self.file.read_text())["address"]
        self.client = Client(self.address, set_as_default=False)

    def add_worker(self, *flags: str, core: int | None = None, **options: Any) -> psutil.Process:
        """With no nanny, so one that is killed stays away."""
        before = set(self.client.nthreads())
        worker = self.start("worker", self.address, "--nthreads", 1, "--no-nanny", *flags, **options)
        if core is not None:
            worker.cpu_affinity([core])
        wait_until(lambda: set(self.client.nthreads()) - before, "the worker has joined")
        return worker

    def kill_in_a_trial(self, worker: psutil.Process) -> None:
        """It is frozen first, so its trial cannot end between our looking and the kill."""

        def is_caught() -> bool:
            family = [worker, *worker.children()]
            for process in family:
                process.send_signal(signal.SIGSTOP)
            if is_busy := all(self.client.processing().values()) and len(family) > 1:
                worker.kill()
            for process in family:
                with suppress(psutil.NoSuchProcess):
                    process.send_signal(signal.SIGCONT)
            return is_busy

        wait_until(is_caught, "every worker has a trial")


@contextmanager
def local_dask(folder: Path) -> Iterator[LocalDask]:
    folder.mkdir(parents=True)
    cluster = LocalDask(folder)
    os.environ["MOTESMITH_PYTHON"] = sys.executable
    try:
        cluster.start_scheduler()
        with cluster.client:
            yield cluster
    finally:
        for process in cluster.processes:
            with suppress(ProcessLookupError):
                process.kill()
            process.wait()
