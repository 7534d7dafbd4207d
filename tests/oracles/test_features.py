"""The feature library against NumPy and SciPy."""

import numpy as np
import pytest
from scipy import signal, stats
from support import probe

SETTINGS = {"features.lag": 3, "features.spectrum_bins": 4, "features.bands": 3, "features.envelope_bins": 4}


def log(x):
    return np.log(x + 1e-12)


def power(x):
    size = 1 << (len(x) - 1).bit_length()
    return signal.periodogram(x, window="hann", nfft=size, axis=0)[1] / size


def bands(x, edges):
    return log(np.add.reduceat(power(x), np.floor(edges(len(power(x))) + 0.5).astype(int)))


def fundamental(x):
    return [[*signal.find_peaks(p, height=0.09 * p.max())[0], 0][0] for p in power(x).T]


def autocorrelation(x):
    return [np.correlate(c, c, "full")[len(c) - 1 + 3] / (c @ c) for c in (x - x.mean(0)).T]


ORACLES = {
    "mean": lambda x: x.mean(0),
    "minimum": lambda x: x.min(0),
    "maximum": lambda x: x.max(0),
    "peak_to_peak": lambda x: log(np.ptp(x, axis=0)),
    "median": lambda x: np.median(x, 0),
    "iqr": lambda x: log(stats.iqr(x, 0)),
    "variance": lambda x: log(x.var(0)),
    "mad": lambda x: log(abs(x - x.mean(0)).mean(0)),
    "mean_change": lambda x: log(abs(np.diff(x, axis=0)).mean(0)),
    "energy": lambda x: log((x * x).sum(0)),
    "entropy": lambda x: [stats.entropy(np.histogram(c, 16)[0], base=16) for c in x.T],
    "zero_crossings": lambda x: np.diff(x > x.mean(0), axis=0).sum(0),
    "skew": stats.skew,
    "kurtosis": lambda x: log(stats.kurtosis(x, fisher=False)),
    "autocorrelation": autocorrelation,
    "spectrum": lambda x: bands(x, lambda rows: np.linspace(1, rows, 4, endpoint=False)),
    "band_powers": lambda x: bands(x, lambda rows: np.geomspace(1, rows, 3, endpoint=False)),
    "fundamental": fundamental,
    "max_power": lambda x: log(power(x).max(0)) - log(x.var(0)),
    "centroid": lambda x: np.arange(len(power(x))) @ power(x) / power(x).sum(0),
    "crest_factor": lambda x: log(np.ptp(x, axis=0)) - log(x.var(0)) / 2,
    "impulse_factor": lambda x: log(np.ptp(x, axis=0)) - log(abs(x - x.mean(0)).mean(0)),
    "shape_factor": lambda x: log(x.var(0)) / 2 - log(abs(x - x.mean(0)).mean(0)),
    "correlation": lambda x: np.corrcoef(x.T)[[0, 0, 1], [1, 2, 2]],
}


def recording(rows):
    """Noise and a tone, on levels far from zero, in units far apart."""
    tone = np.sin(np.arange(rows)[:, None] * [0.4, 0.9, 1.7, 2.5])
    x = (np.random.default_rng(rows).normal([0, 30, -3, 0], 0.5, (rows, 4)) + tone) * [1, 1, 1e3, 1e-3]
    return x.astype(np.float32).astype(float)


def features(x, names, frames=1, fixed=False, scales=()):
    point = SETTINGS | {"features.frames": frames} | {f"features.{name}": True for name in names}
    return probe(point=point, shape=x.shape, signal=x.ravel().tolist(), fixed=fixed, count_scales=scales)


@pytest.mark.parametrize("name", ORACLES)
@pytest.mark.parametrize(("rows", "frames"), [(128, 1), (37, 1), (77, 3)])
def test_feature(name, rows, frames):
    x = recording(rows)
    expected = [ORACLES[name](frame) for frame in np.split(x[rows % frames :], frames)]
    np.testing.assert_allclose(features(x, [name], frames), np.ravel(expected), rtol=2e-4, atol=2e-5)


@pytest.mark.parametrize(("rows", "frames"), [(64, 1), (203, 1), (77, 3)])
def test_features_that_share_their_passes(rows, frames):
    x = recording(rows)
    for names in list(ORACLES), ["maximum", "variance", "zero_crossings", "kurtosis", "max_power"]:
        expected = [
            np.ravel(ORACLES[name](f)) for f in np.split(x[rows % frames :], frames) for name in names
        ]
        np.testing.assert_allclose(features(x, names, frames), np.concatenate(expected), rtol=2e-4, atol=2e-5)


@pytest.mark.parametrize("fixed", [False, True])
@pytest.mark.parametrize("frames", [1, 2])
def test_envelope_spectrum(fixed, frames):
    x = recording(512)
    envelope = abs(signal.sosfilt(signal.butter(2, 0.25, "high", output="sos"), x - x[0], axis=0))
    expected = []
    for spectrum in map(power, np.split(envelope, frames)):
        edges = np.round(1 + np.arange(5) * len(spectrum) / 32).astype(int)
        expected.append(log(np.add.reduceat(spectrum, edges)[:4]) - log(spectrum[1:].sum(0)))
    np.testing.assert_allclose(features(x, ["envelope"], frames, fixed), np.ravel(expected), atol=0.02)
    averaged = features(x, ["envelope", "averaged"], frames, fixed)
    np.testing.assert_allclose(averaged, np.mean(expected, 0).ravel(), atol=0.02)


def test_one_huge_reading_leaves_the_order_statistics_exact():
    x, names = recording(64), ["minimum", "median", "iqr"]
    x[20] = 1e9
    expected = np.concatenate([ORACLES[name](x) for name in names])
    np.testing.assert_allclose(features(x, names), expected, rtol=1e-6, atol=1e-5)


def test_magnitude_adds_the_same_features_of_each_sensors_length():
    x = recording(50)
    length = np.linalg.norm(x[:, :3], axis=1)
    expected = [*x.mean(0), *log(x.var(0)), length.mean(), log(length.var())]
    np.testing.assert_allclose(features(x, ["mean", "variance", "magnitude"]), expected, rtol=1e-4)


def assert_close_in_fixed_point(actual, name, frames, tolerance):
    """Levels are within 2^-14 of their frame's range, and one float rounding. The rest have no unit."""
    for values, frame in zip(np.reshape(actual, (len(frames), -1)), frames, strict=True):
        expected = np.ravel(ORACLES[name](frame))
        if name in ("mean", "minimum", "maximum", "median"):
            np.testing.assert_array_less(
                abs(values - expected), np.ptp(frame, axis=0) / 2**14 + abs(expected) / 2**22
            )
        else:
            np.testing.assert_allclose(
                values, expected, rtol=tolerance if name == "centroid" else 0, atol=tolerance
            )


@pytest.mark.parametrize("name", ORACLES)
@pytest.mark.parametrize(("rows", "frames"), [(128, 1), (37, 1), (77, 3)])
@pytest.mark.parametrize("scales", [(), (2**-10, 2**-9, 0.5, 2**-17)], ids=["floats", "counts"])
def test_fixed_point_feature(name, rows, frames, scales):
    x = recording(rows)
    given = np.round(x / scales).astype(int) if scales else x
    x = given * np.array(scales) if scales else x
    actual = features(given, [name], frames, True, scales)
    assert_close_in_fixed_point(actual, name, np.split(x[rows % frames :], frames), 2e-3)


@pytest.mark.parametrize("name", ORACLES)
def test_fixed_point_holds_the_longest_window_at_full_scale(name):
    """A square wave and the fastest tone give the largest sums. The third channel is all but constant."""
    rows, random = np.arange(8192), np.random.default_rng(0)
    x = np.column_stack([rows // 3 % 2, rows % 2, rows * 0]) * 63000 - 32768
    x = x + random.integers(0, 2536, x.shape)
    x[:, 2] = 32767 - random.integers(0, 4, len(x))
    for given, scales in (x, (1, 1, 1)), (x * 2.0**24, ()):
        actual = features(given, [name], 1, True, scales)
        assert_close_in_fixed_point(
            actual, name, [given.astype(float)], 2e-2 if name == "band_powers" else 2e-3
        )


@pytest.mark.parametrize("scales", [(), (1e-3, 1e-3, 2e-3)], ids=["floats", "counts"])
def test_fixed_point_magnitude_keeps_a_tremor_on_gravity(scales):
    counts = np.random.default_rng(0).integers(-8, 9, (64, 3)) + np.array([-32000, 20000, 15000])
    x = (counts * np.array([1e-3, 1e-3, 2e-3])).astype(np.float32).astype(float)
    length = np.linalg.norm(x, axis=1)
    *_, mean, variance = features(counts if scales else x, ["mean", "variance", "magnitude"], 1, True, scales)
    assert mean == pytest.approx(length.mean(), rel=2e-6)
    assert variance == pytest.approx(log(length.var()), abs=2e-3)


def test_fixed_point_sees_a_band_70_db_below_a_tone():
    x = np.sin(np.arange(256)[:, None] * [0.1, 0.2, 0.3]) + np.random.default_rng(0).normal(0, 5e-4, (256, 3))
    x = x.astype(np.float32).astype(float)
    np.testing.assert_allclose(features(x, ["spectrum"], 1, True), ORACLES["spectrum"](x).ravel(), atol=0.1)
