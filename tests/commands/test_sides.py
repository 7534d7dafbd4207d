"""Which files are read, what labels them, and which side of the split each is on."""

import numpy as np
import pytest
from support import answer, run


def save(file, seed, header="x,y", extra=None):
    file.parent.mkdir(parents=True, exist_ok=True)
    rows = np.random.default_rng(seed).normal(size=(32, 2))
    np.savetxt(
        file,
        rows if extra is None else np.c_[rows, np.broadcast_to(extra, 32)],
        "%.4f",
        ",",
        header=header,
        comments="",
    )


@pytest.mark.parametrize(
    ("form", "train", "test"),
    [
        ("{side}/{label}/{take}.csv", "train_set", "test_set"),
        ("{side}/{label}/{take}.csv", "TrainingData", "TestData"),
        ("{side}/{label}/{take}.csv", "1 - trainset", "2 - testset"),
        ("{side}/{label}/{take}.csv", "imu_train", "imu_holdout"),
        ("{side}/{label}/{take}.csv", "train", "val"),
        ("{side}/{label}/{take}.csv", "learn", "held_out"),
        ("{label}_{side}/{take}.csv", "train", "test"),
        ("{label}/{side}_{take}.csv", "train", "test"),
    ],
)
def test_named_sides_are_kept(tmp_path, form, train, test):
    for take in range(20):
        save(tmp_path / form.format(side=train if take < 8 else test, label="ab"[take % 2], take=take), take)
    assert answer("inspect", tmp_path)["windows"] == {label: {"train": 4, "test": 6} for label in "ab"}


def test_a_column_may_name_the_sides(tmp_path):
    rows = [
        f"{x:.4f},{'ab'[i % 2]},{'test' if i % 5 < 3 else 'Train'}"
        for i, x in enumerate(np.sin(np.arange(100) ** 2))
    ]
    (tmp_path / "t.csv").write_text("x,label,split\n" + "\n".join(rows))
    (tmp_path / "task.toml").write_text("[data]\nwindow = 1\n")
    seen = answer("inspect", tmp_path / "task.toml")
    assert seen["windows"] == {label: {"train": 20, "test": 30} for label in "ab"} and seen["warnings"] == []


@pytest.mark.parametrize(
    "labels",
    [
        ("bus", "train"),
        ("idle", "stress_test"),
        ("test1", "test2"),
        ("invalid", "valid"),
        ("copying", "license"),
    ],
)
@pytest.mark.parametrize("form", ["{label}/{take}.csv", "{label}.{take}.csv"])
def test_labels_that_look_like_something_else_are_read(tmp_path, labels, form):
    for take in range(12):
        save(tmp_path / form.format(label=labels[take % 2], take=take), take)
    (tmp_path / "LICENSE.txt").write_text("Free for all.\n")
    assert answer("inspect", tmp_path)["labels"] == dict.fromkeys(labels, 6)


def test_a_search_into_a_labels_folder_leaves_that_label(tmp_path):
    for take in range(18):
        save(tmp_path / ("run", "sit", "walk")[take % 3] / f"{take}.csv", take)
    for trials in (1, 2):
        found = answer(
            "search", ".", "--board", "nucleo-f446re", "--out", "run", "--trials", trials, cwd=tmp_path
        )
        assert found["labels"] == ["run", "sit", "walk"] and len(found["trials"]) == trials


def test_every_skipped_folder_of_recordings_is_named(tmp_path):
    for take in range(12):
        save(tmp_path / "ab"[take % 2] / f"{take}.csv", take)
    for name in ("c/1.txt", "c/2.txt", ".old/1.csv", "sound/1.flac", "notes/plan.txt", ".git/x.csv"):
        save(tmp_path / name, 0)
    stop, formats, folders = answer("inspect", tmp_path)["warnings"]
    assert stop.startswith("a search cannot start") and 'the rest: "c/1.txt", "c/2.txt"\n' in stop
    assert formats.endswith(
        'format: "c/1.txt", "c/2.txt", "notes/plan.txt", "sound/1.flac"; set data.files to choose the files'
    )
    assert folders == 'folders of which no recording was read: ".old/", "c/", "sound/"'


def write_with_column(folder, heading, value_of, names=("good", "worn")):
    for take in range(12):
        save(folder / names[take % 2] / f"{take}.csv", take, "x,y," + heading, value_of(take))


@pytest.mark.parametrize("value_of", [lambda take: 1000 + 500 * (take % 3), lambda take: np.arange(32) / 4])
def test_a_setpoint_does_not_replace_the_label_folders(tmp_path, value_of):
    write_with_column(tmp_path, "target", value_of)
    seen = answer("inspect", tmp_path)
    assert seen["labels"] == {"good": 6, "worn": 6} and sum(seen["windows"]["good"].values()) == 6


def test_codes_that_cross_the_folders_need_a_decision(tmp_path):
    write_with_column(tmp_path, "target", lambda take: take % 3)
    assert 'data.files = "{label}/*"' in run("inspect", tmp_path, status=2).stderr
    for field, labels in (("label", 2), ("group", 3)):
        (tmp_path / "task.toml").write_text(f'[data]\nfiles = "{{{field}}}/*"\n')
        assert len(answer("inspect", tmp_path / "task.toml")["labels"]) == labels


def test_codes_in_the_folders_of_people_are_labels(tmp_path):
    write_with_column(tmp_path, "target", lambda take: take % 3, ("subject1", "subject2"))
    assert len(answer("inspect", tmp_path)["labels"]) == 3
