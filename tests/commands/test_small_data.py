"""Simple methods, random kernels, ensembles and the features of machines, on simulated signals."""

import wave

import numpy as np
import pytest
from support import answer, run, write_task

TARGET = '[target]\nboard = "nucleo-f446re"\nram = "48KiB"\nflash = "64KiB"\n'


def write_examples(folder, signals, labels, settings=""):
    (folder / "data").mkdir()
    np.save(folder / "data/X.npy", np.float32(signals))
    np.save(folder / "data/y.npy", labels)
    (folder / "task.toml").write_text(f'[data]\npath = "data"\n{settings}\n{TARGET}')
    return folder / "task.toml"


def with_shapes(rows, count=150, noise=0.5):
    """A ramp that rises or falls, at any place. Statistics and spectra cannot tell the two apart."""
    random = np.random.default_rng(0)
    signals, labels = random.normal(0, noise, (count, rows, 1)), np.arange(count) % 2
    for signal, label in zip(signals, labels, strict=True):
        start = random.integers(rows - rows // 4)
        signal[start : start + rows // 4, 0] += np.linspace(0, 4, rows // 4)[:: 1 - 2 * label]
    return signals, labels


def searched(task, tables, trials=1):
    task.write_text(task.read_text() + tables)
    return answer("search", task, "--out", task.parent / "run", "--trials", trials)


def test_the_simple_methods_come_first_and_stand_beside_the_winner(tmp_path):
    result = searched(write_examples(tmp_path, *with_shapes(96)), "", trials=5)
    first = [(trial["params"]["model.input"], trial["epochs"]) for trial in result["trials"][:2]]
    assert first == [("features", 0), ("bands", 0)]
    baselines = {baseline["name"]: baseline for baseline in result["baselines"]}
    assert list(baselines) == ["constant", "linear on features", "linear on bands"]
    assert baselines["constant"]["score"] == baselines["constant"]["test"]["balanced_accuracy"] == 0.5
    assert baselines["linear on bands"]["score"] == result["trials"][1]["score"] < 0.7
    assert result["best"]["test"]["accuracy"] > 0.9 and not result["best"]["no_better_than_constant"]
    assert "linear on bands" in (tmp_path / "run/report.html").read_text()
    assert "linear on bands" in run("show", tmp_path / "run").stdout


def test_a_winner_that_learned_nothing_is_not_offered_for_firmware(tmp_path):
    random = np.random.default_rng(1)
    task = write_examples(tmp_path, random.normal(size=(200, 48, 2)), np.arange(200) % 2)
    summary = run("search", task, "--out", tmp_path / "run", "--trials", 4).stdout
    assert "no better than a constant" in summary and "Add to your firmware" not in summary
    assert answer("show", tmp_path / "run")["best"]["no_better_than_constant"]
    for name in "report.html", "export/README.md":
        assert "better than a constant" in (tmp_path / "run" / name).read_text()


# The longer window takes the DSP kernel past its one-byte counts.
@pytest.mark.parametrize(("board", "rows"), [("nucleo-f446re", 601), ("rp2040", 64), ("esp32-c3", 64)])
def test_random_kernels_find_a_shape_and_the_device_equals_the_host(tmp_path, board, rows):
    task = write_examples(tmp_path, *with_shapes(rows))
    task.write_text(task.read_text().replace("nucleo-f446re", board))
    model = '[model]\nbackbone = "ridge"\ninput = "kernels"\n[features]\nkernels = 64\ndifferences = true\n'
    best = searched(task, model)["best"]
    assert best["test"]["accuracy"] > 0.9 and best["device_matches_host"]


def test_pruned_kernels_take_no_flash_and_no_time(tmp_path):
    bests = []
    for share in 1, 0.25:
        (folder := tmp_path / str(share)).mkdir()
        model = f'[model]\nbackbone = "ridge"\ninput = "kernels"\nkept_share = {share}\n'
        model += "[features]\nkernels = 512\n"
        bests.append(searched(write_examples(folder, *with_shapes(96)), model)["best"])
    assert bests[1]["parameter_bytes"] < 0.35 * bests[0]["parameter_bytes"]
    assert bests[1]["cycles"] < 0.45 * bests[0]["cycles"] and bests[1]["test"]["accuracy"] > 0.9


@pytest.mark.slow
def test_an_ensemble_gives_the_mean_of_its_members_and_resumes(tmp_path):
    """The level shows in the features and the shape in the kernels, so each of them is often wrong alone."""
    signals, labels = with_shapes(64, count=400, noise=2.5)
    signals += 0.6 * labels[:, None, None]
    task = write_examples(tmp_path, signals, labels)
    np.save(tmp_path / "data/groups.npy", np.arange(400) // 40)
    model = '[model]\nbackbone = ["ridge", "discriminant"]\n[features]\nkernels = { low = 8, high = 32 }\n'
    searched(task, model + "[search]\njobs = 1\n", trials=12)
    trials = answer("search", task, "--out", tmp_path / "run", "--trials", 20)["trials"]
    *others, ensemble = trials
    assert len(ensemble["members"]) > 1 and ensemble["state"] == "complete"
    assert ensemble["ranking_score"] > max(trial["ranking_score"] or 0 for trial in others)
    best = answer("show", tmp_path / "run")["best"]
    assert best["number"] == 19 and best["device_matches_host"]
    assert len(answer("cross-validate", task, tmp_path / "run")["groups"]) == 10
    assert trials == answer("search", task, "--out", tmp_path / "whole", "--trials", 20)["trials"]

    task.write_text(task.read_text() + "ensembles = false\n")
    alone = answer("search", task, "--out", tmp_path / "alone", "--trials", 20)["trials"]
    assert not any(trial["members"] for trial in alone)


def test_of_perfect_scores_the_one_that_survives_changes_wins(tmp_path):
    """The labels differ a little in strength, and much in frequency."""
    random = np.random.default_rng(0)
    labels = np.arange(120) % 2
    phases = np.arange(64) * (0.4 + labels[:, None]) + random.uniform(0, 7, (120, 1))
    task = write_examples(tmp_path, ((1 + 0.1 * labels[:, None]) * np.sin(phases))[..., None], labels)
    features = ["variance = true", "centroid = true, features.zero_crossings = true, features.skew = true"]
    starts = [f'{{ model.backbone = "discriminant", features.{chosen} }}' for chosen in features]
    result = searched(task, f"[search]\nstarts = [{', '.join(starts)}]\n", trials=2)
    cheap, steady = result["trials"]
    assert cheap["score"] == steady["score"] == 1 and cheap["flash_bytes"] < steady["flash_bytes"]
    assert result["best"]["number"] == 1


@pytest.mark.parametrize("board", ["nucleo-f446re", "rp2040"])
@pytest.mark.parametrize("frames", [1, 2])
def test_an_envelope_spectrum_hears_how_often_a_bearing_strikes(tmp_path, board, frames):
    random = np.random.default_rng(0)
    labels, time = np.arange(100) % 2, np.arange(1024)
    strikes = 1 + np.sin(2 * np.pi * time / (40 + 20 * labels[:, None]) + random.uniform(0, 7, (100, 1)))
    task = write_examples(tmp_path, (strikes * random.normal(size=(100, 1024)))[..., None], labels)
    task.write_text(task.read_text().replace("nucleo-f446re", board))
    start = (
        f'model.backbone = "discriminant", features.frames = {frames}, features.averaged = true, features.'
    )
    starts = f"[search]\nstarts = [{{ {start}spectrum = true }}, {{ {start}envelope = true }}]\n"
    result = searched(task, starts, trials=2)
    assert result["trials"][0]["score"] < 0.7 and result["best"]["test"]["accuracy"] > 0.95
    assert result["best"]["device_matches_host"]


def test_order_tracking_tells_orders_apart_at_any_speed(tmp_path):
    random = np.random.default_rng(0)
    labels, speeds = np.arange(160) % 2, random.uniform(1000, 2500, (160, 1))
    shaking = np.sin(np.arange(256) * speeds * (5 + labels[:, None]) * 1e-4 + random.uniform(0, 7, (160, 1)))
    signals = np.stack([shaking + random.normal(0, 0.3, shaking.shape), speeds + 0 * shaking], -1)
    task = write_examples(tmp_path, signals, labels, 'columns = ["shaking", "rpm"]')
    start = 'model.backbone = "discriminant", model.input = "bands"'
    start += ", features.fft_size = 128, features.fft_bands = 64"
    starts = f'[search]\nstarts = [{{ {start}, features.speed_channel = "none" }}, {{ {start} }}]\n'
    result = searched(task, starts, trials=2)
    assert result["trials"][0]["score"] < 0.9 < result["best"]["test"]["accuracy"]
    assert (
        result["best"]["params"]["features.speed_channel"] == "rpm" and result["best"]["device_matches_host"]
    )


@pytest.mark.parametrize(
    "start",
    [
        'model.input = "bands", features.level = false, features.spread = true',
        'model.input = "features", features.centroid = true, features.crest_factor = true',
        'features.normalize = "window", training.warp = 0.1, training.colouring = 0.15',
        'model.input = "log_mel", features.normalize = "bands"',
    ],
    ids=["bands", "features", "window", "each_band"],
)
def test_sound_that_is_far_quieter_than_in_training(tmp_path, start):
    random = np.random.default_rng(0)
    time = np.arange(4096) / 8000
    for take in range(60):
        side, level = ("test", 300) if take >= 48 else ("train", random.uniform(3000, 9000))
        tone = np.sin(2 * np.pi * (500, 1900)[take % 2] * random.uniform(0.95, 1.05) * time) * (time > 0.25)
        (path := tmp_path / "data" / side / ("low", "high")[take % 2] / f"{take}.wav").parent.mkdir(
            parents=True, exist_ok=True
        )
        with wave.open(str(path), "wb") as clip:
            clip.setparams((1, 2, 8000, 0, "NONE", ""))
            clip.writeframes(np.int16(level * (tone + random.normal(0, 0.1, 4096))).tobytes())
    (task := tmp_path / "task.toml").write_text(f'[data]\npath = "data"\n{TARGET}')
    inputs = '[model]\ninput = ["mfcc", "log_mel", "bands", "features"]\n'
    best = searched(task, f'{inputs}[search]\nstarts = [{{ model.backbone = "ridge", {start} }}]\n')["best"]
    assert best["test"]["accuracy"] == 1 and best["device_matches_host"]


def test_a_task_that_sets_a_filter_gets_it_in_every_trial(tmp_path):
    task = write_task(tmp_path, '[features]\nfilter = "low_pass"\n')
    trials = answer("search", task, "--out", tmp_path / "run", "--trials", 6)["trials"]
    assert all(trial["params"]["features.filter"] == "low_pass" for trial in trials)


@pytest.mark.parametrize("board", ["nucleo-f446re", "rp2040"])
def test_kernels_joined_to_statistics_add_what_those_cannot_see(tmp_path, board):
    task = write_examples(tmp_path, *with_shapes(96))
    task.write_text(task.read_text().replace("nucleo-f446re", board))
    start = 'model.backbone = "ridge", features.variance = true'
    starts = f"[search]\nstarts = [{{ {start} }}, {{ {start}, features.random_kernels = true }}]\n"
    result = searched(task, starts, trials=2)
    assert result["trials"][0]["score"] < 0.7 and result["best"]["test"]["accuracy"] > 0.9
    assert result["best"]["device_matches_host"]


def test_several_labels_have_a_linear_baseline_with_sound_probabilities(tmp_path):
    random = np.random.default_rng(0)
    inputs = random.normal(size=(3000, 2))
    chances = 1 / (1 + np.exp(-inputs * [1, 3]))
    table = np.column_stack([inputs, random.uniform(size=chances.shape) < chances])
    np.savetxt(tmp_path / "rows.csv", table, "%g", ",", header="a,b,hot,wet", comments="")
    data = '[data]\npath = "rows.csv"\ntargets = ["hot", "wet"]\nwindow = 1\n[split]\nindependent = true\n'
    (task := tmp_path / "task.toml").write_text(f'kind = "multilabel"\n{data}{TARGET}')
    assert [baseline["name"] for baseline in searched(task, "")["baselines"]] == ["constant", "linear"]
    predictions = answer("predict", tmp_path / "run", tmp_path / "rows.csv")["predictions"]
    assert np.abs([prediction["outputs"] for prediction in predictions] - chances).mean() < 0.06


def test_a_lasting_fault_in_bands_is_found_by_their_means(tmp_path):
    """A row is a spectrum of 48 bands, and the faulty machine is a little louder in eight of them."""
    random = np.random.default_rng(0)
    for take in range(40):
        side, label = ("train", "normal") if take < 24 else ("test", ("normal", "worn")[take % 2])
        bands = random.normal(size=(100, 48)) + 0.7 * (label == "worn") * (np.arange(48) // 8 == 2)
        (path := tmp_path / "data" / side / label / f"{take}.npy").parent.mkdir(parents=True, exist_ok=True)
        np.save(path, np.float32(bands))
    data = '[data]\npath = "data"\nrate_hz = 30\nwindow = 5\nstride = 5\n'
    (task := tmp_path / "task.toml").write_text(f'kind = "anomaly"\n{data}{TARGET}')
    best = searched(task, '[model]\nbackbone = "gaussian"\n', trials=6)["best"]
    assert best["params"]["model.input"] == "features" and best["test"]["auc"] > 0.85


def test_clusters_find_a_fault_that_lies_between_two_normal_states(tmp_path):
    random = np.random.default_rng(0)
    for name, levels in ("train/normal", [-3, 3]), ("test/normal", [-3, 3]), ("test/stuck", [0]):
        (folder := tmp_path / "data" / name).mkdir(parents=True)
        rows = random.choice(levels, (400, 1)) + random.normal(0, 0.5, (400, 4))
        np.savetxt(folder / "rows.csv", rows, "%g", ",", header="a,b,c,d", comments="")
    aucs = []
    for clusters in 1, 4:
        task = f'kind = "anomaly"\n[data]\npath = "data"\nwindow = 1\n{TARGET}'
        (tmp_path / "task.toml").write_text(f'{task}[model]\nbackbone = "gaussian"\nclusters = {clusters}\n')
        best = answer("search", tmp_path / "task.toml", "--out", tmp_path / str(clusters), "--trials", 1)[
            "best"
        ]
        assert best["device_matches_host"]
        aucs.append(best["test"]["auc"])
    assert aucs[0] < 0.5 and aucs[1] > 0.99
