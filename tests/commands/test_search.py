import json
import os
import pty
import re
import shutil
import signal
import sqlite3
import subprocess
from html.parser import HTMLParser

import pytest
from harness import DATA, ROOT, unpack
from support import answer, command, run, write_recordings, write_task


def test_the_winner_fits_and_is_verified(searched):
    best, trials = searched.result["best"], searched.result["trials"]
    assert [trial["number"] for trial in trials] == list(range(6))
    assert best["score"] == max(trial["score"] for trial in trials if trial["state"] == "complete")
    assert best["number"] in searched.result["pareto"]
    assert best["test"]["accuracy"] > 0.9
    assert best["device_matches_host"] and searched.result["qemu"]["passed"]
    assert best["cost_source"] == "emulated"
    assert 0 < best["ram_bytes"] <= 8 * 1024 and 0 < best["flash_bytes"] <= 24 * 1024
    assert best["latency_ms"] == pytest.approx(best["cycles"] / 180e3)
    assert answer("show", searched.run)["best"] == best


def test_a_bare_folder_needs_no_task_file(tmp_path):
    data = write_recordings(tmp_path / "data")
    ended = run("search", data, "--board", "nucleo-l476rg", "--trials", 1, "--out", tmp_path / "run")
    assert "Next:" in ended.stdout
    assert "\x1b" not in ended.stderr
    run("init", "data", "--board", "nucleo-l476rg", cwd=tmp_path)
    seen = answer("inspect", data)
    assert answer("inspect", tmp_path / "task.toml") == seen
    for name, entry in seen["plan"].items():
        assert (
            f"# {name}: {entry['decision']}\n{entry['setting'] or ''}" in (tmp_path / "task.toml").read_text()
        )
        assert entry["decision"] in run("inspect", data).stdout


@pytest.mark.slow
def test_ten_trials_and_ten_more_equal_twenty(searched, tmp_path):
    def search(out, trials):
        return answer("search", searched.task, "--out", tmp_path / out, "--jobs", 1, "--trials", trials)

    search("twice", 10)
    resumed = search("twice", 20)
    assert resumed == search("once", 20)
    assert len({json.dumps(trial["params"]) for trial in resumed["trials"]}) == 20
    assert (tmp_path / "twice/export/model.c").read_text() == (tmp_path / "once/export/model.c").read_text()


def test_test_data_changes_no_trial(tmp_path):
    write_recordings(tmp_path / "data/train", takes=20)
    results = []
    for seed, labels in enumerate([("rest", "shake", "wave"), ("wave", "rest", "shake")], 1):
        shutil.rmtree(tmp_path / "data/test", ignore_errors=True)
        write_recordings(tmp_path / "data/test", labels, takes=2, seed=seed)
        flags = ["--board", "nucleo-f446re", "--trials", 2, "--out", tmp_path / f"run{seed}"]
        results.append(answer("search", tmp_path / "data", *flags))
    honest, mislabelled = results
    assert [t["fold_scores"] for t in honest["trials"]] == [t["fold_scores"] for t in mislabelled["trials"]]
    assert honest["best"]["test"]["accuracy"] > 0.8 > 0.2 > mislabelled["best"]["test"]["accuracy"]


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_search_keeps_its_finished_trials(searched, tmp_path, stop):
    out = tmp_path / "run"
    search = command("search", searched.task, "--out", out, "--trials", 500)
    options = {"stderr": subprocess.PIPE, "env": os.environ | {"TMPDIR": str(tmp_path)}}
    with subprocess.Popen(search, text=True, start_new_session=True, **options) as process:
        finished = next(line for line in process.stderr if "complete" in line)
        assert "another search" in run("search", searched.task, "--out", out, status=2).stderr
        os.killpg(process.pid, stop)
        process.communicate()
    assert process.returncode == (0 if stop == signal.SIGINT else -stop)
    assert (out / "export/model.h").exists() == (stop == signal.SIGINT)
    kept = {trial["number"]: trial["fold_scores"] for trial in answer("show", out)["trials"]}
    assert int(finished.split()[1]) in kept
    resumed = answer("search", searched.task, "--out", out, "--trials", len(kept) + 1)["trials"]
    assert len(resumed) == len(kept) + 1
    assert all(trial["state"] != "failed" for trial in resumed)
    assert kept.items() <= {trial["number"]: trial["fold_scores"] for trial in resumed}.items()


def test_a_terminal_gets_a_live_line(searched, tmp_path):
    screen, terminal = pty.openpty()
    search = command("search", searched.task, "--out", tmp_path, "--trials", 1)
    subprocess.run(search, stderr=terminal, env=os.environ | {"TERM": "xterm"}, check=True)
    assert b"\r\x1b[K" in os.read(screen, 1 << 16)


@pytest.mark.parametrize(
    ("flag", "limit", "name"),
    [
        ("--ram", "200B", "RAM"),
        ("--flash", "500B", "flash"),
        ("--latency", "1us", "latency"),
        ("--energy", "1nJ", "energy"),
    ],
)
def test_nothing_fits_names_the_limit(searched, tmp_path, flag, limit, name):
    ended = run("search", searched.task, "--out", tmp_path, "--trials", 2, flag, limit, status=3)
    assert f"is over in {name}:" in ended.stderr
    assert all(trial["epochs"] == 0 for trial in answer("show", tmp_path)["trials"])


def test_bad_input_names_place_cause_and_remedy(tmp_path):
    task = write_task(tmp_path)
    with (tmp_path / "data/wave/2.csv").open("a") as recording:
        recording.write("1.92,0.5\n")
    ended = run("search", task, "--out", tmp_path / "run", "--json", status=2)
    assert "2.csv:98: 2 values" in ended.stderr and "on_bad_row" in ended.stderr
    assert "2.csv:98" in json.loads(ended.stdout)["error"]
    assert not (tmp_path / "run").exists()


def test_a_broken_compiler_is_not_a_bad_model(searched, tmp_path):
    without_tools = {"env": os.environ | {"PATH": str(tmp_path)}, "status": 2}
    assert "gcc-arm-none-eabi" in run("doctor", **without_tools).stdout
    assert answer("doctor")["ok"]
    (tmp_path / "arm-none-eabi-gcc").symlink_to(shutil.which("false"))
    assert "gcc-arm-none-eabi" in run("search", searched.task, "--out", tmp_path, **without_tools).stderr
    assert answer("show", tmp_path)["trials"] == []


@pytest.mark.parametrize("board", ["nucleo-f446re", "rp2040"])
def test_without_a_compiler_costs_are_estimated(searched, tmp_path, board):
    search = ["search", searched.task, "--board", board, "--trials", 1, "--out"]
    ended = run(*search, tmp_path / "a", "--json", env=os.environ | {"PATH": str(tmp_path)})
    best, emulated = json.loads(ended.stdout)["best"], answer(*search, tmp_path / "b")["best"]
    assert "only estimated" in ended.stderr
    assert (best["cost_source"], best["device_matches_host"]) == ("estimated", None)
    assert best["score"] == emulated["score"]
    for cost in ("ram_bytes", "flash_bytes", "cycles", "stride_cycles"):
        assert 0.5 < best[cost] / emulated[cost] < 2
    assert "the source of costs" in run(*search, tmp_path / "a", status=2).stderr


def test_named_test_data_does_not_decide_the_window(tmp_path):
    write_recordings(tmp_path / "train")
    for recording in write_recordings(tmp_path / "test", seed=1).rglob("*.csv"):
        recording.write_text("".join(recording.read_text().splitlines(keepends=True)[:60]))
    flags = ["--board", "rp2040", "--out", tmp_path / "run"]
    assert "the window is 96 rows" in run("search", tmp_path, *flags, status=2).stderr


def test_the_first_trials_cover_a_list_of_windows(tmp_path):
    task = write_task(tmp_path)
    task.write_text(task.read_text().replace("window = 32", "window = [16, 32, 48]"))
    trials = answer("search", task, "--out", tmp_path / "run", "--trials", 4)["trials"]
    assert {trial["params"]["data.window"] for trial in trials} == {16, 32, 48}


def test_a_study_is_never_mixed_with_other_settings(searched, tmp_path):
    out = shutil.copytree(searched.run, tmp_path / "run")
    assert "other settings" in run("search", searched.task, "--out", out, "--ram", "9KiB", status=2).stderr
    assert answer("show", out)["trials"] == searched.result["trials"]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("PRAGMA user_version = 99", "newer Motesmith"),
        ("UPDATE trials SET params = '{'", "damaged"),
        ("UPDATE trials SET params = '{}'", "damaged"),
        ("UPDATE programs SET program = x'00'", "damaged"),
    ],
)
def test_a_damaged_or_newer_study_is_refused(searched, tmp_path, change, message):
    out = shutil.copytree(searched.run, tmp_path / "run")
    with sqlite3.connect(out / "study.db") as database:
        database.execute(change)
    assert message in run("export", out, "--out", tmp_path / "export", status=2).stderr


def test_the_report_is_whole_and_shows_labels_as_text(tmp_path):
    label = "<script>a&b"
    answer("search", write_task(tmp_path, labels=("rest", label)), "--out", tmp_path / "run", "--trials", 1)
    tags, texts, page = [], [], HTMLParser()
    page.handle_starttag = lambda tag, attributes: tags.extend([tag, *dict(attributes)])
    page.handle_data = texts.append
    page.feed((tmp_path / "run/report.html").read_text())
    assert label in texts
    assert "svg" in tags and tags.count("script") == 1 and not {"src", "href", "link"} & set(tags)


@pytest.mark.slow
@pytest.mark.skipif(not (DATA / "wand_gestures").exists(), reason="the wand_gestures data set is absent")
def test_real_gestures(tmp_path):
    flags = ["--data", unpack("wand_gestures", tmp_path), "--out", tmp_path / "run", "--trials", 4]
    test = answer("search", ROOT / "examples/wand/task.toml", *flags)["best"]["test"]
    assert test["windows"] == 126
    assert test["accuracy"] > 0.9


def test_random_kernels_follow_the_simple_methods(searched, tmp_path):
    arguments = command("search", searched.task, "--out", tmp_path, "--time", "1h", "--jobs", 1)
    with subprocess.Popen(arguments, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as search:
        trials = (line for line in search.stderr if line.startswith("trial"))
        models = [re.search(r"(\w+) on \w+ (\w+)", next(trials)).groups() for _ in range(3)]
        search.kill()
    assert models == [("discriminant", "features"), ("discriminant", "bands"), ("ridge", "random")]


def test_a_search_compiles_each_kernel_once(searched, tmp_path):
    log, wrapper = tmp_path / "log", tmp_path / "arm-none-eabi-gcc"
    wrapper.write_text(f'#!/bin/sh\necho "$*" >>"{log}"\nexec {shutil.which(wrapper.name)} "$@"\n')
    wrapper.chmod(0o755)
    environment = os.environ | {"PATH": f"{tmp_path}:{os.environ['PATH']}", "XDG_CACHE_HOME": str(tmp_path)}
    found = answer("search", searched.task, "--out", tmp_path / "run", "--trials", 2, env=environment)
    assert "passed" in found["qemu"]["detail"]
    kernels = re.findall(r"-c (model_\w+\.c)", log.read_text())
    assert "model_mean.c" in kernels and len(kernels) == len(set(kernels))
