"""Scores `predict`'s path, and plain double integration. Usage: dead_reckoning.py DATA JOURNEY PATH.json"""

import json
import sys
from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation
from true_paths import Journey, Places, euroc, morpinet, root_mean_square


def aligned_error(estimate: Places, truth: Places, points: int) -> float:
    """Both start at the same place, and the first `points` give the heading."""
    estimate, truth = estimate - estimate[0], truth - truth[0]
    turn = np.vdot(estimate[: points + 1], truth[: points + 1])
    return root_mean_square(estimate * turn / abs(turn) - truth)


def double_integration(journey: Journey) -> float:
    """It is levelled by the first second's force, and given the true first velocity and its best heading."""
    known, second = ~np.isnan(journey.truth), round(journey.rate_hz)
    force, truth = journey.force[known], journey.truth[known]
    attitude = Rotation.align_vectors([[0, 0, 1]], [force[:second].mean(axis=0)])[0].as_matrix()
    level = []
    for step, reading in zip(
        Rotation.from_rotvec(journey.turning[known] / second).as_matrix(), force, strict=True
    ):
        attitude = attitude @ step
        level.append(complex(*attitude[:2] @ reading))
    coasted = (truth[second] - truth[0]) * np.arange(len(truth)) / second
    return aligned_error(np.cumsum(np.cumsum(level)) / second**2, truth - coasted, len(truth))


def main(data: Path, name: str, predicted: Path) -> None:
    journey = {"morpinet": morpinet, "euroc": euroc}[data.name](data, name)
    path = json.loads(predicted.read_text())["path"]
    path = [point for point in path if not np.isnan(journey.truth[point["row"]])]
    rows = [point["row"] for point in path]
    estimate = np.array([complex(point["east"], point["north"]) for point in path])
    per_second = journey.rate_hz / (rows[1] - rows[0])
    errors = {
        f"heading_{span}s_ate_m": aligned_error(estimate, journey.truth[rows], round(span * per_second))
        for span in (2, 5, 10)
    }
    print(json.dumps(errors | {"double_integration_ate_m": double_integration(journey)}))


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2], Path(sys.argv[3]))
