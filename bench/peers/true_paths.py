"""MoRPINet's and EuRoC's journeys, read without Motesmith. A position is east + i north."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Reals = NDArray[np.float64]
Places = NDArray[np.complex128]


@dataclass
class Journey:
    rate_hz: float
    force: Reals
    turning: Reals  # rad/s
    truth: Places  # at each row of the IMU, or a NaN


def at_times(times: Reals, own_times: Reals, places: Places) -> Places:
    return np.asarray(np.interp(times, own_times, places, left=np.nan, right=np.nan), np.complex128)


def morpinet(folder: Path, drive: str) -> Journey:
    imu = np.load(folder / f"syncdata/imu/IMU_{drive}_1.npy")
    north, east, _ = np.load(folder / f"syncdata/rtk/ned_{drive}.npy").T
    truth = at_times(np.arange(len(imu)) / 120, np.arange(len(east)) / 10, east + 1j * north)
    return Journey(120, imu[:, :3], np.deg2rad(imu[:, 3:]), truth)


def euroc(folder: Path, flight: str) -> Journey:
    imu, truth = (
        np.loadtxt(folder / flight / "mav0" / name / "data.csv", delimiter=",")
        for name in ("imu0", "state_groundtruth_estimate0")
    )
    places = at_times(imu[:, 0], truth[:, 0], truth[:, 1] + 1j * truth[:, 2])
    return Journey(200, imu[:, 4:], imu[:, 1:4], places)


def root_mean_square(errors: Places) -> float:
    return float(np.sqrt(np.nanmean(np.abs(errors) ** 2)))
