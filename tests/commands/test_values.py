"""Values that plain scaling and eight bits would lose. Models are checked on inputs that they never saw."""

import struct
import subprocess
import zlib

import numpy as np
import pytest
from memory_use import peak_bytes
from support import STRICT_C, answer, run

BOARDS = ["nucleo-f446re", "rp2040"]
TABLE = '[data]\npath = "data"\nwindow = 1\n'
REGRESSION = f'kind = "regress"\n{TABLE}targets = ["y"]\n'


def save(path, header, *columns):
    path.parent.mkdir(parents=True, exist_ok=True)
    np.savetxt(path, np.column_stack(columns), "%s", ",", header=header, comments="")
    return path


def search(folder, task, model="", board=BOARDS[0]):
    backbone = "" if "backbone" in model else 'backbone = "mlp"'
    (folder / "task.toml").write_text(f"{task}\n[model]\n{backbone}\n{model}\n")
    flags = ["--board", board, "--trials", 1, "--jobs", 1, "--out", folder / "run"]
    best = answer("search", folder / "task.toml", *flags)["best"]
    assert best["device_matches_host"]
    return best


def predictions(folder, header, *columns):
    return answer("predict", folder / "run", save(folder / "new.csv", header, *columns))["predictions"]


def labels(folder, header, *columns):
    return np.array([row["label"] for row in predictions(folder, header, *columns)])


def values(folder, header, *columns):
    return np.array([row["outputs"][0] for row in predictions(folder, header, *columns)])


@pytest.mark.parametrize(
    ("board", "backbone", "sentinels"),
    [
        (BOARDS[0], "mlp", [65535] * 3),
        (BOARDS[1], "mlp", [-999, 1e30, 4095, -999]),
        (BOARDS[0], "boosted", [-999] * 120),
    ],
)
def test_sentinels_in_an_input_cost_no_accuracy(tmp_path, board, backbone, sentinels):
    random = np.random.default_rng(1)
    rows = random.normal(50, 2, (800, 2))
    names = np.where(rows[:, 0] > 50, "high", "low")
    rows[random.permutation(800)[: len(sentinels)], 0] = sentinels
    save(tmp_path / "data/rows.csv", "a,b,label", rows, names)
    search(tmp_path, TABLE, f'backbone = "{backbone}"', board)
    new = random.normal(50, 2, (400, 2))
    assert np.mean(labels(tmp_path, "a,b", new) == np.where(new[:, 0] > 50, "high", "low")) > 0.96
    assert "compand" not in (tmp_path / "run/export/model.c").read_text()


@pytest.mark.parametrize("column", [0, 2])
def test_sentinels_do_not_spoil_a_regression(tmp_path, column):
    random = np.random.default_rng(2)
    a, b = random.uniform(-2, 2, (2, 800))
    rows = np.column_stack([a, b, 3 * a + b**2])
    rows[[5, 300, 301, 700], column] = [65535, -999, 1e30, 65535]
    save(tmp_path / "data/train/rows.csv", "a,b,y", rows[:600])
    save(tmp_path / "data/test/rows.csv", "a,b,y", rows[600:])
    best = search(tmp_path, REGRESSION)
    assert best["score"] > 0.99 and best["test"]["r2"] > 0.99
    a, b = random.uniform(-2, 2, (2, 300))
    assert np.std(values(tmp_path, "a,b", a, b) - 3 * a - b**2) < 0.3


@pytest.mark.parametrize("model", ['backbone = "gaussian"', 'backbone = "autoencoder"\ninput = "raw"'])
def test_a_sentinel_does_not_blind_an_anomaly_detector(tmp_path, model):
    random = np.random.default_rng(3)
    for take in range(12):
        rows = random.normal(20, 1, (400, 2))
        rows[100, 0] = 65535 if take % 4 == 0 else 20
        save(tmp_path / f"data/normal/{take}.csv", "a,b", rows)
    search(tmp_path, 'kind = "anomaly"\n[data]\npath = "data"\nwindow = 16\n', model)
    assert np.mean(labels(tmp_path, "a,b", random.normal(20, 1, (800, 2))) == "anomaly") < 0.2
    assert np.mean(labels(tmp_path, "a,b", random.normal([24, 20], 1, (800, 2))) == "anomaly") > 0.9


@pytest.mark.parametrize(
    ("board", "backbone"), [(BOARDS[0], "mlp"), (BOARDS[1], "mlp"), (BOARDS[1], "boosted")]
)
def test_rare_levels_stay_apart_and_usual_ones_stay_fine(tmp_path, board, backbone):
    random = np.random.default_rng(4)
    names, levels = np.array(["under", "over", "warn", "alarm"]), np.array([0, 0, 200, 500])

    def draw(counts):
        kinds = random.permutation(np.repeat([0, 2, 3], counts))
        rows = random.normal(size=(len(kinds), 2))
        kinds[(kinds == 0) & (rows[:, 0] > 0.3)] = 1
        rows[:, 0] += levels[kinds]
        return rows, names[kinds]

    save(tmp_path / "data/rows.csv", "a,b,label", *draw([2000, 25, 25]))
    search(tmp_path, TABLE, f'backbone = "{backbone}"', board)
    rows, truths = draw([400, 40, 40])
    found = labels(tmp_path, "a,b", rows)
    assert min(np.mean(found[truths == name] == name) for name in names) > 0.9


HEAVY = {
    "product": lambda a, b, c: 3 * a * np.sqrt(b),
    "sum": lambda a, b, c: 3 * a + b,
    "exponential": lambda a, b, c: np.exp(1.5 * c),
}


@pytest.mark.parametrize(
    ("law", "board", "backbone"),
    [("product", BOARDS[1], "mlp"), ("sum", BOARDS[0], "mlp"), ("exponential", BOARDS[0], "boosted")],
)
def test_a_heavy_tailed_target_has_a_small_relative_error(tmp_path, law, board, backbone):
    random = np.random.default_rng(5)

    def draw(count):
        return *random.lognormal(0, 1.4, (2, count)), random.normal(size=count)

    rows = draw(1000)
    save(tmp_path / "data/rows.csv", "a,b,c,y", *rows, HEAVY[law](*rows))
    search(tmp_path, REGRESSION, f'backbone = "{backbone}"', board)
    rows = draw(300)
    assert np.median(np.abs(values(tmp_path, "a,b,c", *rows) / HEAVY[law](*rows) - 1)) < 0.02


@pytest.mark.parametrize(
    ("board", "backbone"), [(BOARDS[1], "mlp"), (BOARDS[0], "forest"), (BOARDS[0], "protonn")]
)
def test_a_regression_goes_on_beyond_its_training_range(tmp_path, board, backbone):
    a, b = np.random.default_rng(6).uniform([[40], [-1]], [[60], [1]], (2, 600))
    save(tmp_path / "data/rows.csv", "a,b,y", a, b, 7 - 3 * a + 4 * b**2)
    search(tmp_path, REGRESSION, f'backbone = "{backbone}"', board)
    a = np.array([10, 35, 50, 62, 70, 95])
    assert values(tmp_path, "a,b", a, 0 * a) == pytest.approx(7 - 3 * a, abs=3)


@pytest.mark.parametrize(("board", "window"), [(BOARDS[0], 32), (BOARDS[1], 300)])
def test_a_network_on_raw_samples_follows_a_larger_amplitude(tmp_path, board, window):
    random = np.random.default_rng(12)

    def tone(amplitude, rows):
        return amplitude * np.sin(np.arange(rows) * random.uniform(0.6, 0.9) + random.uniform(0, 6))

    for take, size in enumerate(random.uniform(1, 4, 40)):
        save(tmp_path / f"data/{take}.csv", "x,y", tone(size, 2 * window), np.full(2 * window, size))
    model = 'backbone = "cnn"\ninput = "raw"\nfilters = 4\n[training]\nepochs = 10'
    search(tmp_path, REGRESSION.replace("window = 1", f"window = {window}"), model, board)
    assert values(tmp_path, "x", tone(9, window)) == pytest.approx([9], rel=0.1)


def test_a_network_has_headroom_where_there_is_no_trend(tmp_path):
    a = np.random.default_rng(7).uniform(-10, 10, 600)
    save(tmp_path / "data/rows.csv", "a,y", a, np.abs(a))
    search(tmp_path, REGRESSION, "dropout = 0.0")
    assert values(tmp_path, "a", np.array([-13, 11, 13])) == pytest.approx([13, 11, 13], abs=0.7)


@pytest.mark.parametrize(
    ("board", "model"),
    [
        (BOARDS[0], 'input = "spectrogram"\nbackbone = "mlp"\n[features]\nfft_size = 32\nfft_bands = 2'),
        (BOARDS[0], 'input = "features"\n[features]\ncentroid = true\nfilter = "low_pass"'),
        (BOARDS[1], 'input = "features"\n[features]\ncentroid = true'),
        (BOARDS[1], 'input = "raw"\nbackbone = "cnn"'),
    ],
)
def test_a_small_tone_on_a_large_level_is_heard(tmp_path, board, model):
    random = np.random.default_rng(8)
    for take in range(16):
        tone = np.sin(np.arange(512) * (0.25 + 0.5 * (take % 2)) + random.uniform(0, 6))
        save(tmp_path / f"data/tone{take % 2}/{take}.csv", "p", 1e6 + 5 * tone + random.normal(0, 0.2, 512))
    assert search(tmp_path, '[data]\npath = "data"\nwindow = 64\n', model, board)["score"] > 0.95


@pytest.mark.parametrize("board", BOARDS)
def test_a_target_on_a_large_level_keeps_its_detail(tmp_path, board):
    a = np.random.default_rng(9).uniform(-0.5, 0.5, 600)
    save(tmp_path / "data/rows.csv", "p,y", 101325 + a, 1e6 + 10 * a + 20 * a**2)
    search(tmp_path, REGRESSION, "dropout = 0.0", board)
    a = np.linspace(-0.45, 0.45, 19)
    assert values(tmp_path, "p", 101325 + a) - 1e6 == pytest.approx(10 * a + 20 * a**2, abs=0.4)


def save_png(path, pixels):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    header = struct.pack(">IIBBBBB", *pixels.shape[::-1], 8 * pixels.itemsize, 0, 0, 0, 0)
    rows = b"".join(b"\0" + row.astype(pixels.dtype.newbyteorder(">")).tobytes() for row in pixels)
    path.parent.mkdir(parents=True, exist_ok=True)
    chunks = chunk(b"IHDR", header) + chunk(b"IDAT", zlib.compress(rows)) + chunk(b"IEND", b"")
    path.write_bytes(b"\x89PNG\r\n\x1a\n" + chunks)
    return path


@pytest.mark.parametrize("form", ["png", "npy"])
def test_an_image_keeps_all_sixteen_bits(tmp_path, form):
    # All these pixels have one high byte, and would be negative as signed numbers.
    frames = np.random.default_rng(10).normal(0xC840, 3, (62, 12, 12))
    frames[1::2, 3:8, 4:9] += 25
    frames, names = frames.astype(np.uint16), ["cold", "warm"] * 31
    if form == "png":
        for take in range(60):
            save_png(tmp_path / f"data/{names[take]}/{take}.png", frames[take])
    else:
        for kind in range(2):
            (tmp_path / "data" / names[kind]).mkdir(parents=True)
            np.save(tmp_path / "data" / names[kind] / "frames.npy", frames[kind:60:2, :, :, None])
    model = 'backbone = "cnn"\nfilters = 8\n[training]\nepochs = 40'
    assert search(tmp_path, '[data]\npath = "data"\nshape = [8, 8, 1]\n', model)["score"] > 0.95
    assert "typedef uint16_t model_input_t;" in (tmp_path / "run/export/model.h").read_text()
    new = [save_png(tmp_path / f"{take}.png", frames[take]) for take in (60, 61)]
    assert [row["label"] for row in answer("predict", tmp_path / "run", *new)["predictions"]] == names[:2]

    shallow = save_png(tmp_path / "data/warm/shallow.png", (frames[1] >> 8).astype(np.uint8))
    assert "takes 16-bit" in run("predict", tmp_path / "run", shallow, status=2).stderr
    if form == "png":
        assert "8-bit pixels" in run("inspect", tmp_path / "task.toml", status=2).stderr


# AddressSanitizer holds on to freed memory, which would count in the peak.
@pytest.mark.slow
def test_overlapping_windows_are_not_copied(tmp_path):
    random = np.random.default_rng(11)
    for take in range(10):
        (tmp_path / f"data/{'ab'[take % 2]}").mkdir(parents=True, exist_ok=True)
        np.save(tmp_path / f"data/{'ab'[take % 2]}/{take}.npy", random.normal(take % 2, 1, (6000, 4)))
    (tmp_path / "task.toml").write_text(
        '[data]\npath = "data"\nwindow = 512\nstride = 1\n[training]\nepochs = 1\naugment = "none"\n'
        '[model]\ninput = "raw"\nbackbone = "mlp"\nhidden_layers = 0\ndropout = 0.0\n'
    )
    flags = ["--board", BOARDS[0], "--trials", 1, "--out", tmp_path / "run"]
    # Copies of the training windows would take over 300 MB.
    assert peak_bytes("search", tmp_path / "task.toml", *flags) < 150e6
    assert answer("show", tmp_path / "run")["best"]["score"] > 0.99


def run_export(folder, body):
    """What a small program prints that uses the exported C as firmware would."""
    head = '#include <stdio.h>\n#include "model.h"\nstatic uint64_t workspace[MODEL_WORKSPACE_BYTES / 8];\n'
    (folder / "main.c").write_text(
        f"{head}int main(void) {{\n{body}\nreturn model_self_test(workspace);\n}}\n"
    )
    sources = [folder / "main.c", *(folder / "run/export").glob("*.c")]
    flags = ["-fsanitize=undefined", "-fno-sanitize-recover", "-I", folder / "run/export"]
    subprocess.run(["cc", *STRICT_C, *flags, *sources, "-o", folder / "main"], check=True)
    return [float(word) for word in subprocess.check_output([folder / "main"], text=True).split()]


@pytest.mark.parametrize("board", BOARDS)
def test_a_signal_finer_than_a_float_is_kept_from_the_file_to_the_firmware(tmp_path, board):
    random = np.random.default_rng(0)

    def tone(pitch):
        wave = np.sin(np.arange(64) * (0.2, 0.6)[pitch] + random.uniform(0, 6)) + random.normal(0, 0.1, 64)
        return (3e10 + 5 * wave).round(3)

    for take in range(40):
        save(tmp_path / f"data/tone{take % 2}/{take}.csv", "hz", tone(take % 2))
    (tmp_path / "a.rules").write_text("output is_high = mean(hz) > 29000000000\n")
    best = search(
        tmp_path,
        '[data]\npath = "data"\n[rules]\nfile = "a.rules"',
        'backbone = "mlp"\n[features]\nmean_change = true',
        board,
    )
    assert best["test"]["accuracy"] == 1
    fresh = tone(1)
    [found] = answer("predict", tmp_path / "run", save(tmp_path / "new.csv", "hz", fresh))["predictions"]
    assert found["label"] == "tone1" and found["rules"]["is_high"]
    body = f"""static const model_input_t hz[] = {{{", ".join(map(str, fresh))}}};
    static model_state_t state;
    const model_output_t *result = 0;
    model_reset(&state);
    for (int i = 0; i < 64; ++i) result = model_push(&state, workspace, hz + i);
    printf("%.9g %d", result[1], model_in_range(hz, 64));"""
    assert run_export(tmp_path, body) == [pytest.approx(found["outputs"][1], abs=1e-8), 1]


def test_so_is_such_a_target(tmp_path):
    x = np.random.default_rng(0).uniform(0, 10, (400, 2))
    save(tmp_path / "data/t.csv", "a,b,y", x, 1e9 + 0.3 * x[:, 0])
    assert search(tmp_path, REGRESSION, 'backbone = "mlp"')["test"]["rmse"] < 0.03
    [found] = answer("predict", tmp_path / "run", save(tmp_path / "new.csv", "a,b", [7], [1]))["predictions"]
    assert found["outputs"][0] == pytest.approx(1e9 + 2.1, abs=0.05)
    body = """const double levels[] = MODEL_OUTPUT_LEVELS;
    model_input(workspace)[0] = 7, model_input(workspace)[1] = 1;
    printf("%.17g", levels[0] + model_run(workspace)[0]);"""
    assert run_export(tmp_path, body) == found["outputs"]


def test_predict_and_firmware_tell_when_a_reading_is_outside_the_valid_range(tmp_path):
    x = np.random.default_rng(0).uniform(0, 10, (400, 2))
    y = 2 * x[:, 0]
    x[5, 0] = 65535
    save(tmp_path / "data/t.csv", "x,other,y", x, y)
    search(tmp_path, REGRESSION, 'backbone = "mlp"')
    assert "were left out" in " ".join(answer("show", tmp_path / "run")["warnings"])
    readings = [5, 12, 13, -3, 100]
    found = answer("predict", tmp_path / "run", save(tmp_path / "far.csv", "x,other", readings, [1] * 5))
    assert [window["out_of_range"] for window in found["predictions"]] == [[], [], ["x"], ["x"], ["x"]]
    assert found["predictions"][1]["outputs"][0] == pytest.approx(24, rel=0.02)
    assert "outside the valid range in 3 of 5 windows" in found["warnings"][0]
    body = "".join(f'printf("%d ", model_in_range((const float[]){{{value}, 1}}, 1));' for value in readings)
    assert run_export(tmp_path, body) == [1, 1, 0, 0, 0]


def test_rare_large_targets_that_an_input_explains_are_no_sentinels(tmp_path):
    x = np.random.default_rng(0).uniform(0, 1, (600, 2))
    y = 10 * x[:, 0]
    x[:4, 0], y[:4] = 3, [480, 495, 505, 520]
    y[10:15] = -127
    save(tmp_path / "data/t.csv", "x,other,y", x, y)
    search(tmp_path, REGRESSION, 'backbone = "mlp"')
    [warning] = answer("show", tmp_path / "run")["warnings"]
    assert sum(int(word) for word in warning.split() if word.isdigit()) == 5
    near, far = answer(
        "predict", tmp_path / "run", save(tmp_path / "new.csv", "x,other", [0.5, 3], [0.5] * 2)
    )["predictions"]
    assert near["outputs"][0] == pytest.approx(5, abs=0.3)
    assert far["out_of_range"] == ["x"] or far["outputs"][0] > 400
