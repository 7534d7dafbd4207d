"""Collecting energies on the emulator, the estimator's commands, and searches that it prices."""

import json
from itertools import pairwise
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from harness import FEATURES
from support import answer, run, write_task

BOARD = ("--board", "nucleo-f446re")
TINY = ("energy", "collect", *BOARD, "--input", "24x2", "--classes", 3)
ONLY_MEANS = "".join(f"{name} = {str(name == 'mean').lower()}\n" for name in [*FEATURES, "correlation"])
MODEL = Path(__file__).parent.parent / "tflite/keras/mobile_int8.tflite"


def lines_of(file):
    return [json.loads(line) for line in file.read_text().splitlines()]


def write_lines(file, lines):
    file.write_text("".join(json.dumps(line) + "\n" for line in lines))
    return file


def dense_rows(file, count=40, seed=0, board="a chip", price=1.0):
    """Simulated: each layer costs by its multiplications and, dearly, by its outputs."""
    random = np.random.default_rng(seed)
    lines = [{"format": "motesmith-energy-data", "version": 1, "board": board, "runtime": "a runtime"}]
    for _ in range(count):
        sizes = [int(size) for size in np.exp(random.uniform(1, 5, random.integers(2, 5)))]
        layers = list(pairwise(sizes))
        nodes = [{"op": "dense", "input": [a], "output": [b], "work": a * b} for a, b in layers]
        energy = price * sum(0.01 * a * b + b for a, b in layers)
        lines.append({"source": "measured", "energy_uj": energy, "nodes": nodes})
    return write_lines(file, lines)


def trained(data, *flags):
    return answer("energy", "train", data, "--out", data.with_suffix(".estimator"), "--epochs", 10, *flags)


@pytest.fixture(scope="module")
def priced(tmp_path_factory):
    """A task's own programs, as if a meter had found them three times as costly as the board file says."""
    folder = tmp_path_factory.mktemp("priced")
    task = write_task(folder, '[model]\nbackbone = "mlp"\n')
    answer("energy", "collect", task, "--out", folder / "rows.jsonl", "--rows", 24)
    header, *rows = lines_of(folder / "rows.jsonl")
    rows = [row | {"source": "measured", "energy_uj": 3 * row["energy_uj"]} for row in rows]
    trained(write_lines(folder / "rows.jsonl", [header, *rows]))
    board = folder / "board.toml"
    board.write_text('base = "nucleo-f446re"\n[power]\nestimator = "rows.estimator"\n')
    return SimpleNamespace(task=task, board=board, estimator=folder / "rows.estimator", rows=rows)


def priced_board(priced, milliwatts):
    power = f'milliwatts = {milliwatts}\nsource = "a test"\nestimator = "{priced.estimator}"\n'
    return f'base = "nucleo-f446re"\n[power]\n{power}'


def test_collection_resumes_after_a_torn_line_to_the_same_rows(tmp_path):
    whole, resumed = tmp_path / "whole.jsonl", tmp_path / "resumed.jsonl"
    assert answer(*TINY, "--out", whole, "--rows", 5, "--jobs", 2)["source"] == "emulated"
    resumed.write_bytes(b"".join(whole.read_bytes().splitlines(keepends=True)[:4])[:-40])
    assert "cut short" in run(*TINY, "--out", resumed, "--rows", 5, "--jobs", 1).stderr
    assert resumed.read_bytes() == whole.read_bytes()
    for row in lines_of(whole)[1:]:
        assert row["source"] == "emulated"
        assert row["energy_uj"] == pytest.approx(row["cycles"] / 180e6 * 99e3)


@pytest.mark.slow
def test_guided_collection_leaves_the_order_of_drawing_and_resumes_alike(tmp_path):
    whole, resumed = tmp_path / "whole.jsonl", tmp_path / "resumed.jsonl"
    answer(*TINY, "--out", whole, "--rows", 17, "--guided")
    draws = [row["draw"] for row in lines_of(whole)[1:]]
    assert draws[:12] == sorted(draws[:12]) and draws[12:] != sorted(draws[12:])
    resumed.write_bytes(b"".join(whole.read_bytes().splitlines(keepends=True)[:15]))
    answer(*TINY, "--out", resumed, "--rows", 17, "--guided")
    assert resumed.read_bytes() == whole.read_bytes()


def test_collection_keeps_off_other_files_and_says_when_nothing_fits(tmp_path):
    notes, others = tmp_path / "notes.txt", dense_rows(tmp_path / "others.jsonl")
    notes.write_text("mine")
    before = others.read_text()
    assert "notes.txt:1" in run(*TINY, "--out", notes, status=2).stderr
    assert "its rows are for a chip" in run(*TINY, "--out", others, status=2).stderr
    assert "not an estimator" in run("energy", "train", others, "--out", notes, status=2).stderr
    assert (notes.read_text(), others.read_text()) == ("mine", before)
    assert "over a limit" in run(*TINY, "--out", tmp_path / "none.jsonl", "--flash", "16B", status=3).stderr


def test_the_network_beats_the_regressions_which_are_numpys(tmp_path):
    data, unseen = dense_rows(tmp_path / "a.jsonl"), dense_rows(tmp_path / "b.jsonl", seed=1)
    errors = trained(data, "--seed", 1)["errors"]
    assert errors["network"]["mean"] < errors["mac_weighted"]["mean"] / 3
    found = answer("energy", "predict", unseen, "--estimator", tmp_path / "a.estimator")
    assert found["coverage"] > 0.8

    def columns(file):
        return np.array(
            [(sum(n["work"] for n in row["nodes"]), row["energy_uj"]) for row in lines_of(file)[1:]]
        ).T

    (macs, energies), (new_macs, truths) = columns(data), columns(unseen)
    for name, weights in (("mac_ordinary", None), ("mac_weighted", 1 / energies)):
        misses = abs(np.polyval(np.polyfit(macs, energies, 1, w=weights), new_macs) / truths - 1)
        assert found["errors"][name] == pytest.approx(
            {"mean": misses.mean(), "p95": np.percentile(misses, 95)}
        )


def test_an_estimator_is_refused_for_another_board_until_it_is_carried_over(tmp_path):
    trained(dense_rows(tmp_path / "a.jsonl"))
    base, few = tmp_path / "a.estimator", dense_rows(tmp_path / "b.jsonl", 10, 1, "another chip", 7)
    unseen = dense_rows(tmp_path / "c.jsonl", 30, 2, "another chip", 7)
    assert (
        "cannot price another chip" in run("energy", "predict", unseen, "--estimator", base, status=2).stderr
    )
    assert "a runtime" in run("energy", "predict", MODEL, *BOARD, "--estimator", base, status=2).stderr
    (tmp_path / "board.toml").write_text('base = "nucleo-f446re"\n[power]\nestimator = "a.estimator"\n')
    flags = ("--board", tmp_path / "board.toml", "--out", tmp_path / "run")
    assert "cannot price STM32F446RE" in run("search", write_task(tmp_path), *flags, status=2).stderr
    trained(few, "--from", base)
    found = answer("energy", "predict", unseen, "--estimator", tmp_path / "b.estimator")
    assert found["errors"]["network"]["mean"] < 0.15


def test_a_search_keeps_the_top_of_the_interval_within_its_limit(tmp_path, priced):
    limit = float(np.percentile([row["energy_uj"] for row in priced.rows], 75))
    flags = ("--board", priced.board, "--trials", 5, "--energy", f"{limit}uJ")
    best = answer("search", priced.task, "--out", tmp_path, *flags)["best"]
    assert (best["energy_source"], best["energy_method"]) == ("estimated", "estimator")
    assert best["energy_uj"] < best["energy_high_uj"] <= limit
    assert 0.5 < best["energy_uj"] / (3 * 99 * best["stride_cycles"] / 180e3) < 2
    # A search also prices the gathering of the window from a stream.
    assert 0.5 < answer("energy", "predict", tmp_path)["energy_uj"] / best["energy_uj"] < 1


def test_a_model_unlike_the_training_set_gets_a_warning(priced):
    found = answer("energy", "predict", MODEL, "--board", priced.board)
    assert found["interval_uj"][0] < found["energy_uj"] < found["interval_uj"][1]
    assert "it saw no" in found["unlike_training"] and "unlike" in found["warnings"][0]


def test_a_program_that_mostly_gathers_its_window_is_priced_by_the_estimator_too(tmp_path, priced):
    task = write_task(tmp_path, '[model]\nbackbone = "mlp"\nhidden_layers = 0\n[features]\n' + ONLY_MEANS)
    board = tmp_path / "board.toml"
    board.write_text(priced_board(priced, 1))
    task.write_text(task.read_text().replace("stride = 16", "stride = 200"))
    best = answer("search", task, "--out", tmp_path / "run", "--board", board, "--trials", 1)["best"]
    run_uj = answer("energy", "predict", tmp_path / "run")["energy_uj"]
    assert best["energy_method"] == "estimator" and best["energy_uj"] > 1.5 * run_uj


@pytest.mark.parametrize("milliwatts", [1, 10_000])
def test_a_strange_model_is_held_to_both_prices(tmp_path, priced, milliwatts):
    board = tmp_path / "board.toml"
    board.write_text(priced_board(priced, milliwatts))
    compiling = ("compile", MODEL, "--board", board, "--out", tmp_path / "c")
    costs, estimate = answer(*compiling), answer("energy", "predict", MODEL, "--board", board)
    by_power = milliwatts * costs["latency_ms"]
    assert costs["unlike_training"] == estimate["unlike_training"] is not None
    assert costs["energy_uj"] == pytest.approx(max(by_power, estimate["energy_uj"]))
    limit = 0.99 * max(by_power, estimate["interval_uj"][1])
    assert "over in energy" in run(*compiling, "--energy", f"{limit}uJ", status=3).stderr


def test_a_stale_estimator_does_not_stop_its_replacement(tmp_path, priced):
    board, slower = tmp_path / "board.toml", "[flash_timing]\nwait_states = 7\n"
    board.write_text(priced_board(priced, 99) + slower)
    assert "7 wait states" in run("energy", "predict", MODEL, "--board", board, status=2).stderr
    collect = ("energy", "collect", priced.task, "--board", board, "--out", tmp_path / "rows.jsonl")
    assert answer(*collect, "--rows", 1)["added"] == 1
    board.write_text(priced_board(priced, 10) + slower)
    assert "another power" in run(*collect, "--rows", 2, status=2).stderr


def test_power_follows_a_changed_clock(tmp_path):
    (tmp_path / "board.toml").write_text('base = "nucleo-f446re"\nclock_mhz = 90\n')
    costs = answer("compile", MODEL, "--board", tmp_path / "board.toml", "--out", tmp_path / "c")
    assert costs["energy_uj"] == pytest.approx(99 / 2 * costs["latency_ms"])


def test_a_damaged_or_newer_estimator_is_refused(tmp_path, priced):
    saved, file = priced.estimator.read_bytes(), tmp_path / "e"
    for contents, cause in (
        (saved[:-9], "damaged"),
        (saved.replace(b" 1 ", b" 2 ", 1), "version 2"),
        (b"", "not an"),
    ):
        file.write_bytes(contents)
        assert cause in run("energy", "predict", MODEL, *BOARD, "--estimator", file, status=2).stderr


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"version": 1', '"version": 2', ":1: the data has version 2"),
        ('"measured"', '"guessed"', ':2: "source" is neither'),
        ('"energy_uj": ', '"energy_uj": -', ':2: "energy_uj" has the wrong type, or is out of range'),
        ('"op": "dense"', '"op": "dense", "kernal": [3, 3]', 'node 0: unknown key "kernal"'),
        ('"op": "dense"', '"op": "dense", "from": [0]', "not an earlier one"),
        ('"input": [', '"input": [0, ', '"input" is not a shape'),
        ('"work"', '"strip"', '"work" is missing'),
        ('"nodes": ', '"nodes": ' + "[" * 100_000, "nested too deeply"),
        ("]}\n", "]\n", ":2: this line is not one whole JSON object"),
    ],
    ids=range(9),
)
def test_a_bad_row_is_named(tmp_path, old, new, message):
    data = dense_rows(tmp_path / "rows.jsonl")
    data.write_text(data.read_text().replace(old, new, 1))
    assert message in run("energy", "train", data, "--out", tmp_path / "e", status=2).stderr


def test_a_file_saved_on_windows_gives_the_same_estimator(tmp_path):
    clean, resaved = dense_rows(tmp_path / "a.jsonl", 12), tmp_path / "b.jsonl"
    resaved.write_bytes(b"\xef\xbb\xbf" + clean.read_bytes().replace(b"\n", b"\r\n\r\n").rstrip())
    trained(clean, "--jobs", 1)
    trained(resaved, "--jobs", 3)
    assert (tmp_path / "a.estimator").read_bytes() == (tmp_path / "b.estimator").read_bytes()


def test_the_report_gives_battery_life(tmp_path):
    battery = '[battery]\ncapacity = "220mAh"\nvolts = 3.0\nsleep_current = "5uA"\nduty_cycle = 0.25\n'
    task = write_task(tmp_path, battery)
    best = answer("search", task, "--out", tmp_path / "run", "--trials", 1)["best"]
    runs_per_s = 0.25 * 50 / 16
    watts = runs_per_s * best["energy_uj"] * 1e-6 + 15e-6 * (1 - runs_per_s * best["stride_cycles"] / 180e6)
    assert best["battery_days"] == pytest.approx(0.220 * 3.0 / watts / 24)
    assert "on 220 mAh at 3 V" in (tmp_path / "run/report.html").read_text()
    task.write_text(task.read_text().replace("220mAh", "220"))
    assert "battery.capacity" in run("search", task, "--out", tmp_path / "run", status=2).stderr
