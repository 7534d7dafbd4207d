"""Odometry as users meet it, on a simulated cart."""

import ctypes

import numpy as np
import pytest
from journeys import MOUNT, RATE_HZ, Firmware, drive, save, tangent_plane, write_journeys
from scipy import signal
from scipy.spatial.transform import Rotation
from support import answer, check_examples, run, write_task

TASK = (
    'kind = "odometry"\n[target]\nboard = "nucleo-f446re"\n[data]\npath = "data"\nwindow = 50\nstride = 10\n'
)
SMALL = '[training]\nepochs = 30\n[model]\nbackbone = "mlp"\n'


def search(folder, tables):
    (folder / "task.toml").write_text(TASK + tables)
    best = answer("search", folder / "task.toml", "--out", folder / "run", "--trials", 1)["best"]
    assert best["device_matches_host"]
    return best


def path_of(folder, *flags):
    points = answer("predict", folder / "run", folder / "data/test/run3/imu.csv", *flags)["path"]
    return np.array([point["row"] for point in points]), np.array(
        [p["east"] + 1j * p["north"] for p in points]
    )


@pytest.fixture(scope="module")
def fused(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fused")
    write_journeys(folder / "data", has_fixes=True)
    return folder, search(folder, SMALL + 'noise = "jacobian"\n')


def test_dead_reckoning_follows_the_truth_and_stands_exactly_still(tmp_path):
    write_journeys(tmp_path / "data")
    test = search(tmp_path, SMALL)["test"]
    rows, path = path_of(tmp_path)
    assert (path == path_of(tmp_path, "--on", "emulator")[1]).all()
    time, truth = (values[rows] for values in drive(3)[:2])
    for rest in time < 16, (time > 51.1) & (time < 58):
        assert len(set(path[rest])) == 1
    # The heading comes from the first 10 s, or as here from longer if the cart has hardly moved in them.
    first = np.cumsum(np.abs(np.diff(truth, prepend=truth[0]))) < 2.8
    turn = np.sum((truth - truth[0])[first] * path[first].conj())
    error = np.sqrt(np.mean(np.abs(truth[0] + path * turn / abs(turn) - truth) ** 2))
    assert test["ate_m"] == pytest.approx(error, abs=0.05) and error < 2.5 and test["rte_m"] < 0.8
    assert "model_fix" not in (tmp_path / "run/export/model.h").read_text()


def test_fixes_tie_the_path_to_the_world_from_any_heading(fused):
    folder, best = fused
    rows, path = path_of(folder)
    assert (path == path_of(folder, "--on", "emulator")[1]).all()
    error = np.sqrt(np.mean(np.abs(path - drive(3)[1][rows]) ** 2))
    assert best["test"]["fused_ate_m"] == pytest.approx(error, abs=0.01)
    assert error < 0.6 * best["test"]["gps_ate_m"] and best["test"]["coverage"] > 0.85
    assert 0.6 < np.hypot(best["params"]["rules.gps_noise"], best["params"]["rules.lasting_error"]) < 1.7
    report = (folder / "run/report.html").read_text()
    assert all(f'<polyline class="{line}"' in report for line in ("truth", "inertial", "fused"))
    assert "Error against the time between fixes" in report


def slopes(function, count):
    return np.column_stack([(function(step) - function(-step)) / 2e-6 for step in 1e-6 * np.eye(count)])


class TextbookFilter:
    """Dense covariances in doubles, Joseph's update and numerical Jacobians."""

    def __init__(self, params):
        self.params = {name.removeprefix("rules."): value for name, value in params.items()}
        self.first = np.diag([10000.01, 10000.01, 10, 10, 0.71, 0.701, 0.003, 1, 1]) ** 2
        self.mean, self.covariance, self.refused = np.eye(9)[4], self.first, 0
        self.fixes, self.is_new = 0, False

    def moved(self, state, w, motion, dt):
        p = self.params
        forward, left, turn, drift, forward_deviation, coupling, left_deviation, turn_deviation = motion
        speed = forward + 1j * p["sideways"] * left
        speed += p["sensor_gain"] * ((forward_deviation + 1j * coupling) * w[0] + 1j * left_deviation * w[1])
        rate = turn - p["learned_drift"] * drift - state[6] + p["turn_gain"] * turn_deviation * w[2]
        is_steady = forward == left == 0 and abs(turn - self.mean[6]) < p["steady_turn"]
        half = np.exp(0 if is_steady else 0.5j * rate * dt)
        facing = 0.7 * (w[3] + 1j * w[4]) if self.is_new else state[4] + 1j * state[5]
        velocity = speed * facing * half + p["speed_noise"] * (w[5] + 1j * w[6])
        pull = (1 - np.exp(-p["scale_return"] * dt)) * (1 - abs(facing) ** 2) / (1 + abs(facing) ** 2)
        ahead = facing * half**2 * (1 + pull + p["scale_walk"] * dt**0.5 * w[7])
        bias = state[6] + is_steady * (1 - np.exp(-dt / 2)) * rate + p["bias_walk"] * dt**0.5 * w[8]
        fading = np.exp(-dt / p["error_memory"])
        pairs = np.array([state[0] + 1j * state[1] + velocity * dt, velocity, ahead]).view(float)
        return np.r_[pairs, bias, fading * state[7:] + np.sqrt(1 - fading**2) * w[9:]]

    def predict(self, motion, dt):
        both = slopes(lambda step: self.moved(self.mean + step[:9], step[9:], motion, dt), 20)
        self.covariance = both[:, :9] @ self.covariance @ both[:, :9].T + both[:, 9:] @ both[:, 9:].T
        self.mean, self.is_new = self.moved(self.mean, np.zeros(11), motion, dt), False

    def update(self, fix, dt):
        p, present = self.params, ~np.isnan(fix)
        if not present.any():
            return
        self.is_new, self.fixes = self.is_new or self.fixes == 0, self.fixes + 1
        h = np.eye(2, 9) + (dt - p["fix_delay"]) * np.eye(2, 9, 2) + p["lasting_error"] * np.eye(2, 9, 7)
        h = h[present]
        noise, surprise = p["gps_noise"] ** 2 * np.eye(len(h)), fix[present] - h @ self.mean
        prior = self.first if self.refused >= 5 else self.covariance
        weights = np.linalg.inv(h @ prior @ h.T + noise)
        if self.refused < 5 and surprise @ weights @ surprise > 16:
            self.refused += 1
            return
        gain = prior @ h.T @ weights
        kept = np.eye(9) - gain @ h
        self.mean, self.refused = self.mean + gain @ surprise, 0
        self.covariance = kept @ prior @ kept.T + gain @ noise @ gain.T


def test_the_exports_examples_compile(fused, tmp_path):
    check_examples(fused[0] / "run", tmp_path)
    assert "model_fix" in (tmp_path / "zephyr/README.md").read_text()


def test_the_exported_filter_matches_a_textbook_one_through_outliers_gaps_and_a_jump(fused):
    folder, best = fused
    firmware, textbook = Firmware(folder / "run/export"), TextbookFilter(best["params"])
    _, truth, _, readings = drive(9, 120)
    random, since, refusals = np.random.default_rng(0), 0, []

    def expect_equal(result):
        deviations = np.sqrt(np.diag(textbook.covariance))
        assert np.abs((result[0] - textbook.mean) / deviations).max() < 0.01
        assert np.abs((result[1] - textbook.covariance) / np.outer(deviations, deviations)).max() < 0.01
        assert result[2] == textbook.refused

    for row, sample in enumerate(readings):
        since += 1 / RATE_HZ
        if result := firmware.give("push", sample):
            textbook.predict(firmware.run(readings[row - 49 : row + 1]), since)
            expect_equal(result)
            since = 0
        if row % 47 == 3 and not 3000 < row < 4000:
            # The receiver's origin moves for good at row 5000.
            fix = np.array([truth[row].real + 80 * (row > 5000), truth[row].imag]) + random.normal(0, 1, 2)
            fix += {20: [60, 0], 25: [np.nan, 0], 30: [np.nan, np.nan]}.get(row // 47, 0)
            textbook.update(fix, since)
            expect_equal(firmware.give("fix", fix))
            refusals.append(textbook.refused)
    assert refusals[20:22] == [1, 0] and max(refusals) == 5
    assert abs(textbook.mean[0] + 1j * textbook.mean[1] - truth[-1] - 80) < 3


def with_orientation(folder):
    """As EuRoC lays it out, with the sensor's own quaternion."""
    for seed in range(4):
        time, position, heading, readings = drive(seed)
        own, stamps = folder / ("test" if seed == 3 else "train") / f"run{seed}/mav0", 1.4e18 + 1e9 * time
        names = [f"w_RS_S_{axis} [rad s^-1]" for axis in "xyz"] + [
            f"a_RS_S_{axis} [m s^-2]" for axis in "xyz"
        ]
        save(
            own / "imu0/data.csv",
            ",".join(["#timestamp [ns]", *names]),
            stamps,
            np.deg2rad(readings[:, 3:]),
            readings[:, :3],
        )
        turned = (Rotation.from_euler("z", heading + 0.5) * MOUNT.inv()).as_quat()[:, [3, 0, 1, 2]]
        header = "#timestamp, p_RS_R_x [m], p_RS_R_y [m], q_RS_w [], q_RS_x [], q_RS_y [], q_RS_z []"
        save(
            own / "state_groundtruth_estimate0/data.csv",
            header,
            stamps[40:],
            position.real[40:],
            position.imag[40:],
            turned[40:],
        )


@pytest.mark.parametrize("model", ['backbone = "mlp"', 'backbone = "cnn"\ninput = "raw"\nfilters = 4'])
def test_the_devices_jacobian_matches_finite_differences(tmp_path, model):
    with_orientation(tmp_path / "data")
    tables = f'[training]\nepochs = 8\n[features]\nphysics = "fourier"\n[model]\n{model}\n'
    search(tmp_path, tables + 'precision = "float"\nnoise = "jacobian"\n')
    noise = np.array(answer("inspect", tmp_path / "task.toml")["odometry"]["white_noise"])
    firmware, readings = Firmware(tmp_path / "run/export"), drive(5)[3][1500:1550]
    window = np.hstack([np.deg2rad(readings[:, 3:]), readings[:, :3]])
    steps = (0.02 * np.diag(np.tile(noise, 50))).reshape(-1, 50, 6)
    spread = np.array([(firmware.run(window + s) - firmware.run(window - s))[:2] / 0.04 for s in steps])
    forward, left, _, _, *root, _ = firmware.run(window)
    assert root == pytest.approx(
        np.linalg.cholesky(spread.T @ spread)[np.tril_indices(2)], abs=0.02 * root[0]
    )
    # The sensor faces half a radian to the left of the way that it goes.
    assert np.arctan2(left, forward) == pytest.approx(-0.5, abs=0.15)


OWN_FILTER = """
feature sway = variance(ay)
at_rest = variance(az) < 0.01
param speed_noise = 0.2 in 0.05..1.0
state east = noise(100)
state north = noise(100)
state heading = noise(0.01)
state speed = 0
state gain = 1 + noise(0.5)
pace = gain * forward + noise(speed_noise)
next speed = pace
next east = east + pace * cos(heading) * dt
next north = north + pace * sin(heading) * dt
next heading = heading + (turn + noise(turn_deviation) + 0 * mean(gz)) * dt
measure speed = speed + noise(0.02)
"""


def test_a_users_own_equations_learn_a_scale_from_a_measured_speed(tmp_path):
    write_journeys(tmp_path / "data", has_fixes=True)
    search(tmp_path, f'{SMALL}[rules]\ntext = """{OWN_FILTER}"""\n')
    fixes = tmp_path / "data/test/run3/gps.csv"
    save(fixes, "time,east,north,speed", np.loadtxt(fixes, delimiter=",", skiprows=1) * [1, 1, 1, 1.4])
    found = answer("predict", tmp_path / "run", tmp_path / "data/test/run3/imu.csv")
    assert found["states"] == ["east", "north", "heading", "speed", "gain"]
    assert found["path"][-1]["state"][4] == pytest.approx(1.4, abs=0.12)
    assert {point["east"] for point in found["path"] if point["time_s"] < 16} == {0}


def test_the_firmware_turns_degrees_into_metres_anywhere(fused):
    firmware, random = Firmware(fused[0] / "run/export"), np.random.default_rng(0)
    for origin in [*random.uniform([-85, -179], [85, 179], (50, 2)), [10, 179.99]]:
        there = origin + random.uniform(0.02, 0.1, 2)
        whole = np.round(1e7 * np.array([*origin, there[0], (there[1] + 180) % 360 - 180])).astype(int)
        metres = (ctypes.c_float * 2)()
        firmware.c.model_to_local(*whole.tolist(), metres)
        assert list(metres) == pytest.approx(tangent_plane(whole[:2] / 1e7, whole[2:] / 1e7), abs=0.02)


def test_simulated_fixes_are_called_so_and_run_without_an_fpu(tmp_path):
    write_journeys(tmp_path / "data")
    task = f'{TASK}[data.fixes]\nsimulate_every = "2s"\nsimulate_noise = 3\n{SMALL}'
    (tmp_path / "task.toml").write_text(task.replace("nucleo-f446re", "rp2040"))
    said = run("search", tmp_path / "task.toml", "--out", tmp_path / "run", "--trials", 1).stdout
    assert "simulated from the truth, every 2 s with 3 m" in said and "equals the host" in said
    test = answer("show", tmp_path / "run")["best"]["test"]
    assert (
        test["gps_ate_m"] == pytest.approx(np.hypot(3 * 2**0.5, 1.2), rel=0.2) and test["fused_ate_m"] < 3.2
    )


def test_physics_channels_match_scipy(tmp_path):
    rules = "output mask = sum(steps(ax, 0.1, 0.5))\noutput level = fourier(ax)\n"
    rules += "output swing = sin(40 * ay) + cos(az)"
    run(
        "search",
        write_task(tmp_path, f'[rules]\ntext = """{rules}"""'),
        "--out",
        tmp_path / "run",
        "--trials",
        1,
    )
    file = tmp_path / "data/wave/0.csv"
    rows, sections = np.loadtxt(file, delimiter=",", skiprows=1), signal.butter(5, 0.2, output="sos")
    for found in answer("predict", tmp_path / "run", file)["predictions"]:
        _, x, y, z = rows[found["start_row"] :][:32].T
        smooth = signal.sosfilt(sections, x, zi=signal.sosfilt_zi(sections) * x[0])[0]
        power = signal.periodogram(x, fs=32, window="hann")[1]
        assert found["rules"]["mask"] == np.sum(smooth - smooth.mean() > 0.5 * smooth.std())
        assert found["rules"]["level"] == pytest.approx(np.sqrt(power[1:]).mean(), rel=1e-4)
        assert found["rules"]["swing"] == pytest.approx(np.sin(40 * y[-1]) + np.cos(z[-1]), abs=2e-5)


PLACE = "state east = 0\nstate north = 0\n"


@pytest.mark.parametrize(
    ("tables", "message"),
    [
        ('[rules]\ntext = "state x = 0"', "Give it the states east and north"),
        ('[rules]\ntext = "next east = 1"', "east is not a state"),
        ('[rules]\ntext = "output a = forward"', "has no outputs"),
        ('[rules]\ntext = "at_rest = forward < 1"', "of the window's channels alone"),
        (
            '[model]\nnoise = "jacobian"\n[rules]\ntext = "feature m = median(ax)"',
            "a feature has no Jacobian",
        ),
        (f'[rules]\ntext = """{PLACE}state s = turn"""', "task.toml:11:11: a state's first value"),
        (f'[rules]\ntext = """{PLACE}measure east = forward"""', "can read only states"),
        (f'[rules]\ntext = """{PLACE}measure sped = east"""', 'Did you mean "speed"?'),
        (f'[rules]\ntext = """{PLACE}next east = east smoothed 5s"""', "has no derivative"),
        ('[model]\nnoise = "jacobian"\nbackbone = "forest"', "no Jacobian"),
        ('gyroscope = ["gx", "gy", "g_z"]', 'Did you mean "gz"?'),
        ('channels = ["ax", "ay", "az"]', "data.gyroscope: this sensor's three axes cannot be told"),
        ('[data.fixes]\nsimulate_every = "5s"', "need a period and a noise"),
        ('[data.truth]\nfiles = "{group}/other.csv"', "true positions are missing"),
        ('[data.truth]\nfiles = "*/truth.csv"', "has a * or a field"),
        ('[data.truth]\ncolumns = ["time", "a", "b"]', "no columns of positions"),
        ('[[constraint]]\nrule = "forward > 0"', 'not for kind = "odometry"'),
    ],
)
def test_a_task_that_cannot_work_is_refused_before_any_trial(fused, tmp_path, tables, message):
    (tmp_path / "task.toml").write_text(TASK + tables)
    flags = "--data", fused[0] / "data", "--out", tmp_path / "run", "--trials", 1
    assert message in run("search", tmp_path / "task.toml", *flags, status=2).stderr


def test_retune_tunes_the_filter_on_the_same_network(fused, tmp_path):
    folder, best = fused
    again = answer("retune", folder / "task.toml", folder / "run", "--out", tmp_path / "run")["best"]
    assert again["device_matches_host"]
    assert again["test"]["fused_ate_m"] == pytest.approx(best["test"]["fused_ate_m"], rel=0.2)
