"""Folders and tables that could be read in more than one way, or only in part."""

import re

import numpy as np
import pytest
from support import answer, run, write_recordings

RANDOM = np.random.default_rng(5)


def write_takes(folder, *names, hz=50, level=0):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        rows = np.column_stack([np.arange(4 * hz) / hz, RANDOM.normal(level, 0.1, (4 * hz, 3))])
        np.savetxt(folder / name, rows, "%.4f", ",", header="time_s,x,y,z", comments="")


def task_for(data, settings):
    (data.parent / "task.toml").write_text(f'[data]\npath = "{data.name}"\n{settings}')
    return data.parent / "task.toml"


@pytest.mark.parametrize(
    ("extension", "name"), [("h5", "HDF5"), ("parquet", "Parquet"), ("xlsx", "Excel"), ("arff", "ARFF")]
)
def test_a_format_that_is_not_read_is_named(tmp_path, extension, name):
    (tmp_path / f"walk.1.{extension}").write_text("x")
    for path in tmp_path, tmp_path / f"walk.1.{extension}":
        assert re.search(f"{name} .*\n.*In Python: ", run("inspect", path, status=2).stderr)


def test_a_search_stops_for_a_label_in_another_format(tmp_path):
    data = write_recordings(tmp_path / "data")
    (data / "jump").mkdir()
    for name in "jump/1.xlsx", "jump/2.xlsx", "summary.xlsx", "rest/0.xlsx":
        (data / name).write_text("x")
    message = run("search", data, "--board", "nucleo-f446re", "--out", tmp_path / "run", status=2).stderr
    assert re.findall(r"[\w/]+\.xlsx", message.split("look like recordings")[1]) == [
        "jump/1.xlsx",
        "jump/2.xlsx",
    ]
    seen = answer("inspect", task_for(data, 'exclude = ["jump/", "*/5.csv"]'))
    assert seen["labels"] == {"rest": 5, "shake": 5, "wave": 5}
    assert not any("cannot start" in warning or "jump" in warning for warning in seen["warnings"])


def test_pictures_among_the_documents_do_not_outvote_the_data(tmp_path):
    write_recordings(tmp_path, takes=2)
    (tmp_path / "docs").mkdir()
    for number in range(9):
        (tmp_path / f"docs/{number}.png").write_text("x")
    assert answer("inspect", tmp_path)["recordings"] == 6


@pytest.mark.parametrize("people", [("p1", "p2", "p3"), ("left", "right", "waist")])
def test_two_levels_of_folders_need_the_pattern_that_the_message_gives(tmp_path, people):
    write_takes(
        tmp_path / "data", *(f"{label}/{person}/1.csv" for label in ("run", "walk") for person in people)
    )
    patterns = re.findall(r'data\.(files = "[^"]*")', run("inspect", tmp_path / "data", status=2).stderr)
    labels = [set(answer("inspect", task_for(tmp_path / "data", line))["labels"]) for line in patterns]
    assert labels == [{"run", "walk"}, set(people)]


@pytest.mark.parametrize("numbers", [("", "1", "2"), ("", " (2)", " (3)")])
def test_the_first_take_may_lack_its_number(tmp_path, numbers):
    write_takes(tmp_path, *(f"{label}{number}.csv" for label in ("nod", "tilt") for number in numbers))
    assert answer("inspect", tmp_path)["labels"] == {"nod": 3, "tilt": 3}


def test_a_label_ends_before_a_date(tmp_path):
    write_takes(
        tmp_path / "data",
        *(f"{label}_2025_03_0{day}.csv" for label in ("sit_down", "walk") for day in (1, 2)),
    )
    assert answer("inspect", task_for(tmp_path / "data", 'files = "{label}_*.csv"'))["labels"] == {
        "sit_down": 2,
        "walk": 2,
    }


@pytest.mark.parametrize(
    "form", ["{sensor}/{take}.csv", "{sensor}/{take}_{sensor}.csv", "{take}_{sensor}_{hz}.000Hz.csv"]
)
def test_sensors_are_joined_wherever_their_names_are(tmp_path, form):
    takes = [f"{label}.{number}" for label in ("run", "walk") for number in range(6)]
    for sensor, hz, level in ("accel", 50, 1), ("gyro", 100, 5):
        write_takes(
            tmp_path / "data",
            *(form.format(sensor=sensor, take=take, hz=hz) for take in takes),
            hz=hz,
            level=level,
        )
    seen = answer("inspect", tmp_path / "data")
    assert seen["labels"] == {"run": 6, "walk": 6}
    assert seen["channel_mean"] == pytest.approx([1, 1, 1, 5, 5, 5], abs=0.02)
    run("search", tmp_path / "data", "--board", "nucleo-f446re", "--trials", 1, "--out", tmp_path / "run")
    run("predict", tmp_path / "run", tmp_path / "data" / form.format(sensor="gyro", take=takes[0], hz=100))


WINDOWS = np.round(RANDOM.normal([1, 2, 3], 0.2, (12, 20, 3)), 3)


@pytest.mark.parametrize("has_channels_first", [False, True])
def test_a_row_may_hold_a_whole_window(tmp_path, has_channels_first):
    names = np.array([[f"{axis}_{row}" for axis in "xyz"] for row in range(20)])
    order = "F" if has_channels_first else "C"
    rows = [[*names.ravel(order), "gesture"]]
    rows += [[*window.ravel(order), ("nod", "tilt")[i % 2]] for i, window in enumerate(WINDOWS)]
    (tmp_path / "data").write_text("\n".join(",".join(map(str, row)) for row in rows))
    seen = answer("inspect", task_for(tmp_path / "data", "shape = [20, 3]"))
    assert (seen["channels"], seen["channel_mean"]) == (list("xyz"), pytest.approx(WINDOWS.mean((0, 1))))
    assert [sum(count.values()) for count in seen["windows"].values()] == [6, 6]
    assert "60 columns" in run("inspect", task_for(tmp_path / "data", "shape = [10, 3]"), status=2).stderr


@pytest.mark.parametrize(("extension", "separator", "form"), [("tsv", "\t", "%g"), ("txt", "  ", "%.7e")])
def test_the_ucr_archives_tables_have_the_label_first(tmp_path, extension, separator, form):
    table = np.column_stack([np.arange(12) % 2 * 2 - 1, WINDOWS[:, :, 0]])
    for side, rows in ("TRAIN", table[:8]), ("TEST", table[8:]):
        np.savetxt(tmp_path / f"Toy_{side}.{extension}", rows, form, separator)
    seen = answer("inspect", tmp_path)
    assert seen["windows"] == {label: {"train": 4, "test": 2} for label in ("-1", "1")}
    assert seen["channel_mean"] == pytest.approx([WINDOWS[:, :, 0].mean()])


@pytest.mark.parametrize("form", ["{label}/{take}_{sensor}.csv", "{label}/m_{take}0Hz_{sensor}.csv"])
def test_labels_and_conditions_are_not_taken_for_sensors_and_rates(tmp_path, form):
    labels = ["acceleration", "braking"]
    write_takes(
        tmp_path,
        *(
            form.format(label=x, take=take, sensor=sensor)
            for x in labels
            for take in (3, 5)
            for sensor in ("acc", "gyro")
        ),
    )
    assert answer("inspect", tmp_path)["labels"] == dict.fromkeys(labels, 2)


@pytest.mark.parametrize(
    ("ids", "labels"), [(lambda take, row: take, {"run", "walk"}), (lambda take, row: row // 50, {"0", "1"})]
)
def test_an_id_is_the_label_only_if_the_names_cannot_be(tmp_path, ids, labels):
    for label in "run", "walk":
        for take in range(3):
            rows = (f"{row / 50},{RANDOM.normal():.3f},{ids(take, row)}" for row in range(100))
            (tmp_path / f"{label}.{take}.csv").write_text("\n".join(["time_s,x,gesture_id", *rows]))
    assert set(answer("inspect", tmp_path)["labels"]) == labels


@pytest.mark.parametrize("folders", [("0hp", "1hp", "2hp"), ("p1", "p2", "p3")])
@pytest.mark.parametrize("take", ["", "_12", ".3"])
def test_numbered_folders_with_the_same_names_need_a_pattern(tmp_path, folders, take):
    write_takes(
        tmp_path / "data", *(f"{folder}/{name}{take}.csv" for folder in folders for name in ("ball", "race"))
    )
    patterns = re.findall(r'data\.(files = "[^"]+")', run("inspect", tmp_path / "data", status=2).stderr)
    labels = [set(answer("inspect", task_for(tmp_path / "data", pattern))["labels"]) for pattern in patterns]
    assert labels == [set(folders), {"ball", "race"}]


def test_a_numbered_class_is_no_person(tmp_path):
    write_takes(tmp_path / "flat", *(f"class{c}/{name}.csv" for c in range(3) for name in ("left", "right")))
    assert set(answer("inspect", tmp_path / "flat")["labels"]) == {"class0", "class1", "class2"}
    write_takes(tmp_path / "deep", *(f"class{c}/p{p}/1.csv" for c in range(2) for p in range(3)))
    assert "{label}/{group}" in run("inspect", tmp_path / "deep", status=2).stderr


def test_a_no_break_space_in_a_label_is_a_space(tmp_path):
    write_takes(tmp_path, "sit down/1.csv", "sit\u00a0down/2.csv", "walk/1.csv", "walk/2.csv")
    assert answer("inspect", tmp_path)["labels"] == {"sit down": 2, "walk": 2}
