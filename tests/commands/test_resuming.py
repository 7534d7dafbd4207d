"""What repeating a command does to its study, and what a tuned command may print."""

import resource
import subprocess
import sys

import pytest
from memory_use import peak_bytes
from support import answer, command, run, write_recordings, write_task

SCRIPT = """import json, sys
open("log.txt", "a").write("ran\\n")
open("model.bin", "w").write(sys.stdin.read())
print(float(open("offset.cfg").read()))
"""
NAMED = ["--config=offset.cfg", "--log", "log.txt", "model.bin"]


def tune(folder, trials, *words, status=0):
    (folder / "space.toml").write_text("[params]\nx = { low = 0.0, high = 1.0 }\n")
    flags = ["--out", "run", "--trials", trials]
    return run("tune", "space.toml", *flags, "--", *words, cwd=folder, status=status).stderr


def test_a_resumed_search_gains_a_trial_however_short_its_time(tmp_path):
    task, out = write_task(tmp_path), tmp_path / "run"
    answer("search", task, "--out", out, "--trials", 1)
    assert len(answer("search", task, "--out", out, "--time", "0.01s", "--jobs", 1)["trials"]) > 1


@pytest.mark.parametrize(
    "words",
    [
        [sys.executable, "-IS", "train.py", *NAMED],
        [sys.executable, "-BS", "-m", "train", *NAMED],
        ["sh", "-c", f"{sys.executable} -IS train.py {' '.join(NAMED)}"],
        ["./train.py", *NAMED],
    ],
)
@pytest.mark.parametrize("edited", ["train.py", "offset.cfg"])
def test_tune_refuses_to_resume_after_an_edit_but_not_after_its_own_writes(tmp_path, words, edited):
    (tmp_path / "train.py").write_text(f"#!{sys.executable} -IS\n{SCRIPT}")
    (tmp_path / "train.py").chmod(0o755)
    (tmp_path / "offset.cfg").write_text("1")
    (tmp_path / "log.txt").write_text("It is there from the start, and model.bin is not.\n")
    tune(tmp_path, 2, *words)
    tune(tmp_path, 3, *words)

    before = (tmp_path / edited).read_text()
    (tmp_path / edited).write_text(before + "0")
    refusal = tune(tmp_path, 4, *words, status=2)
    assert f"{edited}: it has changed" in refusal and "--start-from run" in refusal
    (tmp_path / edited).write_text(before)
    tune(tmp_path, 4, *words)
    assert (tmp_path / "log.txt").read_text().count("ran") == 4


# AddressSanitizer holds on to freed memory, which would count in the peak.
@pytest.mark.slow
def test_only_the_end_of_a_commands_output_is_kept(tmp_path):
    (tmp_path / "space.toml").write_text("[params]\nx = [1]\n")
    chatter = "yes 'loss 0.5' | head -c 300000000; yes oops | head -c 200000000 >&2; echo; echo 7"
    flags = ["--out", tmp_path / "run", "--trials", 1]
    assert peak_bytes("tune", tmp_path / "space.toml", *flags, "--", "sh", "-c", chatter) < 100e6
    assert answer("show", tmp_path / "run")["best"]["score"] == 7


def test_a_study_of_less_data_can_be_started_from(tmp_path):
    flags = ["--board", "nucleo-f446re", "--trials", 1, "--jobs", 1]
    task = tmp_path / "task.toml"
    task.write_text('model.backbone = "mlp"')
    few, more = write_recordings(tmp_path / "few"), write_recordings(tmp_path / "more", takes=9)
    old = answer("search", task, "--data", few, "--out", tmp_path / "old", *flags)
    new = answer(
        "search", task, "--data", more, "--out", tmp_path / "new", "--start-from", tmp_path / "old", *flags
    )
    assert new["best"]["params"]["training.epochs"] != old["best"]["params"]["training.epochs"]


# AddressSanitizer cannot start under a limit on address space.
@pytest.mark.slow
@pytest.mark.parametrize("mebibytes", [85, 100, 115, 135, 225])
def test_a_lack_of_memory_is_never_a_fault_or_a_hang(tmp_path, mebibytes):
    def limit():
        resource.setrlimit(resource.RLIMIT_AS, (mebibytes << 20, mebibytes << 20))

    search = command("search", write_task(tmp_path), "--out", tmp_path / "run", "--trials", 2, "--jobs", 2)
    ended = subprocess.run(search, preexec_fn=limit, capture_output=True, text=True, timeout=300)
    assert ended.returncode in (0, 2, 3), ended.stderr
