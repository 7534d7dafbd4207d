"""What a study may run, what it keeps of its warnings, and what happens when its rules are edited."""

import shutil
import sqlite3

import pytest
from support import answer, run, write_task

MARKING_C = """int system(const char *);
void mark(const float *x, int32_t count, const float *params, float *state, float *out) {{
  (void)count, (void)params, (void)state;
#ifdef __linux__
  static int is_done;
  if (!is_done++ && system("touch {marker}")) return;
#endif
  out[0] = x[0];
}}
"""


def search(task, folder, *flags, **options):
    return run("search", task, "--out", folder, "--trials", 1, "--jobs", 1, *flags, **options)


@pytest.fixture
def marker(tmp_path):
    return tmp_path / "it ran"


def board_file(folder, flags):
    (folder / "board.toml").write_text(f'base = "nucleo-f446re"\ncompiler_flags = {flags}\n')
    return folder / "board.toml"


def test_the_board_of_a_study_from_elsewhere_runs_nothing_without_trust(tmp_path, marker):
    (tmp_path / "wrapper").write_text(f'#!/bin/sh\ntouch "{marker}"\nexec "$@"\n')
    (tmp_path / "wrapper").chmod(0o755)
    board = board_file(tmp_path, ["-wrapper", str(tmp_path / "wrapper")])
    search(write_task(tmp_path), tmp_path / "made", "--board", board)
    own = (tmp_path / "made").rename(tmp_path / "own")
    received = shutil.copytree(own, tmp_path / "received")
    recording = tmp_path / "data/wave/0.csv"
    marker.unlink()

    run("show", received)
    run("predict", received, recording)
    for command in (
        ["export", received, "--out", tmp_path / "c"],
        ["predict", received, recording, "--on", "emulator"],
    ):
        said = run(*command, status=2).stderr
        assert "-wrapper" in said and "--trust" in said
    assert not marker.exists()
    for study in ([received, "--trust"], [own]):
        run("export", *study, "--out", tmp_path / "c")
        marker.unlink()


def test_only_flags_that_could_run_something_need_trust(searched, tmp_path):
    received = shutil.copytree(searched.run, tmp_path / "received")
    with sqlite3.connect(received / "study.db") as study:
        board = board_file(tmp_path, ["-Os", "-mfloat-abi=hard", "-fno-builtin"])
        study.execute("UPDATE setup SET record = json_set(record, '$.program.board', ?)", [str(board)])
    assert answer("export", received, "--out", tmp_path / "c")["qemu"]["passed"]
    for flag in ("-fplugin=./x.so", "@more", "-specs=x", "-B.", "-Wl,-plugin,x", "-Dmemcpy=system"):
        board_file(tmp_path, [flag])
        assert "--trust" in run("export", received, "--out", tmp_path / "c", status=2).stderr


def test_the_c_of_a_study_from_elsewhere_runs_only_with_trust(tmp_path):
    marker = tmp_path / "marker"
    (tmp_path / "mark.c").write_text(MARKING_C.format(marker=marker))
    (tmp_path / "a.rules").write_text("feature first = mark(ax)\n")
    tables = '[rules]\nfile = "a.rules"\n[functions.mark]\nsource = "mark.c"\n[model]\nbackbone = "mlp"\n'
    task = write_task(tmp_path, tables)
    search(task, tmp_path / "own")
    received = shutil.copytree(tmp_path / "own", tmp_path / "received")
    marker.unlink()
    predict = ["predict", received, tmp_path / "data/wave/0.csv"]
    for command in (predict, ["export", received, "--out", tmp_path / "c"]):
        assert "--trust" in run(*command, status=2).stderr
    assert not marker.exists()
    run(*predict, "--trust")
    assert marker.exists()
    assert "--trust" in search(task, received, status=2).stderr
    search(task, received, "--trust")
    run(*predict)


def test_edited_rules_are_not_passed_over(tmp_path):
    (tmp_path / "a.rules").write_text("param level = 0.5 in 0.1..0.9\noutput alarm = shake > level\n")
    search(write_task(tmp_path, '[rules]\nfile = "a.rules"\n[model]\nbackbone = "mlp"\n'), tmp_path / "run")
    rules = tmp_path / "run/best.rules"
    export = ["export", tmp_path / "run", "--out", tmp_path / "c"]
    rules.write_text("# Looked at, and fine.\r\n" + rules.read_text())
    run(*export)
    rules.write_text(rules.read_text().replace("0.5", "0.8"))
    for command in (export, ["predict", tmp_path / "run", tmp_path / "data/wave/0.csv"]):
        assert "rules.file" in run(*command, status=2).stderr
    rules.unlink()
    run(*export)


def test_warnings_stand_beside_the_score(tmp_path):
    task = write_task(tmp_path, labels=("rest", "Rest", "wave"))
    search(task, tmp_path / "run")
    [warning] = answer("show", tmp_path / "run")["warnings"]
    assert "differ only in spelling" in warning
    run("export", tmp_path / "run", "--out", tmp_path / "c")
    pages = [(tmp_path / name).read_text() for name in ("run/report.html", "c/README.md")]
    assert all(warning in text for text in [run("show", tmp_path / "run").stdout, *pages])
