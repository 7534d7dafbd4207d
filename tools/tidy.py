"""Runs clang-tidy on a build's translation units, and remembers those that pass.

Usage: tidy.py BUILD [FILE...]. With files, it checks only the units that compile them.

A unit is skipped only if it passed with the same tool, checks and flags, and the same contents of every file
that the compiler read for it. The record of that lies in the user's cache, so another clone shares it.
"""

import functools
import hashlib
import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PASSES = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "motesmith/clang-tidy"


@functools.cache
def digest(path: Path) -> bytes:
    # A unity file names its sources by their absolute paths.
    return hashlib.sha256(path.read_bytes().replace(bytes(ROOT), b"")).digest()


def inputs_by_object(build: Path) -> dict[str, list[Path]]:
    """What the compiler read for each object, by Ninja's record. One that is out of date is left out."""
    listing = subprocess.check_output(["ninja", "-C", build, "-t", "deps"], text=True)
    records = re.findall(r"^(\S+): #deps .*\(VALID\)\n((?:    .*\n)+)", listing, re.MULTILINE)
    return {
        name: [(build / line.strip()).resolve() for line in files.splitlines()] for name, files in records
    }


def key_of(settings: str, command: str, inputs: list[Path]) -> str:
    text = (settings + command).replace(str(ROOT), "")
    return hashlib.sha256(text.encode() + b"".join(sorted(map(digest, inputs)))).hexdigest()


def main(build: Path, files: set[Path]) -> int:
    version = subprocess.check_output(["clang-tidy", "--version"], text=True).splitlines()[0]
    settings = version + (ROOT / ".clang-tidy").read_text()
    inputs = inputs_by_object(build)
    PASSES.mkdir(parents=True, exist_ok=True)

    def findings(unit: dict[str, str]) -> str:
        [name] = re.findall(r" -o (\S+)", unit["command"])
        read = inputs.get(os.path.relpath(Path(unit["directory"], name), build), [])
        mark = PASSES / key_of(settings, unit["command"], read)
        if (files and files.isdisjoint(read)) or (read and mark.exists()):
            return ""
        ended = subprocess.run(
            ["clang-tidy", "-p", build, "-quiet", unit["file"]], capture_output=True, text=True
        )
        if ended.returncode != 0:
            return ended.stdout + ended.stderr
        if read:
            mark.touch()
        return ""

    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        failures = 0
        for text in pool.map(findings, json.loads((build / "compile_commands.json").read_text())):
            print(text, end="", flush=True)
            failures += bool(text)
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve(), {Path(name).resolve() for name in sys.argv[2:]}))
