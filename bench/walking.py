"""Odometry of real walkers: with a sensor on the head, and with a phone and its GPS."""

import shutil
import statistics
import tempfile
from pathlib import Path

import numpy as np
from harness import Figures, example_task, unpack, with_tables
from side_by_side import Job, search_all

SEEDS = 3
# The first network that a search tries, with fixed epochs, so that only its inputs differ between the arms.
BACKBONE = '[model]\nbackbone = "cnn"\ninput = "raw"\n[training]\nepochs = 4\n[features]\n'
ARMS = {"physics": "", "no_physics": 'physics = "none"', "no_attitude": 'attitude = "fixed"'}
SPAN_ROWS = 100  # 10 s of ARKit's track


def reference_gap(walk: Path) -> float:
    """The relative error of ARKit's track against the reference, each span turned to fit the one before."""
    imu, arkit = (np.loadtxt(walk / name, delimiter=",", skiprows=1) for name in ("imu.csv", "arkit.csv"))
    arkit = arkit[(arkit[:, 0] >= imu[0, 0]) & (arkit[:, 0] <= imu[-1, 0])]
    truth = np.interp(arkit[:, 0], imu[:, 0], imu[:, 7] + 1j * imu[:, 8])
    track = arkit[:, 1] + 1j * arkit[:, 2]
    errors, turn = [], 0j
    for now in range(SPAN_ROWS, len(track) - SPAN_ROWS, SPAN_ROWS // 4):
        before, after = now - SPAN_ROWS, now + SPAN_ROWS
        if not turn or abs(truth[now] - truth[before]) > 2.5:
            turn = complex(np.vdot(track[before:now] - track[before], truth[before:now] - truth[before]))
        if turn:
            errors.append(abs(turn / abs(turn) * (track[after] - track[now]) - (truth[after] - truth[now])))
    return float(np.sqrt(np.mean(np.square(errors))))


def measure(full: bool) -> Figures:
    seeds = range(SEEDS if full else 1)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        hinnet, advio = unpack("hinnet", folder), unpack("advio", folder)
        indoors = shutil.copytree(advio, folder / "no_fixes", ignore=shutil.ignore_patterns("gps.csv"))
        every_fix = example_task("advio", {"every = 30": ""})
        tasks = {
            "hinnet": (example_task("hinnet", {}), hinnet),
            "advio": (every_fix, indoors),
            "rare_gps": (example_task("advio", {}), advio),
            "full_gps": (every_fix, advio),
        }
        jobs = {
            (name, seed): Job(task, ("--data", data, "--seed", seed))
            for name, (task, data) in tasks.items()
            for seed in seeds
        }
        for arm, setting in ARMS.items():
            task = example_task("hinnet", with_tables(BACKBONE + setting) | {'time = "3m"': "trials = 1"})
            jobs |= {(arm, seed): Job(task, ("--data", hinnet, "--seed", seed)) for seed in range(SEEDS)}
        winners = {key: found["best"] for key, found in zip(jobs, search_all(jobs.values()), strict=True)}
        gaps = [reference_gap(advio / walk) for walk in ("03", "11", "18", "21")]

    def mean(name: str, figure: str, part: str = "test") -> float:
        return statistics.fmean(best[part][figure] for (own, _), best in winners.items() if own == name)

    figures: Figures = {}
    for name in "hinnet", "advio":
        figures |= {f"{name}_{error}": mean(name, error) for error in ("rte_m", "ate_m")}
        figures[f"{name}_validation_rte_m"] = mean(name, "rte_m", "measures")
    for name in "rare_gps", "full_gps":
        figures[f"{name}_ate_m"] = mean(name, "fused_ate_m")
        figures[f"{name}_held_m"] = mean(name, "gps_ate_m")
        figures[f"{name}_coverage"] = mean(name, "coverage")
    for name in "physics", "attitude":
        figures[f"{name}_gain"] = mean(f"no_{name}", "rte_m") / mean("physics", "rte_m")
        figures[f"{name}_validation_gain"] = mean(f"no_{name}", "rte_m", "measures") / mean(
            "physics", "rte_m", "measures"
        )
    for cost in "ram_bytes", "flash_bytes", "cpu_load":
        figures[f"most_{cost}"] = max(best[cost] for best in winners.values())
    return figures | {"arkit_rte_m": statistics.fmean(gaps)}
