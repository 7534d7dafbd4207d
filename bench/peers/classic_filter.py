"""GPS and an IMU, fused with no network. Usage: classic_filter.py DATA TRAINING TESTING SETTLING_S OUT

It draws simulated fixes for every drive, and writes them as OUT/DRAW/DRIVE.csv, with the truth in
OUT/DRIVE.json. It tunes an extended Kalman filter on the training drives, and prints its error on the others:
over the whole of each, and after its first SETTLING_S seconds.
"""

import json
import sys
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from true_paths import Journey, Places, Reals, morpinet, root_mean_square

DRAWS, NOISE_M = 20, 1.5
ROWS_A_STEP, STEPS_A_FIX = 30, 20


def draw_fixes(journey: Journey, drive: str) -> Places:
    truth = journey.truth[~np.isnan(journey.truth)][:: ROWS_A_STEP * STEPS_A_FIX]
    noise = np.random.default_rng(ord(drive)).normal(0, NOISE_M, (DRAWS, len(truth), 2))
    return np.asarray(truth + noise @ np.array([1, 1j]))


def filter_error(journey: Journey, fixes: Places, settings: Reals, from_s: float) -> float:
    """A wheeled body goes where it points. The state is east, north, heading, speed and the gyroscope's bias.

    The settings are the first speed and bias, the share of the forward force that changes the speed, and the
    logarithms of eight deviations. It is given the true first heading.
    """
    first_speed, first_bias, push = settings[:3] * [1, 0.01, 0.1]
    spreads = np.exp(settings[3:])
    dt, truth = ROWS_A_STEP / journey.rate_hz, journey.truth[~np.isnan(journey.truth)][::ROWS_A_STEP]
    force, turning = (
        sensor[: (len(truth) - 1) * ROWS_A_STEP].reshape(-1, ROWS_A_STEP, 3).mean(axis=1)
        for sensor in (journey.force, journey.turning)
    )
    gravity = force.mean(axis=0)
    turns, pushes = turning @ gravity / np.linalg.norm(gravity), push * (force - gravity)[:, 0]
    turned = np.exp(1j * dt * np.cumsum(turns[:STEPS_A_FIX] - first_bias))
    heading = np.angle(np.vdot(turned, np.diff(truth[: STEPS_A_FIX + 1])))

    state = np.tile([0, 0, heading, first_speed, first_bias], (DRAWS, 1))
    covariance = np.tile(np.diag([1e4, 1e4, *spreads[:3]]) ** 2, (DRAWS, 1, 1))
    walk, slopes = np.diag(spreads[[3, 3, 4, 5, 6]] ** 2) * dt, np.tile(np.eye(5), (DRAWS, 1, 1))
    slopes[:, 2, 4] = -dt
    errors = []
    for step in range(len(turns)):
        if step % STEPS_A_FIX == 0:
            fix = fixes[:, step // STEPS_A_FIX]
            gain = covariance[:, :, :2] @ np.linalg.inv(covariance[:, :2, :2] + spreads[7] ** 2 * np.eye(2))
            state += np.einsum("dij,dj->di", gain, np.column_stack([fix.real, fix.imag]) - state[:, :2])
            covariance -= gain @ covariance[:, :2]
        turn = (turns[step] - state[:, 4]) * dt
        ahead = dt * np.column_stack([np.cos(state[:, 2] + turn / 2), np.sin(state[:, 2] + turn / 2)])
        slopes[:, :2, 2], slopes[:, :2, 3] = state[:, 3:4] * ahead[:, ::-1] * [-1, 1], ahead
        state[:, :2] += state[:, 3:4] * ahead
        state[:, 2] += turn
        state[:, 3] += pushes[step] * dt
        covariance = slopes @ covariance @ slopes.transpose(0, 2, 1) + walk
        errors.append(state[:, 0] + 1j * state[:, 1] - truth[step + 1])
    return float(np.mean([root_mean_square(draw) for draw in np.array(errors[int(from_s / dt) :]).T]))


def write_draws(out: Path, drive: str, journey: Journey, fixes: Places) -> None:
    (out / f"{drive}.json").write_text(json.dumps([[place.real, place.imag] for place in journey.truth]))
    times = np.arange(fixes.shape[1]) * STEPS_A_FIX * ROWS_A_STEP / journey.rate_hz
    for draw, places in enumerate(fixes):
        (out / str(draw)).mkdir(exist_ok=True)
        table = np.column_stack([times, places.real, places.imag])
        np.savetxt(out / f"{draw}/{drive}.csv", table, "%.4f", ",", header="time_s,east,north", comments="")


def main(data: Path, training: str, testing: str, settling_s: float, out: Path) -> None:
    journeys = {drive: morpinet(data, drive) for drive in training + testing}
    fixes = {drive: draw_fixes(journey, drive) for drive, journey in journeys.items()}
    for drive, journey in journeys.items():
        write_draws(out, drive, journey, fixes[drive])

    def error(settings: Reals, drives: str, from_s: float = 0) -> float:
        errors = [filter_error(journeys[drive], fixes[drive], settings, from_s) for drive in drives]
        return float(np.mean(errors))

    start = np.array([0.8, 0, 0, *np.log([0.3, 0.3, 0.005, 0.1, 0.01, 0.01, 1e-4, NOISE_M])])
    tuned = minimize(error, start, (training,), "L-BFGS-B", options={"maxfun": 250, "eps": 1e-4})
    figures = {"classic_ekf_ate_m": error(tuned.x, testing), "classic_ekf_training_ate_m": tuned.fun}
    print(json.dumps(figures | {"settled_classic_ekf_ate_m": error(tuned.x, testing, settling_s)}))


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2], sys.argv[3], float(sys.argv[4]), Path(sys.argv[5]))
