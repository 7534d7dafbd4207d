"""A study of each kind, as release 596f5bd stored it, with what that release showed and predicted."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest
from support import STRICT_C, WITHOUT_TOOLS, answer, run

KINDS = sorted((Path(__file__).parent / "kinds").iterdir())
SELF_TEST = """#include "model.h"
static uint64_t workspace[MODEL_WORKSPACE_BYTES / 8];
int main(void) { return model_self_test(workspace); }
"""


def assert_keeps(now, then):
    """A later release may add fields."""
    if isinstance(then, dict):
        for name, value in then.items():
            assert_keeps(now[name], value)
    elif isinstance(then, list):
        for own, value in zip(now, then, strict=True):
            assert_keeps(own, value)
    else:
        assert now == then


@pytest.mark.parametrize("stored", KINDS, ids=lambda folder: folder.name)
def test_shows_predicts_and_exports(tmp_path, stored):
    folder = shutil.copytree(stored, tmp_path / "run")
    then = json.loads((stored / "then.json").read_text())
    shown = answer("show", folder)
    assert "earlier release" in shown["warnings"][0]
    assert_keeps(shown["best"], then["best"])

    [(field, last)] = then["predicted"].items()
    assert last
    assert_keeps(answer("predict", ".", then["input"], cwd=folder)[field][-len(last) :], last)

    run("export", folder, "--out", tmp_path / "c", env=WITHOUT_TOOLS)
    (tmp_path / "c/main.c").write_text(SELF_TEST)
    subprocess.run(["cc", *STRICT_C, *(tmp_path / "c").glob("*.c"), "-o", tmp_path / "check"], check=True)
    assert subprocess.run([tmp_path / "check"]).returncode == 0
    assert (folder / "study.db").read_bytes() == (stored / "study.db").read_bytes()
