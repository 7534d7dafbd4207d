"""The tracker, the detector and their metrics, on simulated sequences."""

import json
import subprocess
import sys

import numpy as np
import pytest
from harness import ROOT
from rendered_video import render, write_png
from support import STRICT_C, answer, check_examples, run

TASK = 'kind = "track"\n[data]\npath = "data"\n[split]\ntest_groups = ["s0"]\n'
TASK += '[target]\nboard = "nucleo-f746zg"\n'


def walkers(random, frames=60, count=4):
    """Rows of frame, id and box. They cross, and turn at the edges."""
    rows = []
    for person in range(1, count + 1):
        start, speed, high = random.uniform(0, [160, 80]), random.normal(0, [1, 0.4]), random.uniform(18, 24)
        for frame in range(1, frames + 1):
            place = abs((start + speed * frame) % [160, 80] - [80, 40])
            rows.append([frame, person, *place, 0.4 * high, high])
    return np.array(rows)


def write_boxes(file, rows, scores=1):
    file.parent.mkdir(parents=True, exist_ok=True)
    np.savetxt(
        file,
        np.column_stack([rows, np.broadcast_to(scores, len(rows)), -np.ones((len(rows), 3))]),
        "%.6g",
        ",",
    )
    return file


def write_detected(folder, seed):
    """Some are missed, and false ones score about 0.65, which the usual threshold lets in."""
    random = np.random.default_rng(seed)
    truth = walkers(random)
    write_boxes(folder / "gt/gt.txt", truth)
    seen = truth[random.random(len(truth)) > 0.05]
    false = np.array([[frame, 0, 120, 30, 8, 20] for frame in range(1, 61)])
    boxes = np.vstack([seen, false]) + random.normal(0, [0, 0, 0.2, 0.2, 0.2, 0.2], (len(seen) + 60, 6))
    boxes[:, 1] = -1
    write_boxes(
        folder / "det/det.txt",
        boxes,
        np.r_[random.uniform(0.85, 1, len(seen)), random.uniform(0.6, 0.65, 60)],
    )


def scored(folder, sequence, tracks):
    (folder / "tracks.txt").write_text(tracks)
    return answer("score-tracks", sequence / "gt/gt.txt", folder / "tracks.txt")


@pytest.mark.parametrize("seed", range(3))
def test_metrics_equal_motmetrics(tmp_path, seed):
    random = np.random.default_rng(seed)
    truth = walkers(random, count=12)
    tracks = truth + random.normal(0, [0, 0, 1.5, 2, 1, 1], truth.shape)
    tracks[:, 1] = (tracks[:, 1] + tracks[:, 0] // random.integers(10, 40) * (tracks[:, 1] % 2) * 2) % 12 + 1
    files = (
        write_boxes(tmp_path / "gt.txt", truth),
        write_boxes(tmp_path / "tracks.txt", tracks[random.random(len(tracks)) > 0.1]),
    )
    theirs = json.loads(
        subprocess.check_output([sys.executable, ROOT / "bench/peers/mot_metrics.py", *files])
    )
    ours = answer("score-tracks", *files)
    assert ours["switches"] > 5 and {name: ours[name] for name in theirs} == pytest.approx(theirs, abs=1e-12)


def test_an_identity_outlasts_a_gap_and_a_weak_score(tmp_path):
    frames = [frame for frame in range(1, 41) if not 15 <= frame < 22]
    rows = np.array([[frame, -1, 2 * frame, 10, 10, 30] for frame in frames])
    file = write_boxes(tmp_path / "det.txt", rows, [0.2 if frame > 30 else 0.9 for frame in frames])
    tracks = answer("track", file)["tracks"]
    assert [(track["frame"], track["id"]) for track in tracks] == [(frame, 1) for frame in frames]
    assert tracks[-1]["left"] == pytest.approx(80, abs=0.2)
    saved = file.read_text()
    file.write_bytes(b"\xef\xbb\xbf" + "\r\n".join(reversed(saved.replace(",", ", ").splitlines())).encode())
    assert answer("track", file)["tracks"] == tracks


def test_a_search_tunes_the_tracker_on_detections(tmp_path):
    for seed in range(3):
        write_detected(tmp_path / f"data/s{seed}", seed)
    (tmp_path / "task.toml").write_text(TASK)
    assert [s["test"] for s in answer("inspect", tmp_path / "task.toml")["sequences"]] == [True, False, False]
    best = answer("search", tmp_path / "task.toml", "--out", tmp_path / "run", "--trials", 8)["best"]
    assert (best["params"]["model.max_detections"], best["params"]["model.max_tracks"]) == (8, 10)
    held_out = tmp_path / "data/s0"
    tracks = run("predict", tmp_path / "run", held_out / "det/det.txt").stdout
    assert (
        tracks == run("predict", tmp_path / "run", held_out, "--on", "emulator").stdout
        and best["device_matches_host"]
    )
    assert best["test"]["mota"] == pytest.approx(scored(tmp_path, held_out, tracks)["mota"])
    assert best["test"]["mota"] > 0.1 + scored(tmp_path, held_out, run("track", held_out).stdout)["mota"]
    subprocess.run(["cc", *STRICT_C, "-c", *(tmp_path / "run/export").glob("*.c")], cwd=tmp_path, check=True)
    check_examples(tmp_path / "run", tmp_path)


def test_a_folder_of_sequences_needs_no_task_file(tmp_path):
    for seed in range(2):
        write_detected(tmp_path / f"data/s{seed}", seed)
    run("init", tmp_path / "data", "--board", "rp2040", "--out", tmp_path / "task.toml")
    seen = answer("inspect", tmp_path / "data")
    assert seen == answer("inspect", tmp_path / "task.toml") and [s["boxes"] for s in seen["sequences"]] == [
        240,
        240,
    ]


def test_copies_of_a_video_stay_on_one_side(tmp_path):
    for seed in range(5):
        for detector in "DPM", "FRCNN", "SDP":
            write_detected(tmp_path / f"data/video{seed}-{detector}", seed)
    assert "12 train, 3 test" in answer("inspect", tmp_path / "data")["split"]
    (tmp_path / "task.toml").write_text(TASK.replace("s0", "video1-SDP"))
    assert "12 train, 3 test" in answer("inspect", tmp_path / "task.toml")["split"]


def test_a_detector_is_not_validated_on_nothing(tmp_path):
    random = np.random.default_rng(0)
    for number in range(2):
        render(walkers(random, 16), 10, tmp_path / f"data/s{number}", random)
        write_boxes(tmp_path / f"data/s{number}/gt/gt.txt", walkers(random, 3))
    (tmp_path / "task.toml").write_text(TASK)
    assert (
        "no true boxes" in run("search", tmp_path / "task.toml", "--out", tmp_path / "run", status=2).stderr
    )


@pytest.mark.slow
def test_a_detector_learns_from_rendered_frames(tmp_path):
    random = np.random.default_rng(0)
    for number in range(9):
        render(walkers(random, 50), 10, tmp_path / f"data/s{number}", random)
    (tmp_path / "task.toml").write_text(
        TASK + "[training]\nsteps = 1000\n[model]\nstacks = 2\nheatmap = true\n"
    )
    best = answer("search", tmp_path / "task.toml", "--out", tmp_path / "run", "--trials", 1)["best"]
    assert (
        best["test"]["mota"] > 0.8 and best["device_matches_host"] and "model.suppression" in best["params"]
    )
    tracks = run("predict", tmp_path / "run", tmp_path / "data/s0").stdout
    assert tracks == run("predict", tmp_path / "run", tmp_path / "data/s0/img1", "--on", "emulator").stdout
    assert best["test"]["idf1"] == pytest.approx(
        scored(tmp_path, tmp_path / "data/s0", tracks)["idf1"], abs=0.01
    )
    subprocess.run(["cc", *STRICT_C, "-c", *(tmp_path / "run/export").glob("*.c")], cwd=tmp_path, check=True)


def test_reports_of_distractors_are_dropped_as_motchallenge_does(tmp_path):
    # A pedestrian, a seated person, a car that is not scored, and a reflection under the pedestrian.
    truth = "1,1,0,0,10,20,1,1,1\n1,2,30,0,10,20,0,7,1\n1,3,60,0,10,20,0,3,1\n1,4,2,0,10,20,0,12,1\n"
    (tmp_path / "gt.txt").write_text(truth)
    tracks = write_boxes(tmp_path / "tracks.txt", np.array([[1, n + 1, 30 * n, 0, 10, 20] for n in range(3)]))
    scores = answer("score-tracks", tmp_path / "gt.txt", tracks)
    assert [scores[name] for name in ("objects", "reports", "misses", "false_reports")] == [1, 2, 0, 1]
    # MOT15's eighth value is a coordinate, and no class.
    (tmp_path / "gt.txt").write_text(truth.replace("\n", ",0\n"))
    assert answer("score-tracks", tmp_path / "gt.txt", tracks)["false_reports"] == 2


def test_scores_may_have_any_range(tmp_path):
    for seed in range(3):
        write_detected(folder := tmp_path / f"data/s{seed}", seed)
        rows = np.loadtxt(folder / "det/det.txt", delimiter=",")
        write_boxes(folder / "det/det.txt", rows[:, :6], 100 * rows[:, 6] - 70)
    (tmp_path / "task.toml").write_text(TASK)
    best = answer("search", tmp_path / "task.toml", "--out", tmp_path / "run", "--trials", 8)["best"]
    held_out = tmp_path / "data/s0"
    tracks = run("predict", tmp_path / "run", held_out, "--on", "emulator").stdout
    assert best["test"]["mota"] == pytest.approx(scored(tmp_path, held_out, tracks)["mota"])
    assert (
        best["test"]["mota"] > 0.75
        and scored(tmp_path, held_out, run("track", held_out).stdout)["mota"] > 0.75
    )


def write_passers(folder, size=(48, 96), frames=120):
    """Every 30 frames, a bright box crosses to the right, and a dark one to the left below it."""
    (folder / "img1").mkdir(parents=True)
    rows, random = [], np.random.default_rng(0)
    for frame in range(1, frames + 1):
        image, (lap, step) = random.normal(120, 2, size), divmod(frame - 1, 30)
        boxes = [(2 * lap + 1, 3 * step - 6, 4, 220), (2 * lap + 2, 95 - 3 * step, 28, 30)]
        for person, left, top, level in boxes if step > 2 else []:
            image[top : top + 16, left : left + 8] = level
            rows.append([frame, person, left, top, 8, 16])
        write_png(folder / f"img1/{frame:06}.png", image)
    write_boxes(folder / "gt/gt.txt", np.array(rows))
    (folder / "seqinfo.ini").write_text("[Sequence]\nframeRate=10\n")


COUNTING = """kind = "track"
data = { path = "door", shape = [32, 48] }
split.test_share = 0.25
model.backbone = "blobs"
target.board = "nucleo-f446re"
[rules]
text = '''
param edge = 24 in 0..48
output upstairs = inside(0, 0, 96, edge)
output rightwards = total(crossed(48, 48, 48, 0))
output leftwards_below = total(crossed(48, 24, 48, 48))
output leftwards_above = total(crossed(48, 0, 48, 24))
output busy = (objects == 2) for 1s
'''
"""


def test_one_sequence_is_split_by_time_and_its_rules_count(tmp_path):
    write_passers(tmp_path / "door")
    (tmp_path / "task.toml").write_text(COUNTING)
    said = run("search", tmp_path / "task.toml", "--out", tmp_path / "run", "--trials", 1).stdout
    assert "frames 1 to 90 train, and 91 to 120 test" in said and "ends at 4 where the truth has 4" in said
    best = answer("show", tmp_path / "run")["best"]
    assert best["test"]["windows"] == 30 and best["test"]["mota"] > 0.8 and best["device_matches_host"]

    found = answer("predict", tmp_path / "run", tmp_path / "door")
    assert found == answer("predict", tmp_path / "run", tmp_path / "door", "--on", "emulator")
    totals = {"rightwards": 4, "leftwards_below": 4, "leftwards_above": 0}
    assert found["rules"][-5]["outputs"] == totals | {"upstairs": 1, "busy": True}
    # The frames were halved with their aspect kept, and the boxes are in the stored pixels again.
    assert np.median([[box["width"], box["height"]] for box in found["tracks"]], 0) == pytest.approx(
        [8, 16], abs=2.5
    )
    moved = answer("predict", tmp_path / "run", tmp_path / "door", "--set", "edge=47")
    assert moved["rules"][-5]["outputs"]["upstairs"] == 2
    assert (
        scored(tmp_path, tmp_path / "door", run("predict", tmp_path / "run", tmp_path / "door").stdout)[
            "mota"
        ]
        > 0.8
    )
    assert (tmp_path / "run/report.html").read_text().count("data:image/jpeg;base64,/9j/") == 6
    assert "MODEL_RULE_RIGHTWARDS" in (tmp_path / "run/export/model.h").read_text()
    check_examples(tmp_path / "run", tmp_path)


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ("output a = crossed(1, 2, 3)", "crossed takes 4 values"),
        ("output a = inside(1, 2, 3, 4, 5)", "two corners or more"),
        ("output a = ?", "cannot be searched for"),
        ("a = objects", "no output"),
        ("output a = insde(1, 2, 3, 4)", 'Did you mean "inside"?'),
    ],
)
def test_mistakes_in_counting_are_named(tmp_path, rule, message):
    write_detected(tmp_path / "data", 0)
    (tmp_path / "task.toml").write_text(f'kind = "track"\ndata.path = "data"\nrules.text = "{rule}"')
    assert message in run("inspect", tmp_path / "task.toml", status=2).stderr


def test_frames_of_mixed_shapes_are_not_silently_changed(tmp_path):
    write_passers(tmp_path / "data/a", (64, 96), 20)
    write_passers(tmp_path / "data/b", (48, 96), 30)
    (warning,) = answer("inspect", tmp_path / "data")["warnings"]
    assert "most frames are 48 high and 96 wide, so the others (64 high and 96 wide)" in warning
    write_png(tmp_path / "data/b/img1/000007.png", np.zeros((50, 96)))
    assert "000007.png: it is 50 high" in run("inspect", tmp_path / "data", status=2).stderr


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ("1,-1,0,0,5,5,0.9\n0,-1,0,0,5,5,0.9", "det.txt:2: frame 0 is not a whole number"),
        ("1,-1,0,0,5,5,0.9\n2,-1,0,0,5,5,0.9\n3,-1,0,0,5", "det.txt:3: 5 values"),
        ("1,2,3\n2,2,3", "boxes need 6 or more"),
    ],
)
def test_bad_boxes_are_named(tmp_path, rows, expected):
    (tmp_path / "det.txt").write_text(rows)
    assert expected in run("track", tmp_path / "det.txt", status=2).stderr
