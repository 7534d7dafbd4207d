"""Noise on which a careless split, or an id, would score. The right result is chance or a refusal."""

import shutil

import numpy as np
import pytest
from support import answer, run

TABLE = "[data]\nwindow = 1\n"
QUICK = '[model]\nbackbone = "mlp"\n[target]\nboard = "nucleo-f446re"\n'


@pytest.fixture
def random():
    return np.random.default_rng(5)


def save(file, header, *columns):
    file.parent.mkdir(parents=True, exist_ok=True)
    np.savetxt(file, np.column_stack(columns), "%s", ",", header=header, comments="")


def noise(random, level, rows=48):
    return (level + 0.1 * random.normal(size=(rows, 3))).round(4)


def inspect(folder, task=""):
    (folder / "task.toml").write_text(task)
    return answer("inspect", folder / "task.toml")


def refusal(folder, task=""):
    (folder / "task.toml").write_text(task)
    return run("inspect", folder / "task.toml", status=2).stderr


def search(folder, task=""):
    (folder / "task.toml").write_text(task + QUICK)
    return answer("search", folder / "task.toml", "--out", folder / "found", "--trials", 1, "--jobs", 1)[
        "best"
    ]


def units_in(seen):
    words = seen["split"].split(";")[0].split()
    return int(words[-4]) + int(words[-2])


PEOPLE = ["anna", "ben", "carla", "dev", "emil", "fay", "gus", "hana", "ivo", "jo", "kai", "lea"]


@pytest.mark.parametrize(
    "form",
    [
        "{label}/subject{number:02}_take{take}.csv",
        "{label}/take{take}-User_{number}.csv",
        "{label}/S{number:02}R{take:02}.csv",
        "{label}/{name}{take}.csv",
        "{label}/{label}_{take}_{name}.csv",
        "{label}/{take}_{number}.csv",
        "{label}/2024-05-17_{number}_{take}_imu.csv",
        "{name}/{label}/{take}.csv",
        "{label}.{name}_{take}.csv",
    ],
)
def test_people_in_file_names_stay_whole(tmp_path, random, form):
    for number, name in enumerate(PEOPLE):
        own = random.normal(size=3)
        for take in range(4):
            file = form.format(label="ab"[number % 2], number=number, name=name, take=take)
            save(tmp_path / file, "x,y,z", noise(random, own))
    seen = inspect(tmp_path)
    assert seen["split"].startswith("by group") and units_in(seen) == len(PEOPLE)
    assert inspect(tmp_path, "[split]\nindependent = true\n")["split"].startswith("by recording")


@pytest.mark.parametrize(
    "form",
    [
        "{take}",
        "{label}_{take:03}",
        "{hash:x}",
        "{manner}_{take}",
        "take{take}_raw",
        "2024-05-{day}_10-00-{take:02}",
        "{day}00rpm_{take}",
    ],
)
def test_other_names_make_no_groups(tmp_path, random, form):
    for label in "ab":
        for take in range(18):
            manner = ("slow", "medium", "fast")[take % 3]
            name = form.format(
                label=label, take=take, hash=random.integers(1 << 40), manner=manner, day=17 + take % 3
            )
            save(tmp_path / label / f"{name}.csv", "x,y,z", noise(random, 0))
    assert inspect(tmp_path)["split"].startswith("by recording")


@pytest.mark.parametrize(
    ("heading", "ids"),
    [
        ("person", range(12)),
        ("Patient ID", PEOPLE),
        ("who", PEOPLE),
        ("cow_id", range(9000, 9012)),
        ("id", range(12)),
    ],
)
def test_people_in_a_column_stay_whole_and_are_no_input(tmp_path, random, heading, ids):
    for number, person in enumerate(ids):
        own = random.normal(size=3)
        for take in range(3):
            file = tmp_path / "ab"[number % 2] / f"{3 * number + take}.csv"
            save(file, heading + ",x,y,z", [person] * 48, noise(random, own))
    seen = inspect(tmp_path)
    assert (
        seen["channels"] == ["x", "y", "z"] and seen["split"].startswith("by group") and units_in(seen) == 12
    )


def test_an_id_under_another_name_is_refused_until_the_task_decides(tmp_path, random):
    for take in range(36):
        save(tmp_path / "ab"[take // 3 % 2] / f"{take}.csv", "tag,x,y,z", [take // 3] * 48, noise(random, 0))
    assert "data.channels" in refusal(tmp_path)
    assert "tag" in inspect(tmp_path, '[data]\nchannels = ["tag", "x"]\n')["channels"]


def test_copied_files_score_at_chance(tmp_path, random):
    for take in range(100):
        rows = noise(random, random.normal(size=3))
        for name in (f"{take}", f"Copy of {take}", f"{take + 500}"):
            save(tmp_path / "ab"[take % 2] / f"{name}.csv", "x,y,z", rows)
    assert units_in(inspect(tmp_path)) == 100
    best = search(tmp_path, "[training]\nepochs = 60\n")
    low, high = best["test"]["intervals"]["balanced_accuracy"]
    assert best["score"] < 0.7 and low < 0.5 < high


def test_a_label_that_is_one_file_over_and_over_is_refused(tmp_path, random):
    for label in "ab":
        rows = noise(random, 0)
        for take in range(8):
            save(tmp_path / label / f"{take}.csv", "x,y,z", rows)
    said = run("search", tmp_path, "--board", "rp2040", "--out", tmp_path / "found", status=2).stderr
    assert "is in the test data too" in said and "Remove the copies" in said


def test_oversampled_rows_stay_together_and_rows_that_are_equal_by_chance_do_not(tmp_path, random):
    values = np.vstack([random.normal(size=(300, 4)), np.tile(random.normal(size=(10, 4)), (12, 1))]).round(4)
    order = random.permutation(420)
    save(tmp_path / "t.csv", "a,b,c,d,label", values[order], np.repeat(["ok", "bad"], [300, 120])[order])
    seen = inspect(tmp_path, TABLE)
    assert units_in(seen) == 310 and seen["windows"]["bad"]["test"] % 12 == 0
    bits = random.integers(2, size=(400, 2))
    save(tmp_path / "t.csv", "a,b,label", bits, bits[:, 0] ^ bits[:, 1])
    assert units_in(inspect(tmp_path, TABLE)) == 400


@pytest.mark.parametrize("stride", [3, 20, 36])
@pytest.mark.parametrize("form", ["array", "files", "rows"])
def test_windows_cut_with_overlap_stay_with_their_recording(tmp_path, random, stride, form):
    channels = 1 if form == "rows" else 3
    stride = min(stride, 26) if form == "rows" else stride
    takes = [random.normal(size=(40 + 7 * stride, channels)).round(4) for _ in range(10)]
    order = random.permutation(80)
    X = np.array([rows[at * stride :][:40] for rows in takes for at in range(8)])[order]
    y = np.repeat(np.arange(10) % 2, 8)[order]
    if form == "files":
        for index, window in enumerate(X):
            save(tmp_path / "ab"[y[index]] / f"{index}.csv", "x,y,z", window)
    else:
        np.savez(tmp_path / "all.npz", X=X[..., 0] if form == "rows" else X, y=y)
    assert units_in(inspect(tmp_path)) == 10


def test_windows_of_one_recording_are_split_in_time_with_no_rows_in_common(tmp_path, random):
    takes = random.normal(size=(2, 40 + 49 * 10, 2))
    order = random.permutation(100)
    X = np.array([rows[10 * at :][:40] for rows in takes for at in range(50)])
    np.savez(tmp_path / "all.npz", X=X[order], y=np.repeat([0, 1], 50)[order])
    # The three windows before the first test window reach into it.
    for counts in inspect(tmp_path)["windows"].values():
        assert counts["train"] + counts["test"] == 47 and 7 <= counts["test"] <= 13


def test_rows_that_named_test_data_has_leave_the_training_data(tmp_path, random):
    for side, takes in (("train", 4), ("test", 2)):
        for take in range(2 * takes):
            save(tmp_path / side / "ab"[take % 2] / f"{take}.csv", "x,y,z", noise(random, 0, 400))
    task = "[data]\nwindow = 50\nstride = 50\n"
    assert inspect(tmp_path, task)["windows"]["a"] == {"train": 32, "test": 16}
    shutil.copy(tmp_path / "test/a/0.csv", tmp_path / "train/a/0.csv")
    tested = np.loadtxt(tmp_path / "test/a/2.csv", delimiter=",", skiprows=1)
    save(
        tmp_path / "train/a/2.csv",
        "x,y,z",
        np.vstack([noise(random, 0, 150), tested[30:130], noise(random, 0, 150)]),
    )
    assert inspect(tmp_path, task)["windows"]["a"] == {"train": 22, "test": 16}


def test_steady_tones_and_silence_are_no_copies(tmp_path):
    for take in range(16):
        tone = np.sin(2 * np.pi * (np.arange(200) + take) / 20).round(3)
        save(tmp_path / "tone" / f"{take}.csv", "x", tone)
        save(tmp_path / "quiet" / f"{take}.csv", "x", np.zeros(200))
    assert units_in(inspect(tmp_path)) == 32


@pytest.mark.parametrize("heading", ["Id", "row", "sample_id", "whatever"])
def test_a_row_id_is_no_input_and_prediction_passes_over_it(tmp_path, random, heading):
    order = random.permutation(200)
    save(
        tmp_path / "t.csv",
        heading + ",a,b,label",
        order,
        random.normal(size=(200, 2)),
        np.where(order < 100, "a", "b"),
    )
    assert inspect(tmp_path, TABLE)["channels"] == ["a", "b"]
    if heading == "Id":
        assert search(tmp_path, TABLE)["score"] < 0.7
        assert len(answer("predict", tmp_path / "found", tmp_path / "t.csv")["predictions"]) == 200


@pytest.mark.parametrize("form", ["gaps", "epoch", "nearly a code"])
def test_other_columns_that_may_give_the_label_away_are_not_guessed_at(tmp_path, random, form):
    labels, order = np.repeat([0, 1], 300), random.permutation(600)
    column = {
        "gaps": random.integers(1, 9, 600).cumsum(),
        "epoch": 1_700_000_000 + random.integers(1, 900, 600).cumsum(),
        "nearly a code": np.r_[1, labels[1:]],
    }[form]
    save(tmp_path / "t.csv", "ticket,a,label", column[order], random.normal(size=600), labels[order])
    assert "data.channels" in refusal(tmp_path, TABLE)


def test_an_id_that_gives_a_target_away_is_not_guessed_at(tmp_path, random):
    people = random.integers(30, size=400)
    save(tmp_path / "t.csv", "pid,a,y", people, random.normal(size=400), random.normal(size=30)[people])
    assert "data.channels" in refusal(tmp_path, f'kind = "regress"\n{TABLE}targets = ["y"]\n')


def test_a_clock_that_is_finer_than_a_float_is_no_input(tmp_path, random):
    for take in range(12):
        epoch = 1_715_000_000_000 + 5000 * take + 10 * np.arange(48)
        save(tmp_path / "ab"[take % 2] / f"{take}.csv", "epoch,x,y,z", epoch, noise(random, 0))
    assert inspect(tmp_path)["channels"] == ["x", "y", "z"]


def test_a_steady_ramp_of_temperature_is_no_clock(tmp_path, random):
    for take in range(12):
        warmth = 20 + take + 0.05 * np.arange(48)
        save(tmp_path / "ab"[take % 2] / f"{take}.csv", "temperature,x,y,z", warmth, noise(random, 0))
    assert "temperature" in inspect(tmp_path)["channels"]


def test_a_few_files_with_other_names_make_no_groups(tmp_path, random):
    for label in "ab":
        for name in [*(f"rec_{take}" for take in range(20)), "new_1", "extra_1", "more"]:
            save(tmp_path / label / f"{name}.csv", "x,y,z", noise(random, 0))
    assert inspect(tmp_path)["split"].startswith("by recording")


def test_a_shared_cue_and_chords_are_no_copies(tmp_path, random):
    cue = random.normal(size=250)
    for take in range(16):
        steps = np.arange(900) + random.integers(500)
        save(tmp_path / "cued" / f"{take}.csv", "x", np.r_[cue, random.normal(size=650)].round(4))
        save(tmp_path / "chord" / f"{take}.csv", "x", (np.sin(0.31 * steps) + np.sin(0.57 * steps)).round(4))
    assert units_in(inspect(tmp_path)) == 32


def test_files_whose_times_run_on_are_one_log(tmp_path, random):
    for label in "ab":
        rows = np.c_[10 * np.arange(2000), random.normal(size=2000).cumsum()]
        for index, part in enumerate(np.split(rows, 20)):
            save(tmp_path / label / f"{index}.csv", "time_ms,x", part + np.array([1e6 * (label == "b"), 0]))
    assert inspect(tmp_path)["split"].startswith("by block of time")


def test_a_swept_input_of_a_regression_is_not_guessed_at(tmp_path, random):
    save(tmp_path / "t.csv", "step,other,y", np.arange(100), random.normal(size=(100, 2)))
    assert "data.channels" in refusal(tmp_path, f'kind = "regress"\n{TABLE}targets = ["y"]\n')


def test_a_counter_a_clock_and_a_labels_code_are_no_inputs(tmp_path, random):
    for take in range(12):
        ticks = 5000 * take + random.integers(9, 12, 48).cumsum()
        columns = np.arange(48) + 48 * take, ticks, [take % 2] * 48, noise(random, 0)
        save(tmp_path / "ab"[take % 2] / f"{take}.csv", "n,uptime,mode,x,y,z", *columns)
    assert inspect(tmp_path)["channels"] == ["x", "y", "z"]


def test_readings_with_the_names_of_ids_stay(tmp_path, random):
    for take in range(12):
        save(
            tmp_path / "ab"[take % 2] / f"{take}.csv", "id,iq,index,humid", random.integers(900, size=(48, 4))
        )
    assert inspect(tmp_path)["channels"] == ["id", "iq", "index", "humid"]


def test_the_rows_of_one_log_are_split_in_time(tmp_path, random):
    save(tmp_path / "log.csv", "a,b,c,y", random.normal(size=(3000, 4)).cumsum(0).round(3))
    task = f'kind = "regress"\n{TABLE}targets = ["y"]\n'
    assert inspect(tmp_path, task)["split"].startswith("by block of time: 8 train, 2 test")
    assert search(tmp_path, task)["test"]["r2"] < 0.1
    assert units_in(inspect(tmp_path, task + "[split]\nindependent = true\n")) == 3000


@pytest.mark.parametrize("heading", ["timestamp", "row"])
def test_so_are_those_of_a_log_that_was_shuffled(tmp_path, random, heading):
    rows = np.c_[np.arange(2000), random.normal(size=(2000, 3)).cumsum(0)]
    save(tmp_path / "log.csv", heading + ",a,b,y", random.permutation(rows))
    seen = inspect(tmp_path, f'kind = "regress"\n{TABLE}targets = ["y"]\n')
    assert seen["split"].startswith("by block of time")


def test_a_tables_clock_is_not_guessed_at_and_its_whole_readings_stay(tmp_path, random):
    labels = np.repeat([0, 1], 200)
    save(
        tmp_path / "t.csv",
        "reading,a,label",
        random.integers(1, 900, 400).cumsum(),
        random.normal(size=400),
        labels,
    )
    assert "data.channels" in refusal(tmp_path, TABLE)
    warmth = random.integers(10, 40, 400)
    save(tmp_path / "t.csv", "warmth,a,label", warmth, random.normal(size=400), warmth > 25)
    assert inspect(tmp_path, TABLE)["channels"] == ["warmth", "a"]


def test_a_labels_runs_in_a_log_stay_whole(tmp_path, random):
    values = np.repeat(random.normal(size=(24, 3)), 37, 0) + 0.1 * random.normal(size=(24 * 37, 3))
    save(tmp_path / "log.csv", "a,b,c,label", values, np.repeat(["on", "off"] * 12, 37))
    windows = inspect(tmp_path, TABLE)["windows"]
    assert all(counts["test"] % 37 == 0 and counts["test"] > 0 for counts in windows.values())


@pytest.mark.parametrize("key", [0, 2])
def test_a_table_that_is_only_sorted_is_split_by_row(tmp_path, random, key):
    x = random.normal(size=(600, 2))
    rows = np.column_stack([x, x.sum(1) + 0.1 * random.normal(size=600)])
    save(tmp_path / "t.csv", "a,b,y", rows[rows[:, key].argsort()])
    assert units_in(inspect(tmp_path, f'kind = "regress"\n{TABLE}targets = ["y"]\n')) == 600


def write_at_rates(folder, step_ms_of):
    for take in range(12):
        times = np.arange(0, 4000, step_ms_of(take))
        save(
            folder / "ab"[take % 2] / f"{take}.csv",
            "time_ms,x",
            times,
            np.sin(times * 0.0123 + take).round(4),
        )


def test_a_rate_that_goes_with_the_label_is_refused(tmp_path):
    write_at_rates(tmp_path, lambda take: (10, 20)[take % 2])
    assert "data.resample_hz" in refusal(tmp_path)
    assert inspect(tmp_path, "[data]\nresample_hz = 50\n")["samples"] == 12 * 200


def test_so_is_one_that_changes_with_the_label_within_a_file(tmp_path, random):
    steps = np.repeat([10, 20] * 4, 200)
    save(
        tmp_path / "log.csv",
        "time_ms,x,label",
        steps.cumsum(),
        random.normal(size=1600),
        np.where(steps == 10, "a", "b"),
    )
    assert "data.resample_hz" in refusal(tmp_path)


def test_a_stray_rate_is_brought_to_the_others(tmp_path):
    write_at_rates(tmp_path, lambda take: 10 if take in (2, 3) else 20)
    seen = inspect(tmp_path)
    assert (seen["rate_hz"], seen["samples"]) == (50, 12 * 200)


def write_in_units(folder, random, first, second, scale, zero=0):
    for take in range(12):
        unit, rows = (first, second)[take % 2], noise(random, np.array([0, 0, 1]))
        header = ",".join(f"{axis} ({unit})" if unit else axis for axis in "xyz")
        save(folder / "ab"[take % 2] / f"{take}.csv", header, rows * scale + zero if take % 2 else rows)


@pytest.mark.parametrize("units", [("g", "m/s^2", 9.80665), ("rad/s", "dps", 57.2958), ("°C", "°F", 1.8, 32)])
def test_stated_units_are_converted(tmp_path, random, units):
    write_in_units(tmp_path, random, *units)
    assert inspect(tmp_path)["channel_mean"] == pytest.approx([0, 0, 1], abs=0.02)


@pytest.mark.parametrize("units", [("g", "counts", 4096), ("", "", 9.81), ("", "", 16384)])
def test_other_units_by_label_are_refused(tmp_path, random, units):
    write_in_units(tmp_path, random, *units)
    assert "data.c" in refusal(tmp_path)
