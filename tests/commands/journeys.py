"""A simulated cart that shakes more as it goes faster, and a program's exported C as a library."""

import ctypes
import re
import subprocess

import numpy as np
from scipy.spatial.transform import Rotation
from support import STRICT_C

RATE_HZ, BIAS_DPS = 50, 0.8
WHITE_NOISE = np.array([0.02, 0.03, 0.04, 0.1, 0.2, 0.3])
MOUNT = Rotation.from_euler("xy", [12, -7], degrees=True)


def drive(seed, seconds=80):
    """Times, positions, headings and readings. It rests for the first 16 s, and again from 50 s to 58 s."""
    random = np.random.default_rng(seed)
    time = np.arange(seconds * RATE_HZ) / RATE_HZ
    moving = np.clip(np.minimum(time - 16, np.maximum(50 - time, time - 58)), 0, 1)
    speed = moving * (1.2 + 0.7 * np.sin(0.31 * time + random.uniform(0, 6)))
    turn = moving * 0.25 * np.sin(0.4 * time + random.uniform(0, 6))
    heading = random.uniform(0, 6) + np.cumsum(turn) / RATE_HZ
    position = np.cumsum(speed * np.exp(1j * heading)) / RATE_HZ
    force = np.column_stack([0 * time, speed * turn, 9.81 + speed * np.sin(2 * np.pi * 4 * time)])
    rates = np.outer(np.rad2deg(turn) + BIAS_DPS, [0, 0, 1])
    readings = np.hstack([MOUNT.apply(force), MOUNT.apply(rates)])
    return time, position, heading, readings + random.normal(0, WHITE_NOISE, readings.shape)


def save(file, header, *columns, form="%.10f"):
    file.parent.mkdir(parents=True, exist_ok=True)
    np.savetxt(file, np.column_stack(columns), form, ",", header=header, comments="")


def write_journeys(folder, has_fixes=False, count=4):
    """Each file has its own rate, unit of time and first moment. The last journey is the test's."""
    for seed in range(count):
        time, position, _, readings = drive(seed)
        own = folder / ("test" if seed == count - 1 else "train") / f"run{seed}"
        save(own / "imu.csv", "time_ms,ax,ay,az,gx,gy,gz", 1000 * (time + 500), readings, form="%.4f")
        save(own / "truth.csv", "time,north,east", time[::10] + 500, position.imag[::10], position.real[::10])
        if has_fixes:
            seen = position[7::100] + np.random.default_rng(seed).normal(0, 1, (len(time) // 100, 2)) @ [
                1,
                1j,
            ]
            speeds = np.abs(np.gradient(position))[7::100] * RATE_HZ
            save(
                own / "gps.csv", "time,east,north,speed", time[7::100] + 500.001, seen.real, seen.imag, speeds
            )
    return folder


def tangent_plane(origin, degrees):
    def centred(latitude, longitude):
        radius = 6378137 / np.sqrt(1 - 6.69437999014e-3 * np.sin(latitude) ** 2)
        ring = radius * np.cos(latitude) * np.exp(1j * longitude)
        return np.array([ring.real, ring.imag, radius * (1 - 6.69437999014e-3) * np.sin(latitude)])

    latitude, longitude = np.deg2rad(origin)
    east = [-np.sin(longitude), np.cos(longitude), 0]
    north = [-np.sin(latitude) * np.cos(longitude), -np.sin(latitude) * np.sin(longitude), np.cos(latitude)]
    return np.array([east, north]) @ (centred(*np.deg2rad(degrees)) - centred(latitude, longitude))


class Firmware:
    def __init__(self, export):
        library = export / "model.so"
        subprocess.run(
            ["cc", *STRICT_C, "-O2", "-shared", "-fPIC", *export.glob("*.c"), "-o", library], check=True
        )
        self.c = ctypes.CDLL(library)
        header = (export / "model.h").read_text()
        self.macros = {name: int(value) for name, value in re.findall(r"#define MODEL_(\w+) (\d+)\b", header)}
        self.workspace = (ctypes.c_uint64 * (self.macros["WORKSPACE_BYTES"] // 8))()
        self.state = (ctypes.c_uint64 * 4096)()
        self.c.model_reset(self.state)

    def call(self, name, count, *arguments):
        function = getattr(self.c, f"model_{name}")
        function.restype = ctypes.POINTER(ctypes.c_float)
        values = function(*arguments)
        return np.ctypeslib.as_array(values, [count]) if values else None

    def run(self, window):
        self.call("input", window.size, self.workspace)[:] = window.ravel()
        return self.call("run", self.macros["OUTPUT_COUNT"], self.workspace).astype(float)

    def give(self, name, values):
        floats = (ctypes.c_float * len(values))(*values)
        result = self.call(name, self.macros["RESULT_COUNT"], self.state, self.workspace, floats)
        if result is None:
            return None
        states, result = self.macros["STATE_COUNT"], result.astype(float)
        return result[:states], result[states:-1].reshape(states, states), result[-1]
