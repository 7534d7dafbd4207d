"""Quick forms of `bench/run faults`, and what a search refuses to change."""

import contextlib
import os
import random
import shutil
import signal
import sqlite3
import subprocess
import sys
from collections import Counter

import fault_rig
import faults
import pytest
from fault_rig import Rig, adopting_orphans, files_in
from support import answer, command, run, write_task


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    folder = tmp_path_factory.mktemp("faults")
    return fault_rig.undisturbed(folder / "whole", fault_rig.write_task(folder))


@pytest.fixture
def rig(whole, tmp_path):
    with adopting_orphans():
        yield Rig(tmp_path, whole.run.parents[1] / "task.toml", Counter(), whole)


@pytest.fixture
def copied(searched, tmp_path):
    """A task, its data and its finished search, to change."""
    return shutil.copytree(searched.task.parent, tmp_path / "copy")


def search(folder, *flags, status=2):
    return run(
        "search", folder / "task.toml", "--out", folder / "run", "--trials", 6, *flags, status=status
    ).stderr


def test_kills_lose_nothing_and_leave_nothing(rig):
    dice = random.Random(0)
    faults.kill_at_start(rig, dice)
    rig.start()
    rig.wait_until(lambda: rig.reported() and any(rig.temp.glob("*/*/model.c")))
    assert faults.kill(rig, dice) and rig.finished
    assert rig.resume() and not +rig.harms


@pytest.mark.parametrize("with_users_file", [False, True])
def test_a_kill_as_the_export_changes_leaves_it_whole(rig, whole, searched, with_users_file):
    rig.plant_outputs(searched.run, with_users_file)
    shutil.copy(whole.run / "study.db", rig.run)
    header = rig.run / "export/model.h"
    inode = header.stat().st_ino
    rig.start()
    rig.wait_until(rig.is_writing, 0.0002)
    rig.wait_until(lambda: header.stat().st_ino != inode, 0)
    rig.send(signal.SIGKILL)
    rig.audit()
    assert files_in(rig.run / "export") == rig.new_export() and not +rig.harms


def test_the_audit_finds_each_kind_of_harm(rig, whole):
    shutil.copytree(whole.run, rig.run)
    rig.finished = {0: ("another", "row"), 9: None}
    (rig.run / "export/model.c").write_text("")
    (rig.run / "report.html").write_text("<!DOCTYPE")
    (rig.temp / "left").touch()
    rig.log.write_text("trial 7   complete\n")
    rig.process = subprocess.Popen(["sh", "-c", "sleep 100 &"])
    rig.expect_refusal(rig.audit(patience_s=0), "Segmentation fault", "disk is full")
    assert rig.harms == dict.fromkeys(fault_rig.HARMS, 1) | {"lost_trials": 3}


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.slow)


@pytest.mark.parametrize(
    ("fault", "settings"),
    [
        slow(faults.interrupt, (signal.SIGINT, 2)),
        slow(faults.fill_run_disk, (100,)),
        slow(faults.fill_temp_disk, (200,)),
        slow(faults.make_read_only, ()),
        (faults.remove_compiler, ()),
    ],
)
def test_a_fault_ends_clearly_and_the_search_resumes(rig, fault, settings):
    try:
        assert fault(rig, random.Random(0), *settings)
    except PermissionError as refusal:
        pytest.skip(str(refusal))
    assert not +rig.harms


def test_a_compiler_with_room_only_for_small_programs_fails_no_trial(rig):
    real = (rig.tools / "arm-none-eabi-gcc").readlink()
    (rig.tools / "arm-none-eabi-gcc").unlink()
    (rig.tools / "arm-none-eabi-gcc").write_text(
        '#!/bin/sh\ncase "$*" in *model.c*) echo "Fatal error: No space left on device" >&2; exit 1;; esac\n'
        f'exec {real} "$@"\n'
    )
    (rig.tools / "arm-none-eabi-gcc").chmod(0o755)
    rig.start()
    rig.expect_refusal(rig.audit(), rig.log.read_text(), "No space left")
    assert not rig.finished and not +rig.harms


def test_ctrl_c_in_predict_leaves_nothing(rig, searched):
    rig.log.touch()
    predict = command("predict", searched.run, searched.data / "wave/0.csv", "--on", "emulator")
    rig.process = subprocess.Popen(["env", "--default-signal=INT", f"TMPDIR={rig.temp}", *predict])
    rig.wait_until(lambda: any(rig.temp.glob("*/*/model.c")))
    rig.send(signal.SIGINT)
    assert rig.audit() == -signal.SIGINT and not +rig.harms


def test_a_killed_tuning_keeps_its_trials_and_ends_its_command(rig, tmp_path):
    (tmp_path / "space.toml").write_text("[params]\nx = { low = 0.0, high = 1.0 }\n")
    script = "if [ -e once ]; then sleep 100 & touch waiting; wait; fi; touch once; echo 1"
    tune = command("tune", "space.toml", "--out", rig.run, "--trials", 2, "--", "sh", "-c", script)
    with rig.log.open("w") as log:
        rig.process = subprocess.Popen(tune, cwd=tmp_path, stderr=log)
    rig.wait_until((tmp_path / "waiting").exists)
    rig.send(signal.SIGKILL)
    assert rig.audit() == -signal.SIGKILL and list(rig.finished) == [0] and not +rig.harms


def test_every_changed_setting_is_named_with_both_values(copied):
    task, before = copied / "task.toml", files_in(copied / "run")
    task.write_text(task.read_text().replace("epochs = 8", "epochs = 9").replace("stride = 16", "stride = 8"))
    message = search(copied, "--ram", "9KiB", "--board", "nucleo-l476rg")
    assert "training.epochs was 8, and is now 9" in message
    assert "stride was 16, and is now 8" in message
    assert "the RAM limit was 8192 bytes, and is now 9216 bytes" in message
    assert "the clock was 180 MHz, and is now 80 MHz" in message
    assert "the data" not in message and files_in(copied / "run") == before


def test_changed_recordings_are_named(copied):
    edited = copied / "data/wave/2.csv"
    edited.write_text(edited.read_text().replace("\n0.020,", "\n0.020,1", 1).replace("1-", "-1"))
    message = search(copied)
    assert "wave/2.csv was 96 rows of wave" in message and message.count(".csv") == 1
    (copied / "data/rest/5.csv").rename(copied / "data/rest/6.csv")
    shutil.copytree(copied / "data/wave", copied / "data/jump")
    message = search(copied)
    assert "labels was rest, shake, wave, and is now jump, rest, shake, wave" in message
    assert "jump/0.csv was absent, and is now 96 rows of jump" in message


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        (["user_version = 5"], "newer Motesmith"),
        (["user_version = 5", "journal_mode = WAL"], "newer Motesmith"),
        (["application_id = 7", "journal_mode = WAL"], "not a Motesmith study"),
    ],
)
def test_a_newer_or_foreign_study_is_refused_untouched(copied, changes, message):
    file = copied / "run/study.db"
    with contextlib.closing(sqlite3.connect(file)) as study:
        for change in changes:
            study.execute(f"PRAGMA {change}")
    # A writer that dies leaves its log, which any reader would fold into the file.
    dying = (
        "import os, sqlite3; kept = sqlite3.connect('study.db').execute('CREATE TABLE t (x)'); os._exit(0)"
    )
    subprocess.run([sys.executable, "-c", dying], cwd=file.parent, check=True)
    before = files_in(copied / "run")
    assert message in search(copied) and message in run("show", copied / "run", status=2).stderr
    assert files_in(copied / "run") == before


@pytest.mark.parametrize("name", ["study.db", "report.html", "export", "export/model.h"])
def test_a_search_refuses_at_once_to_replace_the_users_file(tmp_path, name):
    write_task(tmp_path)
    file = tmp_path / "run" / name
    file.parent.mkdir(parents=True)
    file.write_text("x")
    assert name in search(tmp_path)
    assert [(path, path.read_text()) for path in (tmp_path / "run").rglob("*") if path.is_file()] == [
        (file, "x")
    ]


def test_files_beside_an_export_stay_and_so_does_the_current_folder(searched, tmp_path):
    inode = tmp_path.stat().st_ino
    files = answer("export", searched.run, "--out", tmp_path / "new")["files"]
    (tmp_path / "model.c.partial").write_text("mine")
    run("export", searched.run, "--out", ".", cwd=tmp_path)
    assert sorted(os.listdir(tmp_path)) == sorted([*files, "model.c.partial", "new"])
    assert tmp_path.stat().st_ino == inode and (tmp_path / "model.c.partial").read_text() == "mine"


def test_no_command_replaces_a_link(searched, tmp_path):
    link = tmp_path / "model.h"
    link.symlink_to("nowhere")
    assert "exists" in run("init", searched.data, "--out", link, status=2).stderr
    assert "not an estimator" in run("energy", "train", "rows.jsonl", "--out", link, status=2).stderr
    assert "did not write" in run("export", searched.run, "--out", tmp_path, status=2).stderr
    assert link.is_symlink() and os.listdir(tmp_path) == ["model.h"]


def test_a_collection_leaves_another_file_as_it_is(tmp_path):
    (tmp_path / "notes").write_text("mine")
    run("energy", "collect", "--board", "nucleo-f446re", "--out", tmp_path / "notes", status=2)
    assert files_in(tmp_path) == {"notes": b"mine"}
