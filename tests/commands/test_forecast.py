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

    best, baseline = result["best"], result["baselines"][0]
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


def write_rows(file, heading, rows):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text("\n".join([heading, *(",".join(map(str, row)) for row in rows)]))


# In period p of ten, the load rises by p + 1 a row, so the last value's error says which periods were tested.
def ramp(period, rows=100):
    return [(100 * period + row, row * (period + 1)) for row in range(rows)]


@pytest.mark.parametrize("layout", ["sessions", "overlapping", "unfinished", "two tanks"])
def test_the_latest_periods_are_the_test_in_any_layout(tmp_path, layout):
    if layout == "sessions":
        rows = [(*row, f"s{period}") for period in range(10) for row in ramp(period)]
        write_rows(tmp_path / "data/log.csv", "time_s,load,session", rows)
    else:
        for period in range(10):
            rows = ramp(period, 102 if layout == "overlapping" else 100)
            write_rows(tmp_path / f"data/a/{period}.csv", "time_s,load", rows)
            if layout == "two tanks":
                write_rows(tmp_path / f"data/b/{period}.csv", "time_s,load", [(t, v + 0.5) for t, v in rows])
    if layout == "unfinished":
        write_rows(tmp_path / "data/a/10.csv", "time_s,load", ramp(10, 1))
    result = search(
        tmp_path, "window = 8\nhorizon = 1\n[split]\nindependent = " + str(layout != "sessions").lower()
    )
    assert result["baselines"][0]["test"]["mae"] == pytest.approx(9.5)
    assert "the test data is the latest" in result["split"]


def test_the_split_says_so_if_the_logs_have_no_order(tmp_path):
    for seed in range(6):
        write_log(tmp_path / f"data/{seed}.csv", 200, seed=seed)
    assert "the test data is not later" in search(tmp_path, f"{WINDOWS}horizon = 1")["split"]


@pytest.mark.parametrize(
    "lines",
    ["resample_hz = 0.5", "resample_hz = 2.5", 'on_bad_row = "interpolate"', 'files = "log_{sensor}.csv"'],
)
def test_nothing_in_a_window_is_made_from_later_rows(tmp_path, lines):
    """No honest forecast of a random walk beats its last value by much."""
    walk = np.round(np.cumsum(np.random.default_rng(1).normal(size=6000)), 3)
    if "sensor" in lines:
        write_rows(tmp_path / "data/log_a.csv", "time_s,load", enumerate(walk))
        write_rows(tmp_path / "data/log_b.csv", "time_s,probe", list(enumerate(walk))[::5])
    else:
        is_sparse = "interpolate" in lines
        rows = [(time, value, "" if time % 5 and is_sparse else value) for time, value in enumerate(walk)]
        write_rows(tmp_path / "data/log.csv", "time_s,load,probe", rows)
    task = TASK.replace('"load"', '"a_load"') if "sensor" in lines else TASK
    (tmp_path / "task.toml").write_text(f"{task}window = 16\nstride = 1\nhorizon = 2\n{lines}")
    result = answer("search", tmp_path / "task.toml", "--out", tmp_path / "run", "--trials", 1)
    assert result["best"]["test"]["rmse"] > 0.95 * result["baselines"][0]["test"]["rmse"]


def test_a_log_with_its_newest_row_first_still_predicts_the_future(tmp_path):
    (tmp_path / "task.toml").write_text(TASK + "horizon = 1")
    scores = []
    for name, rows in ("forwards", ramp(0, 500)), ("backwards", ramp(0, 500)[::-1]):
        write_rows(tmp_path / "data/log.csv", "time_s,load", rows)
        result = answer("search", tmp_path / "task.toml", "--out", tmp_path / name, "--trials", 1)
        scores.append(result["best"]["test"])
    assert scores[0] == scores[1]


def test_predict_prints_small_changes_and_a_new_horizon_is_named(tmp_path):
    write_log(tmp_path / "data/log.csv", 1000, level=101300)
    search(tmp_path, f"{WINDOWS}horizon = 6")
    first = answer("predict", tmp_path / "run", tmp_path / "data/log.csv")["predictions"][0]["outputs"][0]
    assert f"{first:.7g}" in run("predict", tmp_path / "run", tmp_path / "data/log.csv").stdout
    (tmp_path / "task.toml").write_text(f"{TASK}{WINDOWS}horizon = 7")
    refusal = run("search", tmp_path / "task.toml", "--out", tmp_path / "run", status=2).stderr
    assert "data.horizon was 6, and is now 7" in refusal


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
