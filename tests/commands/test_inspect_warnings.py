"""Each flaw, put into simulated recordings that have no warning, must bring its own."""

import numpy as np
import pytest
from support import answer, write_recordings


@pytest.fixture
def data(tmp_path):
    write_recordings(tmp_path / "train")
    write_recordings(tmp_path / "test", takes=2, seed=1)
    return tmp_path


def edit(files, change, header="time_s,ax,ay,az"):
    for file in files:
        rows = change(np.loadtxt(file, delimiter=",", skiprows=1))
        np.savetxt(file, rows, "%.3f", ",", header=header, comments="")


def only_warning(source):
    (warning,) = answer("inspect", source)["warnings"]
    return warning


def test_sound_recordings_have_none(data):
    assert answer("inspect", data)["warnings"] == []


def test_a_stretch_on_both_sides(data):
    copied = np.loadtxt(data / "train/wave/2.csv", delimiter=",", skiprows=1)[5:75, 1:]
    edit([data / "test/wave/0.csv"], lambda rows: np.c_[rows[:, 0], np.r_[rows[:26, 1:], copied]])
    assert "those of train/wave/2.csv and test/wave/0.csv" in only_warning(data)


def test_examples_on_both_sides(tmp_path):
    x, y = np.random.default_rng(0).normal(size=(30, 20, 2)), np.arange(30) % 2
    np.savez(tmp_path / "a.npz", x_train=x[:22], y_train=y[:22], x_test=x[20:], y_test=y[20:])
    assert "left out of the training data, in 2 examples" in only_warning(tmp_path / "a.npz")


def test_a_clipped_channel(data):
    edit(data.rglob("*.csv"), lambda rows: np.minimum(rows, [99, 99, 1.5, 99]))
    warning = only_warning(data)
    assert "clipped channels: ay (" in warning
    assert "at 1.5)" in warning


def test_a_recording_in_g(data):
    edit([data / "train/shake/3.csv"], lambda rows: rows / [1, 9.81, 9.81, 9.81])
    assert "different units from the rest: train/shake/3.csv (a is 9." in only_warning(data)


def test_headers_with_different_units(data):
    edit([data / "train/rest/0.csv"], lambda rows: rows, "time_s,ax (g),ay,az")
    edit([data / "train/rest/1.csv"], lambda rows: rows, "time_s,ax (m/s²),ay,az")
    assert "train/rest/1.csv (m/s2 to g)" in only_warning(data)


def test_a_column_that_gives_the_label_away(data):
    for code, label in enumerate(("rest", "shake", "wave")):
        edit(
            data.glob(f"*/{label}/*.csv"),
            lambda rows, code=code: np.c_[rows, [code] * 96],
            "time_s,ax,ay,az,mode",
        )
    assert '"mode", which restates the label' in only_warning(data)
    (data / "task.toml").write_text('[data]\nchannels = ["ax", "mode"]\n')
    assert "give the label away: mode;" in only_warning(data / "task.toml")


def test_a_column_that_gives_the_target_away(data):
    edit(data.rglob("*.csv"), lambda rows: np.c_[rows, 1000 * rows[:, 1] + 32], "time_s,ax,ay,az,force")
    (data / "task.toml").write_text('kind = "regress"\n[data]\ntargets = ["force"]\n')
    assert "give the target away: ax;" in only_warning(data / "task.toml")


def test_a_recording_at_another_rate(data):
    edit([data / "train/rest/0.csv"], lambda rows: rows * [2, 1, 1, 1])
    assert "resampled to the 50 Hz of the rest: train/rest/0.csv" in only_warning(data)
    (data / "task.toml").write_text("[data]\nrate_hz = 50\n")
    assert "train/rest/0.csv (25 Hz); to bring them to one rate" in only_warning(data / "task.toml")
    (data / "task.toml").write_text("[data]\nresample_hz = 50\nwindow = 32\n")
    assert answer("inspect", data / "task.toml")["warnings"] == []


def test_one_person_of_a_long_file_at_another_rate_and_another_in_g(tmp_path):
    rows = []
    for person in range(6):
        values = np.random.default_rng(person).normal([0, 0, 9.8], 1, (400, 3)) / (9.81 if person == 2 else 1)
        times = np.arange(400) / (25 if person == 4 else 50)
        rows.append(np.c_[times, values, np.arange(400) // 200, [person] * 400])
    header = "time_s,ax,ay,az,label,subject"
    np.savetxt(tmp_path / "all.csv", np.vstack(rows), "%.3f", ",", header=header, comments="")
    warnings = "\n".join(answer("inspect", tmp_path / "all.csv")["warnings"]).replace(".000", "")
    assert "resampled to the 50 Hz of the rest: all.csv" in warnings
    assert "all.csv, group 2 (a is 9." in warnings


def test_a_gyroscope_at_rest_is_in_no_other_unit(data):
    random = np.random.default_rng(0)
    for label, size in (("rest", 0.5), ("shake", 50), ("wave", 50)):
        edit(
            data.glob(f"*/{label}/*.csv"),
            lambda rows, size=size: np.c_[rows[:, 0], random.normal(0, size, (96, 3))],
        )
    assert answer("inspect", data)["warnings"] == []
