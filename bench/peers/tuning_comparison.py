"""Runs `bayes`, sets it against the peers' stored scores, and times the Gaussian-process peers."""

import json
import math
import os
import statistics
import sys
from concurrent.futures import ProcessPoolExecutor
from importlib.metadata import version
from pathlib import Path

from scipy import stats
from tuning_problems import FAILING, PROBLEMS
from tuning_runs import run_once

STORE = Path(__file__).with_name("tuning_scores.json")
PACKAGES = ["arm-mango", "optuna", "torch", "numpy", "scipy", "scikit-learn", "xgboost-cpu"]
PEERS = ["random", "tpe", "gp", "mango"]
SEEDS = range(10)
# The peers are at their quickest with few parameters and no constraints.
TIMED = ["svm_iris", "surfaces", "hartmann"]

# By optimiser and problem, each seed's best value. None where no point met the constraints.
Scores = dict[str, dict[str, list[float | None]]]


def best_of(optimiser: str, problem: str, seed: int) -> float | None:
    return run_once(optimiser, PROBLEMS[problem], seed).best()


def over_seeds(pool: ProcessPoolExecutor, optimiser: str, problem: str) -> list[float | None]:
    print(optimiser, "on", problem, file=sys.stderr)
    return [run.result() for run in [pool.submit(best_of, optimiser, problem, seed) for seed in SEEDS]]


def peer_scores(pool: ProcessPoolExecutor, may_compute: bool) -> Scores:
    """Computing takes hours, so each result is stored as it comes."""
    versions = {package: version(package) for package in PACKAGES}
    stored = json.loads(STORE.read_text()) if STORE.exists() else {}
    scores: Scores = stored["scores"] if stored.get("versions") == versions else {peer: {} for peer in PEERS}
    for problem, peer in ((p, peer) for p in PROBLEMS for peer in PEERS if p not in scores[peer]):
        if not may_compute:
            sys.exit(f"{STORE} has no scores of {peer} on {problem} with these versions. Add --full.")
        scores[peer][problem] = over_seeds(pool, peer, problem)
        text = json.dumps({"versions": versions, "scores": scores})
        STORE.write_text(text.replace("], ", "],\n").replace("}, ", "},\n") + "\n")
    return scores


def regrets(scores: Scores, problem: str) -> dict[str, list[float]]:
    """Above the best that any run found. A run that found nothing counts as the worst of the others."""
    found = [value for each in scores.values() for value in each[problem] if value is not None]
    return {
        # Sums of the same fold accuracies in another order must still tie.
        optimiser: [
            round((max(found) if value is None else value) - min(found), 12) for value in each[problem]
        ]
        for optimiser, each in scores.items()
    }


def standing(scores: Scores) -> dict[str, float | str]:
    ranks: dict[str, list[float]] = {optimiser: [] for optimiser in scores}
    beaten = []
    for problem in PROBLEMS:
        each = regrets(scores, problem)
        means = {optimiser: round(statistics.fmean(values), 12) for optimiser, values in each.items()}
        print(f"{problem:22}", *(f"{name} {mean:<9.3g}" for name, mean in means.items()), file=sys.stderr)
        for optimiser, rank in zip(means, stats.rankdata(list(means.values())), strict=True):
            ranks[optimiser].append(float(rank))
        if any(
            stats.mannwhitneyu(each["bayes"], each[peer], alternative="greater").pvalue < 0.05
            for peer in PEERS
        ):
            beaten.append(problem)
    figures = {f"{optimiser}_mean_rank": statistics.fmean(each) for optimiser, each in ranks.items()}
    return {"best_or_tied_share": 1 - len(beaten) / len(PROBLEMS), "beaten_on": " ".join(beaten), **figures}


def suggestion_times() -> dict[str, float]:
    figures = {}
    for optimiser in "bayes", "relay", "gp", "mango":
        # The first run of each pays for its imports.
        runs = [run_once(optimiser, PROBLEMS[problem], 0) for problem in [TIMED[0], *TIMED]][1:]
        figures[f"{optimiser}_suggest_ms"] = 1e3 * statistics.fmean(p for run in runs for p in run.pauses)
    quicker = min(figures["gp_suggest_ms"], figures["mango_suggest_ms"])
    return figures | {"suggest_gain": quicker / figures["bayes_suggest_ms"]}


def late_successes() -> dict[str, float]:
    counts = [sum(not math.isnan(v) for v in run_once("bayes", FAILING, seed).values[-20:]) for seed in SEEDS]
    return {"late_success_share": statistics.fmean(counts) / 20, "late_success_least": min(counts) / 20}


def main() -> None:
    with ProcessPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        scores = peer_scores(pool, "--full" in sys.argv)
        scores["bayes"] = {problem: over_seeds(pool, "bayes", problem) for problem in PROBLEMS}
    print(json.dumps(standing(scores) | suggestion_times() | late_successes()))


if __name__ == "__main__":
    main()
