"""What the two peers share: Optuna on every core until a deadline, and a test of its choice at each time."""

import functools
import json
import multiprocessing
import os
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, Protocol

import numpy as np
import optuna
from rival_data import Array, Task, read_task
from rival_emulation import emulate
from rival_firmware import host_labels

EMULATED_WINDOWS = 16


class Peer(Protocol):
    first_guesses: list[dict[str, Any]]

    def validate(self, trial: Any, deadline: float) -> float:
        """The trial's score."""

    def ship(self, trial: Any, folder: Path) -> Callable[[Array], dict[str, Any]]:
        """Refits on all the training data and writes the C. Returns what scores its labels for the test."""


def score_of(accuracy: float, loss: float) -> float:
    """The loss only breaks ties, which are common on few windows."""
    return accuracy - 1e-5 * min(loss, 1)


def open_study(seed: int) -> Any:
    return optuna.create_study(
        storage=optuna.storages.JournalStorage(optuna.storages.journal.JournalFileBackend("study.log")),
        sampler=optuna.samplers.TPESampler(n_startup_trials=8, constant_liar=True, seed=seed),
        pruner=optuna.pruners.MedianPruner(n_startup_trials=3),
        study_name="peer",
        direction="maximize",
        load_if_exists=True,
    )


def work(peer: Peer, seed: int, start: float, deadline: float) -> None:
    def objective(trial: Any) -> float:
        score = peer.validate(trial, deadline)
        trial.set_user_attr("finished_at", time.monotonic() - start)
        return score

    open_study(seed).optimize(objective, timeout=deadline - time.monotonic())


def search(peer: Peer, seconds: float, seed: int, cores: int) -> list[Any]:
    study = open_study(seed)
    for guess in peer.first_guesses:
        study.enqueue_trial(guess)
    # Forked workers have the imports and the data already, so neither is on the peer's clock.
    fork, start = multiprocessing.get_context("fork"), time.monotonic()
    workers = [
        fork.Process(target=work, args=(peer, seed * cores + core, start, start + seconds))
        for core in range(cores)
    ]
    for worker in workers:
        worker.start()
    for worker in workers:
        worker.join()
    assert all(worker.exitcode == 0 for worker in workers)
    return [trial for trial in study.trials if trial.state.is_finished()]


def shipped_figures(peer: Peer, task: Task, trial: Any) -> dict[str, Any] | None:
    """None if the linked image does not fit."""
    folder, start = Path(f"trial{trial.number}").resolve(), time.monotonic()
    folder.mkdir()
    own_figures = peer.ship(trial, folder)
    ship_seconds = time.monotonic() - start
    sample = np.linspace(0, len(task.test.y) - 1, EMULATED_WINDOWS).astype(int)
    costs, outputs = emulate(folder, task.board, task.test.x[sample])
    if costs["flash_bytes"] > task.flash_bytes or costs["ram_bytes"] > task.ram_bytes:
        print(f"trial {trial.number} does not fit: {costs}", file=sys.stderr)
        return None
    labels = host_labels(folder, task.test.x)
    assert np.array_equal(np.frombuffer(b"".join(outputs), np.int32), labels[sample])
    return {
        "accuracy": float(np.mean(labels == task.test.y)),
        **own_figures(labels),
        **costs,
        "validation": trial.value,
        "model": trial.params["model"],
        "uncounted_refit_seconds": ship_seconds,
    }


def curve(peer: Peer, task: Task, trials: list[Any], times: list[float]) -> list[dict[str, Any]]:
    """At each time, tests the trial that fits and had validated best by then. With none, it scores zero."""
    complete = [trial for trial in trials if trial.state == optuna.trial.TrialState.COMPLETE]
    complete.sort(key=lambda trial: -trial.value)
    shipped = functools.cache(lambda rank: shipped_figures(peer, task, complete[rank]))

    def point(seconds: float) -> dict[str, Any]:
        # The trials that the deadline cuts short end just after it, and still count.
        until = np.inf if seconds == times[-1] else seconds
        ranks = [rank for rank, trial in enumerate(complete) if trial.user_attrs["finished_at"] <= until]
        return {"seconds": seconds} | next(filter(None, map(shipped, ranks)), {"accuracy": 0.0})

    return [point(seconds) for seconds in times]


def main(make_peer: Callable[[Task, int], Peer]) -> None:
    task = read_task(Path(sys.argv[1]), Path(sys.argv[2]))
    seed, cores, times = int(sys.argv[3]), int(sys.argv[4]), list(map(float, sys.argv[5:]))
    np.seterr(all="warn", under="ignore")  # importing emlearn makes even an underflow an error
    optuna.logging.set_verbosity(optuna.logging.WARNING)
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)  # emlearn builds in the current folder
        peer = make_peer(task, seed)
        points = curve(peer, task, search(peer, times[-1], seed, cores), times)
    print(json.dumps({"points": points, "windows": task.counts()}))
