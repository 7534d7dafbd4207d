"""The Python package and the installed C++ library. Neither can load into a process with no sanitizer."""

import gc
import html
import json
import math
import os
import pickle
import re
import signal
import subprocess
import sys
import threading

import numpy as np
import pandas as pd
import pytest
from harness import BIN, ROOT
from support import answer

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore::UserWarning")]

RANDOM = np.random.default_rng(0)
Y = np.array(["rest", 'a "wave"', "Schütteln"])[np.arange(90) % 3]
X = (
    RANDOM.normal(0, 0.2, (90, 32, 3))
    + (np.arange(90) % 3)[:, None, None] * (1 + np.sin(np.arange(32)))[:, None]
)
GROUPS = np.arange(90) // 15
QUICK = {"board": "nucleo-f446re", "trials": 2, "task": {"training": {"epochs": 100}}}


@pytest.fixture(scope="module")
def motesmith():
    sys.path.insert(0, str(BIN.parent / "python"))
    return __import__("motesmith")


@pytest.fixture(scope="module")
def study(motesmith):
    return motesmith.search(X, Y, GROUPS, rate_hz=50, channels=["ax", "ay", "az"], ram=8192, **QUICK)


def test_a_search_on_arrays_is_a_study_like_any_other(study, tmp_path):
    assert study.results == answer("show", study.folder)
    assert study.best["ram_bytes"] <= 8192 and study.best["device_matches_host"]
    # One whole group of 15 is tested.
    assert study.best["test"]["windows"] == 15
    assert (study.predict(X) == Y).mean() > 0.95
    assert (study.outputs(X[:4]) == study.outputs(X[:4], on="emulator")).all()
    header = (study.export(tmp_path / "c", name="wand") / "wand.h").read_text()
    assert re.findall(r"\ba[xyz]\b", header) == ["ax", "ay", "az"]


def test_trials_are_records_for_pandas(study):
    table = pd.DataFrame(study.trials)
    assert table["number"].tolist() == [0, 1]
    assert table["params.model.backbone"][study.best["number"]] == study.best["params"]["model.backbone"]
    assert study.best["number"] in [trial["number"] for trial in study.pareto]


def test_a_notebook_gets_the_whole_report_in_a_frame(motesmith, study):
    inner = study._repr_html_().partition('srcdoc="')[2].partition('"')[0]
    assert html.unescape(inner) == study.report()
    # Its folder is temporary, so only this object can export.
    assert "study.export(" in study.report() and "motesmith export" not in study.report()
    assert motesmith.Study(study.folder).report() == (study.folder / "report.html").read_text()


def test_a_regression_on_a_table_and_its_temporary_folder(motesmith):
    table = RANDOM.normal(size=(200, 4))
    settings = QUICK | {"task": {"kind": "regress"}}
    study = motesmith.search(table, 3 * table[:, 1], **settings)
    assert np.corrcoef(study.predict(table)[:, 0], table[:, 1])[0, 1] > 0.9
    folder = study.folder
    del study
    gc.collect()
    assert not folder.exists()


def test_mistakes_are_python_errors(motesmith, study):
    with pytest.raises(motesmith.InputError, match='Did you mean "nucleo-f446re"'):
        motesmith.search(X, Y, board="nucleo-f446")
    with pytest.raises(motesmith.NothingFits, match="RAM"):
        motesmith.search(X, Y, ram="16B", **QUICK)
    with pytest.raises(ValueError, match="X has 90 examples, but y"):
        motesmith.search(X, Y[1:], **QUICK)
    with pytest.raises(motesmith.InputError, match="2 columns"):
        study.predict(X[:, :, :2])


def test_a_data_frame_goes_by_its_headings_and_integer_labels_come_back(motesmith):
    numbers = np.array([10, 2, -1])[np.arange(90) % 3]
    table = pd.DataFrame({"level (cm)": X[:, :, 0].mean(1), "noise": RANDOM.normal(size=90)})
    study = motesmith.search(table, numbers, **QUICK)
    assert (study.predict(table) == numbers).mean() > 0.95
    assert (study.outputs(table.assign(more=1).iloc[:, ::-1]) == study.outputs(table.to_numpy())).all()
    with pytest.raises(ValueError, match="no column 'noise'"):
        study.predict(table.rename(columns={"noise": "other"}))
    expected, stored = study.outputs(table), pickle.dumps(study)
    del study
    gc.collect()
    assert (pickle.loads(stored).outputs(table) == expected).all()


def test_recordings_take_settings_and_predict_from_a_path_or_an_array(motesmith, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for index, example in enumerate(X):
        path = tmp_path / f"takes/{'abc'[index % 3]}/{index}.csv"
        path.parent.mkdir(parents=True, exist_ok=True)
        pd.DataFrame(example.astype(np.float32), columns=["ax", "ay", "az"]).to_csv(path, index=False)
    (tmp_path / "mine.toml").write_text((ROOT / "boards/nucleo-f446re.toml").read_text())
    task = QUICK["task"] | {"target": {"board": "mine.toml"}}
    study = motesmith.search("takes", rate_hz=50, task=task, trials=2, latency=0.1)
    assert "50 Hz" in (study.export("c") / "README.md").read_text()
    assert study.predict("takes/b/1.csv").tolist() == ["b"]
    assert (study.outputs(X[1:2]) == study.outputs("takes/b/1.csv")).all()
    with pytest.raises(ValueError, match=r"X\[None\]"):
        study.predict(X[1])


def test_an_anomaly_detector_needs_no_labels(motesmith):
    study = motesmith.search(X[::3], board="nucleo-f446re", trials=1, task={"kind": "anomaly"})
    assert set(study.predict(X[2::3])) == {"anomaly"}


@pytest.mark.parametrize("missing", [None, math.nan, pd.NA, " "])
def test_a_missing_label_or_group_is_no_class(motesmith, missing):
    gappy = pd.Series(Y, dtype=object)
    gappy[7] = missing
    with pytest.raises(ValueError, match=r"y\[7\] is"):
        motesmith.search(X, gappy, **QUICK)
    with pytest.raises(ValueError, match=r"groups\[7\] is"):
        motesmith.search(X, Y, gappy.tolist(), **QUICK)


def test_errors_speak_of_arguments_and_not_of_files_or_flags(motesmith):
    gappy = X.copy()
    gappy[5, 2, 1] = math.nan
    with pytest.raises(motesmith.InputError, match=r"^X\[5"):
        motesmith.search(gappy, Y, **QUICK)
    with pytest.raises(motesmith.InputError, match="board="):
        motesmith.search(X, Y)
    with pytest.raises(motesmith.InputError, match=r"^task: .*unit"):
        motesmith.search(X, Y, **QUICK | {"task": {"model": {"unit": 3}}})
    with pytest.raises(motesmith.InputError, match='"150%" is not a share'):
        motesmith.search(X, Y, load=1.5, **QUICK)
    with pytest.raises(TypeError, match="energy cannot be 200"):
        motesmith.search(X, Y, energy=200, **QUICK)
    with pytest.raises(TypeError, match="for a range"):
        motesmith.Tuner({"rate": (0.0, 1.0)})


@pytest.mark.parametrize("labels", [[" a", "b c", "e\u0301"], ["01", "2", "3.0"], [1.0, 2.0, 4.0]])
def test_the_classifier_gives_back_the_labels_that_it_got(motesmith, labels):
    from motesmith.sklearn import MotesmithClassifier

    y = np.array(labels)[np.arange(90) % 3]
    fitted = MotesmithClassifier(**QUICK | {"trials": 1}).fit(X, y)
    assert (fitted.predict(X) == y).mean() > 0.95
    assert (fitted.classes_[fitted.predict_proba(X).argmax(axis=1)] == y).mean() > 0.95


def test_a_detector_takes_params_and_a_calibration(motesmith, tmp_path):
    normal, moved = (RANDOM.normal(0, size, (200, 3)) for size in (1, 30))
    study = motesmith.search(normal, **QUICK | {"task": {"kind": "anomaly"}})
    scores = study.outputs(moved)
    assert (scores > 1).mean() > 0.9 > 0.1 > (study.outputs(moved, calibrate=moved[:100]) > 1).mean()
    assert np.array_equal(study.outputs(moved, params={"threshold": 4}), scores / 4)
    assert "threshold=4" in (study.export(tmp_path / "c", params={"threshold": 4}) / "model.h").read_text()


def test_a_study_is_retuned(motesmith, searched, tmp_path):
    task = tmp_path / "task.toml"
    text = searched.task.read_text().replace('"data"', json.dumps(str(searched.data)))
    task.write_text(text + '[rules]\ntext = "output waving = wave for 1s"\n')
    before = motesmith.Study(searched.run)
    after = before.retune(task, tmp_path / "run")
    assert "waving" in after.best["rules"]
    assert np.array_equal(after.outputs(searched.data), before.outputs(searched.data))


def test_other_threads_run_during_a_search(motesmith):
    """At this interval Python never takes its lock from a thread, so the search must give it up."""
    counts, is_over = [0], threading.Event()

    def count():
        while not is_over.wait(0.001):
            counts[0] += 1

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    counter, seen = threading.Thread(target=count), []
    counter.start()
    try:
        motesmith.search(X, Y, jobs=1, progress=lambda _: seen.append(counts[0]), **QUICK | {"trials": 5})
    finally:
        is_over.set()
        sys.setswitchinterval(interval)
    counter.join()
    assert seen[-1] - seen[0] > 20


def test_ctrl_c_interrupts_and_keeps_the_trials(searched, tmp_path):
    script = (
        "import motesmith, sys\nmotesmith.search(sys.argv[1], out=sys.argv[2], time='1h', progress=print)"
    )
    with subprocess.Popen(
        [sys.executable, "-uc", script, searched.task, tmp_path],
        env=os.environ | {"PYTHONPATH": str(BIN.parent / "python")},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as search:
        assert search.stdout.readline().startswith("trial")
        search.send_signal(signal.SIGINT)
        assert search.communicate()[1].endswith("KeyboardInterrupt\n")
    assert answer("show", tmp_path)["trials"]


def test_the_classifier_works_with_scikit_learn(motesmith):
    from motesmith.sklearn import MotesmithClassifier
    from sklearn.base import clone
    from sklearn.model_selection import cross_val_score

    numbers = np.array([10, 2, -1])[np.arange(90) % 3]
    fitted = clone(MotesmithClassifier(**QUICK)).fit(X, numbers, groups=GROUPS)
    assert fitted.classes_.tolist() == [-1, 2, 10]
    assert fitted.score(X, numbers) > 0.95
    assert (fitted.classes_[fitted.predict_proba(X).argmax(axis=1)] == fitted.predict(X)).all()
    expected, stored = fitted.predict_proba(X), pickle.dumps(fitted)
    del fitted
    assert (pickle.loads(stored).predict_proba(X) == expected).all()
    assert cross_val_score(MotesmithClassifier(**QUICK), X, numbers, cv=2).min() > 0.8


SPACE = {
    "x": {"low": -2.0, "high": 2.0},
    "kind": ["a", "b"],
    "n": {"low": 1, "high": 4, "when": {"kind": "b"}},
}


def bowl(x, kind, n=0):
    return math.nan if x < -1.5 else np.float32((x - 0.5) ** 2 + (n - 2) ** 2)


def test_a_python_objective_is_tuned_and_resumed(motesmith, tmp_path):
    first = motesmith.tune(bowl, SPACE, trials=10, seed=1, out=tmp_path).trials
    study = motesmith.tune(bowl, SPACE, trials=40, seed=1, out=tmp_path)
    assert (study.trials[:10], len(study.trials)) == (first, 40)
    assert study.best["score"] == pytest.approx(bowl(**study.best["params"]))
    assert study.best["score"] < 0.05
    assert all((trial["state"] == "failed") == (trial["params.x"] < -1.5) for trial in study.trials)


def test_ask_and_tell_in_any_order_until_the_space_is_spent(motesmith):
    with motesmith.Tuner({"n": {"low": 1, "high": 4}}, direction="maximize") as tuner:
        asked = list(iter(tuner.ask, None))
        assert sorted(trial.params["n"] for trial in asked) == [1, 2, 3, 4]
        for trial in reversed(asked):
            n = trial.params["n"]
            tuner.tell(trial, None if n == 1 else {"score": n, "constraints": [n - 3]})
        with pytest.raises(motesmith.InputError, match="has been told"):
            tuner.tell(asked[0], 1)
        study = tuner.study
    states = {trial["params.n"]: trial["state"] for trial in study.trials}
    assert states == {1: "failed", 2: "complete", 3: "complete", 4: "infeasible"}
    assert study.best["params"] == {"n": 3}


def test_the_cpp_example_builds_against_an_installation(searched, tmp_path):
    for words in (
        ["--install", BIN.parent, "--prefix", tmp_path / "prefix"],
        ["-S", ROOT / "examples/cpp", "-B", tmp_path / "build", f"-DCMAKE_PREFIX_PATH={tmp_path / 'prefix'}"],
        ["--build", tmp_path / "build"],
    ):
        subprocess.run(["cmake", *words], check=True, capture_output=True)
    example = tmp_path / "build/search_example"
    best = json.loads(subprocess.check_output([example, searched.task, tmp_path / "run"]))["best"]
    assert best["cost_source"] == "emulated"
    assert subprocess.run([example, tmp_path / "absent.toml", tmp_path / "other"]).returncode == 2
