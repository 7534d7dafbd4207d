import json
import subprocess
from pathlib import Path

import check_changes
import tidy
from check_changes import NEAREST_TESTS, ROOT, cpp_tests, python_tests


def test_every_module_has_nearest_tests_and_they_all_exist():
    assert {f"src/{folder.name}" for folder in (ROOT / "src").iterdir()} <= NEAREST_TESTS.keys()
    for place, tests in NEAREST_TESTS.items():
        assert (ROOT / place).exists() and all((ROOT / "tests" / name).exists() for name in tests.split()), (
            place
        )


def test_a_change_gets_the_tests_of_each_folder_above_it_once():
    changed = [Path("src/compile/emit/c_text.cpp"), Path("tests/firmware/test_flags.py"), Path("LICENSE")]
    assert list(map(str, python_tests(changed))) == [
        "tests/commands/test_export.py",
        "tests/firmware",
        "tests/tflite/test_compile_command.py",
    ]
    assert cpp_tests(changed) == ["compile"]
    assert not list(check_changes.steps(Path("build"), [Path("LICENSE")]))


def test_a_pass_of_clang_tidy_is_forgotten_when_a_header_changes(tmp_path, monkeypatch):
    log, tool = tmp_path / "log", tmp_path / "bin/clang-tidy"
    tool.parent.mkdir()
    tool.write_text(
        f'#!/bin/sh\n[ "$1" = --version ] && exec echo 1\necho >>{log}\n! grep fault {tmp_path}/a.h\n'
    )
    tool.chmod(0o755)
    monkeypatch.setenv("PATH", str(tool.parent), prepend=":")
    monkeypatch.setattr(tidy, "PASSES", tmp_path / "passes")
    (tmp_path / "a.c").write_text('#include "a.h"\n')
    (tmp_path / "build.ninja").write_text(
        "rule cc\n command = cc -MD -MF a.d -o a.o -c a.c\n depfile = a.d\n deps = gcc\nbuild a.o: cc a.c\n"
    )
    unit = {"directory": str(tmp_path), "command": "cc -o a.o -c a.c", "file": "a.c"}
    (tmp_path / "compile_commands.json").write_text(json.dumps([unit]))

    def status_and_runs(header):
        (tmp_path / "a.h").write_text(header)
        subprocess.run(["ninja", "-C", tmp_path], check=True, capture_output=True)
        tidy.digest.cache_clear()
        return tidy.main(tmp_path, set()), len(log.read_text())

    headers = ["int good;", "int good;", "int fault;", "int fault;", "int good;"]
    assert list(map(status_and_runs, headers)) == [(0, 1), (0, 1), (1, 2), (1, 3), (0, 3)]
