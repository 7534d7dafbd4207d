"""--set, model_set_param and retune, on simulated streams."""

import shutil
from types import SimpleNamespace

import numpy as np
import pytest
from adjusting import RESET, Firmware, predicted_results, push
from support import answer, run, write_task
from test_rules import ALARM, TASK, task_with, write_streams
from test_small_data import with_shapes

PERIOD_S = 0.5
RULES = """param level = 0.5 in 0.1..0.9
param held = 1s in 0.5s..4s
param count = 2 in 1..4
param smoothing = 1s in 0.5s..30s
param span = 3.0 in 1..9
param size = 1.0 in 0.5..4
param cutoff = 0.2 in 0.1..0.3
param gain = 2.0 in 2.0..2.0
feature loud = gain * variance(ax)
output steady = shake > level for (2 * held)
output often = shake count times within 20s
output smooth = shake smoothed smoothing
output wide = peak_to_peak(ax) > span
output large = mean(if abs(ax) > size then 1 else 0)
output stepping = any(steps(ax, cutoff, 1))
"""
CHANGES = {"level": "0.25", "held": "1500ms", "count": "3", "smoothing": "20s", "span": "6.5", "size": "2.5"}
SECONDS = {"1500ms": 1.5, "20s": 20}


def flags_of(changes):
    return [part for name, value in changes.items() for part in ("--set", f"{name}={value}")]


def samples_of(file):
    return np.loadtxt(file, delimiter=",", skiprows=1, usecols=(1, 2), dtype=np.float32)


@pytest.fixture(scope="module")
def ruled(tmp_path_factory):
    folder = tmp_path_factory.mktemp("ruled")
    write_streams(folder)
    (folder / "data/events.csv").unlink()
    result = answer("search", task_with(folder, RULES, ""), "--out", folder / "run", "--trials", 1)
    assert result["best"]["device_matches_host"]
    file = folder / "data/5.csv"
    return SimpleNamespace(folder=folder, run=folder / "run", file=file, samples=samples_of(file))


def test_set_gives_what_the_rules_mean_with_those_values(ruled):
    results = predicted_results(ruled.run, ruled.file, *flags_of(CHANGES))
    shake, (steady, often, smooth, wide, large) = results[:, 1], results[:, 3:8].T
    windows = ruled.samples[: 10 * len(results), 0].reshape(-1, 10)
    assert list(steady) == [at >= 5 and all(shake[at - 5 : at + 1] > 0.25) for at in range(len(shake))]
    starts = np.diff(results[:, :3].argmax(axis=1) == 1, prepend=False) & (results[:, :3].argmax(axis=1) == 1)
    assert list(often) == [starts[max(at - 40, 0) : at + 1].sum() >= 3 for at in range(len(shake))]
    average = [shake[0]]
    for value in shake[1:]:
        average.append(average[-1] - np.expm1(-PERIOD_S / 20) * (value - average[-1]))
    np.testing.assert_allclose(smooth, average, atol=1e-5)
    assert list(wide) == list(np.ptp(windows, axis=1) > 6.5)
    np.testing.assert_allclose(large, (abs(windows) > 2.5).mean(axis=1), atol=1e-6)
    usual = predicted_results(ruled.run, ruled.file)
    assert np.array_equal(usual[:, :3], results[:, :3])
    assert (usual[:, 3:8] != results[:, 3:8]).any(axis=0).all()


def test_firmware_sets_the_same_values_until_a_reset(ruled, tmp_path):
    usual = predicted_results(ruled.run, ruled.file)
    changed = predicted_results(ruled.run, ruled.file, *flags_of(CHANGES))
    firmware = Firmware(ruled.run, tmp_path / "plain")
    assert set(firmware.params) == set(CHANGES)
    changes = [firmware.set(name, float(SECONDS.get(value, value))) for name, value in CHANGES.items()]
    stream = push(ruled.samples)
    assert np.array_equal(firmware.results(*changes, stream, RESET, stream), np.vstack([changed, usual]))

    ignored = [firmware.set(which, 1) for which in (-1, len(CHANGES), 1 << 30)]
    ignored += [firmware.set(name, bad) for name in CHANGES for bad in (np.nan, np.inf, -np.inf)]
    ignored += [firmware.set("count", 5), firmware.set("count", 0), firmware.set("held", -1)]
    assert np.array_equal(firmware.results(*changes, *ignored, stream), changed)

    exported = Firmware(ruled.run, tmp_path / "set", *flags_of(CHANGES))
    assert np.array_equal(exported.results(stream), changed)
    assert "Exported with level=0.25" in exported.header
    assert np.array_equal(
        predicted_results(ruled.run, ruled.file, *flags_of(CHANGES), "--on", "emulator"), changed
    )


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        (["levl=0.3"], 'Did you mean "level"'),
        (["level"], "NAME=VALUE"),
        (["level=high"], "not a number"),
        (["level=nan"], "not a number"),
        (["level=2s"], "no unit"),
        (["level=1e99"], "cannot be"),
        (["held=2"], "held=2"),
        (["count=2.5"], "whole number from 1 to 4"),
        (["count=5"], "whole number from 1 to 4"),
        (["gain=3"], "network was trained for its value"),
        (["cutoff=0.1"], "motesmith retune"),
        (["steady=1"], "not a param"),
        (["level=0.2", "rules.level=0.3"], "set twice"),
    ],
)
def test_a_bad_change_is_explained(ruled, tmp_path, changes, words):
    flags = [f"--set={change}" for change in changes]
    assert words in run("export", ruled.run, "--out", tmp_path / "c", *flags, status=2).stderr
    assert not (tmp_path / "c").exists()


def test_a_param_on_every_sample_of_a_long_window_is_set_only_on_export(tmp_path):
    rules = "param level = 1.0 in 0..5\\noutput gap = mean(abs(ax - level))\\n"
    answer(
        "search",
        write_task(tmp_path, f'[rules]\ntext = "{rules}"\n'),
        "--out",
        tmp_path / "run",
        "--trials",
        1,
    )
    file = tmp_path / "data/wave/0.csv"
    gaps = predicted_results(tmp_path / "run", file, "--set", "level=-3")[:, 3]
    windows = np.lib.stride_tricks.sliding_window_view(samples_of(file)[:, 0], 32)[::16]
    np.testing.assert_allclose(gaps, abs(windows + 3).mean(axis=1), rtol=1e-5)
    assert "model_set_param" not in (tmp_path / "run/export/model.h").read_text()


@pytest.mark.parametrize(
    "table",
    ["[objective]\nunknown = 0.1\n", '[[constraint]]\nunknown = "energy"\n'],
    ids=["softmax", "energy"],
)
def test_the_threshold_of_unknown_can_be_set(tmp_path, table):
    task = write_task(tmp_path, f'[model]\nbackbone = "mlp"\n{table}')
    assert answer("search", task, "--out", tmp_path / "run", "--trials", 1)["best"]["device_matches_host"]
    file = tmp_path / "data/wave/0.csv"
    stream = push(np.loadtxt(file, delimiter=",", skiprows=1, usecols=(1, 2, 3)))
    firmware = Firmware(tmp_path / "run", tmp_path / "c")
    low, high = (0, 1) if "objective" in table else (-50, 50)
    for value, is_unknown in ((low, False), (high, True)):
        results = predicted_results(tmp_path / "run", file, "--set", f"threshold={value}")
        assert ((results[:, 3] >= results[:, :3].max(axis=1)) == is_unknown).all()
        assert np.array_equal(firmware.results(firmware.set("threshold", value), stream), results)


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    """A search with neither rules nor events."""
    folder = tmp_path_factory.mktemp("plain")
    write_streams(folder)
    shutil.move(folder / "data/events.csv", folder)
    (folder / "task.toml").write_text(TASK)
    answer(
        "search", folder / "task.toml", "--out", folder / "run", "--trials", 2, "--seed", 3, "--ram", "9KiB"
    )
    return folder


@pytest.fixture
def copied(plain, tmp_path):
    folder = shutil.copytree(plain, tmp_path / "copy")
    shutil.move(folder / "events.csv", folder / "data")
    return folder


def test_retune_adds_tuned_rules_to_the_same_network_and_keeps_the_study(copied):
    study, file = copied / "run", copied / "data/5.csv"
    before, outputs = answer("show", study), predicted_results(study, file)
    stored = (study / "study.db").read_bytes()
    result = answer("retune", task_with(copied, ALARM), study)
    best = result["best"]
    assert best["device_matches_host"] and best["parent"] == before["best"]["number"]
    assert 1.5 < best["params"]["rules.held"] <= 5 and best["test"]["event_f1"] > 0.9
    assert np.array_equal(predicted_results(study, file)[:, :3], outputs)
    assert answer("show", study)["best"] == best
    assert (study / "best.rules").read_text() == best["rules"]
    assert "MODEL_PARAM_HELD" in (study / "export/model.h").read_text()
    assert "followed by" in (study / "report.html").read_text()
    assert result["earlier"] == str(study / "earlier/1")
    assert (study / "earlier/1/study.db").read_bytes() == stored
    assert "MODEL_PARAM_HELD" not in (study / "earlier/1/export/model.h").read_text()

    # An alarm that must come early has to wait for less.
    aims = TASK + "[objective.aims]\nscore = 1\ndelay_s = { limit = 0.01 }\n"
    early = answer("retune", task_with(copied, ALARM, task=aims), study, "--out", copied / "early")["best"]
    assert early["measures"]["delay_s"] <= 0.01
    assert np.array_equal(predicted_results(copied / "early", file)[:, :3], outputs)
    assert answer("show", study)["best"] == best


def test_retune_never_reads_the_test_events(copied):
    tuned = answer("retune", task_with(copied, ALARM), copied / "run", "--out", copied / "first")["best"]
    events = copied / "data/events.csv"
    kept = [line for line in events.read_text().splitlines() if not line.startswith("5.csv")]
    events.write_text("\n".join([*kept, "5.csv,alarm,1"]))
    again = answer("retune", copied / "task.toml", copied / "run", "--out", copied / "second")["best"]
    assert (again["rules"], again["score"]) == (tuned["rules"], tuned["score"])
    assert again["test"]["event_f1"] < 0.5 < tuned["test"]["event_f1"]


@pytest.mark.parametrize(
    ("rules", "task", "status", "words"),
    [
        (ALARM, TASK.replace('["5"]', '["4"]'), 2, "other settings or data"),
        (ALARM, TASK.replace("epochs = 12", "epochs = 13"), 2, "training.epochs"),
        ("feature loud = variance(ax)\n" + ALARM, TASK, 2, "needs a new training"),
        ("output alarm = false\n", TASK + "[objective.aims]\nscore = { limit = 0.5 }\n", 3, "is unchanged"),
    ],
    ids=["split", "training", "feature", "limit"],
)
def test_a_refused_retune_changes_nothing(copied, rules, task, status, words):
    def contents():
        return {
            path: path.read_bytes()
            for path in (copied / "run").rglob("*")
            if path.is_file() and path.stat().st_size
        }

    before = contents()
    assert words in run("retune", task_with(copied, rules, task=task), copied / "run", status=status).stderr
    assert contents() == before


def test_retune_keeps_the_features_of_the_rules(ruled, tmp_path):
    folder = shutil.copytree(ruled.folder, tmp_path / "copy")
    answer("retune", task_with(folder, RULES.replace("cutoff = 0.2", "cutoff = 0.1"), ""), folder / "run")
    before, after = predicted_results(ruled.run, ruled.file), predicted_results(folder / "run", ruled.file)
    assert np.array_equal(before[:, :8], after[:, :8]) and (before[:, 8] != after[:, 8]).any()


@pytest.mark.slow
def test_an_ensemble_is_retuned_on_the_mean_of_its_members(tmp_path):
    signals, labels = with_shapes(64, count=400, noise=2.5)
    signals += 0.6 * labels[:, None, None]
    (tmp_path / "data").mkdir()
    events = ["file,event,start_s"]
    for take, rows in enumerate(np.arange(400).reshape(10, 40)):
        lines = [f"{','.join(map(str, row))},c{labels[at]}" for at in rows for row in signals[at]]
        header = ",".join(f"x{channel}" for channel in range(signals.shape[2]))
        (tmp_path / f"data/{take}.csv").write_text("\n".join([f"{header},label", *lines]))
        starts = np.flatnonzero(np.diff((labels[rows] == 1).astype(int), prepend=0) == 1)
        events += [f"{take}.csv,alarm,{start + 1}" for start in starts]
    task = '[data]\npath = "data"\nfiles = "{group}.csv"\nrate_hz = 64\nwindow = 64\nstride = 64\n'
    task += '[target]\nboard = "nucleo-f446re"\n[search]\njobs = 1\n'
    task += '[model]\nbackbone = ["ridge", "discriminant"]\n[features]\nkernels = { low = 8, high = 32 }\n'
    (tmp_path / "task.toml").write_text(task)
    before = answer("search", tmp_path / "task.toml", "--out", tmp_path / "run", "--trials", 20)["best"]
    assert len(before["members"]) > 1
    outputs = predicted_results(tmp_path / "run", tmp_path / "data/0.csv")

    (tmp_path / "data/events.csv").write_text("\n".join(events))
    rules = "param level = 0.99 in 0.2..0.99\noutput alarm = c1 > level\n"
    for _ in range(2):
        best = answer("retune", task_with(tmp_path, rules, task=task), tmp_path / "run")["best"]
        assert best["members"] == before["members"] and best["params"]["rules.level"] < 0.9
        assert best["measures"]["balanced_accuracy"] == pytest.approx(before["score"])
        assert np.array_equal(predicted_results(tmp_path / "run", tmp_path / "data/0.csv")[:, :-1], outputs)
    assert answer("show", tmp_path / "run/earlier/1")["best"] == before


def test_retuned_rules_read_channels_that_have_a_large_offset(tmp_path):
    task = write_task(tmp_path, '[model]\nbackbone = "fuzzy"\n')
    for file in tmp_path.glob("data/*/*.csv"):
        rows = np.loadtxt(file, delimiter=",", skiprows=1) + np.array([0, 0, 0, 1e8])
        np.savetxt(file, rows, "%.3f", ",", header="time_s,ax,ay,az", comments="")
    answer("search", task, "--out", tmp_path / "run", "--trials", 1)
    assert "typedef double model_input_t" in (tmp_path / "run/export/model.h").read_text()
    task.write_text(task.read_text() + '[rules]\ntext = "output height = mean(az)"\n')
    assert answer("retune", task, tmp_path / "run")["best"]["device_matches_host"]
    heights = predicted_results(tmp_path / "run", tmp_path / "data/wave/0.csv")[:, 3]
    np.testing.assert_allclose(heights, 1e8 + 9.8, rtol=1e-6)
