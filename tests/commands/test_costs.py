"""What a stream costs: its state, all the calls of a stride, and the limits on both."""

import json
import re
import sqlite3
import subprocess
from pathlib import Path

import numpy as np
import pytest
from support import STRICT_C, WITHOUT_TOOLS, answer, check_examples, run, write_recordings, write_task

HERE = Path(__file__).parent
# A start of the task's own is not shrunk to fit, so every search here tries the same program.
SMALL = '[search]\nstarts = [{ model.backbone = "mlp", features.variance = true }]\n'
CLOCK_HZ, POWER_MW, PERIOD_S = 180e6, 99, 16 / 50


def best_of(task, out, *flags):
    return answer("search", task, "--out", out, "--trials", 1, *flags)["best"]


def refusal(task, out, *flags, status=3):
    return run("search", task, "--out", out, "--trials", 1, *flags, status=status).stderr


@pytest.fixture(scope="module")
def plain(tmp_path_factory):
    folder = tmp_path_factory.mktemp("plain")
    return folder, best_of(write_task(folder, SMALL), folder / "run")


def test_ram_is_all_that_streaming_firmware_takes(plain, tmp_path):
    folder, best = plain
    core = ["-mthumb", "-mcpu=cortex-m4", "-mfloat-abi=hard", "-mfpu=fpv4-sp-d16", "-specs=rdimon.specs"]
    core += ["-O2", "-ffunction-sections", "-fdata-sections"]
    export, stand_ins = folder / "run/export", HERE.parent / "firmware"
    sources = [stand_ins / "stream_ram.c", stand_ins / "start_up.c", *export.glob("*.c")]
    link = ["-Wl,--section-start=.vectors=0", "-o", tmp_path / "image"]
    subprocess.run(["arm-none-eabi-gcc", *core, "-I", export, *sources, *link], check=True)
    machine = ["-machine", "mps2-an386", "-nodefaults", "-display", "none", "-semihosting"]
    printed = subprocess.check_output(
        ["qemu-system-arm", *machine, "-kernel", tmp_path / "image"], stdin=subprocess.DEVNULL
    )
    # Painting misses the unwritten end of a frame.
    assert int(printed) <= best["ram_bytes"] <= int(printed) + 32
    assert best["state_bytes"] > 32 * 3 * 4
    assert f"{best['state_bytes']} bytes of that RAM" in (export / "README.md").read_text()


def test_the_state_counts_toward_the_limit_unless_the_task_does_not_stream(plain, tmp_path):
    folder, best = plain
    tight = ("--ram", f"{best['ram_bytes'] - best['state_bytes'] // 2}B")
    assert "of streaming state" in refusal(folder / "task.toml", tmp_path / "streams", *tight)
    whole = best_of(write_task(tmp_path, "streaming = false\n" + SMALL), tmp_path / "whole", *tight)
    assert whole["ram_bytes"] <= best["ram_bytes"] - best["state_bytes"]
    assert whole["stride_cycles"] == whole["cycles"] < best["cycles"]
    assert "model_push" not in (tmp_path / "whole/export/README.md").read_text()


def test_load_and_energy_are_those_of_the_stride(plain):
    folder, best = plain
    assert best["cpu_load"] == pytest.approx(best["stride_cycles"] / CLOCK_HZ / PERIOD_S)
    assert best["energy_uj"] == pytest.approx(best["stride_cycles"] / CLOCK_HZ * POWER_MW * 1e3)
    assert f"{best['stride_cycles']:,} cycles from one result" in run("show", folder / "run").stdout


def sparse_task(folder, extra=""):
    """Its stride is so long that pushing samples takes more time than the model does."""
    task = write_task(folder, extra + SMALL)
    task.write_text(task.read_text().replace("stride = 16", "stride = 4000"))
    return task


def test_every_limit_holds_the_calls_that_give_no_result(tmp_path):
    task = sparse_task(tmp_path)
    best = best_of(task, tmp_path / "free")
    # A push loads and stores three values and the position, and returns.
    assert 12 < (best["stride_cycles"] - best["cycles"]) / 4000 < 45
    assert best["stride_cycles"] > 2 * best["cycles"]
    for name, limit in [
        ("latency", f"{0.9 * best['stride_cycles'] / CLOCK_HZ:.9f}s"),
        ("energy", f"{0.9 * best['energy_uj']}uJ"),
        ("load", f"{90 * best['cpu_load']:.9f}%"),
    ]:
        assert f"over in {name}: needs" in refusal(task, tmp_path / name, f"--{name}", limit)
    assert best_of(task, tmp_path / "enough", "--load", f"{101 * best['cpu_load']:.9f}%") == best

    estimated = answer("search", task, "--out", tmp_path / "guess", "--trials", 1, env=WITHOUT_TOOLS)["best"]
    assert estimated["stride_cycles"] == pytest.approx(best["stride_cycles"], rel=0.5)
    assert estimated["state_bytes"] == best["state_bytes"]

    blocks = best_of(sparse_task(tmp_path / "blocks", "block = 250\n"), tmp_path / "blocks/run")
    # Samples that no window needs are not even copied, so little is left but the 16 calls.
    assert best["cycles"] + 16 * 30 < blocks["stride_cycles"] < 0.9 * best["stride_cycles"]
    assert "model_push_block" in (tmp_path / "blocks/run/export/README.md").read_text()
    check_examples(tmp_path / "blocks/run", tmp_path / "libraries")


def test_a_block_of_many_strides_costs_no_more_than_single_samples(tmp_path):
    model = '[model]\ninput = "raw"\nbackbone = "tcn"\nfilters = 8\nkernel = 3\nblocks = 2\nstride = 1\n'
    costs = []
    for block in 1, 64:
        task = write_task(tmp_path / str(block), f"block = {block}\n{model}")
        task.write_text(task.read_text().replace("window = 32\nstride = 16", "window = 64\nstride = 4"))
        costs.append(best_of(task, task.parent / "run"))
    for cost in "cycles", "stride_cycles":
        assert costs[1][cost] == pytest.approx(costs[0][cost], rel=0.05)


def test_a_long_latency_limit_does_not_let_a_program_fall_behind(plain, tmp_path):
    folder, best = plain
    slow_mhz = best["stride_cycles"] / PERIOD_S / 1.5e6
    (tmp_path / "slow.toml").write_text(f'base = "nucleo-f446re"\nclock_mhz = {slow_mhz}\n')
    flags = ("--board", tmp_path / "slow.toml", "--latency", "10s")
    assert re.search(
        r"load: needs 1[45]\d.*limit is 100%", refusal(folder / "task.toml", tmp_path / "run", *flags)
    )


@pytest.mark.parametrize(
    ("settings", "flags", "words"),
    [
        ("", ["--load", "10"], "such as 10%"),
        ("", ["--load", "0%"], "such as 10%"),
        ('load = "150%"\n', [], "target.load"),
        ("load = 0.1\n", [], "target.load"),
        ("block = 0\n", [], "target.block"),
        ("block = 8\nstreaming = false\n", [], "whole windows"),
    ],
)
def test_bad_settings(tmp_path, settings, flags, words):
    assert words in refusal(write_task(tmp_path, settings), tmp_path / "run", *flags, status=2)


def test_a_load_limit_needs_a_rate(tmp_path):
    for label in "ab":
        (tmp_path / "data" / label).mkdir(parents=True)
        for take in range(6):
            np.save(
                tmp_path / f"data/{label}/{take}.npy",
                np.random.default_rng([take, ord(label)]).random((64, 2)),
            )
    flags = ("--board", "nucleo-f446re", "--load", "5%")
    assert "data.rate_hz" in refusal(tmp_path / "data", tmp_path / "run", *flags, status=2)


@pytest.mark.parametrize(("window", "stride"), [(32, 12), (10, 27), (1, 1)])
def test_blocks_of_any_size_give_the_hosts_results(tmp_path, window, stride):
    task = write_task(tmp_path, '[model]\nbackbone = "mlp"\n')
    shape = f"window = {window}\nstride = {stride}"
    task.write_text(task.read_text().replace("window = 32\nstride = 16", shape))
    run("search", task, "--out", tmp_path / "run", "--trials", 1, env=WITHOUT_TOOLS)
    export, recording = tmp_path / "run/export", tmp_path / "data/wave/0.csv"
    build = ["cc", *STRICT_C, "-O2", "-fsanitize=address", "-I", export, HERE / "blocks.c"]
    subprocess.run([*build, *export.glob("*.c"), "-o", tmp_path / "blocks"], check=True)
    samples = np.loadtxt(recording, np.float32, delimiter=",", skiprows=1)[:, 1:]
    outputs = [found["outputs"] for found in answer("predict", tmp_path / "run", recording)["predictions"]]
    expected = np.column_stack([np.arange(window, len(samples) + 1, stride), outputs]).astype(np.float32)
    for sizes in "1", "500", "7", "5 1 1 0 33 -2 1 2":
        printed = subprocess.check_output([tmp_path / "blocks", *sizes.split()], input=samples.tobytes())
        np.testing.assert_array_equal(np.loadtxt(printed.splitlines(), np.float32), expected, sizes)


def self_test_arrays(export):
    arrays = re.findall(r"= \{\n(.*?)\};", (export / "model_self_test.c").read_text(), re.S)
    return [
        np.array([value.strip().rstrip("f") for value in text.split(",") if value.strip()], np.float32)
        for text in arrays
    ]


def test_neither_the_export_nor_the_study_holds_a_recorded_sample(plain):
    folder, _ = plain
    recorded = np.vstack(
        [
            np.loadtxt(file, np.float32, delimiter=",", skiprows=1)[:, 1:]
            for file in folder.glob("data/*/*.csv")
        ]
    )
    inputs, outputs = self_test_arrays(folder / "run/export")
    with sqlite3.connect(folder / "run/study.db") as study:
        [(stored,)] = study.execute("SELECT windows FROM programs")
    for values in inputs, np.frombuffer(stored, np.float32):
        rows = values.reshape(-1, 3)
        assert np.abs(rows[:, None] - recorded).max(axis=2).min() > 1e-4
        assert rows.mean(axis=0) == pytest.approx([0, 0, 9.8], abs=1)
    first, second = outputs.reshape(2, 3)
    assert ((outputs > 0) & (outputs < 1)).all() and (first != second).any()


def test_built_in_boards_offer_only_the_ram_that_one_workspace_can_have():
    boards = {
        board["name"]: board["ram_bytes"] for board in json.loads(run("boards", "--json").stdout)["boards"]
    }
    assert [boards[name] / 1024 for name in ("nucleo-l476rg", "rp2040", "esp32-c3")] == [96, 256, 314]


def test_a_default_window_leaves_room_for_a_model(tmp_path):
    write_recordings(tmp_path / "data")
    flags = ["--board", "nucleo-f446re", "--ram", "2400B", "--trials", 1, "--out", tmp_path / "run"]
    best = answer("search", tmp_path / "data", *flags)["best"]
    # The whole take of 96 rows would need 2,304 bytes for its two copies alone.
    assert best["params"]["data.window"] == 50 and best["ram_bytes"] <= 2400
