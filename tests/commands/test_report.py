"""The report, in headless Chromium. MOTESMITH_SCREENSHOTS names a folder for pictures of each page."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from harness import BIN
from journeys import write_journeys
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from support import answer, run, write_recordings
from test_constraints import LABELS, write_weather
from test_kinds import TARGET, write_table
from test_odometry import TASK as ODOMETRY
from test_rules import ALARM, task_with, write_streams
from test_tracking import TASK as TRACKING
from test_tracking import write_detected

MLP = '[model]\nbackbone = "mlp"\n[training]\nepochs = 8\n'
AWKWARD = "-it's $(a) <b>run"


class Browser:
    def __init__(self):
        options = webdriver.ChromeOptions()
        # Chromium's own sandbox cannot start in a container. No host name resolves, so it can reach nothing.
        for flag in "--headless", "--no-sandbox", "--disable-gpu", "--host-resolver-rules=MAP * ~NOTFOUND":
            options.add_argument(flag)
        options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
        self.driver = webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)

    def resize(self, width, height=900):
        metrics = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)

    def open(self, folder, has_scripts=True):
        """It must fetch nothing, log nothing, and fit both a phone and a desk."""
        self.driver.execute_cdp_cmd("Emulation.setScriptExecutionDisabled", {"value": not has_scripts})
        self.driver.get_log("performance")
        address = (folder / "report.html").as_uri()
        self.driver.get(address)
        events = [json.loads(entry["message"])["message"] for entry in self.driver.get_log("performance")]
        assert [event["method"] for event in events].count("Network.requestWillBeSent") == 1
        assert self.driver.get_log("browser") == []
        assert not re.search(r"\b(nan|inf)\b", self.driver.page_source)
        self.driver.execute_script("document.querySelectorAll('details').forEach(part => part.open = true)")
        for width in 390, 1400:
            self.resize(width)
            wide, room, high = self.driver.execute_script(
                "const page = document.documentElement;"
                "return [page.scrollWidth, page.clientWidth, page.scrollHeight]"
            )
            assert wide <= room
            if shots := os.environ.get("MOTESMITH_SCREENSHOTS"):
                self.resize(width, min(high, 9000))
                self.driver.save_screenshot(str(Path(shots) / f"{folder.parent.name}-{width}.png"))
        self.resize(1400)

    def all(self, selector):
        return self.driver.find_elements(By.CSS_SELECTOR, selector)

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map(found => found.textContent)"
        return self.driver.execute_script(script, selector)

    def table(self, title):
        """The rows of the table under a heading, by their first cells."""
        heading, *rows = self.driver.execute_script(
            "const heading = [...document.querySelectorAll('h3')].find(h => h.textContent == arguments[0]);"
            "const rows = [...heading.parentNode.querySelector('table').rows];"
            "return rows.map(row => [...row.cells].map(cell => cell.textContent))",
            title,
        )
        return {row[0]: dict(zip(heading, row, strict=False)) for row in rows}

    def shown_trial(self):
        (panel,) = self.all("[data-panel]:not([hidden])")
        return int(panel.get_attribute("data-panel"))


@pytest.fixture(scope="module")
def browser():
    started = Browser()
    yield started
    started.driver.quit()


def percent(share):
    return f"{100 * share:.1f}%"


def quantity(text):
    number, unit = text.split()
    return float(number) * {"B": 1, "KiB": 1024, "us": 1e-3, "ms": 1, "uJ": 1, "mJ": 1e3}[unit]


def opened(browser, folder, task=None):
    """The best of a search of one trial, whose report is then open."""
    if task:
        (folder / "task.toml").write_text(task)
    best = answer("search", folder / "task.toml", "--out", folder / "run", "--trials", 1)["best"]
    browser.open(folder / "run")
    return best


def test_the_numbers_are_the_jsons(browser, searched):
    browser.open(searched.run)
    best = searched.result["best"]
    test, labels = best["test"], searched.result["labels"]
    score, *costs = browser.texts(".card .value")
    assert score == percent(test["balanced_accuracy"])
    fields = ["ram_bytes", "flash_bytes", "latency_ms", "energy_uj"]
    assert list(map(quantity, costs)) == pytest.approx([best[field] for field in fields], rel=0.006)
    sources = [best["cost_source"], "linked", best["cost_source"], best["energy_source"]]
    assert browser.texts(".card .source")[1:] == sources
    share, state = re.fullmatch("(.*), with (.*) of state", browser.texts(".card .note")[1]).groups()
    assert share == f"{100 * best['ram_bytes'] / 8192:.0f}% of 8 KiB"
    assert quantity(state) == pytest.approx(best["state_bytes"], rel=0.006)
    confusion = browser.table("Confusion")
    assert [[int(confusion[truth][said]) for said in labels] for truth in labels] == test["confusion"]
    assert sum(int(row["Windows"]) for row in browser.table("By recording").values()) == test["windows"]
    layers = browser.table("Cycles by layer")
    cycles = sum(int(row["Cycles"].replace(",", "")) for row in layers.values())
    assert cycles == pytest.approx(best["stride_cycles"], rel=0.02) and "gathering" in layers
    assert set(layers) - {"gathering"} <= {title.split("\n")[0] for title in browser.texts(".node title")}
    assert (
        "f32[32,3]" in browser.texts(".node .shape") and browser.all(".edge") and browser.all("rect.buffer")
    )


def test_a_point_gives_the_command_that_exports_it(browser, searched, tmp_path):
    shutil.copytree(searched.run, tmp_path / AWKWARD)
    result = answer("search", searched.task, "--out", tmp_path / AWKWARD, "--trials", 6)
    browser.open(tmp_path / AWKWARD)
    best = result["best"]["number"]
    other = next(t["number"] for t in result["trials"] if t["state"] == "complete" and t["number"] != best)
    assert browser.shown_trial() == best and not browser.all("b")

    browser.all("label[for=flash]")[0].click()
    assert [view.is_displayed() for view in browser.all(".view")] == [False, False, True, False]
    (dot,) = browser.all(f'.flash [data-trial="{other}"]')
    ActionChains(browser.driver).move_to_element(dot).perform()
    assert browser.shown_trial() == other
    ActionChains(browser.driver).move_to_element(browser.all("h1")[0]).perform()
    assert browser.shown_trial() == best
    ActionChains(browser.driver).click(dot).move_to_element(browser.all("h1")[0]).perform()
    (command,) = browser.texts("[data-panel]:not([hidden]) .command")
    path = {"PATH": f"{Path(BIN).resolve()}:{os.environ['PATH']}"}
    subprocess.run(command, shell=True, check=True, cwd=tmp_path, env=os.environ | path)
    assert f"Trial {other}:" in (tmp_path / f"trial-{other}/model.h").read_text()

    visited = []
    for key in [Keys.HOME] + [Keys.RIGHT] * (len(browser.all(".flash [data-trial]")) - 1):
        ActionChains(browser.driver).send_keys(key).perform()
        visited.append(browser.shown_trial())
    sizes = [result["trials"][number]["flash_bytes"] for number in visited]
    assert set(result["pareto"]) <= set(visited) and sizes == sorted(sizes)
    assert browser.driver.get_log("browser") == []


def test_it_reads_with_scripts_off(browser, searched):
    browser.open(searched.run, has_scripts=False)
    assert not browser.all(".hint")
    browser.all("label[for=energy]")[0].click()
    assert browser.all(".view.energy")[0].is_displayed() and "Energy" in browser.texts(".trials th")
    assert browser.texts(".trials code") == [
        f"motesmith export run --trial {number} --out trial-{number}" for number in searched.result["pareto"]
    ]


@pytest.mark.slow
def test_anomalies(browser, tmp_path):
    write_recordings(tmp_path / "data/train", ["normal"], takes=10)
    write_recordings(tmp_path / "data/test", ["normal"], takes=6, seed=1)
    (tmp_path / "data/test/odd").mkdir()
    for take in range(3):
        rows = np.column_stack(
            [np.arange(96) / 50, np.random.default_rng(take).normal([0, 0, 9.8], 0.26, (96, 3))]
        )
        np.savetxt(
            tmp_path / f"data/test/odd/{take}.csv", rows, "%.3f", ",", header="time_s,ax,ay,az", comments=""
        )
    task = f'kind = "anomaly"\n[data]\npath = "data"\nwindow = 16\n{TARGET}[model]\nbackbone = "gaussian"\n'
    test = opened(browser, tmp_path, task)["test"]
    (curve,) = browser.all('[aria-label="ROC curve"] polyline')
    x, y = np.array([point.split(",") for point in curve.get_dom_attribute("points").split()], float).T / 100
    assert np.sum(np.diff(x) * (1 - (y[1:] + y[:-1]) / 2)) == pytest.approx(test["auc"], abs=0.002)
    low, high = map(percent, test["intervals"]["auc"])
    assert f"95% interval {low} to {high}" in browser.texts(".card .note")
    assert any(
        "new recordings, going by the 9 in the test data" in text for text in browser.texts("header td")
    )


@pytest.mark.slow
def test_several_labels(browser, tmp_path):
    truth = write_weather(tmp_path).astype(bool)
    opened(browser, tmp_path, f'{LABELS}{TARGET}{MLP}[[constraint]]\nrule = "icy implies cold"\n')
    found = answer("predict", tmp_path / "run", tmp_path / "data/test/rows.csv")["predictions"]
    said = np.array([prediction["outputs"] for prediction in found]) > 0.5
    recalls = (said & truth).sum(0) / truth.sum(0)
    table = browser.table("By label")
    assert [table[label]["Recall"] for label in ("wet", "cold", "icy")] == list(map(percent, recalls))
    assert {"wet", "cold", "icy"} <= set(browser.texts("figcaption"))


@pytest.mark.slow
def test_regression(browser, tmp_path):
    write_table(tmp_path / "data/train/rows.csv", 400, 0)
    truth = write_table(tmp_path / "data/test/rows.csv", 60, 1)
    data = '[data]\npath = "data"\nwindow = 1\ntargets = ["load", "wear"]\n'
    opened(browser, tmp_path, f'kind = "regress"\n{data}{TARGET}{MLP}')
    found = answer("predict", tmp_path / "run", tmp_path / "data/test/rows.csv")["predictions"]
    errors = np.abs([prediction["outputs"] for prediction in found] - truth).mean(0)
    table = browser.table("By target")
    assert [float(table[target]["MAE"]) for target in ("load", "wear")] == pytest.approx(
        errors, rel=2e-3, abs=1e-7
    )
    assert len(browser.all('[aria-label="wear"] circle')) == 60


@pytest.mark.slow
def test_events_and_subjects(browser, tmp_path):
    alarms = write_streams(tmp_path)[5]
    task_with(tmp_path, ALARM)
    best = opened(browser, tmp_path)
    assert browser.table("By subject")["5"]["Accuracy"] == percent(best["test"]["accuracy"])
    assert browser.table("By event")["alarm"]["F1"] == percent(best["test"]["event_f1"])
    assert len(browser.all(".strip rect.complete")) == len(alarms)
    events = answer("predict", tmp_path / "run", tmp_path / "data/5.csv")["events"]
    drawn = [float(text.split()[0]) for text in browser.texts(".strip rect.best")]
    assert drawn == pytest.approx([event["start_s"] for event in events], abs=0.11)


@pytest.mark.slow
def test_tracking(browser, tmp_path):
    for seed in range(2):
        write_detected(tmp_path / f"data/s{seed}", seed)
    opened(browser, tmp_path, TRACKING)
    (tmp_path / "tracks.txt").write_text(run("predict", tmp_path / "run", tmp_path / "data/s0").stdout)
    scores = answer("score-tracks", tmp_path / "data/s0/gt/gt.txt", tmp_path / "tracks.txt")
    row = browser.table("By sequence")["s0"]
    assert (row["MOTA"], int(row["Switches"])) == (percent(scores["mota"]), scores["switches"])
    assert len(browser.all('[aria-label$="centres of boxes"] polyline.underlay')) == 4


@pytest.mark.slow
def test_odometry(browser, tmp_path):
    write_journeys(tmp_path / "data", has_fixes=True, count=3)
    best = opened(browser, tmp_path, ODOMETRY + MLP)
    (row,) = browser.table("By journey").values()
    assert row["With fixes"] == browser.texts(".card .value")[0] == f"{best['test']['fused_ate_m']:.3g} m"
    assert best["test_by"]["journey"][0]["measures"]["ate_m"] == best["test"]["ate_m"]
    assert len(browser.all("polyline.fused")) == 3
