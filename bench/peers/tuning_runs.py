"""One run of each optimiser on a problem."""

import json
import math
import os
import random
import subprocess
import tempfile
import time
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

from tuning_problems import Point, Problem

EVALUATIONS = 80
# As in its authors' own benchmark. At its default of 50,000 to 500,000 a run takes minutes.
MANGO_CANDIDATES = 5000


class Run:
    """Evaluates points, and keeps the time that the optimiser took between them."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.values: list[float] = []  # NaN where a point failed, or broke a constraint
        self.pauses: list[float] = []
        self.last_end: float | None = None

    def evaluate(self, point: Point) -> tuple[float, list[float]]:
        if self.last_end is not None:
            self.pauses.append(time.perf_counter() - self.last_end)
        value, constraints = self.problem.value(point), self.problem.constraints(point)
        self.values.append(value if all(c <= 0 for c in constraints) else math.nan)
        self.last_end = time.perf_counter()
        return value, constraints

    def best(self) -> float | None:
        return min((value for value in self.values if not math.isnan(value)), default=None)


def inline_toml(value: Any) -> str:
    if not isinstance(value, dict):
        return json.dumps(value)
    return "{ " + ", ".join(f"{key} = {inline_toml(item)}" for key, item in value.items()) + " }"


def motesmith(run: Run, seed: int, strategy: str = "bayes") -> None:
    """Through `motesmith tune`, whose command relays each point here. Its pauses include that command."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        lines = ['direction = "minimize"', "[params]"]
        lines += [f"{name} = {inline_toml(domain)}" for name, domain in run.problem.space.items()]
        (folder / "space.toml").write_text("\n".join(lines))
        for pipe in "ask", "tell":
            os.mkfifo(folder / pipe)
        relay = 'read -r point; echo "$point" >ask; read -r answer <tell; echo "$answer"'
        command = [os.environ["MOTESMITH"], "tune", "space.toml", "--out", "run", "--seed", str(seed)]
        command += ["--strategy", strategy, "--trials", str(EVALUATIONS), "--", "sh", "-c", relay]
        with subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL):
            for _ in range(EVALUATIONS):
                value, constraints = run.evaluate(json.loads((folder / "ask").read_text()))
                answer = {"score": value, "constraints": constraints}
                (folder / "tell").write_text(json.dumps(answer) + "\n")


def optuna_with(sampler: str, knows_conditions: bool) -> Callable[[Run, int], None]:
    """The Gaussian process would only draw a conditional parameter at random, so it is shown all of them."""

    def optimise(run: Run, seed: int) -> None:
        import optuna

        def objective(trial: Any) -> float:
            point: Point = {}
            for name, domain in run.problem.space.items():
                if knows_conditions and any(point.get(k) != v for k, v in domain.get("when", {}).items()):
                    continue
                if "choices" in domain:
                    point[name] = trial.suggest_categorical(name, domain["choices"])
                else:
                    suggest = trial.suggest_int if isinstance(domain["low"], int) else trial.suggest_float
                    point[name] = suggest(name, domain["low"], domain["high"], log=domain.get("log", False))
            value, constraints = run.evaluate(point)
            for index, constraint in enumerate(constraints):
                trial.set_constraint(f"c{index}", constraint)
            return value

        optuna.logging.set_verbosity(optuna.logging.ERROR)
        study = optuna.create_study(sampler=getattr(optuna.samplers, sampler)(seed=seed))
        study.optimize(objective, n_trials=EVALUATIONS)

    return optimise


def mango(run: Run, seed: int) -> None:
    """It takes no measured constraints, so a point that breaks one scores above all that do not."""
    import numpy as np
    from mango import Tuner
    from scipy import stats

    def values_of(domain: dict[str, Any]) -> Any:
        if "choices" in domain:
            return domain["choices"]
        low, high = domain["low"], domain["high"]
        if isinstance(low, int):
            return range(low, high + 1)
        return stats.loguniform(low, high) if domain.get("log") else stats.uniform(low, high - low)

    def penalised(point: Point) -> float:
        value, constraints = run.evaluate(point)
        excess = sum(max(c, 0) for c in constraints)
        return run.problem.ceiling * (1 + excess) if excess > 0 else value

    random.seed(seed)
    np.random.seed(seed)
    space = {name: values_of(domain) for name, domain in run.problem.space.items()}
    settings = {"num_iteration": EVALUATIONS - 2, "domain_size": MANGO_CANDIDATES, "log_progress": False}
    Tuner(space, lambda batch: list(map(penalised, batch)), settings).minimize()


OPTIMISERS = {
    "bayes": motesmith,
    "relay": lambda run, seed: motesmith(run, seed, "random"),  # what a trial takes with no model at all
    "random": optuna_with("RandomSampler", True),
    "tpe": optuna_with("TPESampler", True),
    "gp": optuna_with("GPSampler", False),
    "mango": mango,
}


def run_once(optimiser: str, problem: Problem, seed: int) -> Run:
    run = Run(problem)
    with warnings.catch_warnings(action="ignore"):
        OPTIMISERS[optimiser](run, seed)
    assert len(run.values) == EVALUATIONS
    return run
