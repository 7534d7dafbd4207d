"""Whole data sets, simulated, laid out as apps and public archives lay them out."""

import json
import shutil
import struct
import zipfile

import cbor2
import numpy as np
import pytest
from scipy.io import wavfile
from support import answer, run, write_recordings

LABELS = ["rest", "shake"]
RANDOM = np.random.default_rng(0)
# Twelve examples of 40 rows. The channels' means tell them apart.
EXAMPLES = np.round(RANDOM.normal([1, 2, 3], 0.3, (12, 40, 3)), 3)
ANSWERS = np.arange(12) % 2
MEANS = pytest.approx(EXAMPLES.mean(axis=(0, 1)), abs=1e-5)


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


def write_table(path, header, *columns):
    rows = (",".join(map(str, row)) for row in zip(*columns, strict=True))
    write(path, "\n".join([header, *rows]) + "\n")


def inspect_with(data, settings):
    return answer("inspect", write(data.parent / "task.toml", f'[data]\npath = "{data.name}"\n{settings}'))


def says(seen, text):
    return any(text in warning for warning in seen["warnings"])


@pytest.mark.parametrize("kind", ["zip", "tar", "gztar", "bztar", "xztar"])
def test_an_archive_reads_as_its_folder(tmp_path, kind):
    folder = write_recordings(tmp_path / "data")
    wrapped = shutil.make_archive(tmp_path / "wrapped", kind, tmp_path, "data")
    bare = shutil.make_archive(tmp_path / "bare", kind, folder)
    assert answer("inspect", wrapped) == answer("inspect", bare) == answer("inspect", folder)


def test_an_archive_beside_recordings_is_taken_for_a_backup(tmp_path):
    folder = write_recordings(tmp_path / "data")
    shutil.move(shutil.make_archive(tmp_path / "backup", "zip", folder), folder)
    seen = answer("inspect", folder)
    assert seen["recordings"] == 18
    assert says(seen, "backup.zip")


def test_archives_named_for_the_sides_give_the_split(tmp_path):
    for seed, (side, takes) in enumerate((("train", 4), ("test", 1))):
        folder = write_recordings(tmp_path / side, takes=takes, seed=seed)
        shutil.make_archive(tmp_path / "both" / side, "zip", folder)
    assert answer("inspect", tmp_path / "both")["split"] == "by folder: 12 train, 3 test"


def test_an_edge_impulse_export_is_labelled_by_its_manifest(tmp_path):
    files = []
    for number, example in enumerate(EXAMPLES):
        side = "testing" if number >= 10 else "training"
        sensors = [{"name": name, "units": "m/s2"} for name in ("accX", "accY", "accZ")]
        document = {"payload": {"interval_ms": 16, "sensors": sensors, "values": example.tolist()}}
        path = f"{side}/sample.{number}.ingestion-1.{'cbor' if number % 3 else 'json'}"
        write(tmp_path / "export" / path, "").write_bytes(
            cbor2.dumps(document) if number % 3 else json.dumps(document).encode()
        )
        files.append(
            {"path": path, "category": side, "label": {"type": "label", "label": LABELS[number % 2]}}
        )
    # The same halves, by samples and by milliseconds.
    for file, (middle, end) in zip(files, ((20, 39), (320, 640)), strict=False):
        ranges = [("rest", 0, middle - 1), ("shake", middle, end)]
        labels = [dict(zip(("label", "startIndex", "endIndex"), one, strict=True)) for one in ranges]
        file["label"] = {"type": "multi-label", "labels": labels}
    files[2]["label"] = {"type": "unlabeled"}
    write(tmp_path / "export/info.labels", json.dumps({"version": 1, "files": files}))
    own = [file | {"path": file["path"].split("/")[1]} for file in files[10:]]
    write(tmp_path / "export/testing/info.labels", json.dumps({"version": 1, "files": own}))
    shutil.make_archive(tmp_path / "export", "zip", tmp_path / "export")

    seen = inspect_with(tmp_path / "export.zip", "window = 20\nstride = 20")
    assert (seen["channels"], seen["rate_hz"], seen["channel_mean"]) == (
        ["accX", "accY", "accZ"],
        62.5,
        MEANS,
    )
    assert seen["windows"] == {"rest": {"train": 8, "test": 2}, "shake": {"train": 10, "test": 2}}


def test_edge_impulse_audio_is_audio(tmp_path):
    sound = {"interval_ms": 0.0625, "sensors": [{"name": "audio", "units": "wav"}], "values": [8192] * 800}
    seen = answer("inspect", write(tmp_path / "yes.1.json", json.dumps({"payload": sound})))
    assert (seen["medium"], seen["rate_hz"], seen["channel_mean"]) == ("audio", 16000, [0.25])


def phone_sensors(take):
    """Each sensor has its own start and rate. x is the time, so a wrong join shows in its mean."""
    for sensor, start, step, rows in (("Accelerometer", -0.1, 0.01, 260), ("Gyroscope", 0.203, 0.02, 100)):
        times = np.round(start + step * np.arange(rows), 3)
        noise = np.round(np.random.default_rng([take, rows]).normal(0, 1, (2, rows)), 3)
        yield sensor, [[1_698_501_144_000_000_000 + round(t * 1e9) for t in times], times, *noise, times]


def write_sensor_logger(folder, take, platform="android"):
    for sensor, columns in phone_sensors(take):
        write_table(folder / f"{sensor}.csv", "time,seconds_elapsed,z,y,x", *columns)
    write(
        folder / "Metadata.csv", f"version,device name,platform,standardisation\n3,Phone,{platform},false\n"
    )
    write(folder / "Annotation.csv", "")
    write_table(folder / "Barometer.csv", "time,seconds_elapsed,pressure", range(4), range(4), [990] * 4)


def assert_joined_by_time(seen):
    assert seen["channels"] == [
        f"{sensor}_{axis}" for sensor in ("Accelerometer", "Gyroscope") for axis in "zyx"
    ]
    assert seen["rate_hz"] == 100
    assert [seen["channel_mean"][2], seen["channel_mean"][5]] == pytest.approx([1.195, 1.195], abs=1e-3)


def test_sensor_logger_zips_are_recordings(tmp_path):
    for take in range(8):
        write_sensor_logger(tmp_path / str(take), take, "ios" if take == 3 else "android")
        name = f"{LABELS[take % 2]}_{take}-2024-03-0{take + 1}_10-00-00"
        shutil.make_archive(tmp_path / "zips" / name, "zip", tmp_path / str(take))
    seen = answer("inspect", tmp_path / "zips")
    assert_joined_by_time(seen)
    assert (seen["labels"], seen["samples"]) == ({"rest": 4, "shake": 4}, 8 * 200)
    assert says(seen, "Barometer")
    assert says(seen, "iOS and Android")
    chosen = inspect_with(tmp_path / "zips", 'channels = ["Gyroscope_x", "Barometer_pressure"]')
    assert (chosen["rate_hz"], chosen["channel_mean"]) == (50, pytest.approx([1.193, 990]))

    run("search", tmp_path / "zips", "--board", "nucleo-f446re", "--out", tmp_path / "run", "--trials", 1)
    found = [
        [one["outputs"] for one in answer("predict", tmp_path / "run", *files)["predictions"]]
        for files in (
            [tmp_path / "zips/rest_0-2024-03-01_10-00-00.zip"],
            [tmp_path / "0"],
            [tmp_path / "0/Gyroscope.csv", tmp_path / "0/Accelerometer.csv"],
        )
    ]
    assert found[0] and found[0] == found[1] == found[2]


def test_sensor_loggers_json_is_joined_as_its_files_are(tmp_path):
    keys = ["time", "seconds_elapsed", "z", "y", "x"]
    rows = [{"sensor": "Metadata", "platform": "ios"}] + [
        {"sensor": sensor, **dict(zip(keys, map(str, row), strict=True))}
        for sensor, columns in phone_sensors(0)
        for row in zip(*columns, strict=True)
    ]
    assert_joined_by_time(answer("inspect", write(tmp_path / "walk.json", json.dumps(rows))))


@pytest.mark.parametrize("name", ["{label}/take{take}", "{label}_{take}", "person{take}/{label}"])
def test_phyphox_folders_take_their_labels_from_the_path(tmp_path, name):
    for take, example in enumerate(EXAMPLES):
        folder = tmp_path / name.format(label=LABELS[take % 2], take=take // 2)
        header = '"Time (s)",' + ",".join(f'"Acceleration {axis} (m/s^2)"' for axis in "xyz")
        write_table(folder / "Raw Data.csv", header, np.arange(40) / 200, *example.T)
        write(folder / "meta/device.csv", '"property","value"\n"version","1.1"\n')
    seen = answer("inspect", tmp_path)
    assert (seen["labels"], seen["rate_hz"], seen["channel_mean"]) == ({"rest": 6, "shake": 6}, 200, MEANS)


def test_files_named_for_their_sensors_are_joined(tmp_path):
    for take, example in enumerate(EXAMPLES):
        for sensor, scale in (("acc", 1), ("gyro", 10)):
            write_table(tmp_path / f"{LABELS[take % 2]}.{take}_{sensor}.csv", "x,y,z", *(scale * example.T))
    seen = answer("inspect", tmp_path)
    assert (seen["recordings"], seen["channels"][2:4]) == (12, ["acc_z", "gyro_x"])
    assert np.array(seen["channel_mean"][3:]) / 10 == MEANS


def test_a_label_that_sounds_like_a_sensor_stays_a_label(tmp_path):
    for name, example in zip(("gravity", "braking"), EXAMPLES, strict=False):
        write_table(tmp_path / f"{name}.csv", "x,y,z", *example.T)
    assert answer("inspect", tmp_path)["labels"] == {"braking": 1, "gravity": 1}


def test_ranges_in_the_clocks_own_nanoseconds_label_an_export(tmp_path):
    write_sensor_logger(tmp_path / "day", 0)
    start = 1_698_501_144_000_000_000
    for unit in (1, 10**6):
        bounds = [(start + offset * 10**8) // unit for offset in (5, 10, 20)]
        for sensor in ("Accelerometer", "Gyroscope"):
            file = tmp_path / f"day/{sensor}.csv"
            file.write_text(file.read_text().replace("seconds_elapsed", "_"))
        write_table(tmp_path / "day/labels.csv", "start,end,label", bounds[:2], bounds[1:], LABELS)
        windows = inspect_with(tmp_path / "day", "window = 5\nstride = 5")["windows"]
        assert [sum(windows[label].values()) for label in LABELS] == [10, 20]


def test_uci_har_folders(tmp_path):
    root = tmp_path / "HAR Dataset"
    write(root / "activity_labels.txt", "1 WALKING\n2 SITTING DOWN\n")
    for side, chosen in (("train", slice(8)), ("test", slice(8, 12))):
        write(root / side / f"X_{side}.txt", "1 2\n")
        np.savetxt(root / side / f"y_{side}.txt", ANSWERS[chosen] + 1, "%d")
        np.savetxt(root / side / f"subject_{side}.txt", np.arange(12)[chosen] // 4, "%d")
        for axis, rows in zip("xyz", EXAMPLES[chosen].transpose(2, 0, 1), strict=True):
            lines = ("".join(f"  {value:.7e}".replace("e+", "e+0") for value in row) + "\r\n" for row in rows)
            write(root / side / f"Inertial Signals/body_acc_{axis}_{side}.txt", "".join(lines))
    seen = answer("inspect", shutil.make_archive(tmp_path / "har", "zip", tmp_path, root.name))
    assert (seen["channels"], seen["channel_mean"]) == (["body_acc_x", "body_acc_y", "body_acc_z"], MEANS)
    assert seen["windows"] == {label: {"train": 4, "test": 2} for label in ("WALKING", "SITTING DOWN")}
    run("search", root, "--board", "nucleo-f446re", "--out", tmp_path / "run", "--trials", 1)
    assert len(answer("predict", tmp_path / "run", root / "test")["predictions"]) == 4


def write_ts(folder, tags, answers, cell="{1}".format, lengths=(40,) * 12):
    for side, chosen in (("TRAIN", range(8)), ("TEST", range(8, 12))):
        lines = [
            ":".join(
                ",".join(cell(*one) for one in enumerate(row)) for row in EXAMPLES[case, : lengths[case]].T
            )
            + f":{answers[case]}"
            for case in chosen
        ]
        write(
            folder / f"Toy_{side}.ts",
            "\r\n".join(["# A comment", "@problemName Toy", *tags, "@DATA", *lines]),
        )
    write(folder / "Toy.txt", "About the data")
    return folder


@pytest.mark.parametrize("stamped", [False, True])
def test_uea_files(tmp_path, stamped):
    tags = [f"@timeStamps {stamped}", "@classLabel true rest shake"]
    cell = "(2024-01-01 00:00:{:02},{})" if stamped else "{1}"
    seen = answer("inspect", write_ts(tmp_path, tags, [LABELS[one] for one in ANSWERS], cell.format))
    assert seen["channel_mean"] == MEANS
    assert seen["windows"] == {label: {"train": 4, "test": 2} for label in LABELS}


def test_uea_cases_of_unequal_length_and_targets(tmp_path):
    folder = write_ts(tmp_path / "a", ["@targetLabel true"], np.arange(12) / 4, lengths=(40, 29) * 6)
    assert 'kind = "regress"' in run("inspect", folder, status=2).stderr
    task = write(tmp_path / "task.toml", 'kind = "regress"\n[data]\npath = "a"\nwindow = 20\nstride = 20\n')
    assert answer("inspect", task)["windows"] == {"value": {"train": 12, "test": 6}}
    file = folder / "Toy_TEST.ts"
    file.write_text(file.read_text().replace(f"{EXAMPLES[9, 3, 1]},", "?,"))
    assert "Toy_TEST.ts:6: nan in column" in run("inspect", task, status=2).stderr


@pytest.mark.parametrize("arrange", [np.ascontiguousarray, np.asfortranarray])
@pytest.mark.parametrize("axes", [(0, 1, 2), (0, 2, 1)])
def test_npz_files_in_either_order(tmp_path, arrange, axes):
    examples, names = arrange(EXAMPLES.transpose(axes)), np.array(["rest", "schütteln"])[ANSWERS]
    np.savez(tmp_path / "plain.npz", examples, ANSWERS)
    np.savez_compressed(tmp_path / "named.npz", X=examples, y=names, subject=np.arange(12) // 2, fs=50)
    np.savez(
        tmp_path / "split.npz", x_train=examples[:8], y_train=names[:8], x_test=examples[8:], y_test=names[8:]
    )
    plain, named, split = (
        answer("inspect", tmp_path / f"{name}.npz") for name in ("plain", "named", "split")
    )
    for seen in (plain, named, split):
        assert (seen["samples"], seen["channel_mean"]) == (480, MEANS)
        assert says(seen, "data.channel_axis") == (axes == (0, 2, 1))
    assert (set(plain["labels"]), set(named["labels"])) == ({"0", "1"}, {"rest", "schütteln"})
    assert named["split"].startswith("by group")
    assert split["split"].endswith("8 train, 4 test")
    stated = inspect_with(tmp_path / "plain.npz", 'channel_axis = "last"')
    assert len(stated["channels"]) == examples.shape[2]


def riff(*chunks):
    body = b"WAVE" + b"".join(
        name + struct.pack("<I", len(data)) + data + bytes(len(data) % 2) for name, data in chunks
    )
    return b"RIFF" + struct.pack("<I", len(body)) + body


@pytest.mark.parametrize("order", ["JUNK,fmt ,LIST,data", "bext,data,FLLR,fmt ", "fmt ,data,LIST"])
def test_wav_chunks_in_any_order(tmp_path, order):
    chunks = {"fmt ": struct.pack("<HHIIHH", 1, 1, 22050, 66150, 3, 24), "data": b"\0\0\x20" * 801}
    file = tmp_path / "yes.1.wav"
    file.write_bytes(riff(*((name.encode(), chunks.get(name, b"INFO\0")) for name in order.split(","))))
    seen = answer("inspect", file)
    assert (seen["samples"], seen["rate_hz"], seen["channel_mean"]) == (801, 22050, [0.25])


def test_clips_of_mixed_rates_and_widths_are_converted_where_asked(tmp_path):
    (tmp_path / "clips").mkdir()
    for take, (rate, width) in enumerate([(8000, 1), (16000, 1), (44100, 2), (48000, 2)]):
        wavfile.write(tmp_path / f"clips/yes.{take}.wav", rate, np.full((rate // 4, width), 0.25, "f4"))
    assert "data.resample_hz" in run("inspect", tmp_path / "clips", status=2).stderr
    seen = inspect_with(tmp_path / "clips", 'resample_hz = 16000\nchannels = ["audio"]')
    assert (seen["samples"], seen["rate_hz"]) == (16000, 16000)
    assert seen["channel_mean"] == pytest.approx([0.25], abs=1e-3)


def test_a_fault_in_an_archive_is_placed_inside_it(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("walk.1.csv", "x,y\n1,2\n1,2\n3\n")
    assert "a.zip/walk.1.csv:4: 1 value" in run("inspect", tmp_path / "a.zip", status=2).stderr


def test_further_sensors_and_the_labels_in_any_of_the_files(tmp_path):
    for take, example in enumerate(EXAMPLES):
        write_table(tmp_path / f"{take}_acc.csv", "x,y,z", *example.T)
        write_table(tmp_path / f"{take}_orientation.csv", "x,y,z", *example.T)
        answers = [LABELS[0]] * 20 + [LABELS[1]] * 20
        write_table(
            tmp_path / f"{take}_gyro.csv", "x,y,z,label,subject", *example.T, answers, [take // 2] * 40
        )
    seen = answer("inspect", tmp_path)
    assert (len(seen["channels"]), seen["labels"]) == (6, {"rest": 12, "shake": 12})
    assert seen["split"].startswith("by group")
    assert says(seen, "orientation")


def test_label_times_count_from_the_sensor_that_started_first(tmp_path):
    for sensor, start, step in (("acc", 0, 0.02), ("gyro", 6, 0.01)):
        times = 1.7e9 + start + np.arange(0, 11, step)
        write_table(tmp_path / f"a/day_{sensor}.csv", "time_s,x", times, np.sin(times))
    write(tmp_path / "a/labels.csv", "start,end,label\n0,7,rest\n7,10,shake\n")
    windows = inspect_with(tmp_path / "a", "window = 2\nstride = 2")["windows"]
    assert [sum(windows[label].values()) for label in LABELS] == [50, 150]


def test_arrays_as_people_name_them(tmp_path):
    for take, example in enumerate(EXAMPLES):
        np.savez(write(tmp_path / f"each/{LABELS[take % 2]}/{take}.npz", ""), data=example)
    assert answer("inspect", tmp_path / "each")["labels"] == {"rest": 6, "shake": 6}
    arrays = {"trainX": EXAMPLES[:8], "trainy": ANSWERS[:8], "testX": EXAMPLES[8:], "testy": ANSWERS[8:]}
    for name, array in (arrays | {"classes": LABELS}).items():
        np.save(write(tmp_path / f"sets/{name}.npy", ""), array)
    assert answer("inspect", tmp_path / "sets")["split"].endswith("8 train, 4 test")


@pytest.mark.parametrize("stated", [0, 64])
def test_a_wav_file_whose_length_was_never_filled_in(tmp_path, stated):
    start = riff(
        (b"fmt ", struct.pack("<HHIIHH", 1, 1, 8000, 16000, 2, 16)), (b"data", b"\0\x20" * (stated // 2))
    )
    (tmp_path / "yes.1.wav").write_bytes(start + b"\0\x20" * (800 - stated // 2))
    seen = answer("inspect", tmp_path / "yes.1.wav")
    assert (seen["samples"], seen["channel_mean"], says(seen, "too short a length")) == (800, [0.25], True)
