"""objective.detect and data.noise, on simulated words and falls."""

import json
from types import SimpleNamespace

import numpy as np
import pytest
from scipy.io import wavfile
from support import answer, run

RATE = 8000
WORD = [400, 2600, 900]  # Each syllable is a tone of that many hertz.
BOARD = '[target]\nboard = "nrf52840"\nram = "24KiB"\nflash = "64KiB"\n'


def syllables(pitches, random):
    time = np.arange(int(random.uniform(0.14, 0.18) * RATE)) / RATE
    voice = random.uniform(0.95, 1.05)
    return np.concatenate([np.sin(2 * np.pi * voice * hz * time) * np.hanning(len(time)) for hz in pitches])


def babble(count, random):
    return syllables(random.choice([250, 600, 1400, 1900, 3300], count), random)


def save(path, sound, rate=RATE):
    path.parent.mkdir(parents=True, exist_ok=True)
    wavfile.write(path, rate, np.rint(sound * 32767).astype(np.int16))


def write_clips(folder, label="hey-you", other="other"):
    """The word lies anywhere in two quiet seconds, and the other clips are babble throughout."""
    random = np.random.default_rng(0)
    for take in range(20):
        clip, word = random.normal(0, 2e-4, 2 * RATE), 0.3 * syllables(WORD, random)
        start = random.integers(RATE // 10, len(clip) - len(word) - RATE // 10)
        clip[start : start + len(word)] += word
        save(folder / f"clips/{label}/{take}.wav", clip)
        save(folder / f"clips/{other}/{take}.wav", 0.3 * babble(20, random)[: 2 * RATE])
    for take in range(3):
        save(folder / f"noise/hiss{take}.wav", random.normal(0, 0.05, (6 * 11025, take % 2 + 1)), 11025)


def write_task(folder, text):
    (folder / "task.toml").write_text(text + BOARD)
    return folder / "task.toml"


DETECT = '[data]\npath = "clips"\nnoise = "../noise"\n[objective]\ndetect = "hey-you"\n'


@pytest.fixture(scope="module")
def detector(tmp_path_factory):
    folder = tmp_path_factory.mktemp("detector")
    write_clips(folder)
    task = write_task(folder, DETECT + "[training]\nepochs = 20\n[model]\nfilters = 16\n")
    result = answer("search", task, "--out", folder / "run", "--trials", 1)
    return SimpleNamespace(folder=folder, run=folder / "run", best=result["best"], result=result)


@pytest.mark.slow
def test_a_detector_hears_its_word_at_any_level_and_nothing_else(detector, tmp_path):
    random = np.random.default_rng(1)
    parts, ends = [], []
    for gain in (0.5, 0.05, 0.005):
        parts += [gain * babble(20, random), np.zeros(2 * RATE), gain * syllables(WORD, random)]
        ends.append(sum(map(len, parts)) / RATE)
        parts += [np.zeros(3 * RATE), gain * syllables(WORD[:1], random), np.full(3 * RATE, gain)]
    stream = np.concatenate(parts)
    save(tmp_path / "stream.wav", stream + random.normal(0, 1e-4, len(stream)))
    events = answer("predict", detector.run, tmp_path / "stream.wav")["events"]
    assert [event["event"] for event in events] == 3 * ["hey-you"]
    assert [event["start_s"] for event in events] == pytest.approx(ends, abs=0.4)
    assert "#define MODEL_RULE_HEY_YOU 2" in (detector.run / "export/model.h").read_text()


@pytest.mark.slow
def test_a_detector_is_scored_by_events_and_hours(detector):
    test = detector.best["test"]
    assert (detector.result["metric"], detector.result["labels"]) == (
        "event_recall",
        ["background", "hey-you"],
    )
    [counts] = [part["measures"] for part in detector.best["test_by"]["event"]]
    assert test["event_recall"] == pytest.approx(counts["found"] / test["events"])
    assert test["event_recall"] > 0.9
    assert test["event_precision"] == pytest.approx(
        counts["found"] / (counts["found"] + counts["false_alarms"])
    )
    assert test["false_alarms_per_hour"] == pytest.approx(counts["false_alarms"] / test["hours"])
    # Seconds of distinct sound cannot show a rate of one an hour, however long they are mixed for.
    assert test["intervals"]["false_alarms_per_hour"][1] > 100
    assert detector.best["measures"]["false_alarms_per_hour"] <= 1
    assert "takes 3 hours of new recordings" in run("show", detector.run).stdout


def test_the_noise_may_lie_among_the_clips_and_is_no_label(tmp_path):
    write_clips(tmp_path)
    beside = answer("inspect", write_task(tmp_path, DETECT))
    (tmp_path / "noise").rename(tmp_path / "clips/noise")
    among = answer("inspect", write_task(tmp_path, DETECT.replace("../noise", "noise")))
    assert among["labels"] == beside["labels"] == {"background": 20, "hey-you": 20}
    assert among["events"] == beside["events"]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"hey-you"', '"hey-yuo"', 'Did you mean "hey-you"?'),
        ("../noise", "../noises", "task.toml:3: data.noise: "),
        ("[objective]", 'window = ["1s", "2s"]\n[objective]', "Give one length"),
        ("[objective]", '[rules]\ntext = "a = 1"\nevents = "e.csv"\n[objective]', "mixes its own events"),
        ("[data]", 'kind = "anomaly"\n[data]', 'only for kind = "classify"'),
        ("[objective]", '[split]\ntest_files = ["hey-you/*"]\n[objective]', "is left for training"),
    ],
)
def test_a_detector_that_cannot_be_made_says_why(tmp_path, old, new, message):
    write_clips(tmp_path)
    task = write_task(tmp_path, DETECT.replace(old, new))
    assert message in run("search", task, "--out", tmp_path / "run", status=2).stderr


@pytest.mark.slow
@pytest.mark.parametrize(
    ("other", "settings", "quiet"),
    [("other", 'noise = "../noise"', "other"), ("babble", 'background = "hush"', "hush")],
)
def test_a_plain_classifier_takes_the_quiet_around_a_word_for_background(tmp_path, other, settings, quiet):
    write_clips(tmp_path, other=other)
    model = '[model]\nbackbone = "cnn"\nfilters = 8\n[training]\nepochs = 30\n'
    task = write_task(tmp_path, f'[data]\npath = "clips"\nwindow = "0.6s"\n{settings}\n{model}')
    result = answer("search", task, "--out", tmp_path / "run", "--trials", 2)
    assert result["best"]["test"]["balanced_accuracy"] > 0.9
    save(tmp_path / "quiet.wav", np.r_[np.zeros(RATE), np.random.default_rng(2).normal(0, 2e-4, RATE)])
    predictions = answer("predict", tmp_path / "run", tmp_path / "quiet.wav")["predictions"]
    assert {prediction["label"] for prediction in predictions} == {quiet}


def test_words_with_no_label_for_silence_name_the_setting(tmp_path):
    write_clips(tmp_path, other="babble")
    assert "data.background" in json.dumps(answer("inspect", tmp_path / "clips")["warnings"])


def motion(seconds, random, fall_s=None):
    """Walking at 50 Hz. A fall is a jolt, after which the wearer lies still."""
    time = np.arange(seconds * 50) / 50
    axes = 0.3 * np.sin(2 * np.pi * random.uniform(1.5, 2) * time[:, None] + random.uniform(0, 6, 3)) + [
        0,
        0,
        1,
    ]
    if fall_s:
        at = int(fall_s * 50)
        axes[at:] = [1, 0, 0]
        axes[at : at + 12] += random.normal(0, 2.5, (12, 3))
    return np.column_stack([time, axes + random.normal(0, 0.02, axes.shape)])


def save_motion(path, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    np.savetxt(path, rows, "%.3f", ",", header="time_s,ax,ay,az", comments="")


def test_a_fall_is_found_within_its_recordings_and_reported_once(tmp_path):
    random = np.random.default_rng(0)
    for take in range(15):
        save_motion(tmp_path / f"data/fall/{take}.csv", motion(15, random, random.uniform(3, 11)))
        save_motion(tmp_path / f"data/walk/{take}.csv", motion(20, random))
    task = write_task(tmp_path, '[data]\npath = "data"\n[objective]\ndetect = "fall"\n')
    test = answer("search", task, "--out", tmp_path / "run", "--trials", 3)["best"]["test"]
    assert (test["events"], test["event_recall"], test["false_alarms_per_hour"]) == (3, 1, 0)
    save_motion(tmp_path / "day.csv", motion(60, random, 40))
    [event] = answer("predict", tmp_path / "run", tmp_path / "day.csv")["events"]
    assert 40 < event["start_s"] < 42.5


RULE = """text = '''
param sure = 0.7 in 0.5..0.999
still = peak_to_peak(magnitude(ax, ay, az)) < 0.3
output fall = (fall > sure) followed by still within 5s'''
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rule", "objective"), [(RULE, ""), ("", 'detect = "fall"'), (RULE, 'detect = "fall"')]
)
def test_marked_times_say_which_windows_are_falls(tmp_path, rule, objective):
    random = np.random.default_rng(0)
    marks = ["file,event,start_s"]
    for take in range(15):
        fall_s = random.uniform(5, 20)
        save_motion(tmp_path / f"data/fall/{take}.csv", motion(30, random, fall_s))
        save_motion(tmp_path / f"data/walk/{take}.csv", motion(30, random))
        marks.append(f"fall/{take}.csv,fall,{fall_s + random.uniform(-0.5, 0.5):.1f}")
    (tmp_path / "data/events.csv").write_text("\n".join(marks))
    settings = f'[rules]\nevents = "events.csv"\ntolerance = "4s"\n{rule}[objective]\n{objective}\n'
    aims = "[objective.aims]\nfalse_alarms_per_hour = { limit = 2 }\n"
    task = write_task(tmp_path, f'[data]\npath = "data"\n{settings}{aims}')
    windows = answer("inspect", task)["windows"]
    assert 10 * windows["fall"]["train"] < sum(counts["train"] for counts in windows.values())
    result = answer("search", task, "--out", tmp_path / "run", "--trials", 3)
    assert (result["metric"], result["best"]["test"]["event_f1"]) == ("event_recall", 1)
