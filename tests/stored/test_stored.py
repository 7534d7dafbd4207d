"""Files as releases stored them. The studies are of the task that support.write_task makes."""

import json
import re
import shutil
import sqlite3
import subprocess
from pathlib import Path

import numpy as np
import pytest
from support import answer, command, run, write_task

HERE = Path(__file__).parent


def test_opens_predicts_exports_and_seeds_a_new_search(tmp_path):
    stored = "study_3"
    task, folder, then = (
        write_task(tmp_path),
        tmp_path / "run",
        json.loads((HERE / f"{stored}.json").read_text()),
    )
    folder.mkdir()
    shutil.copy(HERE / f"{stored}.db", folder / "study.db")
    shown = answer("show", folder)
    # That release left the streaming state out of the RAM, and costed no stride.
    then["best"]["ram_bytes"] += then["best"]["state_bytes"]
    assert shown["best"]["stride_cycles"] is shown["best"]["cpu_load"] is None
    assert {name: shown["best"][name] for name in then["best"]} == then["best"]
    assert [
        p["outputs"] for p in answer("predict", folder, tmp_path / "data/wave/0.csv")["predictions"]
    ] == then["outputs"]
    run("export", folder, "--out", tmp_path / "c")
    assert re.search(r"Stride +\d+ cycles .* emulated", (tmp_path / "c/README.md").read_text())
    with sqlite3.connect(f"file:{HERE / stored}.db?immutable=1", uri=True) as study:
        windows = b"".join(row[0] for row in study.execute("SELECT windows FROM programs"))
    [inputs] = re.findall(r"_t windows\[.*?\{(.*?)\}", (tmp_path / "c/model_self_test.c").read_text(), re.S)
    shipped = np.array(inputs.replace("f", " ").replace(",", " ").split(), np.float32)
    assert len(shipped) >= 96 and np.isin(shipped, np.frombuffer(windows, np.float32)).mean() < 0.02

    assert f"--start-from {folder}" in run("search", task, "--out", folder, "--trials", 3, status=2).stderr
    assert (folder / "study.db").read_bytes() == (HERE / f"{stored}.db").read_bytes()
    # The old winner was within this limit only without its state.
    limit = shown["best"]["ram_bytes"] - 8
    flags = ("--out", tmp_path / "new", "--start-from", folder, "--trials", 1, "--ram", f"{limit}B")
    subprocess.run(command("search", task, *flags), capture_output=True)
    with sqlite3.connect(tmp_path / "new/study.db") as study:
        query = "SELECT record FROM earlier_trials WHERE number = ?"
        [(record,)] = study.execute(query, [shown["best"]["number"]])
    assert json.loads(record)["usage"]["RAM"] > 1


def test_an_estimator_gives_what_it_gave_and_both_formats_train_on(tmp_path):
    data, estimator = HERE / "energy_1.jsonl", HERE / "energy_1.estimator"
    found = answer("energy", "predict", data, "--estimator", estimator)["predictions"]
    then = json.loads((HERE / "energy_1.json").read_text())
    assert [row["energy_uj"] for row in found] == pytest.approx(then, rel=1e-4)
    tuned = answer("energy", "train", data, "--from", estimator, "--out", tmp_path / "e", "--epochs", 1)
    assert tuned["emulated_rows"] == len(then)


def test_the_kernels_are_as_quick_as_their_edition_says(tmp_path):
    """If not, estimators are stale: raise kKernelEdition, and store the rows that this collects."""
    flags = ("--board", "nucleo-f446re", "--input", "12x12x3", "--rows", 10)
    run("energy", "collect", *flags, "--out", tmp_path / "now.jsonl")
    (header, *then), (same_header, *now) = (
        map(json.loads, file.read_text().splitlines())
        for file in (HERE / "current_edition.jsonl", tmp_path / "now.jsonl")
    )
    assert header == same_header
    assert [row["cycles"] for row in now] == pytest.approx([row["cycles"] for row in then], rel=0.03)


def test_a_tuning_is_shown_unchanged_and_is_upgraded_when_it_resumes(tmp_path):
    stored = shutil.copy(HERE / "tuning_3.db", tmp_path / "study.db")
    then = answer("show", tmp_path)["trials"]
    assert [trial["score"] for trial in then] == [trial["params"]["x"] for trial in then] and len(then) == 3
    assert stored.read_bytes() == (HERE / "tuning_3.db").read_bytes()
    (tmp_path / "space.toml").write_text("[params]\nx = { low = 0, high = 9 }\n")
    run("tune", tmp_path / "space.toml", "--out", tmp_path, "--trials", 5, "--", "tr", "-dc", "0-9")
    now = answer("show", tmp_path)["trials"]
    assert now[:3] == then and len(now) == 5
    with sqlite3.connect(stored) as study:
        assert study.execute("PRAGMA user_version").fetchone() == (4,)


def test_a_version_that_was_never_released_is_refused(tmp_path):
    with sqlite3.connect(shutil.copy(HERE / "study_3.db", tmp_path / "study.db")) as study:
        study.execute("PRAGMA user_version = 2")
    assert "version 2, which no release wrote" in run("show", tmp_path, status=2).stderr
