"""Forecasting, on simulated logs of two cycles and noise."""

import numpy as np
import pytest
from journeys import Firmware
from support import answer, run

TASK = 'kind = "forecast"\n[target]\nboard = "nucleo-f446re"\n[data]\npath = "data"\ntargets = ["load"]\n'
WINDOW, STRIDE, HORIZON = 24, 4, 6
WINDOWS = f"window = {WINDOW}\nstride = {STRIDE}\n"


def write_log(file, rows, first_s=0, level=20, seed=0):
    """A row each second. Gives the columns heat and load."""
    time = first_s + np.arange(rows)
    cycles = np.sin(2 * np.pi * time[:, None] / [17, 41] + [0, 1])
    noise = np.random.default_rng(seed).normal(0, 0.05, (rows, 2))
    values = np.round(np.column_stack([cycles[:, 0], level + cycles @ [1, 2]]) + noise, 4)
    file.parent.mkdir(parents=True, exist_ok=True)
    np.savetxt(file, np.column_stack([time, values]), "%.4f", ",", header="time_s,heat,load", comments="")
    return values


def search(folder, lines, trials=1):
    (folder / "task.toml").write_text(TASK + lines)
    return answer("search", folder / "task.toml", "--out", folder / "run", "--trials", trials)


def r2(truth, outputs):
    return 1 - np.sum((truth - outputs) ** 2) / np.sum((truth - truth.mean()) ** 2)


@pytest.mark.parametrize(("level", "model"), [(20, ""), (20, '[model]\ninput = "features"'), (1e7, "")])
def test_it_is_scored_beside_the_last_value_as_numpy_scores_them(tmp_path, level, model):
    write_log(tmp_path / "data/train/log.csv", 1500, level=level)
    load = write_log(tmp_path / "data/test/log.csv", 400, 1500, level, seed=1)[:, 1]
    result = search(tmp_path, f'{WINDOWS}horizon = "6s"\n{model}')
    found = answer("predict", tmp_path / "run", tmp_path / "data/test/log.csv")["predictions"]
    assert (
        found
        == answer("predict", tmp_path / "run", tmp_path / "data/test/log.csv", "--on", "emulator")[
            "predictions"
        ]
    )
    # The last windows forecast beyond the end of the file.
    assert len(found) == (len(load) - WINDOW) // STRIDE + 1
    last_rows = np.arange(WINDOW - 1, len(load) - HORIZON, STRIDE)
    truth, outputs = (
        load[last_rows + HORIZON],
        np.array([one["outputs"][0] for one in found[: len(last_rows)]]),
    )

    best, [baseline] = result["best"], result["baselines"]
    assert best["device_matches_host"] and best["test"]["windows"] == len(last_rows)
    assert best["test"]["r2"] == pytest.approx(r2(truth, outputs), abs=1e-4) and best["test"]["r2"] > 0.8
    assert baseline["name"] == "last value" and baseline["score"] < 0.3
    assert baseline["test"]["r2"] == pytest.approx(r2(truth, load[last_rows]), abs=1e-4)


def test_the_export_equals_predict_and_every_page_gives_the_horizon(tmp_path):
    values = write_log(tmp_path / "data/log.csv", 2000)
    assert "block of time" in search(tmp_path, f"{WINDOWS}horizon = 6")["split"]
    first = answer("predict", tmp_path / "run", tmp_path / "data/log.csv")["predictions"][0]
    assert Firmware(tmp_path / "run/export").run(values[:WINDOW]).tolist() == first["outputs"]
    shown, page = run("show", tmp_path / "run").stdout, (tmp_path / "run/report.html").read_text()
    assert "last value" in shown and "last value" in page
    for text in shown, page, (tmp_path / "run/export/model.h").read_text():
        assert "6 rows (6" in text


def test_nothing_of_the_later_time_reaches_the_search(tmp_path):
    scores = []
    for folder, change in (tmp_path / "same", 0), (tmp_path / "changed", 3):
        write_log(folder / "data/log.csv", 2000)
        rows = np.loadtxt(folder / "data/log.csv", delimiter=",", skiprows=1)
        rows[1700:, 2] += change
        np.savetxt(folder / "data/log.csv", rows, "%.4f", ",", header="time_s,heat,load", comments="")
        best = search(folder, f"{WINDOWS}horizon = 150")["best"]
        scores.append((best["score"], best["test"]["r2"]))
    assert scores[0][0] == scores[1][0] and scores[0][1] != scores[1][1]


def test_of_logs_that_follow_one_another_the_latest_are_the_test(tmp_path):
    for day, name in enumerate("qwertyuiop"):
        write_log(tmp_path / f"data/{name}.csv", 200, 1000 * day, seed=day)
    parts = search(tmp_path, f"{WINDOWS}horizon = 6")["best"]["test_by"]
    assert sorted(part["name"] for part in parts["recording"]) == ["o.csv", "p.csv"]


def test_a_lone_column_and_chosen_channels_both_keep_the_targets_past(tmp_path):
    write_log(tmp_path / "data/log.csv", 1000)
    for lines, channels in ('channels = ["heat"]', ["heat", "load"]), ('channels = ["load"]', ["load"]):
        (tmp_path / "task.toml").write_text(f"{TASK}horizon = 1\n{lines}")
        assert answer("inspect", tmp_path / "task.toml")["channels"] == channels


@pytest.mark.parametrize(
    ("task", "expected"),
    [
        (TASK, "data.horizon: a forecast needs to know how far"),
        (TASK + "horizon = 0", "task.toml:7: data.horizon: a forecast needs"),
        (TASK + "horizon = [1, 2]", "task.toml:7: data.horizon: a forecast needs"),
        (TASK + "horizon = 900", "no unbroken run of more than 900 rows"),
        (TASK + "horizon = 1\nwindow = 1", "needs recordings over time"),
        (TASK.replace("forecast", "regress") + "horizon = 1", 'only for kind = "forecast"'),
    ],
)
def test_refusals(tmp_path, task, expected):
    write_log(tmp_path / "data/log.csv", 1000)
    (tmp_path / "task.toml").write_text(task)
    assert expected in run("search", tmp_path / "task.toml", "--out", tmp_path / "run", status=2).stderr
