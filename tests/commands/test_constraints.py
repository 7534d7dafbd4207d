"""Constraints as users write them, on simulated data."""

import numpy as np
import pytest
from support import answer, run, write_recordings, write_task

TARGET = '[target]\nboard = "nucleo-f446re"\n'
MLP = '[model]\nbackbone = "mlp"\n'
LABELS = 'kind = "multilabel"\n[data]\npath = "data"\nwindow = 1\ntargets = ["wet", "cold", "icy"]\n'


def search(folder, task, trials=1, name="run"):
    (folder / "task.toml").write_text(task)
    best = answer("search", folder / "task.toml", "--out", folder / name, "--trials", trials)["best"]
    assert best["device_matches_host"]
    return best


def outputs(run_folder, *files):
    found = answer("predict", run_folder, *files)["predictions"]
    assert found == answer("predict", run_folder, *files, "--on", "emulator")["predictions"]
    return np.array([prediction["outputs"] for prediction in found])


def save(file, header, *columns):
    file.parent.mkdir(parents=True, exist_ok=True)
    np.savetxt(file, np.column_stack(columns), "%.5g", ",", header=header, comments="")


def write_weather(folder, rows=400):
    """Ice needs both wet and cold, but a fifth of the training labels say otherwise."""
    random = np.random.default_rng(0)
    for side in "train", "test":
        x = random.uniform(-1, 1, (rows, 2))
        icy = (x > 0).all(1) | ((side == "train") & (x[:, 0] > 0.5) & (x[:, 1] < 0))
        save(folder / f"data/{side}/rows.csv", "rain,frost,wet,cold,icy", x, x > 0, icy)
    return np.column_stack([x > 0, icy])


def rule(text, *more):
    return "\n".join(["[[constraint]]", f'rule = "{text}"', *more, ""])


def test_targets_may_be_words_and_one_that_never_changes_is_named(tmp_path):
    write_weather(tmp_path)
    (tmp_path / "task.toml").write_text(LABELS)
    plain = answer("inspect", tmp_path / "task.toml")
    file = tmp_path / "data/train/rows.csv"
    rows = np.loadtxt(file, delimiter=",", skiprows=1)

    def inspect_with(icy):
        lines = [f"{x},{y},{str(wet > 0).upper()},{cold > 0},{icy(ice)}" for x, y, wet, cold, ice in rows]
        file.write_text("\n".join(["rain,frost,wet,cold,icy", *lines]))
        return answer("inspect", tmp_path / "task.toml")

    assert inspect_with(lambda ice: "yes" if ice else "no") == plain
    assert "never change in the training data: icy" in inspect_with(lambda _: "no")["warnings"][0]


def test_multi_label_metrics_and_violations_are_those_of_the_predictions(tmp_path):
    truth = write_weather(tmp_path)
    test = search(tmp_path, LABELS + TARGET + MLP + rule("icy implies wet and cold", 'method = "none"'))[
        "test"
    ]
    said = outputs(tmp_path / "run", tmp_path / "data/test/rows.csv") > 0.5
    hits, errors = (said & truth).sum(0), (said != truth).sum(0)
    assert test["exact_match"] == pytest.approx((said == truth).all(1).mean())
    assert test["f1"] == pytest.approx(np.mean(2 * hits / (2 * hits + errors)))
    assert test["rule_violations"] == pytest.approx(np.mean(said[:, 2] & ~said[:, :2].all(1)))
    assert test["rule_violations"] > 0.05


@pytest.mark.parametrize("method", ["penalty", "lagrange", "augmented"])
def test_each_method_overrules_labels_that_break_a_rule(tmp_path, method):
    write_weather(tmp_path)
    constraint = rule("icy implies cold", 'name = "ice"', f'method = "{method}"', "weight = 8")
    best = search(tmp_path, LABELS + TARGET + MLP + constraint)
    assert best["test"]["ice_violations"] < 0.02 and best["test"]["f1"] > 0.8
    course = best["violations"]["ice"]
    assert len(course) == 20 and course[-1] < course[0] / 2
    assert "ice over the training" in (tmp_path / "run/report.html").read_text()


def test_a_decoded_rule_always_holds_even_against_the_inputs(tmp_path):
    write_weather(tmp_path)
    rules = rule("count(join(wet, cold, icy)) == 1", "decode = true", 'method = "none"')
    rules += rule("rain > 0.5 implies not wet", "decode = true", 'method = "none"')
    test = search(tmp_path, LABELS + TARGET + MLP + rules)["test"]
    file = tmp_path / "data/test/rows.csv"
    said, rain = outputs(tmp_path / "run", file), np.loadtxt(file, delimiter=",", skiprows=1)[:, 0]
    assert (said.sum(1) == 1).all() and not said[rain > 0.5, 0].any() and said[:, 0].any()
    assert test["rule_violations"] == test["rule2_violations"] == 0


def test_a_rule_teaches_from_unlabelled_rows_what_the_labelled_never_show(tmp_path):
    random = np.random.default_rng(0)
    for side, low in ("data/train", 0), ("data/test", -1), ("data/field", -1):
        x = random.uniform([-1, low], 1, (300, 2))
        labels = [] if side == "data/field" else [x[:, 0] > 0, x[:, 1] > -2, (x > 0).all(1)]
        save(tmp_path / side / "rows.csv", "rain,frost" + ",wet,cold,icy" * bool(labels), x, *labels)
    tables = TARGET + MLP + rule("icy implies frost > 0", "weight = 2")
    files = 'files = "{split}/rows.csv"\n'
    taught = search(tmp_path, LABELS + files + 'unlabelled = "field"\n' + tables)["test"]
    (tmp_path / "data/field/rows.csv").unlink()
    untaught = search(tmp_path, LABELS + files + tables, name="other")["test"]
    assert taught["rule_violations"] < untaught["rule_violations"] / 2


def test_a_regression_is_held_within_a_bound(tmp_path):
    for seed, side in enumerate(("train", "test")):
        x = np.random.default_rng(seed).uniform(0, 1, 400)
        save(tmp_path / f"data/{side}/rows.csv", "x,load", x, 1000 * x)
    task = 'kind = "regress"\n[data]\npath = "data"\nwindow = 1\ntargets = ["load"]\n' + TARGET + MLP
    best = search(
        tmp_path, task + "dropout = 0\n" + rule("load <= 700", 'method = "augmented"', "weight = 4")
    )
    loads = outputs(tmp_path / "run", tmp_path / "data/test/rows.csv")[:, 0]
    assert loads.max() < 740 and np.abs(loads - 1000 * x)[x < 0.5].max() < 100
    assert best["test"]["rule_violations"] == pytest.approx(np.mean(loads > 700))


def test_a_rate_of_violation_is_a_limit_of_the_search(tmp_path):
    write_weather(tmp_path)
    task = LABELS + TARGET + MLP + rule("icy implies cold", 'method = "none"')
    (tmp_path / "task.toml").write_text(task + "[objective.aims]\nrule_violations = { limit = 0.01 }")
    refusal = run("search", tmp_path / "task.toml", "--out", tmp_path / "run", "--trials", 1, status=3)
    assert "rule_violations: it is 0.2" in refusal.stderr and "window" not in refusal.stderr


def test_a_rule_over_time_is_judged_on_streams(tmp_path):
    task = write_task(tmp_path, rule("not (shake for 1s)", 'method = "none"'))
    best = search(tmp_path, task.read_text().replace("epochs = 8", "epochs = 100"))
    # A recording gives five results, and a second is three of them.
    assert best["test"]["rule_violations"] == pytest.approx(1 / 3 * 3 / 5, abs=0.05)
    assert best["measures"]["rule_violations"] == pytest.approx(1 / 3 * 3 / 5, abs=0.05)


def test_a_rare_class_gets_the_recall_that_is_asked_for(tmp_path):
    random = np.random.default_rng(0)
    for side, faults in ("train", 150), ("test", 1000):
        for label, rows, shift in ("fault", faults, 1.5), ("sound", 3000, 0):
            save(tmp_path / f"data/{side}/{label}/rows.csv", "a,b", random.normal(shift, 1, (rows, 2)))
    data = '[data]\npath = "data"\nwindow = 1\n[[constraint]]\nauc = "fault"\nrecall = 0.9\n'
    best = search(tmp_path, data + TARGET + MLP)
    test = best["test"]
    # The classes are 2.12 deviations apart, so the best AUC is 0.933, and the best rate at that recall 0.2.
    assert test["auc"] == pytest.approx(0.933, abs=0.02)
    assert test["fpr_at_recall"] == pytest.approx(0.2, abs=0.05)
    assert test["recall"] == pytest.approx(0.9, abs=0.06)
    assert best["score"] == pytest.approx(test["balanced_accuracy"], abs=0.04)
    fired = outputs(tmp_path / "run", tmp_path / "data/test/fault/rows.csv")[:, 0] >= 0.5
    assert fired.mean() == pytest.approx(test["recall"])


@pytest.mark.parametrize("loudness", [5, 40])
def test_woods_answers_unknown_where_confidence_does_not(tmp_path, loudness):
    random = np.random.default_rng(0)
    centres = {"left": [-2, 0], "right": [2, 0], "unknown": [loudness, 5]}

    def cloud(label):
        return random.normal(centres[label], 0.5, (200, 2))

    for side, label in ("train", "left"), ("train", "right"), *(("test", label) for label in centres):
        save(tmp_path / f"data/{side}/{label}/rows.csv", "a,b", cloud(label))
    save(tmp_path / "field/rows.csv", "a,b", random.permutation(np.vstack([*map(cloud, centres)])))
    data, tables = '[data]\npath = "data"\nwindow = 1\n', f"{TARGET}{MLP}[[constraint]]\n"
    woods = search(tmp_path, f'{data}unlabelled = "../field"\n{tables}unknown = "woods"')["test"]
    assert woods["unknown_fpr95"] < 0.05 and woods["known_accuracy"] > 0.99 and woods["known_refused"] < 0.15
    refused = outputs(tmp_path / "run", tmp_path / "data/test/unknown/rows.csv").argmax(1) == 2
    assert refused.mean() == pytest.approx(woods["unknown_recall"]) and refused.mean() > 0.95
    assert '"unknown"' in (tmp_path / "run/export/model.c").read_text()
    for score in "softmax", "energy":
        assert (
            search(tmp_path, f'{data}{tables}unknown = "{score}"', name=score)["test"]["unknown_fpr95"] > 0.5
        )


@pytest.mark.parametrize("backbone", ["mlp", "bonsai", "protonn"])
def test_training_against_an_attack_gives_up_a_brittle_clue(tmp_path, backbone):
    """Thirty faint clues tell the label, and an attack turns them all. One strong clue is a little noisy."""
    random = np.random.default_rng(0)
    for side in "train", "test":
        for label, sign in ("down", -1), ("up", 1):
            x = np.hstack([random.normal(1.5 * sign, 1, (300, 1)), random.normal(0.3 * sign, 1, (300, 30))])
            save(tmp_path / f"data/{side}/{label}/rows.csv", ",".join(f"c{i}" for i in range(31)), x)
    task = f'[data]\npath = "data"\nwindow = 1\n{TARGET}[model]\nbackbone = "{backbone}"\n'
    task += '[[constraint]]\nattack = "pgd"\nbound = 0.4\n'
    plain = search(tmp_path, task + 'method = "none"')["test"]
    robust = search(tmp_path, task + "weight = 4", name="robust")["test"]
    assert plain["attacked_accuracy"] + 0.05 < robust["attacked_accuracy"] < robust["accuracy"]
    assert robust["attacked_accuracy"] <= robust["agreement"]


def test_an_attack_reaches_the_readings_through_features_and_a_tcn(tmp_path):
    write_recordings(tmp_path / "data")
    task = f'[data]\npath = "data"\nwindow = 32\n{TARGET}[[constraint]]\nattack = "fgsm"\nmethod = "none"\n'
    for index, model in enumerate((MLP, '[model]\nbackbone = "tcn"\ninput = "raw"\n')):
        slight, gross = (
            search(tmp_path, f"{task}bound = {bound}\n{model}", name=f"{index}_{bound}")["test"]
            for bound in (0.001, 3)
        )
        assert slight["attacked_accuracy"] > 0.9 and gross["attacked_accuracy"] < 0.7


@pytest.mark.parametrize(
    ("tables", "message"),
    [
        (rule("rest and wave", 'name = "both"'), 'task.toml:12: constraint.rule: for "both", no'),
        (rule("rest or wav"), 'Did you mean "wave"?'),
        (rule("rest for 1s"), 'Set method = "none"'),
        (rule("rest > 0.2", "decode = true"), "rule is not plain logic"),
        (rule("rest", 'method = "none"', "weight = 2"), "this has no effect"),
        (rule("rest", 'method = "alm"'), "augmented"),
        ('[constraint]\nrule = "rest"', "two pairs of brackets"),
        ("[[constraint]]\nweight = 2", "no rule, auc, unknown or attack"),
        ('[[constraint]]\nauc = "wav"', 'Did you mean "wave"?'),
        ('[[constraint]]\nauc = "wave"\nrecall = 98', "such as 0.98"),
        ('[[constraint]]\nunknown = "woods"', "data.unlabelled"),
        ('[[constraint]]\nattack = "pgd"', "constraint.bound: missing"),
        ('[[constraint]]\nattack = "pgd"\nbound = 0.1\n[model]\nbackbone = "forest"', "has no gradient"),
        ('[[constraint]]\nauc = "wave"\n[model]\nbackbone = "forest"', "has no gradient"),
    ],
)
def test_a_constraint_that_cannot_work_is_refused_before_any_trial(tmp_path, tables, message):
    task = write_task(tmp_path, tables)
    assert message in run("search", task, "--out", tmp_path / "run", "--trials", 1, status=2).stderr
    assert not (tmp_path / "run/study.db").exists()
