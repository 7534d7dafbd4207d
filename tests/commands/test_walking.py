"""Odometry of a simulated walker, whose sensor nods and whose gyroscope is biased."""

import ctypes

import numpy as np
import pytest
from journeys import RATE_HZ, Firmware, drive, save
from scipy.spatial.transform import Rotation
from support import answer, run

TASK = """kind = "odometry"
target.board = "nucleo-f446re"
training.epochs = 10
model.backbone = "mlp"
[data]
path = "data"
window = 100
stride = 10
"""
FIELD = [20, 0, -40]


def walk(seed, bias=0.0):
    """Times, positions, headings and readings. While it moves, the sensor's tilt goes round in circles."""
    time, position, heading, _ = drive(seed)
    speed = np.abs(np.gradient(position)) * RATE_HZ
    nod = 0.3 * np.minimum(speed, 1) * np.exp(2j * np.pi * 0.7 * time)
    pose = Rotation.from_euler("z", heading) * Rotation.from_rotvec(
        np.column_stack([nod.real, nod.imag, 0 * time])
    )
    rates = np.vstack([[0, 0, 0], (pose[:-1].inv() * pose[1:]).as_rotvec() * RATE_HZ]) + bias * np.eye(3)[2]
    force = pose.inv().apply(np.outer(9.81 + speed * np.sin(2 * np.pi * 4 * time), [0, 0, 1]))
    readings = np.hstack([force, rates, pose.inv().apply(FIELD)])
    return time, position, heading, readings + np.random.default_rng(seed).normal(0, 1e-3, readings.shape)


def searched(folder, channels=6, biases=(0, 0, 0, 0), has_fixes=False, tables=""):
    for seed, bias in enumerate(biases):
        time, position, _, readings = walk(seed, bias)
        own = folder / "data" / ("test" if seed == 3 else "train") / f"run{seed}"
        names = ["time", *(sensor + axis for sensor in "agm" for axis in "xyz")][: channels + 1]
        save(own / "imu.csv", ",".join(names), time, readings[:, :channels])
        save(own / "truth.csv", "time,east,north", time, position.real, position.imag)
        if has_fixes:
            random = np.random.default_rng(seed)
            stated = random.choice([1, 1, 8], len(time) // 50)
            seen = position[::50] + stated * (random.normal(0, 1, (len(stated), 2)) @ [1, 1j])
            save(own / "gps.csv", "time,east,north,accuracy", time[::50], seen.real, seen.imag, stated)
    (folder / "task.toml").write_text(TASK + tables)
    best = answer("search", folder / "task.toml", "--out", folder / "run", "--trials", 1)["best"]
    assert best["device_matches_host"]
    return best


def headings_of(folder, readings):
    """The filter's heading after each result, and the rows of those."""
    firmware = Firmware(folder / "run/export")
    at = firmware.macros["STATE_AT_AHEAD_EAST"]
    results = {row: firmware.give("push", sample) for row, sample in enumerate(readings)}
    ahead = {row: complex(*result[0][at : at + 2]) for row, result in results.items() if result}
    return np.array(list(ahead)), np.unwrap(np.angle(list(ahead.values())))


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    searched(folder := tmp_path_factory.mktemp("walks"))
    return folder


def test_nodding_in_circles_is_no_turn(plain):
    _, _, heading, readings = walk(7)
    rows, found = headings_of(plain, readings[:, :6])
    # The sensor's own vertical axis says otherwise.
    assert abs(readings[:, 5].sum() / RATE_HZ - (heading[-1] - heading[0])) > 3
    assert found == pytest.approx(heading[rows] - heading[0], abs=0.3)


def test_the_first_result_turns_by_one_stride(plain):
    spinning = np.tile([0, 0, 9.81, 0, 0, 1], (100, 1))
    assert headings_of(plain, spinning)[1] == pytest.approx([10 / RATE_HZ], abs=0.01)


def test_a_new_bias_is_learned_at_rest(plain):
    readings = walk(7)[3][:, :6]
    # Over the 56 s of motion, this bias would turn it by 0.67 rad.
    biased = headings_of(plain, readings + 0.012 * np.eye(6)[5])[1]
    assert biased == pytest.approx(headings_of(plain, readings)[1], abs=0.1)


def test_a_compass_holds_the_heading_against_a_large_bias(tmp_path):
    searched(tmp_path, channels=9, biases=(0.05, -0.05, 0, 0.04))
    _, _, heading, readings = walk(7, 0.04)
    rows, found = headings_of(tmp_path, readings)
    # The gyroscope alone would be 3 rad off by the end.
    assert np.ptp(found - heading[rows]) < 1


def test_a_fix_that_states_a_poor_accuracy_counts_for_less(tmp_path):
    best = searched(tmp_path, has_fixes=True)
    assert (
        best["params"]["rules.stated_trust"] > 0.7
        and best["test"]["fused_ate_m"] < 0.3 * best["test"]["gps_ate_m"]
    )

    def pull(accuracy):
        firmware = Firmware(tmp_path / "run/export")
        for _ in range(3):
            firmware.give("fix", [0, 0])
        arguments = firmware.state, firmware.workspace, (ctypes.c_float * 3)(2, 0, accuracy)
        return firmware.call("fix_with_accuracy", 1, *arguments)[0]

    assert pull(1) > 5 * abs(pull(8))


@pytest.mark.parametrize("every", ["10", '"10s"'])
def test_fixes_are_thinned(tmp_path, every):
    test = searched(tmp_path, has_fixes=True, tables=f"fixes.every = {every}\n")["test"]
    time, position, _, _ = walk(3)
    fixes = np.loadtxt(tmp_path / "data/test/run3/gps.csv", delimiter=",", skiprows=1)[::10]
    rows = np.arange(99, len(time), 10)
    held = (fixes[:, 1:3] @ [1, 1j])[rows // 500]
    assert test["gps_ate_m"] == pytest.approx(np.sqrt(np.mean(np.abs(held - position[rows]) ** 2)), rel=0.02)
    assert (
        "where holding the last fix has"
        in run("show", tmp_path / "run").stdout + (tmp_path / "run/report.html").read_text()
    )


def test_white_noise_is_not_mistaken_for_slow_swaying(tmp_path):
    for seed in range(2):
        time, position, _, readings = drive(seed)
        readings[:, 0] += 0.5 * np.sin(1.5 * time)
        save(tmp_path / f"data/run{seed}/imu.csv", "time,ax,ay,az,gx,gy,gz", time, readings)
        save(tmp_path / f"data/run{seed}/truth.csv", "time,east,north", time, position.real, position.imag)
    assert 0.015 < answer("inspect", tmp_path / "data")["odometry"]["white_noise"][0] < 0.04
