"""Searches for boards with no FPU."""

import re

import pytest
from support import answer, write_task

COUNTS = 'input = "int16"\ninput_scale = 0.001\n'
FRAMES = "[features]\nframes = 3\nmagnitude = true\nband_powers = true\n"
RAW = '[model]\ninput = "raw"\nbackbone = "{}"\n'
SPECTROGRAM = '[model]\ninput = "spectrogram"\nbackbone = "mlp"\n[features]\nfft_size = 16\n'
FILTER = 'filter = "low_pass"\ncutoff = 0.3\n'
FLOAT_STEPS = {"from_counts", "spread_sums", "periodogram", "magnitude", "compress", "standardize"}
FLOAT_STEPS |= {"quantize", "biquads", "log_bands"}


def search(folder, board, settings):
    """The winner, and the kernels that its C calls."""
    task, out = write_task(folder, settings, ("rest", "shake")), folder / "run"
    task.write_text(task.read_text().replace("epochs = 8", "epochs = 60"))
    best = answer("search", task, "--board", board, "--trials", 1, "--out", out)["best"]
    return best, set(re.findall(r"model_(\w+)\(", (out / "export/model.c").read_text()))


@pytest.mark.parametrize(
    ("board", "settings", "kernel"),
    [
        ("rp2040", FRAMES, "fix_float_magnitude"),
        ("esp32-c3", COUNTS + FRAMES, "fix_count_magnitude"),
        ("rp2040", COUNTS + RAW.format("cnn") + "filters = 8\nconv_layers = 2\n", "scale_counts"),
        ("esp32-c3", RAW.format("mlp"), "scale_floats"),
        ("rp2040", COUNTS + SPECTROGRAM, "log_bands_fixed_counts"),
        ("esp32-c3", SPECTROGRAM + FILTER, "log_bands_fixed"),
        ("rp2040", COUNTS + FRAMES + FILTER, "biquads_fixed_counts"),
    ],
)
def test_integer_kernels_are_the_default_and_score_as_floats_do(tmp_path, board, settings, kernel):
    fixed, kernels = search(tmp_path / "fixed", board, settings)
    assert fixed["device_matches_host"]
    assert kernel in kernels and not kernels & FLOAT_STEPS

    floating, kernels = search(tmp_path / "float", board, "fixed_point = false\n" + settings)
    assert {"standardize", "quantize"} <= kernels
    assert fixed["score"] == pytest.approx(fixed["float_score"], abs=0.04)
    assert fixed["score"] > 0.7 and fixed["cycles"] < floating["cycles"]
