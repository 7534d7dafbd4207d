"""Streams that must do little work, or fit in very little memory, on simulated signals."""

import numpy as np
import pytest
from support import answer


def write_recordings(folder, channels, settings):
    """Each label is a tone of its own strength and frequency, in noise."""
    random = np.random.default_rng(0)
    for take in range(20):
        label = take % 2
        tone = (1 + label) * np.sin(
            np.arange(700)[:, None] * (0.3 + 0.5 * label) + random.uniform(0, 7, channels)
        )
        (path := folder / "data" / ("slow", "fast")[label] / f"{take}.npy").parent.mkdir(
            parents=True, exist_ok=True
        )
        np.save(path, np.float32(tone + random.normal(0, 0.3, tone.shape)))
    (folder / "task.toml").write_text(f'[data]\npath = "data"\nrate_hz = 50\n{settings}')
    return folder / "task.toml"


@pytest.mark.parametrize("board", ["nucleo-f446re", "rp2040"])
def test_a_stream_of_random_kernels_counts_only_what_is_new(tmp_path, board):
    model = '[model]\nbackbone = "ridge"\ninput = "kernels"\n[features]\nkernels = 96\ndifferences = true\n'
    cycles = {}
    for streaming in "true", "false":
        target = f'[target]\nboard = "{board}"\nstreaming = {streaming}\n'
        task = write_recordings(tmp_path, 1, f"window = 512\nstride = 16\n{target}{model}")
        best = answer("search", task, "--out", tmp_path / streaming, "--trials", 1)["best"]
        assert best["test"]["accuracy"] == 1 and best["device_matches_host"]
        cycles[streaming] = best["stride_cycles"]
    assert cycles["true"] < 0.5 * cycles["false"]


def test_a_program_fits_in_less_ram_than_its_window(tmp_path):
    target = '[target]\nboard = "nucleo-f446re"\nram = "2.5KiB"\nflash = "8KiB"\n'
    task = write_recordings(tmp_path, 5, f"window = 160\nstride = 80\n{target}")
    best = answer("search", task, "--out", tmp_path / "run", "--trials", 3)["best"]
    assert best["test"]["accuracy"] == 1 and best["device_matches_host"]
    assert best["params"]["model.small_code"] and 80 % (160 // best["params"]["features.frames"]) == 0


def test_small_code_gives_a_smaller_and_slower_program(tmp_path):
    model = '[target]\nboard = "nucleo-f446re"\n[model]\nbackbone = "cnn"\ninput = "raw"\n'
    bests = []
    for small in "false", "true":
        task = write_recordings(tmp_path, 2, f"window = 64\nstride = 64\n{model}small_code = {small}\n")
        bests.append(answer("search", task, "--out", tmp_path / small, "--trials", 1)["best"])
    fast, small = bests
    assert small["flash_bytes"] < fast["flash_bytes"] - 1000 and small["cycles"] > fast["cycles"]
    assert small["device_matches_host"] and small["test"]["accuracy"] > 0.95
