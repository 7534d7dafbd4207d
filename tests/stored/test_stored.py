"""Files as releases stored them. The studies are of the task that support.write_task makes."""

import json
import shutil
from pathlib import Path

import pytest
from support import answer, run, write_task

HERE = Path(__file__).parent


@pytest.mark.parametrize("stored", ["study_1", "study_2", "study_3"])
def test_opens_predicts_exports_and_resumes(tmp_path, stored):
    task, folder, then = (
        write_task(tmp_path),
        tmp_path / "run",
        json.loads((HERE / f"{stored}.json").read_text()),
    )
    folder.mkdir()
    shutil.copy(HERE / f"{stored}.db", folder / "study.db")
    shown = answer("show", folder)
    assert {name: shown["best"][name] for name in then["best"]} == then["best"]
    assert [
        p["outputs"] for p in answer("predict", folder, tmp_path / "data/wave/0.csv")["predictions"]
    ] == then["outputs"]
    run("export", folder, "--out", tmp_path / "c")
    assert (folder / "study.db").read_bytes() == (HERE / f"{stored}.db").read_bytes()

    trials = answer("search", task, "--out", folder, "--trials", 3)["trials"]
    assert [trial["score"] for trial in trials[:2]] == [trial["score"] for trial in shown["trials"]] and len(
        trials
    ) == 3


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
        for file in (HERE / "energy_1.jsonl", tmp_path / "now.jsonl")
    )
    assert header == same_header
    assert [row["cycles"] for row in now] == pytest.approx([row["cycles"] for row in then], rel=0.03)
