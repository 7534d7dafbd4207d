"""Simulated readings, with the times, titles and prefixes that loggers put around them."""

import datetime
import re

import numpy as np
import pytest
from support import answer, run

VALUES = np.round(np.random.default_rng(3).normal([1, 2, 3], 0.5, (200, 3)), 3)
START = datetime.datetime(2025, 2, 3, 14, 20, 58)
MEANS = pytest.approx(VALUES.mean(0), abs=1e-5)


def lines(form, hz=25):
    """`form` gets the seconds, the date and time, and the readings with commas between them."""
    return [
        form(row / hz, START + datetime.timedelta(seconds=row / hz), ",".join(map(str, values)))
        for row, values in enumerate(VALUES)
    ]


def inspect(folder, rows, settings="", **options):
    (folder / "walk.1.txt").write_text("\n".join(rows) + "\n")
    (folder / "task.toml").write_text(f'[data]\npath = "walk.1.txt"\n{settings}')
    return (
        run("inspect", folder / "task.toml", **options)
        if options
        else answer("inspect", folder / "task.toml")
    )


PLAIN = lines(lambda s, when, xyz: xyz)
ESP = lines(lambda s, when, xyz: f"\x1b[0;32mI ({700 + 1000 * s:.0f}) imu: {xyz}\x1b[0m")
TIMED = {
    "colon before milliseconds": [
        "when,x,y,z",
        *lines(lambda s, when, xyz: f"{when:%F %T}:{when.microsecond // 1000:03},{xyz}"),
    ],
    "minutes and seconds": lines(lambda s, when, xyz: f"{when:%M:%S}.{when.microsecond // 10000:02},{xyz}"),
    "a name that hints": ["imuTime_ms,x,y,z", *lines(lambda s, when, xyz: f"{1000 * s:.0f},{xyz}")],
    "a second clock": ["time_s,unix_time,x,y,z", *lines(lambda s, when, xyz: f"{s},{1.7e9 + s},{xyz}")],
    "newest first": ["time_s,x,y,z", *lines(lambda s, when, xyz: f"{s},{xyz}")[::-1]],
    "serial dates": ["time,x,y,z", *lines(lambda s, when, xyz: f"{45691.5 + s / 86400:.12f},{xyz}")],
    "a stated rate": ["Logger 7", "Sampling rate (Hz): 25", "Low-pass filter at 10 Hz", "x,y,z", *PLAIN],
    "a rate in a sentence": ["# Recorded by the wrist logger at 0.025 kHz", "x,y,z", *PLAIN],
    "rows of start and rate": ["1738592458.0,1738592458.0,1738592458.0", "25.0,25.0,25.0", *PLAIN],
    "columns with no values": ["time_s,x,y,z,speed,course", *lines(lambda s, when, xyz: f"{s},{xyz},NaN,")],
    "esp-idf": [
        "ets Jun  8 2016 00:22:57",
        "I (29) boot: 2nd stage",
        *ESP[:90],
        "W (4290) wifi: 1,2,3",
        *ESP[90:],
    ],
    "zephyr": [
        "*** Booting Zephyr OS build v3.5.0 ***",
        *lines(lambda s, when, xyz: f"[00:00:{s:06.3f},000] <inf> imu: {xyz}"),
    ],
}


@pytest.mark.parametrize("form", TIMED)
def test_the_rate_and_the_readings_are_found(tmp_path, form):
    seen = inspect(tmp_path, TIMED[form])
    assert (seen["samples"], seen["channel_mean"]) == (200, MEANS)
    assert seen["rate_hz"] == pytest.approx(25, rel=1e-3)


@pytest.mark.parametrize(
    "titles", [["Sample rate: 20 ms"], ["Sample rate: 25", "Sample rate: 50"], ["# Motor running at 30 Hz"]]
)
def test_a_doubtful_title_gives_no_rate(tmp_path, titles):
    assert not inspect(tmp_path, [*titles, "x,y,z", *PLAIN])["rate_hz"]


def test_spaces_may_separate_the_names_of_columns_with_tabs(tmp_path):
    seen = inspect(tmp_path, ["x [g] y [g] z [g]", *(row.replace(",", "\t") for row in PLAIN)])
    assert (seen["channels"], seen["channel_mean"]) == (["x [g]", "y [g]", "z [g]"], MEANS)


ROWS = np.arange(200)


@pytest.mark.parametrize(
    "values",
    [VALUES[:, 0], 900 - ROWS, 100 - abs(ROWS - 100), np.sort(np.random.default_rng(1).uniform(0, 99, 200))],
)
def test_a_reading_with_time_in_its_name_is_no_clock(tmp_path, values):
    seen = inspect(
        tmp_path, ["echo_time,x,y,z", *(f"{value},{xyz}" for value, xyz in zip(values, PLAIN, strict=True))]
    )
    assert not seen["rate_hz"]


def test_a_log_loses_no_readings_in_silence(tmp_path):
    peaks = [line.replace("mI", "mW") if row % 3 == 0 else line for row, line in enumerate(ESP)]
    assert inspect(tmp_path, peaks)["channel_mean"] == MEANS
    two_sensors = [line.replace("imu", "gyro") if row % 2 else line for row, line in enumerate(ESP)]
    assert "walk.1.txt:" in inspect(tmp_path, two_sensors, status=2).stderr


def test_a_column_whose_values_start_late_is_not_dropped(tmp_path):
    rows = ["x,y,z,speed", *(row + "," for row in PLAIN[:150]), *(row + ",3" for row in PLAIN[150:])]
    assert 'no value for "speed"' in inspect(tmp_path, rows, status=2).stderr


@pytest.mark.parametrize(
    ("first", "step", "unit", "hz"),
    [(1_650_000_000_000_000, 40_000_000, "ns", 25), (45691, 1 / 24, "days", 1 / 3600)],
)
def test_a_time_with_two_likely_units_needs_the_setting(tmp_path, first, step, unit, hz):
    rows = ["time,x,y,z", *(f"{first + row * step},{xyz}" for row, xyz in enumerate(PLAIN))]
    assert "data.time_unit" in inspect(tmp_path, rows, status=2).stderr
    assert inspect(tmp_path, rows, f'time_unit = "{unit}"')["rate_hz"] == pytest.approx(hz, rel=1e-3)


def test_the_newest_row_first_gives_the_same_predictions(searched, tmp_path):
    header, *rows = (searched.data / "wave/0.csv").read_text().splitlines()
    rows[48:] = (searched.data / "rest/0.csv").read_text().splitlines()[49:]
    predictions = []
    for order in rows, rows[::-1]:
        (tmp_path / "take.csv").write_text("\n".join([header, *order]))
        predictions.append(answer("predict", searched.run, tmp_path / "take.csv"))
    assert predictions[0] == predictions[1]


@pytest.mark.parametrize("bits", [12, 16, 32])
def test_counts_that_lost_their_sign_stop_until_the_setting_mends_them(tmp_path, bits):
    counts = np.round(1500 * np.sin(np.arange(200)[:, None] / 9 + [0, 1]) - 20).astype(np.int64)
    rows = ["x,y,phase", *(f"{x % 2**bits},{y % 2**bits},{37 * i % 256}" for i, (x, y) in enumerate(counts))]
    [setting] = re.findall(r"data\.(signed_bits = {.*})", inspect(tmp_path, rows, status=2).stderr)
    assert setting == f'signed_bits = {{ "x" = {bits}, "y" = {bits} }}'
    means = inspect(tmp_path, rows, setting)["channel_mean"][:2]
    assert means == pytest.approx(counts.mean(0))
    assert min(inspect(tmp_path, rows, "signed_bits = { x = 0, y = 0 }")["channel_mean"][:2]) > 1000


def test_a_count_beyond_its_stated_width_is_refused(tmp_path):
    rows = ["x", *(str(round(3000 + 2000 * np.sin(row / 9))) for row in range(200))]
    assert "12 bits" in inspect(tmp_path, rows, "signed_bits = { x = 12 }", status=2).stderr
