"""Studies as earlier releases stored them, of the task that support.write_task makes."""

import json
import shutil
from pathlib import Path

from support import answer, run, write_task

HERE = Path(__file__).parent


def test_version_1_opens_predicts_exports_and_resumes(tmp_path):
    task, folder, then = (
        write_task(tmp_path),
        tmp_path / "run",
        json.loads((HERE / "study_1.json").read_text()),
    )
    folder.mkdir()
    shutil.copy(HERE / "study_1.db", folder / "study.db")
    shown = answer("show", folder)
    assert {name: shown["best"][name] for name in then["best"]} == then["best"]
    assert [
        p["outputs"] for p in answer("predict", folder, tmp_path / "data/wave/0.csv")["predictions"]
    ] == then["outputs"]
    run("export", folder, "--out", tmp_path / "c")
    assert (folder / "study.db").read_bytes() == (HERE / "study_1.db").read_bytes()

    trials = answer("search", task, "--out", folder, "--trials", 3)["trials"]
    assert [trial["score"] for trial in trials[:2]] == [trial["score"] for trial in shown["trials"]] and len(
        trials
    ) == 3
