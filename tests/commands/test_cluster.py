"""Searches on a real Dask scheduler with worker processes, all on 127.0.0.1."""

import json
import os
import signal
import socket
import subprocess
import sys

import pytest
from bench_board import bench_board
from dask_cluster import local_dask, wait_until
from support import answer, command, run, write_task

PIPES = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}


@pytest.fixture
def dask(tmp_path):
    with local_dask(tmp_path / "dask") as cluster:
        yield cluster


def until_a_trial(search):
    assert any(line.startswith("trial") for line in search.stderr)


@pytest.mark.slow
def test_a_killed_worker_changes_no_trial_and_the_data_is_not_read_again(tmp_path, dask):
    (tmp_path / "rules.rules").write_text("output busy = shake > 0.5\n")
    task = write_task(tmp_path, '[rules]\nfile = "rules.rules"\n')
    flags = ["--trials", 12, "--seed", 3, "--ram", "6KiB"]
    local = answer("search", task, "--out", tmp_path / "local", "--jobs", 4, *flags)
    (tmp_path / "scratch").mkdir()
    workers = [dask.add_worker(env=os.environ | {"TMPDIR": str(tmp_path / "scratch")}) for _ in range(2)]
    remote = command("search", task, "--out", tmp_path / "run", "--cluster", dask.address, "--json", *flags)
    with subprocess.Popen(remote, **PIPES) as search:
        until_a_trial(search)
        (tmp_path / "data").rename(tmp_path / "moved")
        dask.kill_in_a_trial(workers[0])
        # It has only what the scheduler kept for it.
        workers.append(dask.add_worker())
        result = json.loads(search.communicate()[0])
    assert (result["trials"], result["best"]) == (local["trials"], local["best"])
    wait_until(lambda: not any(worker.children() for worker in workers[1:]), "the workers are cleared")
    wait_until(lambda: not list((tmp_path / "scratch").glob("motesmith-*")), "their files are gone")


@pytest.mark.slow
def test_a_killed_search_clears_the_workers_and_resumes_anywhere(tmp_path, dask):
    worker, task = dask.add_worker(), write_task(tmp_path)
    remote = command("search", task, "--out", tmp_path / "run", "--cluster", dask.file, "--time", "10m")
    with subprocess.Popen(remote, **PIPES) as search:
        until_a_trial(search)
        search.send_signal(signal.SIGKILL)
    wait_until(lambda: not worker.children(), "the worker is cleared")
    done = answer("show", tmp_path / "run")["trials"]
    resumed = answer("search", task, "--out", tmp_path / "run", "--trials", len(done) + 1)["trials"]
    # The final test may meet a slower window, and so raise the winner's times.
    times = {"cycles", "stride_cycles", "latency_ms", "energy_uj", "cpu_load"}
    for before, after in zip(done, resumed[:-1], strict=True):
        changed = {key for key in before | after if before[key] != after[key]}
        assert changed <= times and all(after[key] > before[key] for key in changed)


@pytest.mark.slow
def test_a_bench_offers_its_board_as_a_resource(tmp_path, dask):
    task = write_task(tmp_path, '[model]\nbackbone = "mlp"\n')
    dask.add_worker()
    with bench_board(tmp_path / "bench") as board:
        flags = ["--out", tmp_path / "run", "--trials", 2, "--board", board.file, "--on", "board"]
        flags += ["--cluster", dask.address]
        assert "--resources board=1" in run("search", task, *flags, status=2).stderr
        # Only this worker has the flasher.
        dask.add_worker("--resources", "board=1", env=board.env)
        result = answer("search", task, *flags)
        assert {trial["cost_source"] for trial in result["trials"]} == {"measured"}
        assert result["best"]["device_matches_host"]
        assert board.count("flashes") >= 2


def test_a_worker_that_lacks_the_compiler_is_named_and_spoils_no_trial(tmp_path, dask):
    flags = [
        "search",
        write_task(tmp_path),
        "--out",
        tmp_path / "run",
        "--trials",
        2,
        "--cluster",
        dask.address,
    ]
    assert "the cluster has no workers" in run(*flags, status=2).stderr
    dask.add_worker(env=os.environ | {"PATH": str(tmp_path)})
    refusal = run(*flags, status=2).stderr
    assert f"the worker on {socket.gethostname()}: the source of costs: it is estimates" in refusal
    assert answer("show", tmp_path / "run")["trials"] == []


def test_a_missing_dask_or_scheduler_is_explained(tmp_path):
    bare = tmp_path / "python"
    bare.write_text(f'#!/bin/sh\nexec {sys.executable} -I -S "$@"\n')
    bare.chmod(0o755)
    flags = ["search", write_task(tmp_path), "--out", tmp_path / "run", "--cluster", "nonsense://127.0.0.1:1"]
    for python, message in (
        (bare, "No module named 'distributed'\n  It needs Dask: pip install distributed"),
        (tmp_path / "absent", "cannot run"),
        (sys.executable, "cannot reach the scheduler"),
    ):
        assert message in run(*flags, status=2, env=os.environ | {"MOTESMITH_PYTHON": str(python)}).stderr
    assert not (tmp_path / "run").exists()
