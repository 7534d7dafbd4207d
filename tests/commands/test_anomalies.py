"""Calibrating an anomaly detector, and scoring its alarm, on simulated machines."""

from types import SimpleNamespace

import numpy as np
import pytest
from adjusting import CALIBRATION_OFF, CALIBRATION_ON, RESET, RESTORE, SAVE, Firmware, predicted_results, push
from support import answer, run

RATE_HZ, WINDOW, STRIDE = 1000, 64, 32
TASK = f"""kind = "anomaly"
[data]
path = "data"
rate_hz = {RATE_HZ}
window = {WINDOW}
stride = {STRIDE}
[split]
test_files = ["*/0.csv", "*/1.csv"]
[objective]
false_alarms = 0.1
[target]
board = "nucleo-f446re"
[training]
epochs = 10
[model]
"""
MODELS = {
    "gaussian": 'backbone = "gaussian"\ninput = "features"\n',
    "autoencoder": 'backbone = "autoencoder"\ninput = "features"\n',
    "conv_autoencoder": 'backbone = "conv_autoencoder"\ninput = "raw"\n',
}


def hum(seed, rows=2000, gain=1.0, fault=0.0):
    """A hum in two channels. A fault adds a higher tone."""
    random, time = np.random.default_rng(seed), np.arange(rows)[:, None] / RATE_HZ
    clean = np.sin(2 * np.pi * 61 * time + [0, 1]) + fault * np.sin(2 * np.pi * 333 * time)
    return (gain * (clean + random.normal(0, 0.1, clean.shape))).round(4).astype(np.float32)


def saved(file, samples):
    file.parent.mkdir(parents=True, exist_ok=True)
    np.savetxt(file, samples, "%.9g", ",", header="x,y", comments="")
    return file


def searched_detector(folder, model, more=""):
    for take in range(6):
        saved(folder / f"data/normal/{take}.csv", hum(take))
        # The first faulty recording sounds normal, so that one anomaly is missed.
        saved(folder / f"data/worn/{take}.csv", hum(10 + take, fault=2 if take else 0))
    (folder / "task.toml").write_text(TASK + MODELS[model] + more)
    best = answer("search", folder / "task.toml", "--out", folder / "run", "--trials", 1)["best"]
    assert best["device_matches_host"]
    return SimpleNamespace(
        folder=folder, run=folder / "run", best=best, firmware=Firmware(folder / "run", folder / "c")
    )


@pytest.fixture(scope="module")
def gaussian(tmp_path_factory):
    return searched_detector(tmp_path_factory.mktemp("gaussian"), "gaussian")


@pytest.mark.parametrize("model", MODELS)
def test_a_moved_detector_learns_its_new_normal_as_predict_does(gaussian, tmp_path, model):
    detector = gaussian if model == "gaussian" else searched_detector(tmp_path, model)
    first, second = hum(20, gain=3), hum(21, 1000, gain=3)
    saved(tmp_path / "new/0.csv", first), saved(tmp_path / "new/1.csv", second)
    samples = np.vstack([hum(22, 3200, gain=3), hum(23, 3200, gain=3, fault=3)])
    file = saved(tmp_path / "day.csv", samples)
    assert (predicted_results(detector.run, file)[:99, 0] > 1).mean() > 0.9

    results = predicted_results(detector.run, file, "--calibrate", tmp_path / "new")
    assert (results[:99, 0] > 1).mean() <= 0.05 and (results[100:, 0] > 1).all()
    resumed = [SAVE, RESET, CALIBRATION_ON, RESTORE]
    learning = [CALIBRATION_ON, push(first), *resumed, push(second), CALIBRATION_OFF]
    streamed = detector.firmware.results(*learning, SAVE, RESET, RESTORE, push(samples))
    assert np.array_equal(streamed[-len(results) :], results)
    assert not streamed[: -len(results)].any()
    emulated = predicted_results(detector.run, file, "--calibrate", tmp_path / "new", "--on", "emulator")
    assert np.array_equal(emulated, results)


def test_the_threshold_can_be_set_with_or_without_a_calibration(gaussian, tmp_path):
    normal, samples, firmware = hum(20, gain=3), hum(22, gain=3), gaussian.firmware
    file, start = saved(tmp_path / "day.csv", samples), saved(tmp_path / "start.csv", normal)
    learning = [CALIBRATION_ON, push(normal), CALIBRATION_OFF, SAVE, RESET, RESTORE]
    for flags, steps in (([], []), (["--calibrate", start], learning)):
        usual = predicted_results(gaussian.run, file, *flags)
        changed = predicted_results(gaussian.run, file, *flags, "--set", "threshold=0.3")
        assert np.array_equal(changed[:, 0], usual[:, 0] / np.float32(0.3))
        streamed = firmware.results(
            *steps, firmware.set("threshold", 0.3), firmware.set("threshold", 0), push(samples)
        )
        assert np.array_equal(streamed[-len(changed) :], changed)


def test_a_calibration_learns_only_what_is_pushed_while_it_is_on(gaussian):
    firmware, normal, later = gaussian.firmware, hum(20, 3200, gain=3), push(hum(22, gain=3))
    learning = [CALIBRATION_ON, push(normal), CALIBRATION_ON, CALIBRATION_OFF, SAVE, RESET, RESTORE, later]
    alone = firmware.results(*learning)[-50:]
    earlier = [CALIBRATION_ON, push(hum(1, 3200, fault=9)), CALIBRATION_OFF]
    # Turning it on skips one result more than it must here, since the stream is at the end of a stride.
    lead = [CALIBRATION_ON, push(hum(2, STRIDE, gain=3))]
    assert np.array_equal(firmware.results(*earlier, *lead, *learning)[-50:], alone)
    trained = firmware.results(later)
    for steps in (
        [*earlier, RESET],
        [CALIBRATION_ON, push(normal[:100]), CALIBRATION_OFF, SAVE, RESET, RESTORE],
    ):
        assert np.array_equal(firmware.results(*steps, later)[-len(trained) :], trained)


def test_a_calibration_survives_bad_readings_and_follows_the_machine_for_long(gaussian):
    wild = np.resize([np.nan, np.inf, -1e30, 0, 3e38], (64, 2))
    old, new = push(hum(1, 32_000)), push(hum(2, 1_500_000, gain=3))
    checks = [push(hum(3, 3200, gain=3)), push(hum(4, 3200, gain=3, fault=3))]
    for learning in ([old, new], [push(hum(5, 32_000, gain=3)), push(wild), push(hum(6, 3200, gain=3))]):
        scores = gaussian.firmware.results(CALIBRATION_ON, *learning, CALIBRATION_OFF, *checks)[-200:, 0]
        assert (scores[:100] > 1).mean() < 0.2 and (scores[102:] > 1).all()
    stuck = gaussian.firmware.results(
        CALIBRATION_ON,
        push(np.zeros((9000, 2))),
        CALIBRATION_OFF,
        push(np.zeros((640, 2))),
        push(wild),
        *checks,
    )
    assert np.isfinite(stuck).all() and (stuck[-200:, 0] > 1).all() and (stuck[:299, 0] < 1).all()


def test_the_test_counts_alarms_that_persist(gaussian):
    def alarms_in(name):
        results = predicted_results(gaussian.run, gaussian.folder / f"data/{name}.csv")
        above = results[:, 0] > 1
        alarms = np.array([at >= 2 and above[at - 2 : at + 1].all() for at in range(len(above))])
        assert np.array_equal(results[:, 1], alarms)
        return alarms

    normal = [alarms_in(f"normal/{take}") for take in (0, 1)]
    raised = sum((np.diff(alarms.astype(int), prepend=0) == 1).sum() for alarms in normal)
    test = gaussian.best["test"]
    assert test["false_alarms_per_hour"] == pytest.approx(
        raised / (sum(map(len, normal)) * STRIDE / RATE_HZ / 3600)
    )
    assert test["event_recall"] == np.mean([alarms_in(f"worn/{take}").any() for take in (0, 1)])
    for name in ("false_alarms_per_hour", "event_recall"):
        low, high = test["intervals"][name]
        assert low <= test[name] <= high and low < high


def test_retune_scores_an_alarm_of_your_own(gaussian, tmp_path):
    rules = "param threshold = 0.8 in 0.1..3\noutput alarm = anomaly_score > threshold\n"
    task = gaussian.folder / "own.toml"
    task.write_text(f'{TASK}{MODELS["gaussian"]}[rules]\ntext = """{rules}"""\n')
    test = answer("retune", task, gaussian.run, "--out", tmp_path / "run")["best"]["test"]
    normal = [
        predicted_results(gaussian.run, gaussian.folder / f"data/normal/{take}.csv")[:, 0] for take in (0, 1)
    ]
    raised = sum((np.diff((scores > 0.8).astype(int), prepend=0) == 1).sum() for scores in normal)
    assert raised > 0 and test["false_alarms_per_hour"] == pytest.approx(
        raised * 3600 * RATE_HZ / STRIDE / sum(map(len, normal))
    )
    firmware = Firmware(tmp_path / "run", tmp_path / "c")
    assert set(firmware.params) == {"threshold", "model_threshold"} and "model_calibrate" in firmware.header


def test_calibrating_is_refused_without_a_detector_or_enough_data(gaussian, searched, tmp_path):
    short, file = saved(tmp_path / "short.csv", hum(0, 100)), gaussian.folder / "data/normal/0.csv"
    assert (
        "at least 128 unbroken" in run("predict", gaussian.run, file, "--calibrate", short, status=2).stderr
    )
    assert (
        "anomaly detector"
        in run("predict", searched.run, searched.data, "--calibrate", searched.data, status=2).stderr
    )
