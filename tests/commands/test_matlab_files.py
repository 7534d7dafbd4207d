"""MATLAB files, as SciPy writes them."""

import shutil

import numpy as np
import pytest
from scipy.io import savemat
from support import answer, run

SIGNALS = np.random.default_rng(3).normal([1, -2, 3], 0.1, (200, 3))
MEANS = pytest.approx(SIGNALS.mean(0), rel=1e-5)


def write_takes(folder, variables_of, **options):
    for take in range(6):
        path = folder / "data" / ("run", "walk")[take % 2] / f"{take}.mat"
        path.parent.mkdir(parents=True, exist_ok=True)
        savemat(path, variables_of(take, np.roll(SIGNALS, 31 * take, 0)[:: 1 - take % 2 * 2]), **options)
    return folder / "data"


def with_settings(data, settings):
    (data.parent / "task.toml").write_text(f'[data]\npath = "data"\n{settings}')
    return data.parent / "task.toml"


@pytest.mark.parametrize("options", [{}, {"do_compression": True}, {"format": "4"}])
@pytest.mark.parametrize("turn", [np.asarray, np.transpose])
def test_a_matrix_has_a_channel_in_each_column_or_row(tmp_path, options, turn):
    seen = answer("inspect", write_takes(tmp_path, lambda _, x: {"acc": turn(x), "Fs": 25}, **options))
    assert (seen["channels"], seen["channel_mean"]) == (["acc_1", "acc_2", "acc_3"], MEANS)
    assert (seen["rate_hz"], seen["samples"]) == (25, 1200)


@pytest.mark.parametrize("kind", ["float32", "int8", "uint16", "int32", "int64"])
def test_every_type_of_number(tmp_path, kind):
    data = write_takes(tmp_path, lambda _, x: {"v": (20 * x[:, 0]).astype(kind)})
    assert answer("inspect", data)["channel_mean"] == pytest.approx(
        [(20 * SIGNALS[:, 0]).astype(kind).mean()]
    )


def test_the_fields_of_a_structure_have_roles_as_columns_do(tmp_path):
    def variables(take, x):
        fields = {"time_ms": 20 * np.arange(200), "x": x[:, 0], "y": x[:, 1], "z": x[:, 2]}
        return {f"take{take}": fields | {"who": "someone", "gain": 2}}

    archive = shutil.make_archive(tmp_path / "takes", "zip", write_takes(tmp_path, variables))
    seen = answer("inspect", archive)
    assert (seen["channels"], seen["channel_mean"], seen["rate_hz"]) == (list("xyz"), MEANS, 50)
    assert [column["name"] for column in seen["skipped_columns"]] == ["who", "gain"]


def test_signals_of_two_lengths_need_a_choice(tmp_path):
    data = write_takes(tmp_path, lambda take, x: {f"X10{take}_fast": x[:, 0], f"X10{take}_slow": x[::2, 1]})
    assert "data.channels" in run("inspect", data, status=2).stderr
    seen = answer("inspect", with_settings(data, 'channels = ["slow"]'))
    assert (seen["samples"], seen["channel_mean"]) == (600, pytest.approx([-2], abs=0.03))


def test_x_and_y_are_a_table_and_its_labels(tmp_path):
    savemat(tmp_path / "table.mat", {"X": SIGNALS, "y": np.arange(200) % 2})
    seen = answer("inspect", tmp_path / "table.mat")
    assert (seen["medium"], seen["channel_mean"], set(seen["labels"])) == ("table", MEANS, {"0", "1"})


@pytest.mark.parametrize("options", [{}, {"do_compression": True}, {"format": "4"}])
@pytest.mark.parametrize("kept", [0.01, 0.3, 0.51, 0.7, 0.99])
def test_a_file_that_was_cut_off_is_refused(tmp_path, options, kept):
    data = write_takes(tmp_path, lambda _, x: {"a": x, "b": x}, **options)
    for path in data.rglob("*.mat"):
        path.write_bytes(path.read_bytes()[: int(kept * path.stat().st_size)])
    assert "damaged" in run("inspect", data, status=2).stderr
