"""Strategies, limits and objectives in a search for a program."""

import json
import sys

import numpy as np
import pytest
from support import answer, run, write_task

WIDE = '[model]\nbackbone = "mlp"\ninput = "raw"\nhidden_layers = 1\nsparsity = 0\n'
WIDE += "units = { low = 4, high = 400 }\n"


def search(folder, extra, *flags, out="run"):
    task = folder / "task.toml" if (folder / "task.toml").exists() else write_task(folder, extra)
    return answer("search", task, "--out", folder / out, "--jobs", 1, *flags)


@pytest.mark.slow
@pytest.mark.parametrize("strategy", ["mango", "evolution", "reinforce", "progressive", "grid"])
def test_each_strategy_ships_a_program_within_the_limits(tmp_path, strategy):
    extra = '[search]\nstarts = [{ model.input = "raw" }]\nevolution.population = 2\nmango.samples = 200'
    result = search(tmp_path, extra, "--strategy", strategy, "--trials", 6)
    assert result["best"]["device_matches_host"]
    assert result["best"]["flash_bytes"] <= 24 * 1024
    backbones = {trial["params"]["model.backbone"] for trial in result["trials"]}
    assert (backbones == {"freeform"}) == (strategy == "evolution")


@pytest.mark.parametrize("way", ["reject", "penalise", "repair", "preserve"])
def test_whatever_the_way_the_export_fits(tmp_path, way):
    starts = "starts = [{ model.units = 400 }, { model.units = 8 }]"
    result = search(tmp_path, f'{WIDE}[search]\nover_limit = "{way}"\n{starts}', "--trials", 2)
    first = result["trials"][0]
    assert (first["state"] == "infeasible") == (way in ("reject", "penalise"))
    assert (first["score"] is None) == (way == "reject")
    assert first["params"]["model.units"] in {"repair": range(100, 250), "preserve": [8]}.get(way, [400])
    assert result["best"]["flash_bytes"] <= 24 * 1024
    if first["state"] == "infeasible":
        run("export", tmp_path / "run", "--trial", 0, "--out", tmp_path / "c", status=2)


@pytest.mark.parametrize("way", ["reject", "preserve"])
def test_a_layer_too_wide_for_int8_does_not_end_the_search(tmp_path, way):
    starts = "starts = [{ data.window = 8000 }, { data.window = 32 }]"
    model = WIDE.replace("high = 400", "high = 8")
    task = write_task(tmp_path, f'{model}[search]\nover_limit = "{way}"\n{starts}')
    random = np.random.default_rng(0)
    for level, label in enumerate(["low", "high"]):
        (tmp_path / "long" / label).mkdir(parents=True)
        for take in range(4):
            rows = random.normal(level, 0.2, (8000, 9))  # 72,000 values, where a filter may have 65,536
            path = tmp_path / "long" / label / f"{take}.csv"
            np.savetxt(path, rows, "%.2f", ",", header=",".join("abcdefghi"), comments="")
    task.write_text(
        task.read_text().replace(
            "window = 32\nstride = 16", "window = [32, 8000]\nstride = 1000\nrate_hz = 50"
        )
    )
    result = search(tmp_path, "", "--data", tmp_path / "long", "--trials", 2)
    assert result["best"]["params"]["data.window"] == 32
    refused = [trial["state"] for trial in result["trials"] if "too many weights" in trial["detail"]]
    assert refused == (["failed"] if way == "reject" else [])


def test_the_least_energy_at_a_required_score(tmp_path):
    starts = ", ".join(
        f"{{ model.units = {units}, training.learning_rate = {rate}, features.variance = true }}"
        for units, rate in [(90, 0.02), (4, 5e-4), (40, 0.02)]
    )
    task = write_task(
        tmp_path,
        f"{WIDE}[search]\nstarts = [{starts}]\n[objective.aims]\nenergy = 1\nscore = {{ limit = 0.9 }}",
    )
    task.write_text(task.read_text().replace("epochs = 8", "epochs = 20").replace('"raw"', '"features"'))
    result = search(tmp_path, "", "--trials", 3)
    assert [trial["state"] for trial in result["trials"]] == ["complete", "infeasible", "complete"]
    assert result["best"]["number"] == 2


def test_a_measure_of_the_users_own(tmp_path):
    price = "import json; t = json.loads(input()); print(json.dumps({'price': -t['flash_bytes']}))"
    objective = f"[objective]\ncommand = {json.dumps([sys.executable, '-c', price])}\n"
    objective += "aims = { score = 1, price = 1 }"
    starts = "[search]\nstarts = [{ model.units = 20 }, { model.units = 60 }, { model.units = 8 }]\n"
    result = search(tmp_path, WIDE + starts + objective, "--trials", 3)
    assert result["best"]["params"]["model.units"] == 60
    assert result["best"]["measures"] == {"price": -result["best"]["flash_bytes"]}


@pytest.mark.parametrize(
    ("objective", "says"),
    [
        ("aims = { latncy = 1 }", '"latency"?'),
        ('aims = { ram = { limit = "2KiB" } }', "target.ram"),
        ('command = ["false"]\naims = { price = 1 }', "Correct objective.command"),
    ],
)
def test_a_mistaken_objective_is_named(tmp_path, objective, says):
    task = write_task(tmp_path, f"[objective]\n{objective}")
    assert says in run("search", task, "--out", tmp_path / "run", "--trials", 1, status=2).stderr


def test_the_report_explains_the_tuners_actions(tmp_path):
    starts = "[search]\nstarts = [{ model.units = 300 }, { model.units = 4 }]"
    result = search(tmp_path, WIDE + starts, "--strategy", "tuner", "--trials", 6)
    reasons = [trial["reason"] for trial in result["trials"] if trial["reason"]]
    assert any("underfits" in reason for reason in reasons)
    assert all(reason in (tmp_path / "run/report.html").read_text() for reason in reasons)
    assert "0.5::action(more_neurons" in (tmp_path / "run/tuner.pl").read_text()


def test_a_search_on_another_board_starts_from_what_still_fits(tmp_path):
    starts = "[search]\nstarts = [{ model.units = 150 }, { model.units = 30 }]"
    earlier = search(tmp_path, WIDE + starts, "--trials", 2, out="earlier")
    flags = ["--board", "nucleo-l476rg", "--flash", "12KiB", "--start-from", tmp_path / "earlier"]
    assert search(tmp_path, "", *flags, "--trials", 1)["best"]["params"] == earlier["trials"][1]["params"]
