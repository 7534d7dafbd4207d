"""Lints and tests what differs from a commit, for `make check`. The programs must be built.

Usage: check_changes.py BUILD BASE. It is a quick sample, and `.ci/run` is the whole proof.
"""

import os
import subprocess
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TOOLS = Path(sys.executable).parent

# The Python tests nearest to each folder, as paths under tests/. A file gets those of every folder above it.
NEAREST_TESTS = {
    "app": "commands/test_help.py commands/test_search.py",
    "boards": "commands/test_costs.py",
    "docs": "docs",
    "emulator": "commands/test_costs.py",
    "include": "python",
    "python": "python",
    "README.md": "docs",
    "runtime": "firmware/test_flags.py oracles/test_features.py oracles/test_front_ends.py",
    "src/api": "commands/test_search.py python",
    "src/base": "commands/test_faults.py",
    "src/cluster": "commands/test_cluster.py",
    "src/compile": "commands/test_export.py tflite/test_compile_command.py",
    "src/compile/emit": "firmware",
    "src/data": "commands/test_data_layouts.py commands/test_file_forms.py commands/test_inspect_warnings.py",
    "src/data/split": "commands/test_leaks.py",
    "src/deploy": "commands/test_costs.py stored",
    "src/display": "commands/test_report.py",
    "src/energy": "commands/test_energy.py",
    "src/events": "commands/test_rules.py",
    "src/graph": "stored",
    "src/import": "tflite",
    "src/models": "commands/test_backbones.py",
    "src/odometry": "commands/test_odometry.py",
    "src/ops": "oracles",
    "src/problem": "commands/test_search.py",
    "src/report": "commands/test_report.py",
    "src/rules": "commands/test_rules.py",
    "src/search": "commands/test_strategies.py",
    "src/simd": "oracles/test_training.py",
    "src/study": "commands/test_resuming.py stored",
    "src/target": "commands/test_on_board.py",
    "src/task": "docs",
    "src/tracking": "commands/test_tracking.py",
    "src/train": "oracles/test_training.py",
    "src/trials": "commands/test_tune.py",
    "src/windowed": "commands/test_kinds.py",
    "src/windowed/constraints": "commands/test_constraints.py",
    "tools": "tools",
}


def git_lines(*arguments: str) -> list[str]:
    return subprocess.check_output(["git", *arguments], cwd=ROOT, text=True).splitlines()


def python_tests(changed: Iterable[Path]) -> list[Path]:
    chosen: set[Path] = set()
    for file in changed:
        for place in (file, *file.parents):
            chosen.update(Path("tests", name) for name in NEAREST_TESTS.get(str(place), "").split())
        if file.parts[0] == "tests" and file.suffix == ".py":
            chosen.add(file if file.name.startswith("test_") else file.parent)
    return sorted(test for test in chosen if chosen.isdisjoint(test.parents))


def cpp_tests(changed: Iterable[Path]) -> list[str]:
    """The changed modules' own, and the contract suites of api/ for any module that has kinds in it."""
    modules = {
        file.parts[1] for file in changed if file.parts[0] in ("src", "tests") and file.suffix != ".py"
    }
    if any(file.parts[0] == "runtime" for file in changed):
        modules.add("ops")
    if modules & {"problem", "windowed", "events", "odometry", "tracking"}:
        modules.add("api")
    return sorted(modules)


def steps(build: Path, changed: list[Path]) -> Iterator[list[str | Path]]:
    jobs = str(len(os.sched_getaffinity(0)))
    sources = [file for file in changed if file.suffix in (".c", ".cpp", ".h")]
    scripts = [file for file in changed if file.suffix == ".py"]
    if sources:
        yield ["clang-format", "--dry-run", "--Werror", *sources]
        yield [sys.executable, "tools/check_includes.py"]
        # A header is checked with its own source file, and not with all that include it.
        own = [file.with_suffix(".cpp") if file.with_suffix(".cpp").exists() else file for file in sources]
        yield [sys.executable, "tools/tidy.py", build, *own]
    if scripts:
        yield [TOOLS / "ruff", "check", *scripts]
        yield [TOOLS / "ruff", "format", "--check", *scripts]
        yield [TOOLS / "mypy"]
    if modules := cpp_tests(changed):
        yield [
            "ctest",
            "--test-dir",
            build,
            "-j",
            jobs,
            "--output-on-failure",
            "-R",
            f"^({'|'.join(modules)})$",
        ]
    if tests := python_tests(changed):
        yield [TOOLS / "pytest", "-q", "-n", jobs, *tests]


def main(build: Path, base: str) -> int:
    names = git_lines("diff", "--name-only", "--diff-filter=d", base) + git_lines(
        "ls-files", "--others", "--exclude-standard"
    )
    print(f"{len(names)} files differ from {base}.", flush=True)
    environment = os.environ | {"MOTESMITH_BIN": str(build / "bin")}
    for step in steps(build, [Path(name) for name in names]):
        if status := subprocess.run(step, cwd=ROOT, env=environment).returncode:
            return status
    return 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve(), sys.argv[2]))
