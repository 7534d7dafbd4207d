"""Reading an IMU's files with their truth and fixes, as people save them and get them wrong."""

import numpy as np
import pytest
from journeys import BIAS_DPS, WHITE_NOISE, drive, save, tangent_plane, write_journeys
from support import answer, run


def test_a_folder_of_journeys_calibrates_its_sensor(tmp_path):
    seen = answer("inspect", write_journeys(tmp_path / "data"))["odometry"]
    assert seen["gyro_scale"] == pytest.approx(np.pi / 180)
    assert seen["turn_bias"] == pytest.approx(np.deg2rad(BIAS_DPS), rel=0.02)
    assert seen["white_noise"] == pytest.approx(WHITE_NOISE, rel=0.35) and seen["still_s"] > 15
    run("init", tmp_path / "data", "--out", tmp_path / "task.toml")
    assert answer("inspect", tmp_path / "task.toml")["odometry"] == seen


def test_degrees_arrays_and_one_file_read_as_metres_in_text_do(tmp_path):
    plain = answer("inspect", write_journeys(tmp_path / "data"))["odometry"]
    per_degree = tangent_plane([48, 11], [48.001, 11.001]) * 1000
    for seed in range(4):
        time, position, _, readings = drive(seed)
        latitude, longitude = 48 + position.imag / per_degree[1], 11 + position.real / per_degree[0]
        save(
            tmp_path / f"joint/{seed}.csv",
            "t,Latitude (deg),lon,ax,ay,az,gx,gy,gz",
            time,
            latitude,
            longitude,
            readings,
        )
        np.save(tmp_path / f"joint/{seed}_imu.npy", readings)
        np.save(
            tmp_path / f"joint/{seed}_utm.npy",
            np.column_stack([position.real + 6e5, position.imag + 5e6])[::5],
        )
    for layout in [
        'files = "{group}.csv"\n[data.truth]\nfiles = "{group}.csv"',
        'files = "{group}_imu.npy"\ncolumns = ["ax", "ay", "az", "gx", "gy", "gz"]\nrate_hz = 50\n'
        '[data.truth]\nfiles = "{group}_utm.npy"\ncolumns = ["x", "y"]\nrate_hz = 10',
    ]:
        task = tmp_path / "task.toml"
        task.write_text(f'kind = "odometry"\n[split]\ntest_groups = [3]\n[data]\npath = "joint"\n{layout}')
        seen = answer("inspect", task)
        assert seen["channels"] == ["ax", "ay", "az", "gx", "gy", "gz"]
        for name in "speed_mps", "gyro_scale", "turn_bias":
            assert seen["odometry"][name] == pytest.approx(plain[name], rel=0.01)


@pytest.mark.parametrize(
    ("header", "form"),
    [
        ("lat,N/S,lon,E/W", lambda north, east: f"{-north:.9f},S,{east:.9f},E"),
        ("lat,lon,lat_ref,lon_ref", lambda north, east: f"{-north:.9f},{east:.9f},S,E"),
        ("lat,lon,heading", lambda north, east: f"{1e7 * north:.0f},{1e7 * east:.0f},NE"),
    ],
)
def test_hemispheres_and_whole_numbers_give_the_signed_degrees(tmp_path, header, form):
    data = write_journeys(tmp_path / "data")
    per_degree = tangent_plane([-33, 70], [-32.999, 70.001]) * 1000
    for file in data.glob("**/truth.csv"):
        rows = np.loadtxt(file, delimiter=",", skiprows=1)
        lines = (f"{t},{form(y / per_degree[1] - 33, x / per_degree[0] + 70)}" for t, y, x in rows)
        file.write_text("\n".join([f"time,{header}", *lines]))
    table = answer("inspect", data)["odometry"]
    assert table["gyro_scale"] == pytest.approx(np.pi / 180)
    assert table["turn_bias"] == pytest.approx(np.deg2rad(BIAS_DPS), rel=0.05)
    assert table["speed_mps"] == pytest.approx(
        answer("inspect", write_journeys(tmp_path / "plain"))["odometry"]["speed_mps"], rel=0.02
    )


@pytest.mark.parametrize("name", ["truth", "gps"])
def test_a_file_with_degrees_and_metres_is_read_as_the_other_is(tmp_path, name):
    data = write_journeys(tmp_path / "data", has_fixes=True)
    plain = answer("inspect", data)["odometry"]
    for file in data.glob(f"**/{name}.csv"):
        header, *rows = file.read_text().splitlines()
        file.write_text("\n".join([f"{header},lat,lon", *(f"{row},48.1,11.5" for row in rows)]))
    assert answer("inspect", data)["odometry"] == plain


@pytest.mark.parametrize("form", ["{}.csv", "{}/imu.csv"])
def test_the_truth_may_lie_beside_the_readings(tmp_path, form):
    for seed in range(4):
        time, position, _, readings = drive(seed)
        file = tmp_path / "data" / form.format(seed)
        save(file, "t,x,y,ax,ay,az,gx,gy,gz", time, position.real, position.imag, readings)
    (tmp_path / "task.toml").write_text('kind = "odometry"\n[data]\npath = "data"')
    seen = answer("inspect", tmp_path / "task.toml")
    assert seen["odometry"]["turn_bias"] == pytest.approx(np.deg2rad(BIAS_DPS), rel=0.05)
    assert [column["name"] for column in seen["skipped_columns"]] == ["x", "y"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("time_s,east,north\n9000,0,0\n9001,1,1\n", "miss the IMU's"),
        ("time_s,east,north\n501,0,0\n500,1,1\n", "truth.csv:3: its time runs backwards"),
        ("time_s,east,north\n501,0,0\n502,1,1\n503,far,1\n", 'truth.csv:4: "far" is not a number'),
        ("time_s,lat,lon\n501,4807.038,1131.0\n", "not in degrees"),
        ("time_s,lat,lon\n501,48,11\n502,48.1,11\n", "one is in degrees and the other in metres"),
        ("east,north\n0,0\n1,1\n", "no time column"),
    ],
)
def test_bad_positions_are_refused_at_their_place(tmp_path, text, message):
    write_journeys(tmp_path / "data", has_fixes=True)
    (tmp_path / "data/train/run0/truth.csv").write_text(text)
    assert message in run("inspect", tmp_path / "data", status=2).stderr


def rewrite(folder, name, header, change=lambda rows: rows):
    for file in folder.glob(f"**/{name}.csv"):
        save(file, header, change(np.loadtxt(file, delimiter=",", skiprows=1)))


@pytest.mark.parametrize(
    ("name", "header", "scales"),
    [
        ("imu", "Time_ms,AccX,AccY,AccZ,GyroX,GyroY,GyroZ", 1),
        ("imu", "time_ms,AX,AY,AZ,GX,GY,GZ", 1),
        ("truth", "time,North (mm),east_cm", [1, 1000, 100]),
        ("gps", "time,x [km],y [ft],speed", [1, 1e-3, 1 / 0.3048, 1]),
    ],
)
def test_other_headings_and_units_give_the_same_journeys(tmp_path, name, header, scales):
    plain = answer("inspect", write_journeys(tmp_path, has_fixes=True))
    assert plain["odometry"]["fix_error_m"] == pytest.approx(1.18, abs=0.15)  # Rayleigh's median
    rewrite(tmp_path, name, header, lambda rows: rows * scales)
    seen = answer("inspect", tmp_path)
    assert seen["warnings"] == plain["warnings"] == []
    for figure in "speed_mps", "turn_bias", "fixes", "fix_error_m":
        assert seen["odometry"][figure] == pytest.approx(plain["odometry"][figure], rel=1e-4)


def with_glitch(rows):
    rows[200, 1] += 500
    return rows


@pytest.mark.parametrize(
    ("name", "header", "change", "warning"),
    [
        ("gps", "time,east,north,speed", lambda rows: rows * [1, -1, -1, 1], "over 20 m from the truth"),
        ("truth", "time,north,east", lambda rows: np.add(rows, [50, 0, 0]), "covers under half"),
        ("truth", "time,north,east", lambda rows: rows * [1, 1e-5, 1e-5], "the truth moves at 1."),
        ("truth", "time,north,east", with_glitch, "truth jumps"),
    ],
)
def test_implausible_positions_are_warned_of(tmp_path, name, header, change, warning):
    rewrite(write_journeys(tmp_path, has_fixes=True), name, header, change)
    assert warning in "".join(answer("inspect", tmp_path)["warnings"])


def test_fixes_with_no_position_are_none_and_a_missing_truth_is_named(tmp_path):
    for file in write_journeys(tmp_path, has_fixes=True).glob("**/gps.csv"):
        file.write_text("time,east,north\n501,,\n502,NA,NA\n503,nan,nan\n")
    assert answer("inspect", tmp_path)["odometry"]["fixes"] == 0
    assert answer("inspect", tmp_path / "train/run0")["recordings"] == 1
    for file in tmp_path.glob("**/truth.csv"):
        file.unlink()
    assert "true positions are missing" in run("inspect", tmp_path, status=2).stderr


def test_the_training_side_alone_decides_whether_orientations_are_used(tmp_path):
    write_journeys(tmp_path)
    for seed in range(3):
        time, position, heading, _ = drive(seed)
        turned = np.column_stack([np.cos(heading / 2), 0 * time, 0 * time, np.sin(heading / 2)])
        turned[100] = np.nan
        file = tmp_path / f"train/run{seed}/truth.csv"
        save(file, "time,x,y,qw,qx,qy,qz", time + 500, position.real, position.imag, turned)
        seen = answer("inspect", tmp_path)
        assert ("no orientations" in "".join(seen["warnings"])) == (seed < 2)
