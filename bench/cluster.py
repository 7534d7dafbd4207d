"""One study on one single-core Dask worker and on two; then its start with a worker killed in a trial.

Both run the same trials, so the ratio of their times is that of the trials finished in equal time. The
scheduler and the search share the workers' cores.
"""

import json
import os
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

from harness import BIN, ROOT, Figures, example_task, output_of, peer_python, unpack


class Outcome(NamedTuple):
    trials: list[Any]
    seconds: float
    coordinator_s: float  # of processor time, from the first trial's end to the last one's
    scheduler_s: float


def stored_trials(run: Path) -> int:
    try:
        with closing(sqlite3.connect(f"file:{run}/study.db?mode=ro", uri=True)) as study:
            return int(study.execute("SELECT count(*) FROM trials").fetchone()[0])
    except sqlite3.OperationalError:
        return 0


def search_on(folder: Path, data: Path, trials: int, workers: int, kills: bool) -> Outcome:
    import psutil
    from dask_cluster import local_dask, wait_until

    def processor_s(*processes: psutil.Process) -> float:
        return float(sum(sum(process.cpu_times()[:2]) for process in processes))

    with local_dask(folder) as dask:
        started = [dask.add_worker(core=core) for core in sorted(os.sched_getaffinity(0))[:workers]]
        (folder / "task.toml").write_text(example_task("wand", {}))
        flags = [
            "--data",
            data,
            "--out",
            folder / "run",
            "--trials",
            trials,
            "--jobs",
            2,
            "--cluster",
            dask.address,
        ]
        command = list(map(str, [BIN / "motesmith", "search", folder / "task.toml", *flags, "--json"]))
        start = time.perf_counter()
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as search:
            marks = []
            for count in (1, trials // 2, trials - 1):
                while stored_trials(folder / "run") < count and search.poll() is None:
                    time.sleep(0.1)
                own = psutil.Process(search.pid)
                marks.append((processor_s(own, *own.children()), processor_s(dask.scheduler)))
                if kills and count == trials // 2:
                    dask.kill_in_a_trial(started[0])
            result = json.loads(search.communicate()[0])
        seconds = time.perf_counter() - start
        wait_until(lambda: not started[-1].children(), "the worker is cleared")
    return Outcome(result["trials"], seconds, marks[-1][0] - marks[0][0], marks[-1][1] - marks[0][1])


def compare(trials: int) -> Figures:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        data = unpack("wand_gestures", folder)
        one, two = (search_on(folder / str(workers), data, trials, workers, False) for workers in (1, 2))
        hurt = search_on(folder / "hurt", data, trials // 4, 2, True)
    assert one.trials == two.trials and len(one.trials) == trials
    coordinator_s, scheduler_s = one.coordinator_s / (trials - 2), one.scheduler_s / (trials - 2)
    return {
        "speedup": one.seconds / two.seconds,
        "lost_trials": sum(trial not in hurt.trials for trial in two.trials[: trials // 4]),
        "trials": trials,
        "one_worker_s": one.seconds,
        "two_workers_s": two.seconds,
        "coordinator_ms_per_trial": 1e3 * coordinator_s,
        "scheduler_ms_per_trial": 1e3 * scheduler_s,
        "workers_fed": one.seconds / trials / max(coordinator_s, scheduler_s),
    }


def measure(full: bool) -> Figures:
    pins = [
        line
        for line in (ROOT / "tools/requirements.txt").read_text().split()
        if line.startswith("distributed=")
    ]
    figures: Figures = json.loads(output_of(peer_python(*pins), __file__, 200 if full else 60))
    return figures


if __name__ == "__main__":
    print(json.dumps(compare(int(sys.argv[1]))))
