"""Files that are far too large or too deep are refused by name, and large ordinary ones are read."""

import json
import sys

import pytest
from support import answer, run

BOARD = ["--board", "nucleo-f446re"]
TOML = {
    "over 4 MiB": "# filler\n" * 500_000,
    "nested too deeply": "a." * 500_000 + "a = 1",
    "past 64 levels": "a = " + "[" * 100,
    "unknown key": "".join(f"key{i} = 1\n" for i in range(100_000)),
}


@pytest.mark.parametrize("cause", TOML)
def test_each_kind_of_toml_file(tmp_path, cause):
    file, out = tmp_path / "big.toml", tmp_path / "out"
    file.write_text(TOML[cause])
    for command in (
        ["inspect", file],
        ["tune", file, "--out", out, "--trials", 1, "--", "true"],
        ["energy", "collect", "--board", file, "--out", out],
    ):
        message = run(*command, status=2).stderr
        assert message.startswith(f"error: {file}") and cause in message


def test_a_file_with_no_end(tmp_path):
    assert "over 64 MiB" in run("compile", "/dev/zero", *BOARD, "--out", tmp_path, status=2).stderr
    assert (
        "over 4 MiB"
        in run("energy", "collect", "--board", "/dev/zero", "--out", tmp_path / "e", status=2).stderr
    )


@pytest.mark.parametrize(
    ("cause", "row"),
    [
        ("the line is over 4 MiB", {"origin": "a" * (4 << 20)}),
        ('"source" is missing', {f"key{i}": 1 for i in range(100_000)}),
        (
            "with its repeats",
            {
                "source": "measured",
                "energy_uj": 1,
                "nodes": [{"op": "dense", "input": [1], "output": [1], "work": 1e12, "repeats": 1e6}] * 10,
            },
        ),
    ],
    ids=range(3),
)
def test_a_row_of_energy_data(tmp_path, cause, row):
    header = {"format": "motesmith-energy-data", "version": 1, "board": "b", "runtime": "r"}
    (tmp_path / "rows.jsonl").write_text(f"{json.dumps(header)}\n{json.dumps(row)}\n")
    message = run("energy", "train", tmp_path / "rows.jsonl", "--out", tmp_path / "e", status=2).stderr
    assert "rows.jsonl:2" in message and cause in message


@pytest.mark.parametrize(
    ("cause", "line"),
    [
        ("nested too deeply", """'{"curves": {"training_loss": ' + '[' * 500_000 + ']' * 500_000 + '}}'"""),
        ("over 4 MiB", """'{"a": "' + 'b' * 5_000_000 + '"}'"""),
    ],
    ids=range(2),
)
def test_what_a_tuned_command_prints(tmp_path, cause, line):
    (tmp_path / "space.toml").write_text("[params]\nx = [1, 2]\n")
    command = ["--", sys.executable, "-ISc", f"print({line})"]
    assert (
        cause
        in run(
            "tune", tmp_path / "space.toml", "--out", tmp_path / "run", "--trials", 1, *command, status=3
        ).stderr
    )


def test_a_long_list_of_decimals_is_not_nesting(tmp_path):
    (tmp_path / "space.toml").write_text(f"[params]\nx = {[i / 8 for i in range(1000)]}\n")
    run("tune", tmp_path / "space.toml", "--out", tmp_path / "run", "--trials", 1, "--", "echo", "2")
    assert answer("show", tmp_path / "run")["best"]["score"] == 2
