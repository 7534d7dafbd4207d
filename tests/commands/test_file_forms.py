"""One simulated recording, saved as people and their tools save it, must give the same predictions."""

import csv
import datetime
import io
import json
import tarfile
import zipfile

import cbor2
import numpy as np
import pytest
from support import answer, run, write_task

NAMES = ["ax", "ay", "az"]
TIMES = np.arange(96) / 50
VALUES = np.round(np.random.default_rng(1).normal([0, 0, 9.8], 1, (96, 3)), 3)
EPOCH_NS = 1_698_501_144_401_773_123
START = datetime.datetime(2024, 3, 4, 23, 0, 59, 500_000)


def table(header=("time_s", *NAMES), time=lambda t: f"{t:.2f}", order=(0, 1, 2), **dialect):
    text = io.StringIO()
    writer = csv.writer(text, **{"lineterminator": "\n"} | dialect)
    writer.writerow(header)
    writer.writerows([time(t), *row[list(order)]] for t, row in zip(TIMES, VALUES, strict=True))
    return text.getvalue()


def dated(form, start=START):
    return lambda t: (start + datetime.timedelta(seconds=t)).strftime(form)


def serial(line, stamped=False):
    lines = ["Accelerometer sample rate = 50.00 Hz", "", *(line(*row) for row in VALUES)]
    # The monitor stamps rows as they arrive, three at a time.
    stamp = dated("%H:%M:%S.%f")
    return "".join(
        (f"{stamp((number + 1) // 3 * 0.06)[:-3]} -> " if stamped else "") + text + "\r\n"
        for number, text in enumerate(lines)
    )


def payload(values=None, **changes):
    sensors = [{"name": name, "units": "m/s2"} for name in NAMES]
    inner = {"device_type": "X", "interval_ms": 20, "sensors": sensors, "values": values or VALUES.tolist()}
    return {"protected": {"ver": "v1", "alg": "none"}, "signature": "00", "payload": inner | changes}


ROWS = [
    {"time": dated("%Y-%m-%dT%H:%M:%S.%fZ")(t), **dict(zip(NAMES, row, strict=True))}
    for t, row in zip(TIMES, VALUES.tolist(), strict=True)
]
FORMS = {
    "semicolons.csv": "sep=;\n" + table(delimiter=";").replace(".", ","),
    "tabs.csv": "\ufeffRun 2\n\n" + table(delimiter="\t", lineterminator="\t\r\n\r\n"),
    "mac.csv": table(quoting=csv.QUOTE_ALL, lineterminator="\r"),
    "units.csv": table(["Time (s)", "A X (m/s^2)", "a_y [m/s²]", "AZ"], quoting=csv.QUOTE_NONNUMERIC),
    "order.csv": table(["seconds_elapsed", "az", "ay", "ax"], order=(2, 1, 0)),
    "german.csv": table(["Zeit (s)", *NAMES]),
    "epoch_ns.csv": table(["time", *NAMES], lambda t: EPOCH_NS + round(t * 1e9)),
    "epoch_s.csv": table(["time", *NAMES], lambda t: f"{1698501144 + t:.2f}0000123"),
    "iso_ns.csv": table(["time", *NAMES], dated("%Y-%m-%dT%H:%M:%S.%f123+02:00")),
    "day_first.csv": table(["When", *NAMES], dated("%d/%m/%Y %H:%M:%S.%f")),
    "dots.csv": table(["Datum", *NAMES], dated("%d.%m.%Y %H:%M:%S,%f")),
    "month_name.csv": table(["time", *NAMES], dated("%b %d, %Y %I:%M:%S.%f %p")),
    "date_and_time.csv": table(["day", *NAMES], dated("%Y-%m-%d,%H:%M:%S.%f"))
    .replace('"', "")
    .replace("day", "day,clock"),
    "row_ends.txt": table(lineterminator=";\n").replace(";\n0.5", ";0.5"),
    "plotter.txt": serial(lambda x, y, z: f"ax:{x},ay:{y},az:{z}"),
    "printed.txt": serial(lambda x, y, z: f"ax = {x} m/s^2\tay = {y} m/s^2\taz = {z} m/s^2"),
    "monitor.txt": serial(lambda x, y, z: f"ax:{x} ay:{y} az:{z}", stamped=True),
    "impulse.json": "\ufeff" + json.dumps(payload(), indent=2),
    "quoted.json": json.dumps(payload(VALUES.astype(str).tolist(), interval_ms="20.0"), sort_keys=True),
    "impulse.cbor": cbor2.dumps(payload()) + b"\xff" * 9,
    "rows.json": json.dumps(ROWS),
    "rows.jsonl": "\n".join(map(json.dumps, ROWS)),
}


def save(path, contents):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(contents if isinstance(contents, bytes) else contents.encode())
    return path


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("forms")
    run("search", write_task(folder), "--out", folder / "run", "--trials", 1)
    return folder / "run"


def predictions(study, *arguments):
    return [(one["start_s"], one["outputs"]) for one in answer("predict", study, *arguments)["predictions"]]


@pytest.fixture(scope="module")
def clean(study):
    found = predictions(study, save(study.parent / "clean.csv", table()))
    assert len(found) == 5
    return found


def assert_same(found, clean):
    assert [outputs for _, outputs in found] == [outputs for _, outputs in clean]
    assert [start for start, _ in found] == pytest.approx([start for start, _ in clean], abs=1e-9)


@pytest.mark.parametrize("name", FORMS)
def test_each_form_reads_as_the_clean_file(study, clean, tmp_path, name):
    file = save(tmp_path / name, FORMS[name])
    assert_same(predictions(study, file), clean)
    seen = answer("inspect", file)
    assert seen["samples"] == 96
    assert sorted(seen["channel_mean"]) == pytest.approx(sorted(VALUES.mean(axis=0)), abs=1e-6)
    if name not in ("plotter.txt", "printed.txt"):
        assert seen["rate_hz"] == pytest.approx(50, rel=0.03 if name == "monitor.txt" else 0)


def test_an_archive_or_a_folder_gives_a_prediction_for_each_file(study, clean, tmp_path):
    with zipfile.ZipFile(tmp_path / "takes.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("takes/é.csv", table())
        archive.writestr("takes/short.csv", "\n".join(table().split("\n")[:9]))
    found = answer("predict", study, tmp_path / "takes.zip")
    assert {one["file"] for one in found["predictions"]} == {f"{tmp_path}/takes.zip/é.csv"}
    assert "short.csv" in found["warnings"][0]
    assert_same(predictions(study, tmp_path / "takes.zip/é.csv"), clean)


def test_predict_refuses_another_rate_unless_asked_to_resample(study, clean, tmp_path):
    fine = np.arange(191) / 100
    rows = np.column_stack([fine, *(np.interp(fine, TIMES, channel) for channel in VALUES.T)])
    np.savetxt(tmp_path / "fast.csv", rows, "%.4f", ",", header="time_s,ax,ay,az", comments="")
    refusal = run("predict", study, tmp_path / "fast.csv", status=2).stderr
    assert "fast.csv: recorded at 100 Hz, but the model was trained at 50 Hz" in refusal
    assert "--resample" in refusal
    starts = [start for start, _ in predictions(study, tmp_path / "fast.csv", "--resample")]
    assert starts == pytest.approx([start for start, _ in clean])


def test_predict_refuses_other_channels_by_name(study, tmp_path):
    file = save(tmp_path / "a.csv", table(["time_s", "ax", "ay", "gz"]))
    assert "no channel az, which the model has" in run("predict", study, file, status=2).stderr


def test_dates_need_their_order_only_once_the_day_changes(tmp_path):
    midnight = START.replace(minute=59)
    save(tmp_path / "a.csv", table(["time", *NAMES], dated("%m/%d/%Y %H:%M:%S.%f", midnight)))
    refusal = run("inspect", tmp_path / "a.csv", status=2).stderr
    assert "a.csv:27: the dates could have the day or the month first" in refusal
    assert "data.date_order" in refusal
    task = save(tmp_path / "task.toml", '[data]\npath = "a.csv"\ndate_order = "month_first"\n')
    assert answer("inspect", task)["rate_hz"] == 50


@pytest.mark.parametrize(
    ("contents", "message"),
    [
        ('{"payload": {\n"values": [1,\nNaN]}}', "a.json:3: not JSON"),
        (json.dumps(payload([[1, 2, 3], [1, 2]])), "a.json[1]: 2 values, but the payload has 3 sensors"),
        (json.dumps(payload([[1, 2, 3], [1, None, 3]])), 'a.json[1]: nan in column "ay"'),
        (json.dumps(payload(interval_ms=0)), "interval_ms is not a number above 0"),
        ('{"name": "settings"}', "it holds no recording"),
        ("[" * 100_000, "nested too deeply"),
    ],
    ids=range(6),
)
def test_a_faulty_json_file_is_named_with_its_place(tmp_path, contents, message):
    assert message in run("inspect", save(tmp_path / "a.json", contents), status=2).stderr


def test_quoting_agrees_with_the_csv_module(tmp_path):
    random = np.random.default_rng(0)
    letters = list("ab,;\"' é\t|#")
    for delimiter in ",;\t":
        labels = ["x" + "".join(random.choice(letters, 6)).replace("\t", "") + "y" for _ in range(40)]
        with (tmp_path / "a.csv").open("w", newline="") as file:
            rows = [["value", "label", "note"], *([0.25, label, 'two\n"lines"'] for label in labels)]
            csv.writer(file, delimiter=delimiter).writerows(rows)
        assert set(answer("inspect", tmp_path / "a.csv")["labels"]) == set(labels)


def test_two_spellings_of_an_accent_are_one_label(tmp_path):
    for name in ("caf\u00e9.1.csv", "cafe\u0301.2.csv", "歩く.1.csv"):
        save(tmp_path / name, table())
    assert answer("inspect", tmp_path)["labels"] == {"caf\u00e9": 2, "歩く": 1}


@pytest.mark.parametrize("name", ["../a.csv", "b/../../a.csv", "..\\a.csv"])
def test_an_archive_cannot_reach_outside_itself(tmp_path, name):
    (tmp_path / "inner").mkdir()
    with zipfile.ZipFile(tmp_path / "inner/a.zip", "w") as archive:
        archive.writestr(name, table())
    assert "lies outside the archive" in run("inspect", tmp_path / "inner/a.zip", status=2).stderr
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["a.zip", "inner"]


def test_a_link_in_an_archive_is_not_followed(tmp_path):
    link = tarfile.TarInfo("walk.1.csv")
    link.type, link.linkname = tarfile.SYMTYPE, str(save(tmp_path / "private.csv", table()))
    with tarfile.open(tmp_path / "a.tar", "w") as archive:
        archive.addfile(link)
    assert "a.tar/walk.1.csv: it is a link" in run("inspect", tmp_path / "a.tar", status=2).stderr


def test_a_damaged_archive_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("walk.1.csv", table())
    whole = (tmp_path / "a.zip").read_bytes()
    for damaged in (whole[: len(whole) // 2], whole.replace(b"0.50,", b"0.51,")):
        assert "cannot read the archive" in run("inspect", save(tmp_path / "a.zip", damaged), status=2).stderr


def test_input_past_a_limit_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "bomb.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=4) as archive:
        archive.writestr("a.csv", bytes(210_000_000))
    nested = table().encode()
    for name in ("a.csv", "d.zip", "c.zip", "b.zip"):
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w") as archive:
            archive.writestr(name, nested)
        nested = packed.getvalue()
    with (tmp_path / "huge.csv").open("w") as sparse:
        sparse.truncate(2_100_000_000)
    for file, message in (
        (tmp_path / "bomb.zip", "over 200 times its size"),
        (save(tmp_path / "a.zip", nested), "more than three deep"),
        (tmp_path / "huge.csv", "the file is over"),
        (save(tmp_path / "long.csv", "a,b\n1,2\n1," + "2" * 5_000_000), "long.csv:3: the row is longer"),
        (save(tmp_path / "wide.csv", "1," * 70_000), "70000 columns"),
        (save(tmp_path / "many.csv", "1," * 300), "more than 256 channels"),
    ):
        assert message in run("inspect", file, status=2).stderr


def test_one_name_before_several_values_loses_none(tmp_path):
    file = save(tmp_path / "a.txt", "".join(f"Accel: {x} {y} {z}\n" for x, y, z in VALUES))
    assert answer("inspect", file)["channel_mean"] == pytest.approx(VALUES.mean(axis=0), abs=1e-6)


def test_predict_and_the_export_know_units_that_are_in_no_name(tmp_path):
    for take in range(12):
        rows = np.random.default_rng(take).normal(take % 2, 1, (32, 3)).tolist()
        save(tmp_path / f"data/{'ab'[take % 2]}.{take}.json", json.dumps(payload(rows)))
    run("search", tmp_path / "data", "--board", "nucleo-f446re", "--out", tmp_path / "run", "--trials", 1)
    assert "m/s2" in (tmp_path / "run/export/README.md").read_text()
    in_g = save(tmp_path / "g.txt", serial(lambda x, y, z: f"ax: {x} g ay: {y} g az: {z} g"))
    in_si = save(
        tmp_path / "si.txt", serial(lambda x, y, z: f"ax: {9.80665 * x} ay: {9.80665 * y} az: {9.80665 * z}")
    )
    converted, plain = (answer("predict", tmp_path / "run", file)["predictions"] for file in (in_g, in_si))
    assert converted[0]["outputs"] == pytest.approx(plain[0]["outputs"], abs=1e-3)
    in_volts = save(tmp_path / "v.txt", serial(lambda x, y, z: f"ax: {x} V ay: {y} V az: {z} V"))
    assert (
        '"ax" is in v, but the model has it in m/s2'
        in run("predict", tmp_path / "run", in_volts, status=2).stderr
    )


def test_wild_stamps_among_few_rows_are_not_filled_in_by_resampling(tmp_path):
    times = [*TIMES[:6], 65536, *TIMES[7:12], 1e18]
    (tmp_path / "data").mkdir()
    (tmp_path / "data/walk.1.csv").write_text("time_s,x\n" + "".join(f"{t},{t % 3}\n" for t in times))
    (tmp_path / "task.toml").write_text('[data]\npath = "data"\nresample_hz = 40\n')
    refusal = run("inspect", tmp_path / "task.toml", status=2).stderr
    assert "walk.1.csv" in refusal and "13 rows span" in refusal and "data.max_gap" in refusal
