"""Rewrites a segment of comma2k19 as two journeys, of 40 s and of the rest. Usage: prepare.py SEGMENT OUT"""

import sys
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

TRAINING_S = 40
# Of WGS 84.
RADIUS_M, ECCENTRICITY_SQUARED = 6378137, 6.69437999014e-3


def in_degrees(centred: NDArray[np.float64]) -> NDArray[np.float64]:
    x, y, z = centred.T
    latitude = np.zeros_like(z)
    for _ in range(8):
        radius = RADIUS_M / np.sqrt(1 - ECCENTRICITY_SQUARED * np.sin(latitude) ** 2)
        latitude = np.arctan2(z + ECCENTRICITY_SQUARED * radius * np.sin(latitude), np.hypot(x, y))
    return np.asarray(np.rad2deg(np.column_stack([latitude, np.arctan2(y, x)])))


def main(segment: Path, out: Path) -> None:
    imu, gps, pose = (segment / part for part in ("processed_log/IMU", "processed_log/GNSS", "global_pose"))
    readings = np.hstack([np.load(imu / sensor / "value") for sensor in ("accelerometer", "gyro")])
    tables = {
        "imu": ("ax,ay,az,gx,gy,gz", imu / "gyro/t", readings),
        "truth": ("lat,lon", pose / "frame_times", in_degrees(np.load(pose / "frame_positions"))),
        "gps": ("lat,lon", gps / "live_gnss_ublox/t", np.load(gps / "live_gnss_ublox/value")[:, :2]),
    }
    cut = np.load(imu / "gyro/t")[0] + TRAINING_S
    for name, (header, times, values) in tables.items():
        table = np.column_stack([np.load(times), values])
        for journey, rows in ("train/start", table[:, 0] < cut), ("test/end", table[:, 0] >= cut):
            (out / journey).mkdir(parents=True, exist_ok=True)
            file = out / journey / f"{name}.csv"
            np.savetxt(file, table[rows], "%.8f", ",", header=f"time_s,{header}", comments="")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
