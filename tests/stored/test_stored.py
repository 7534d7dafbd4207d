"""Studies as earlier releases stored them, of the task that support.write_task makes."""

import json
import shutil
from pathlib import Path

import pytest
from support import answer, run, write_task

HERE = Path(__file__).parent


@pytest.mark.parametrize("stored", ["study_1", "study_2"])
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
