"""Regression, anomaly detection, "unknown" answers, sound, images and groups, on simulated data."""

import wave

import numpy as np
import pytest
from support import answer, check_examples, run, write_recordings, write_task

TARGET = '[target]\nboard = "nucleo-f446re"\n'


def search(folder, task, trials=1):
    (folder / "task.toml").write_text(task)
    result = answer("search", folder / "task.toml", "--out", folder / "run", "--trials", trials)
    assert result["best"]["device_matches_host"]
    return result


def predictions(folder, file):
    found = answer("predict", folder / "run", file)["predictions"]
    assert found == answer("predict", folder / "run", file, "--on", "emulator")["predictions"]
    return found


def write_table(file, rows, seed):
    x = np.random.default_rng(seed).uniform(-1, 1, (rows, 3))
    y = np.column_stack([1000 + 50 * x[:, 0] * x[:, 1], x[:, 2] / 100])
    file.parent.mkdir(parents=True, exist_ok=True)
    np.savetxt(file, np.hstack([x, y]), "%.6f", ",", header="a,b,c,load,wear", comments="")
    return y


@pytest.mark.parametrize("backbone", ["mlp", "boosted"])
def test_regression_gives_the_targets_in_their_own_units(tmp_path, backbone):
    write_table(tmp_path / "data/train/rows.csv", 900, 0)
    truth = write_table(tmp_path / "data/test/rows.csv", 100, 1)
    data = '[data]\npath = "data"\nwindow = 1\ntargets = ["load", "wear"]\n'
    result = search(
        tmp_path, f'kind = "regress"\n{data}{TARGET}[model]\nbackbone = "{backbone}"\ndropout = 0\n'
    )
    errors = np.array([p["outputs"] for p in predictions(tmp_path, tmp_path / "data/test/rows.csv")]) - truth
    test = result["best"]["test"]
    assert result["labels"] == ["load", "wear"]
    assert test["rmse"] == pytest.approx(np.sqrt(np.mean(errors**2)), rel=1e-3)
    assert test["r2"] == pytest.approx(np.mean(1 - np.mean(errors**2, 0) / truth.var(0)), abs=1e-3)
    assert 0.85 < test["intervals"]["r2"][0] < test["r2"] < test["intervals"]["r2"][1]
    assert "RMSE" in (tmp_path / "run/report.html").read_text()


@pytest.mark.parametrize("backbone", ["gaussian", "autoencoder", "conv_autoencoder"])
def test_anomalies_score_above_a_threshold_that_few_normal_windows_reach(tmp_path, backbone):
    write_recordings(tmp_path / "data/train", ["normal"], takes=40)
    write_recordings(tmp_path / "data/test", ["normal", "rattle"], takes=30, seed=1)
    data = '[data]\npath = "data"\nwindow = 16\nstride = 16\n[objective]\nfalse_alarms = 0.1\n'
    model = f'[model]\nbackbone = "{backbone}"\n[training]\nepochs = 5\n'
    best = search(tmp_path, f'kind = "anomaly"\n{data}{TARGET}{model}')["best"]
    (quiet, false_alarms), (missed, _) = best["test"]["confusion"]
    assert best["score"] > 0.55
    assert best["test"]["auc"] > 0.95 and best["test"]["recording_auc"] > 0.95 and missed < 10
    assert 0.01 < false_alarms / (quiet + false_alarms) < 0.2
    for found in predictions(tmp_path, tmp_path / "data/test/normal/0.csv"):
        assert found["label"] == ("anomaly" if found["outputs"][0] > 1 else "normal")


@pytest.mark.parametrize("backbone", ["gaussian", "autoencoder"])
def test_one_far_value_or_a_still_channel_that_moves_is_an_anomaly(tmp_path, backbone):
    rows = np.random.default_rng(0).normal(size=(440, 64))
    rows[:, 0] = 0
    header = ",".join(f"c{i}" for i in range(64))
    (tmp_path / "data").mkdir()
    np.savetxt(tmp_path / "data/normal.1.csv", rows[:400], "%.4f", ",", header=header, comments="")
    rows[400:420, 9], rows[420:, 0] = 1000, 1
    np.savetxt(tmp_path / "faults.csv", rows[400:], "%.4f", ",", header=header, comments="")
    search(
        tmp_path,
        f'kind = "anomaly"\n[data]\npath = "data"\nwindow = 1\n{TARGET}[model]\nbackbone = "{backbone}"\n',
    )
    assert [found["label"] for found in predictions(tmp_path, tmp_path / "faults.csv")] == ["anomaly"] * 40
    shown = run("show", tmp_path / "run").stdout
    assert "against simulated faults" in shown and "no anomalies, and so no AUC" in shown


def test_windows_that_real_anomalies_cannot_all_validate_are_refused(tmp_path):
    for recording in write_recordings(tmp_path / "data", ["normal", "rattle"]).glob("rattle/*"):
        recording.write_text("".join(recording.read_text().splitlines(keepends=True)[:25]))
    (tmp_path / "task.toml").write_text(
        f'kind = "anomaly"\n[data]\npath = "data"\nwindow = [16, 64]\n{TARGET}'
    )
    assert "has 64 rows" in run("search", tmp_path / "task.toml", "--out", tmp_path / "run", status=2).stderr


def test_a_classifier_answers_unknown_where_it_is_least_sure(tmp_path):
    task = write_task(tmp_path, "[objective]\nunknown = 0.3\n").read_text()
    result = search(tmp_path, task)
    assert result["labels"] == ["rest", "shake", "wave", "unknown"]
    found = [
        p
        for file in sorted(tmp_path.glob("data/*/*.csv"))
        for p in answer("predict", tmp_path / "run", file)["predictions"]
    ]
    assert all((p["label"] == "unknown") == (max(p["outputs"][:3]) < p["outputs"][3]) for p in found)
    assert 0 < sum(p["label"] == "unknown" for p in found) < 0.5 * len(found)


def test_a_threshold_of_another_kind_is_refused(tmp_path):
    task = write_task(tmp_path, "[objective]\nfalse_alarms = 0.3\n")
    assert 'only for kind = "anomaly"' in run("search", task, "--out", tmp_path / "run", status=2).stderr


def test_sound_is_classified_from_raw_counts(tmp_path):
    random = np.random.default_rng(0)
    for label, pitch in ("low", 300), ("high", 1500):
        (tmp_path / "data" / label).mkdir(parents=True)
        for take in range(12):
            tone = np.sin(2 * np.pi * pitch * random.uniform(0.9, 1.1) * np.arange(2000) / 8000)
            with wave.open(str(tmp_path / "data" / label / f"{take}.wav"), "wb") as clip:
                clip.setparams((1, 2, 8000, 0, "NONE", ""))
                clip.writeframes(random.normal(3000 * tone, 300).astype("<i2").tobytes())
    model = '[model]\nbackbone = "resnet"\nfilters = 8\n[training]\nepochs = 40\n'
    best = search(tmp_path, f'[data]\npath = "data"\n{TARGET}{model}')["best"]
    assert best["params"]["model.input"] == "mfcc" and best["score"] > 0.9
    assert "typedef int16_t model_input_t" in (tmp_path / "run/export/model.h").read_text()
    assert [p["label"] for p in predictions(tmp_path, tmp_path / "data/high/0.wav")] == ["high"]


def test_images_are_classified_from_bytes_that_never_become_floats(tmp_path):
    random = np.random.default_rng(0)
    for split, count in ("train", 60), ("test", 20):
        labels = np.arange(count) % 2
        images = random.integers(0, 100, (count, 24, 20, 3), np.uint8)
        for image, label in zip(images, labels, strict=True):
            (image.swapaxes(0, 1) if label else image)[random.integers(3) :: 3] += 150
        np.save(tmp_path / f"{split}_x.npy", images)
        np.save(tmp_path / f"{split}_y.npy", labels)
    data = '[data]\npath = "."\nfiles = "{split}_x.npy"\nlabel_file = "{split}_y.npy"\n'
    model = '[model]\nfilters = 4\nconv_layers = 2\ndownsample = "stride"\n[training]\nepochs = 60\n'
    best = search(tmp_path, f'{data}{TARGET}ram = "4KiB"\n{model}')["best"]
    assert best["test"]["accuracy"] > 0.9
    assert "typedef uint8_t model_input_t" in (tmp_path / "run/export/model.h").read_text()
    check_examples(tmp_path / "run", tmp_path / "libraries")
    assert len(predictions(tmp_path, tmp_path / "test_x.npy")) == 20


def test_each_group_is_scored_by_a_fit_that_never_saw_it(tmp_path):
    for number, person in enumerate(["ana", "bo", "cy", "di", "ed"]):
        labels = ("shake", "rest") if person == "ed" else ("rest", "shake")
        write_recordings(tmp_path / "data" / person, labels, takes=3, seed=number)
    data = (
        '[data]\npath = "data"\nfiles = "{group}/{label}/*.csv"\nwindow = 32\n[split]\ntest_groups = ["ed"]\n'
    )
    search(tmp_path, f"{data}{TARGET}[training]\nbatch_size = 4\n")
    result = answer("cross-validate", tmp_path / "task.toml", tmp_path / "run")
    *others, contrary = result["groups"]
    assert [(g["group"], g["was_test"]) for g in others] == [
        (name, False) for name in ("ana", "bo", "cy", "di")
    ]
    assert min(g["score"] for g in others) > 0.8
    assert (contrary["score"], contrary["was_test"]) == (0, True)
    assert result["pooled"]["accuracy"] == pytest.approx(np.mean([g["score"] for g in result["groups"]]))
    (tmp_path / "data/ana/rest/0.csv").unlink()
    assert (
        "other settings" in run("cross-validate", tmp_path / "task.toml", tmp_path / "run", status=2).stderr
    )


def test_data_with_no_groups_cannot_leave_one_out(searched):
    assert "{group}" in run("cross-validate", searched.task, searched.run, status=2).stderr


def test_streaming_state_must_fit_the_board_unless_the_task_does_not_stream(tmp_path):
    for label, level in ("low", 0), ("high", 1):
        (tmp_path / "data" / label).mkdir(parents=True)
        for take in range(6):
            np.save(
                tmp_path / "data" / label / f"{take}.npy",
                np.random.default_rng(take).normal(level, 1, (400, 3)),
            )
    task = '[data]\npath = "data"\nwindow = 400\n[target]\nboard = "ispu-budget"\n'
    best = search(tmp_path, task + "streaming = false\n")["best"]
    assert best["ram_bytes"] + best["state_bytes"] > 8 * 1024
    assert "which this board lacks" in run("show", tmp_path / "run").stdout
    (tmp_path / "task.toml").write_text(task + "[features]\nframes = 1\n")
    run("search", tmp_path / "task.toml", "--out", tmp_path / "streams", "--trials", 1, status=3)
