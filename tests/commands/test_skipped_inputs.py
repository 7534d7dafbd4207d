"""What `inspect` says of the files and columns that it does not use."""

import zipfile

import numpy as np
import pytest
from support import answer, run, write_recordings


def reasons(entries):
    return {entry["name"]: entry["reason"] for entry in entries}


def test_every_file_is_read_or_skipped_for_a_reason(tmp_path):
    data = write_recordings(tmp_path / "data")
    recordings = len(list(data.rglob("*.csv")))
    others = {
        "README.md": "document",
        "notes.txt": "note",
        "rest/.DS_Store": "hidden",
        "plot.png": "another format",
        "old/1.csv": "data.exclude",
    }
    for name in others:
        (data / name).parent.mkdir(exist_ok=True)
        (data / name).write_text("words")
    (tmp_path / "task.toml").write_text('[data]\npath = "data"\nexclude = ["old"]')
    seen = answer("inspect", tmp_path / "task.toml")
    skipped = reasons(seen["skipped_files"])
    assert seen["files_read"] == recordings and skipped.keys() == others.keys()
    assert all(word in skipped[name] for name, word in others.items())
    assert all(name in run("inspect", tmp_path / "task.toml").stdout for name in others)

    (tmp_path / "task.toml").write_text('[data]\npath = "data"\nfiles = "{label}/0.csv"')
    seen = answer("inspect", tmp_path / "task.toml")
    assert seen["files_read"] == 3 and len(seen["skipped_files"]) == recordings + len(others) - 3
    assert "data.files" in reasons(seen["skipped_files"])["rest/1.csv"]


def test_every_column_has_a_role_or_a_reason(tmp_path):
    random = np.random.default_rng(0)
    for take in range(6):
        lines = [",time_s,millis,x,y,remark,unused,PacketCounter,label,class"]
        for row, (x, y) in enumerate(random.normal(size=(100, 2))):
            lines.append(f"{row},{row / 50},{row * 20},{x:.3f},{y:.3f},ok,,{row},{'ab'[take % 2]},{take % 2}")
        (tmp_path / f"{take}.csv").write_text("\n".join(lines))
    (tmp_path / "task.toml").write_text('[data]\npath = "."\nchannels = ["x"]')
    skipped = reasons(answer("inspect", tmp_path / "task.toml")["skipped_columns"])
    wanted = {
        "column_1": "no name",
        "millis": "second clock",
        "y": "data.channels",
        "remark": "words",
        "unused": "no values",
        "PacketCounter": "numbers the rows",
        "class": "label",
    }
    assert skipped.keys() == wanted.keys() and all(words in skipped[name] for name, words in wanted.items())


def test_a_label_whose_files_end_otherwise_stops_a_search(tmp_path):
    data = write_recordings(tmp_path / "data")
    for path in list((data / "wave").iterdir()):
        path.rename(path.with_suffix(".dat"))
    flags = ["--board", "nucleo-f446re", "--out", tmp_path / "run"]
    assert "look like recordings" in run("search", data, *flags, status=2).stderr


def test_lists_beside_raw_binary_files_are_not_the_recordings(tmp_path):
    for name in "a.bin", "b.bin", "c.bin":
        (tmp_path / name).write_bytes(bytes(400))
    (tmp_path / "list.csv").write_text("".join(f"{row},1\n" for row in range(99)))
    assert "numpy.fromfile" in run("inspect", tmp_path, status=2).stderr


def test_an_array_is_known_without_its_extension(tmp_path):
    for take in range(4):
        with open(tmp_path / f"{'ab'[take % 2]}_{take}", "wb") as file:
            np.save(file, np.random.default_rng(take).normal(5, 0.1, (300, 2)))
    (tmp_path / "task.toml").write_text('[data]\npath = "."\nfiles = "{label}_*"')
    assert answer("inspect", tmp_path / "task.toml")["channel_mean"] == pytest.approx([5, 5], abs=0.02)


@pytest.mark.parametrize("encoding", ["cp437", "utf-8"])
def test_a_zip_need_not_say_how_its_names_are_encoded(tmp_path, encoding):
    data, name = write_recordings(tmp_path / "data"), "größe".encode(encoding)
    stand_in = "Q" * len(name)
    with zipfile.ZipFile(tmp_path / "takes.zip", "w") as archive:
        for path in data.rglob("*.csv"):
            archive.write(path, str(path.relative_to(data)).replace("wave", stand_in))
    (tmp_path / "takes.zip").write_bytes(
        (tmp_path / "takes.zip").read_bytes().replace(stand_in.encode(), name)
    )
    assert set(answer("inspect", tmp_path / "takes.zip")["labels"]) == {"größe", "rest", "shake"}
