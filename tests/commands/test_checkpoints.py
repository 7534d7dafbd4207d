"""Leaders train on from the weights that the study keeps."""

import contextlib
import sqlite3

import pytest
from support import answer, write_task


@pytest.fixture
def task(tmp_path):
    """The search chooses the epochs, so it may train a leader on. A pruned one would start afresh."""
    file = write_task(tmp_path, '[model]\nbackbone = "mlp"\nsparsity = 0\n')
    file.write_text(file.read_text().replace("epochs = 8", ""))
    return file


def search(task, name, trials, jobs=1):
    return answer("search", task, "--out", task.parent / name, "--trials", trials, "--jobs", jobs)["trials"]


def query(run, statement):
    with contextlib.closing(sqlite3.connect(run / "study.db")) as study, study:
        return study.execute(statement).fetchall()


def test_a_resumed_study_trains_its_leader_on_from_the_stored_weights(task):
    whole = search(task, "whole", 12)
    for name in "parts", "damaged":
        search(task, name, 11)
    query(task.parent / "damaged", "UPDATE checkpoints SET weights = substr(weights, 1, 40)")
    assert search(task, "parts", 12) == whole and whole[11]["extends"] is not None
    assert search(task, "damaged", 12)[11]["state"] == "complete"
    program = "SELECT * FROM programs WHERE trial = 11"
    assert (
        query(task.parent / "whole", program)
        == query(task.parent / "parts", program)
        != query(task.parent / "damaged", program)
    )
    assert len(query(task.parent / "whole", "SELECT DISTINCT trial FROM checkpoints")) <= 4


@pytest.mark.slow
def test_with_many_workers_the_long_trial_is_not_the_last(task):
    trials = search(task, "run", 24, jobs=4)
    assert [trial["number"] for trial in trials if trial["extends"] is not None] == [11, 20]
    assert search(task, "short", 12, jobs=4)[11]["extends"] is not None
