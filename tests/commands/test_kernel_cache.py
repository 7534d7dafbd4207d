"""Compiled kernels stay on disk from one search to the next."""

import os
import shutil
import stat

import pytest
from support import answer, write_task


@pytest.fixture
def search(tmp_path):
    """Gives the winner's costs, and the kernels that were compiled."""
    task, log, compiler = write_task(tmp_path), tmp_path / "log", tmp_path / "tools/arm-none-eabi-gcc"
    compiler.parent.mkdir()
    compiler.write_text(
        f'#!/bin/sh\necho "$@" >> {log}\n[ "$VERSION" ] && echo "$VERSION" >&2\n'
        f'exec {shutil.which(compiler.name)} "$@"\n'
    )
    compiler.chmod(0o755)

    def run(**variables):
        log.write_text("")
        shutil.rmtree(tmp_path / "run", ignore_errors=True)
        own = {"PATH": f"{compiler.parent}:{os.environ['PATH']}", "XDG_CACHE_HOME": str(tmp_path / "cache")}
        best = answer(
            "search", task, "--out", tmp_path / "run", "--trials", 1, env=os.environ | own | variables
        )["best"]
        kernels = {word for word in log.read_text().split() if word in ("model_dense_s8.c", "model_exp.c")}
        return [best[key] for key in ("flash_bytes", "ram_bytes", "cycles")], kernels

    return run


def test_a_kernel_is_compiled_again_only_if_it_is_damaged_or_the_compiler_changed(search, tmp_path):
    costs, kernels = search()
    assert kernels and stat.S_IMODE((tmp_path / "cache/motesmith").stat().st_mode) == 0o700
    assert search() == (costs, set())
    for number, file in enumerate(tmp_path.glob("cache/motesmith/*/*")):
        file.write_bytes(file.read_bytes()[: -1 if number % 2 else 3])
    assert search() == (costs, kernels)
    assert search(VERSION="another") == (costs, kernels)


def test_a_search_needs_no_cache_folder(search, tmp_path):
    (tmp_path / "cache").touch()
    assert search()[1]
