"""Labels as tools write them. Windows start at every row, so their counts show which rows a label got."""

import json

import numpy as np
import pytest
from scipy.io import wavfile
from support import answer, run

RANDOM = np.random.default_rng(4)


def write_day(file, header="time_ms", times=range(5000, 25000, 20)):
    """A thousand rows, by default at 50 Hz on a clock that does not start at 0."""
    file.parent.mkdir(parents=True, exist_ok=True)
    rows = (
        f"{time},{x:.3f},{y:.3f}" for time, (x, y) in zip(times, RANDOM.normal(size=(1000, 2)), strict=True)
    )
    file.write_text("\n".join([f"{header},x,y", *rows]))


def task_for(folder, settings=""):
    (folder / "task.toml").write_text(
        f"[data]\nwindow = 2\nstride = 1\n{settings}\n[split]\ntest_files = ['*held*']"
    )
    return folder / "task.toml"


def rows_of(folder, settings=""):
    """The rows of each label in the training data, if each label has one range there."""
    return {
        label: count["train"] + 1
        for label, count in answer("inspect", task_for(folder, settings))["windows"].items()
    }


def write_sound(file, seconds=2):
    wavfile.write(file, 8000, RANDOM.integers(-9000, 9000, 8000 * seconds).astype(np.int16))


def test_audacity_labels_lie_beside_each_recording(tmp_path):
    for name in "yard", "shed", "held":
        write_sound(tmp_path / f"{name}.wav")
        (tmp_path / f"{name}.txt").write_text(
            "0.25\t0.75\tdog, far\r\n\\\t100.0\t900.0\r\n0.9\t0.9\tclick\r\n1,0\t2,0\t7\r\n"
        )
    assert rows_of(tmp_path) == {"dog, far": 2 * 4000 - 1, "7": 2 * 8000 - 1}


def studio_regions(first, step):
    ranges = {"walk": (100, 399), "run": (399, 599)}
    return [
        {"start": first + a * step, "end": first + b * step, "timeserieslabels": [label]}
        for label, (a, b) in ranges.items()
    ]


@pytest.mark.parametrize("is_minimal", [True, False])
def test_label_studio_counts_in_the_time_columns_own_values(tmp_path, is_minimal):
    tasks = []
    for name in "day", "night", "held":
        write_day(tmp_path / f"{name}.csv")
        data, regions = {"csv": f"/data/upload/3/09afc3d2-{name}.csv"}, studio_regions(5000, 20)
        annotations = [
            {"result": [{"value": region} for region in regions]},
            {"was_cancelled": True, "result": [{"value": regions[0]}]},
        ]
        tasks.append(data | {"label": regions} if is_minimal else {"data": data, "annotations": annotations})
    (tmp_path / "export.json").write_text(json.dumps(tasks))
    assert rows_of(tmp_path, 'label_file = "export.json"') == {"walk": 2 * 300 - 1, "run": 2 * 200 - 1}


def test_sensor_loggers_annotations_last_until_the_next(tmp_path):
    for name in "2025-01-05_10-00-00", "2025-01-06_10-00-00", "2025-01-07_held":
        write_day(tmp_path / name / "Accelerometer.csv", "seconds_elapsed", np.arange(1000) / 50 + 0.5)
        (tmp_path / name / "Annotation.csv").write_text(
            "time,seconds_elapsed,text\n1,0.1,sit\n2,6.5,walk\n3,21,stop\n"
        )
    assert rows_of(tmp_path) == {"sit": 2 * 300 - 1, "walk": 2 * 700 - 1}


@pytest.fixture
def days(tmp_path):
    for name in "day", "night", "held":
        write_day(tmp_path / f"{name}.csv")
    lines = [f"{name}.csv,1,100,wave\n{name}.csv,101,400,nod" for name in ("day", "night", "held")]
    (tmp_path / "labels.csv").write_text("\n".join(["file,first_row,last_row,label", *lines]))
    return tmp_path


def test_the_background_has_the_rows_between_ranges_but_no_label_that_is_left_out(days):
    write_day(days / "quiet.csv")
    assert rows_of(days, 'background = "idle"\nlabels = ["wave"]') == {
        "wave": 2 * 100 - 1,
        "idle": 2 * 600 + 1000 - 2,
    }


def test_rows_count_from_the_top_of_a_file_with_the_newest_first(days):
    for name in "day", "night", "held":
        write_day(days / f"{name}.csv", times=[*range(90000, 88000, -20), *range(18000, 0, -20)])
    # A range that was misplaced would span the pause after row 100, and lose a window to it.
    (days / "labels.csv").write_text(
        "file,first_row,last_row,label\n"
        + "".join(f"{x}.csv,51,150,wave\n{x}.csv,851,950,nod\n" for x in ("day", "night", "held"))
    )
    assert rows_of(days) == {"wave": 2 * 98 + 1, "nod": 2 * 99 + 1}


def impulse_files(folder, names):
    for name in names:
        payload = {
            "interval_ms": 20,
            "sensors": [{"name": "x"}],
            "values": RANDOM.normal(size=(100, 1)).tolist(),
        }
        (folder / name).write_text(json.dumps({"payload": payload}))


def test_edge_impulses_structured_labels(tmp_path):
    names = ["a.json", "b.json", "held.json"]
    impulse_files(tmp_path, names)
    ranges = [
        {"startIndex": 0, "endIndex": 29, "label": "up"},
        {"startIndex": 30, "endIndex": 99, "label": "down"},
    ]
    (tmp_path / "structured_labels.labels").write_text(
        json.dumps({"structuredLabels": dict.fromkeys(names, ranges)})
    )
    assert rows_of(tmp_path) == {"up": 2 * 30 - 1, "down": 2 * 70 - 1}


def test_edge_impulses_live_samples_and_boxes_give_no_labels(tmp_path):
    files = [
        {"path": f"{i}.json", "category": "testing" if i > 3 else "training", "label": {"label": label}}
        for i, label in enumerate(["up", "down"] * 3 + ["testing"])
    ]
    impulse_files(tmp_path, [file["path"] for file in files])
    (tmp_path / "info.labels").write_text(json.dumps({"files": files}))
    seen = answer("inspect", tmp_path)
    assert seen["labels"] == {"up": 3, "down": 3}
    assert any("6.json" in warning for warning in seen["warnings"])
    files[0]["boundingBoxes"] = [{"label": "cup"}]
    (tmp_path / "info.labels").write_text(json.dumps({"files": files}))
    assert "bounding boxes" in run("inspect", tmp_path, status=2).stderr


def test_speech_commands_list_names_the_test_clips(tmp_path):
    for word in "yes", "no":
        (tmp_path / word).mkdir()
        for speaker in range(6):
            write_sound(tmp_path / word / f"c0ffee0{speaker}_nohash_0.wav", 1)
    (tmp_path / "testing_list.txt").write_text(
        "".join(f"{w}/c0ffee0{s}_nohash_0.wav\n" for w in ("yes", "no") for s in range(3))
    )
    assert answer("inspect", tmp_path)["windows"] == {word: {"train": 3, "test": 3} for word in ("yes", "no")}
