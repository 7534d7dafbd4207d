"""Filters, spectrograms and cepstra against NumPy and SciPy."""

import json
import subprocess

import numpy as np
import pytest
from harness import BIN
from scipy import fft, signal

BANDS = {"length": 480, "step": 320, "bands": 40, "mel": True, "rate_hz": 16000, "floor": 1e-9}


def run_probe(x, **settings):
    request = settings | {"shape": x.shape, "signal": x.ravel().tolist(), "counts": x.dtype == np.int16}
    return subprocess.run(BIN / "front_end_probe", input=json.dumps(request), text=True, capture_output=True)


def front_end(x, **settings):
    ended = run_probe(x, **settings)
    assert ended.returncode == 0, ended.stderr
    result = json.loads(ended.stdout)
    return np.array(result["values"], float).reshape(result["shape"])


def recording(rows, channels):
    tones = np.sin(np.arange(rows)[:, None] * np.linspace(0.4, 2.5, channels))
    return (0.3 * tones + np.random.default_rng(rows).normal(0, 0.1, tones.shape)).astype(np.float32)


def butterworth(x, btype, order, cutoff):
    sections = signal.butter(order, cutoff, btype, output="sos", fs=1)
    start = signal.sosfilt_zi(sections)[:, :, None] * x[0].astype(float)
    return signal.sosfilt(sections, x.astype(float), axis=0, zi=start)[0]


@pytest.mark.parametrize("btype", ["low", "high"])
@pytest.mark.parametrize("order", range(1, 9))
@pytest.mark.parametrize("cutoff", [0.0005, 0.1, 0.45])
def test_butterworth(btype, order, cutoff):
    x = recording(2000, 3) + np.array([0, 9.8, -3], np.float32)
    settings = {"btype": btype, "order": order, "cutoff": cutoff}
    np.testing.assert_allclose(front_end(x, **settings), butterworth(x, **settings), atol=2e-5)


@pytest.mark.parametrize("btype", ["low", "high"])
@pytest.mark.parametrize("order", [1, 2, 5, 8])
@pytest.mark.parametrize("cutoff", [0.0001, 0.01, 0.25, 0.3, 0.499])
def test_fixed_butterworth(btype, order, cutoff):
    """The square wave at the cutoff drives each section to its largest values."""
    square = np.sign(np.cos(2 * np.pi * cutoff * np.arange(3000)))
    x = np.column_stack([recording(3000, 3) * [1, 1e-3, 1e6] + [0, 9.8, 0], square]).astype(np.float32)
    counts = np.round(np.column_stack([x[:, 0] * 20 + 9000, square * 32767])).astype(np.int16)
    settings = {"btype": btype, "order": order, "cutoff": cutoff}
    for given, readings in ((x, x), (counts, counts * 0.003)):
        error = abs(front_end(given, fixed=True, scale=0.003, **settings) - butterworth(readings, **settings))
        assert (
            error <= 5e-4 * np.ptp(readings, axis=0) + 4e-5 * abs(readings[0]) * (given is counts) + 1e-6
        ).all()


def triangles(size, bands, mel, rate_hz):
    if mel:
        ends = 2595 * np.log10(1 + np.array([min(20, rate_hz / 200), rate_hz / 2]) / 700)
        edges = 700 * (10 ** (np.linspace(*ends, bands + 2) / 2595) - 1) * size / rate_hz
    else:
        edges = np.linspace(0, size / 2, bands + 2)
    edges = np.round(edges * 4096) / 4096
    corners = zip(
        np.minimum(edges[:-2], edges[1:-1] - 1),
        edges[1:-1],
        np.maximum(edges[2:], edges[1:-1] + 1),
        strict=True,
    )
    weights = np.array([np.interp(np.arange(size // 2 + 1), three, [0, 1, 0]) for three in corners])
    return weights / weights.sum(1, keepdims=True)


def log_bands(x, length, step, bands, mel, rate_hz, floor):
    """As [frames, channels, bands]."""
    size, taper = max(4, 1 << (length - 1).bit_length()), signal.get_window("hann", length)
    frames = np.lib.stride_tricks.sliding_window_view(x.astype(float), length, axis=0)[::step]
    power = abs(fft.rfft(frames * taper, size)) ** 2 / (taper @ taper)
    return np.log(power @ triangles(size, bands, mel, rate_hz).T + floor)


@pytest.mark.parametrize("length", [2, 5, 16, 17, 64, 100, 255, 480, 1024, 2000])
@pytest.mark.parametrize(
    ("bands", "mel", "rate_hz"), [(1, False, 1), (7, False, 1), (40, True, 16000), (90, True, 50)]
)
@pytest.mark.parametrize("form", ["float", "fixed", "fixed counts", "packed counts"])
def test_log_bands(length, bands, mel, rate_hz, form):
    x = recording(3 * length + 1, 2)
    given = np.round(x * 32768).astype(np.int16) if "counts" in form else x
    settings = {
        "length": length,
        "step": length // 2 + 1,
        "bands": bands,
        "mel": mel,
        "rate_hz": rate_hz,
        "floor": 1e-5,
    }
    expected = log_bands(x, **settings)
    actual = front_end(given, fixed="fixed" in form, packed="packed" in form, **settings)
    np.testing.assert_allclose(
        actual, expected.reshape(len(expected), -1), atol=5e-4 if form == "float" else 0.04
    )


def hard_signals(rows):
    """Full-scale signals that put all their power in one bin, or the same in every bin."""
    t = np.arange(rows)
    sweep = np.sin(t * t / rows)
    columns = [np.sin(0.7 * t), np.sign(np.sin(0.05 * t)), (-1.0) ** t, -np.ones(rows), t % 97 == 0, sweep]
    return np.clip(np.column_stack(columns) * 32768, -32768, 32767)


NOISE_DB = {
    "fixed": {31: 72, 400: 63, 512: 63, 1024: 59, 8192: 40},
    "packed": {31: 72, 400: 58, 512: 58, 1024: 54, 8192: 48},
}


@pytest.mark.parametrize("form", NOISE_DB)
@pytest.mark.parametrize("length", NOISE_DB["fixed"])
@pytest.mark.parametrize("loudness", [1, 0.03, 0.0002])
def test_fixed_point_noise_lies_far_below_each_frames_power(form, length, loudness):
    counts = np.round(hard_signals(2 * length) * loudness).astype(np.int16)
    settings = BANDS | {"length": length, "step": length // 3, "floor": 1e-14}
    expected = log_bands(counts / 32768, **settings)
    actual = front_end(counts, **settings | {form: True}).reshape(expected.shape)
    amplitude = np.exp(expected / 2)
    taper = signal.get_window("hann", length)
    frames = np.lib.stride_tricks.sliding_window_view(counts / 32768, length, axis=0)[:: length // 3]
    power = ((frames * taper) ** 2).sum(2, keepdims=True) / (taper @ taper)
    allowed = 0.004 * amplitude + 10 ** (-NOISE_DB[form][length] / 20) * np.sqrt(power)
    assert (abs(np.exp(actual / 2) - amplitude) <= allowed).all()


@pytest.mark.parametrize("dtype", [np.float32, np.int16])
def test_fixed_bands_subtract_offsets(dtype):
    small = np.round(recording(2000, 2) * 30)
    offsets = [20000, 0]
    actual = front_end((small + offsets).astype(dtype), fixed=True, scale=1, offsets=offsets, **BANDS)
    np.testing.assert_allclose(actual, log_bands(small, **BANDS).reshape(actual.shape), atol=0.02)


@pytest.mark.parametrize("scale", [1e-9, 1e9])
def test_fixed_bands_follow_the_scale_of_floats(scale):
    x, settings = recording(2000, 2) * np.float32(scale), BANDS | {"floor": 1e-30}
    actual = front_end(x, fixed=True, **settings)
    np.testing.assert_allclose(actual, log_bands(x, **settings).reshape(actual.shape), atol=0.02)


def test_counts_are_shares_of_full_scale():
    counts = np.round(recording(2000, 2) * 32768).astype(np.int16)
    np.testing.assert_array_equal(front_end(counts, **BANDS), front_end(counts / 32768, **BANDS))


@pytest.mark.parametrize(("bands", "coefficients"), [(40, 13), (30, 16), (7, 7), (5, 2), (1, 1), (256, 9)])
@pytest.mark.parametrize("fixed", [False, True])
def test_cepstrum(bands, coefficients, fixed):
    x, settings = recording(2000, 2), BANDS | {"bands": bands}
    expected = fft.dct(log_bands(x, **settings), norm="ortho")[:, :, :coefficients]
    actual = front_end(x, coefficients=coefficients, fixed=fixed, **settings)
    np.testing.assert_allclose(actual, expected.reshape(len(expected), -1), atol=0.03 if fixed else 5e-4)


@pytest.mark.parametrize("length", [20, 64, 300])
def test_white_noise_gives_its_variance_in_every_band(length):
    x = np.random.default_rng(0).normal(0, 0.5, (100_000, 1))
    power = np.exp(front_end(x, **BANDS | {"length": length, "step": length // 2, "bands": 12}))
    np.testing.assert_allclose(power.mean(0), 0.25, rtol=0.15)


def test_silence_gives_the_floor():
    np.testing.assert_allclose(front_end(np.zeros((800, 1)), **BANDS), np.log(1e-9), rtol=1e-6)
    for form, dtype in (("fixed", np.float32), ("fixed", np.int16), ("packed", np.int16)):
        actual = front_end(np.zeros((800, 1), dtype), **BANDS | {form: True})
        np.testing.assert_allclose(actual, np.log(1e-9), atol=0.002)


@pytest.mark.parametrize(
    "settings",
    [BANDS | {"coefficients": 13}]
    + [
        {"btype": btype, "order": 8, "cutoff": cutoff}
        for btype in ("low", "high")
        for cutoff in (1e-9, 0.4999999)
    ],
)
@pytest.mark.parametrize("fixed", [False, True])
def test_the_largest_floats_give_finite_results(settings, fixed):
    x = np.column_stack([(-1) ** np.arange(20_000), np.sign(recording(20_000, 1))]) * 3.4e38
    assert np.isfinite(front_end(x, fixed=fixed, **settings)).all()


@pytest.mark.parametrize(
    "settings",
    [
        BANDS | wrong
        for wrong in (
            {"length": 801},
            {"step": 0},
            {"bands": 0},
            {"floor": 0},
            {"rate_hz": 0},
            {"coefficients": 41},
        )
    ]
    + [
        {"btype": "low", "order": order, "cutoff": cutoff} for order, cutoff in ((0, 0.1), (9, 0.1), (2, 0.5))
    ],
)
@pytest.mark.parametrize("fixed", [False, True])
def test_impossible_settings_are_refused(settings, fixed):
    assert run_probe(recording(800, 1), fixed=fixed, **settings).returncode == 1
