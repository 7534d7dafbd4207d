"""The commands on a board: the real firmware under QEMU, with a simulated meter."""

import json
import subprocess

import pytest
from bench_board import bench_board
from support import command, run, write_task

BATTERY = '[battery]\ncapacity = "100mAh"\nvolts = 3\nsleep_current = "2uA"\nevery = "1s"\n'
SMALL = '[model]\nbackbone = "mlp"\n'


@pytest.fixture
def board(tmp_path):
    with bench_board(tmp_path / "bench") as plugged_in:
        yield plugged_in


def on(board, *arguments):
    return json.loads(run(*arguments, "--board", board.file, "--json", env=board.env).stdout)


def stride_s(trial):
    return trial["cpu_load"] * 16 / 50


def test_the_board_costs_a_stride_of_blocks_or_of_single_samples(tmp_path, board):
    found = {}
    for block in 1, 100:
        task = write_task(tmp_path / str(block), f"block = {block}\n{SMALL}")
        task.write_text(task.read_text().replace("stride = 16", "stride = 250"))
        search = ("search", task, "--trials", 1, "--out", task.with_name("run"), "--on", "board")
        best = found[block] = on(board, *search)["best"]
        assert best["cost_source"] == "measured" and best["device_matches_host"]
    assert found[1]["stride_cycles"] > found[100]["stride_cycles"] > found[100]["cycles"]


def test_predictions_are_the_hosts(searched, board):
    arguments = ("predict", searched.run, searched.data / "wave/0.csv")
    assert on(board, *arguments, "--on", "board") == json.loads(run(*arguments, "--json").stdout)
    assert board.count("flashes") == 1


def test_an_unplugged_board_pauses_the_search_and_spoils_no_trial(tmp_path, board):
    board.unplug()
    flags = ["--out", tmp_path / "run", "--trials", 2, "--board", board.file, "--on", "board", "--json"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(
        command("search", write_task(tmp_path, SMALL), *flags), env=board.env, **pipes
    ) as search:
        assert any("out of reach" in line for line in search.stderr)
        board.replug()
        assert "is back" in search.stderr.read()
        result = json.load(search.stdout)
    assert {(trial["cost_source"], trial["energy_source"]) for trial in result["trials"]} == {
        ("measured", "estimated")
    }
    assert {trial["state"] for trial in result["trials"]} <= {"complete", "stopped"}
    assert result["best"]["device_matches_host"]
    assert "not of each layer" in (tmp_path / "run/report.html").read_text()


@pytest.mark.slow
def test_finalists_are_metered_and_one_over_the_limit_gives_way(tmp_path, board):
    # The board file's power is far too low, so only the meter can see a trial break the limit.
    board.file.write_text(board.file.read_text() + '[power]\nmilliwatts = 0.001\nsource = "a test"\n')
    search = ("search", write_task(tmp_path, BATTERY), "--trials", 6, "--jobs", 1)
    emulated = on(board, *search, "--out", tmp_path / "run")
    assert board.count("flashes") == 0
    timed = on(board, *search, "--out", tmp_path / "run", "--on", "finalists")["best"]
    assert (timed["cost_source"], timed["energy_source"]) == ("measured", "estimated")
    board.add_meter()
    checked = on(board, *search, "--out", tmp_path / "run", "--on", "finalists")
    complete = sum(trial["state"] == "complete" for trial in emulated["trials"])
    metered = [trial for trial in checked["trials"] if trial["energy_source"] == "measured"]
    assert len(metered) == min(complete, 3) > 1
    for trial in metered:
        assert trial["energy_uj"] == pytest.approx(30e3 * stride_s(trial), rel=0.02)
    best = checked["best"]
    busy_s = stride_s(best)
    milliwatts = (best["energy_uj"] + 5e3 * busy_s) / 1e3 + 0.006 * (1 - busy_s)
    assert best["battery_days"] == pytest.approx(300 / milliwatts / 24, rel=0.01)

    limit = 0.99 * max(trial["energy_uj"] for trial in metered)
    limited = on(board, *search, "--out", tmp_path / "limited", "--on", "finalists", "--energy", f"{limit}uJ")
    assert limited["best"]["energy_source"] == "measured" and limited["best"]["energy_high_uj"] <= limit
    assert any(trial["detail"].startswith("energy: needs up to") for trial in limited["trials"])


def test_collected_rows_are_the_meters(tmp_path, board):
    collect = ("energy", "collect", "--out", tmp_path / "rows.jsonl", "--input", "16x2", "--rows", 2)
    assert "no [meter]" in run(*collect, "--board", board.file, "--on", "board", status=2).stderr
    board.add_meter()
    assert on(board, *collect, "--on", "board")["source"] == "measured"
    rows = [json.loads(line) for line in (tmp_path / "rows.jsonl").read_text().splitlines()[1:]]
    assert [row["source"] for row in rows] == ["measured"] * 2
    for row in rows:
        assert row["energy_uj"] == pytest.approx(30e3 * row["cycles"] / 16e6, rel=0.02)
        assert row["idle_mw"] == pytest.approx(5)
    assert "it has measured rows" in run(*collect, "--board", board.file, status=2).stderr


def test_a_recorded_trace_gives_its_energy(tmp_path):
    markers = [0] * 50 + ([1] * 10 + [0] * 50) * 4
    rows = [f"{i / 10};{1000 + 4000 * marker};{marker}" for i, marker in enumerate(markers)]
    (tmp_path / "trace.csv").write_text("\n".join(["time;current;marker", *rows]))
    measure = ("energy", "measure", tmp_path / "trace.csv", "--volts", 3, "--time-unit", "ms")
    assert "--current-unit" in run(*measure, status=2).stderr
    found = json.loads(run(*measure, "--current-unit", "uA", "--json").stdout)
    assert (found["energy_uj"], found["idle_mw"], found["inferences"]) == pytest.approx((12, 3, 4))
