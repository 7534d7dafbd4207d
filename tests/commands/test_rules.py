"""Rules, events, synthesis, layers and the user's own C, on simulated streams."""

import re
import subprocess

import numpy as np
import pytest
from support import STRICT_C, answer, run

RATE_HZ, LABELS = 20, ["rest", "shake", "slow wave"]
TASK = """[data]
path = "data"
files = "{group}.csv"
window = 10
stride = 10
[split]
test_groups = ["5"]
[target]
board = "nucleo-f446re"
[model]
backbone = "mlp"
[training]
epochs = 12
"""
ALARM = "param held = 6s in 1s..6s\noutput alarm = shake followed by rest for held within 7s\n"


def write_streams(folder):
    """An alarm is a rest of 3 s or more straight after a shake. Returns its times in each file."""
    random, alarms, lines = np.random.default_rng(0), {}, ["file,event,start_s"]
    (folder / "data").mkdir()
    for take in range(6):
        rows, before, alarms[take] = ["time_s,ax,ay,label"], "rest", []
        for _ in range(40):
            label = str(random.choice([other for other in LABELS if other != before]))
            seconds = 8 if label == "slow wave" else random.choice([1.5, 5])
            if (before, label, seconds) == ("shake", "rest", 5):
                alarms[take].append((len(rows) - 1) / RATE_HZ + 3)
            for x, y in random.normal(
                [3 * (label == "slow wave"), 0], 2 if label == "shake" else 0.1, (int(seconds * RATE_HZ), 2)
            ):
                rows.append(f"{(len(rows) - 1) / RATE_HZ},{x:.3f},{y:.3f},{label}")
            before = label
        (folder / f"data/{take}.csv").write_text("\n".join(rows))
        lines += [f"{take}.csv,alarm,{time}" for time in alarms[take]]
    (folder / "data/events.csv").write_text("\n".join(lines))
    return alarms


def task_with(folder, rules, settings='events = "events.csv"\n', task=TASK):
    (folder / "my.rules").write_text(rules)
    (folder / "task.toml").write_text(f'{task}[rules]\nfile = "my.rules"\n{settings}')
    return folder / "task.toml"


def search(folder, *arguments, trials=1, out="run"):
    best = answer("search", task_with(folder, *arguments), "--out", folder / out, "--trials", trials)["best"]
    assert best["device_matches_host"]
    return best


def predicted(folder):
    found = answer("predict", folder / "run", folder / "data/5.csv")
    assert found == answer("predict", folder / "run", folder / "data/5.csv", "--on", "emulator")
    return found


def streamed_by_firmware(folder, macro):
    """Of an export under another name, built as strictly as a user might."""
    run("export", folder / "run", "--out", folder / "c", "--name", "net")
    (folder / "c/main.c").write_text(
        '#include <stdio.h>\n#include "net.h"\nstatic uint64_t work[NET_WORKSPACE_BYTES / 8];\n'
        "int main(void) { net_state_t state; float x[2]; net_reset(&state);\n"
        "  while (fread(x, sizeof x, 1, stdin)) { const float *r = net_push(&state, work, x);\n"
        f'    if (r) printf("%.9g\\n", (double)r[{macro}]); }}\n  return net_self_test(work); }}\n'
    )
    subprocess.run(
        ["cc", *STRICT_C, *sorted((folder / "c").glob("*.c")), "-o", folder / "firmware"], check=True
    )
    samples = np.loadtxt(folder / "data/5.csv", np.float32, delimiter=",", skiprows=1, usecols=(1, 2))
    return samples, np.array(
        subprocess.check_output(folder / "firmware", input=samples.tobytes()).split(), np.float32
    )


def test_a_rule_is_tuned_scored_explained_and_exported(tmp_path):
    alarms = write_streams(tmp_path)[5]
    best = search(tmp_path, ALARM + "output level = mean(ay * ay) smoothed 2s\n")
    assert 1.5 < best["params"]["rules.held"] < 5
    assert f"held = {best['params']['rules.held']:.3g}s in" in best["rules"]
    assert best["rules"] == (tmp_path / "run/best.rules").read_text()
    assert "followed by rest" in (tmp_path / "run/report.html").read_text()

    found = predicted(tmp_path)
    starts = np.array([event["start_s"] for event in found["events"]])
    delays = [start - alarm for alarm in alarms for start in starts if abs(start - alarm) <= 1.5]
    test = best["test"]
    assert test["events"] == len(alarms) and best["score"] > 0.8
    assert (
        test["event_f1"] == pytest.approx(2 * len(delays) / (len(alarms) + len(starts)))
        and test["event_f1"] > 0.8
    )
    assert test["delay_s"] == pytest.approx(np.mean(delays))
    assert test["false_alarms_per_hour"] == pytest.approx(
        (len(starts) - len(delays)) * 7200 / len(found["predictions"])
    )

    explained = run("predict", tmp_path / "run", tmp_path / "data/5.csv", "--explain").stdout
    assert re.search(r"shake +false, and last true [\d.]+ s ago\n +rest +true for [\d.]+ s\n", explained)
    for name in "alarm", "level":
        values = streamed_by_firmware(tmp_path, f"NET_RULE_{name.upper()}")[1]
        assert values.tolist() == [prediction["rules"][name] for prediction in found["predictions"]]


def test_edited_rules_are_kept_and_a_resume_names_the_edit(tmp_path):
    write_streams(tmp_path)
    best, file = search(tmp_path, ALARM), tmp_path / "run/best.rules"
    file.write_text(best["rules"] + "# mine\n")
    again = ["search", tmp_path / "task.toml", "--out", tmp_path / "run", "--trials", 1]
    assert "best.rules is yours" in run(*again).stderr and file.read_text().endswith("# mine\n")
    task_with(tmp_path, ALARM + "output calm = rest\n")
    assert "the line `output calm = rest` was absent" in run(*again, status=2).stderr


@pytest.mark.slow
def test_a_limit_on_delay_steers_the_tuning(tmp_path):
    write_streams(tmp_path)
    rule = ALARM.replace("6s in", "4s in")
    free = search(tmp_path, rule)
    limited = search(
        tmp_path, rule, 'events = "events.csv"\n[objective.aims]\ndelay_s = { limit = -0.4 }\n', out="other"
    )
    assert limited["measures"]["delay_s"] <= -0.4 < free["measures"]["delay_s"]


@pytest.mark.slow
def test_a_trial_is_not_stopped_for_its_accuracy_on_windows(tmp_path):
    write_streams(tmp_path)
    starts = "[search]\nstarts = [{ features.mean = true }, { features.variance = true }]\njobs = 1\n"
    trials = answer(
        "search", task_with(tmp_path, ALARM, task=TASK + starts), "--out", tmp_path / "run", "--trials", 2
    )["trials"]
    assert trials[1]["measures"]["balanced_accuracy"] < trials[0]["measures"]["balanced_accuracy"] - 0.06
    assert [trial["score"] for trial in trials] == [trial["measures"]["event_f1"] for trial in trials]


@pytest.mark.slow
def test_an_event_of_the_test_data_alone_steers_nothing(tmp_path):
    write_streams(tmp_path)
    with (tmp_path / "data/events.csv").open("a") as events:
        events.write("\n5.csv,other,9")
    best = search(tmp_path, ALARM + "param level = 0.5 in 0.1..9.0\noutput other = mean(ax) > level\n")
    assert best["params"]["rules.level"] == 0.5 and best["test"]["f1 of other"] < 0.5


def test_a_synthesised_rule_can_be_searched_again_as_text(tmp_path):
    write_streams(tmp_path)
    found = search(tmp_path, "Steady = 1\nalarm_time1 = 2\noutput alarm = ?\n")
    assert (
        re.search(r"output alarm = .*is_shake.*is_rest", found["rules"]) and found["test"]["event_f1"] > 0.8
    )
    assert search(tmp_path, found["rules"], out="again")["test"]["event_f1"] > 0.8


@pytest.mark.slow
@pytest.mark.parametrize("reasoner", ["distilled", "learned"])
def test_a_network_stands_in_for_the_rules(tmp_path, reasoner):
    write_streams(tmp_path)
    best = search(tmp_path, ALARM, f'events = "events.csv"\nreasoner = "{reasoner}"\nhistory = "10s"\n')
    assert best["test"]["event_f1"] > 0.7 and predicted(tmp_path)["events"]
    assert ("f1_against_rules" in best["measures"]) == (reasoner == "distilled")
    assert not (tmp_path / "run/export/model_in_order.c").exists()


OWN_C = """#include <stdint.h>
void excess(const float *x, int32_t count, const float *params, float *state, float *out) {
  (void)state;
  out[0] = out[1] = 0;
  for (int32_t i = 0; i < count; ++i) out[x[i] < 0] += x[i] > params[0] || x[i] < -params[0] ? params[1] : 0;
}
void total(const float *x, int32_t count, const float *params, float *state, float *out) {
  (void)count, (void)params;
  *out = *state += x[0];
}
"""
FUNCTIONS = """[functions.excess]
source = "own.c"
outputs = 2
params = { level = { low = 0.5, high = 2.0 }, each = 2 }
[functions.total]
source = "own.c"
state = 1
"""


def test_own_c_is_a_feature_and_a_last_step(tmp_path):
    write_streams(tmp_path)
    (tmp_path / "data/events.csv").unlink()
    (tmp_path / "own.c").write_text(OWN_C)
    best = search(tmp_path, "feature big = excess(ay)\noutput sum_up = total(big[0])\n", FUNCTIONS, trials=2)
    samples, totals = streamed_by_firmware(tmp_path, "NET_RULE_SUM_UP")
    above = samples[:, 1] > np.float32(best["params"]["functions.excess.level"])
    assert totals.tolist() == (2 * np.cumsum(above)[9::10]).tolist()
    assert [p["rules"]["sum_up"] for p in predicted(tmp_path)["predictions"]] == totals.tolist()

    (tmp_path / "own.c").write_text(OWN_C.replace("*out = *state", "*out = *stat"))
    assert "own.c:9:" in run("search", tmp_path / "task.toml", "--out", tmp_path / "other", status=2).stderr


def write_table(folder, label_of, noise):
    random = np.random.default_rng(1)
    (folder / "data").mkdir()
    x = random.uniform(0, 10, (3000, 6))
    labels = label_of(x) ^ (random.random(len(x)) < noise)
    rows = [
        ",".join(f"{value:.3f}" for value in row) + (",yes" if yes else ",no")
        for row, yes in zip(x, labels, strict=True)
    ]
    (folder / "data/rows.csv").write_text("\n".join(["p,q,r,s,t,u,label", *rows]))
    return '[data]\npath = "data"\nwindow = 1\n[target]\nboard = "nucleo-f446re"\n'


@pytest.mark.slow
def test_a_layer_of_the_users_is_trained(tmp_path):
    task = write_table(tmp_path, lambda x: np.hypot(x[:, 0] - 4, x[:, 1] - 6) < 3.5, 0)
    layer = "layer away(x) {\n  weight centre[size(x)] = 0\n  return (x - centre) * (x - centre)\n}\n"
    linear = task + '[training]\nepochs = 25\n[model]\nbackbone = "mlp"\nhidden_layers = 0\ndropout = 0\n'
    assert search(tmp_path, layer, "", linear + 'layer = "away"\n')["test"]["accuracy"] > 0.94
    assert search(tmp_path, layer, "", linear, out="plain")["test"]["accuracy"] < 0.75


@pytest.mark.slow
def test_a_fuzzy_model_prints_the_planted_rule(tmp_path):
    def planted(x):
        return (x[:, 0] > 6) & (x[:, 1] <= 5) | (x[:, 2] > 4) & (x[:, 3] > 7)

    (tmp_path / "task.toml").write_text(write_table(tmp_path, planted, 0.1) + '[model]\nbackbone = "fuzzy"\n')
    ended = run("search", tmp_path / "task.toml", "--out", tmp_path / "run", "--trials", 1).stdout
    rule = re.search(r"learned_yes = (.*?)\n\n", ended, re.DOTALL)[1]
    clauses = {
        frozenset((n, s, round(float(t))) for n, s, t in re.findall(r"(\w) (>|<=) (\S+)", c))
        for c in rule.split(" or ")
    }
    assert clauses == {frozenset({("p", ">", 6), ("q", "<=", 5)}), frozenset({("r", ">", 4), ("s", ">", 7)})}
    assert "equals the host" in ended


@pytest.mark.parametrize(
    ("rules", "events", "expected"),
    [
        ("output alarm = shak for 1s", None, "my.rules:1:16: there is no class"),
        ("output other = shake", None, 'it has the event "alarm"'),
        ("output alarm = shake + 1", None, "is a number, and so no event"),
        (ALARM + "output more = ?", None, "my.rules:3:8: no training recording has this event"),
        (ALARM, "file,event,start_s\n9.csv,alarm,3", 'events.csv:2: no recording is called "9.csv"'),
        (ALARM, "file,event,start_s,end_s\n1,alarm,3,2", "events.csv:2: its times are not numbers in order"),
        (ALARM, "file,event,when\n1,alarm,3", "no column start_s"),
    ],
)
def test_inspect_names_mistakes(tmp_path, rules, events, expected):
    write_streams(tmp_path)
    if events:
        (tmp_path / "data/events.csv").write_text(events)
    assert expected in run("inspect", task_with(tmp_path, rules), status=2).stderr


def test_events_are_read_as_a_spreadsheet_saves_them(tmp_path):
    alarms = write_streams(tmp_path)
    file, task = tmp_path / "data/events.csv", task_with(tmp_path, ALARM)
    rows = [line.split(",") for line in file.read_text().splitlines()[1:]]
    lines = [f"{float(time):.2f}".replace(".", ",") + f";{event};{name}" for name, event, time in rows]
    file.write_text("\r\n".join(["Start (s);Event;File", *lines]), "utf-8-sig")
    counts = {"train": len(rows) - len(alarms[5]), "test": len(alarms[5])}
    assert answer("inspect", task)["events"] == {"alarm": counts}


def test_rules_inside_the_task_file_have_its_lines(tmp_path):
    write_streams(tmp_path)
    (tmp_path / "data/events.csv").unlink()
    (tmp_path / "task.toml").write_text(TASK + '[rules]\ntext = """\nok = rest\nbad = ok for\n"""\n')
    assert "task.toml:17:13: expected a value" in run("inspect", tmp_path / "task.toml", status=2).stderr
