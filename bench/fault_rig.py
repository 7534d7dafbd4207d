"""A small search that faults can be aimed at, and an audit of what each one leaves behind."""

import contextlib
import ctypes
import json
import math
import os
import random
import re
import shutil
import signal
import sqlite3
import subprocess
import time
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from harness import BIN

TRIALS = 4
TASK = """[data]
path = "data"
window = 32
stride = 16
[training]
epochs = 8
[target]
board = "nucleo-f446re"
ram = "8KiB"
flash = "24KiB"
"""
TOOLS = ["arm-none-eabi-gcc", "qemu-system-arm"]
HARMS = ["lost_trials", "half_exports", "half_reports", "stray_files", "stray_processes", "unclear_endings"]
PR_SET_CHILD_SUBREAPER = 36

Files = dict[str, bytes]


def write_task(folder: Path) -> Path:
    noise = random.Random(0)
    for number, label in enumerate(["rest", "shake", "wave"]):
        (folder / "data" / label).mkdir(parents=True)
        for take in range(6):
            phases = [noise.uniform(0, 6) for _ in range(3)]
            lines = ["time_s,ax,ay,az"]
            for row in range(96):
                angle = 2 * math.pi * (9 - 3 * number) * row / 50
                axes = [number * math.sin(angle + phase) + noise.gauss(0, 0.2) for phase in phases]
                lines.append(",".join(f"{value:.3f}" for value in [row / 50, *axes]))
            (folder / "data" / label / f"{take}.csv").write_text("\n".join(lines) + "\n")
    (folder / "task.toml").write_text(TASK)
    return folder / "task.toml"


def files_in(folder: Path) -> Files | None:
    if not folder.exists():
        return None
    return {path.name: path.read_bytes() if path.is_file() else b"" for path in folder.iterdir()}


def contents(file: Path) -> bytes | None:
    return file.read_bytes() if file.exists() else None


@contextlib.contextmanager
def adopting_orphans() -> Iterator[None]:
    """Whatever a killed search leaves running becomes our child, however deep it was."""
    prctl = ctypes.CDLL(None).prctl
    if prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) != 0:
        raise OSError("this system cannot hand us orphans")
    try:
        yield
    finally:
        prctl(PR_SET_CHILD_SUBREAPER, 0, 0, 0, 0)


def children() -> set[int]:
    found = set()
    for status in Path("/proc").glob("[0-9]*/stat"):
        with contextlib.suppress(OSError):
            if int(status.read_bytes().rpartition(b")")[2].split()[1]) == os.getpid():
                found.add(int(status.parent.name))
    return found


@contextlib.contextmanager
def small_disk(folder: Path, kib: int) -> Iterator[Callable[[str], object]]:
    """Mounts a tmpfs, and gives a function that changes its options. Raises PermissionError if refused."""
    folder.mkdir(exist_ok=True)
    mounted = subprocess.run(
        ["mount", "-t", "tmpfs", "-o", f"size={kib}k", "tmpfs", folder], capture_output=True
    )
    if mounted.returncode != 0:
        raise PermissionError(f"cannot mount a tmpfs: {mounted.stderr.decode().strip()}")
    try:
        yield lambda options: subprocess.run(["mount", "-o", f"remount,{options}", folder], check=True)
    finally:
        subprocess.run(["umount", "--lazy", folder], check=True)


@dataclass
class Outcome:
    """Of a search that nothing disturbed."""

    run: Path
    answer: Any
    seconds: float


class Rig:
    """One run folder with its own TMPDIR and PATH. `harms` adds up what the audits find."""

    def __init__(self, folder: Path, task: Path, harms: Counter[str], whole: Outcome | None = None) -> None:
        self.task, self.harms, self.whole = task, harms, whole
        self.run, self.temp, self.tools = folder / "run", folder / "temp", folder / "tools"
        self.log, self.output, self.copy = folder / "log", folder / "output", folder / "copy"
        self.temp.mkdir(parents=True)
        self.tools.mkdir()
        for tool in TOOLS:
            self.install(tool)
        self.bystanders = children()
        self.finished: dict[int, object] = {}  # each trial's row, or None if it was only reported
        self.note_outputs()

    def install(self, tool: str) -> None:
        if found := shutil.which(tool):
            (self.tools / tool).symlink_to(found)

    def note_outputs(self) -> None:
        self.old_export, self.old_report = files_in(self.run / "export"), contents(self.run / "report.html")

    def plant_outputs(self, earlier: Path, with_users_file: bool) -> None:
        """Another search's export and report, so that the next ones have something to replace."""
        shutil.rmtree(self.run / "export", ignore_errors=True)
        shutil.copytree(earlier / "export", self.run / "export")
        shutil.copy(earlier / "report.html", self.run)
        if with_users_file:
            (self.run / "export/main.c").write_text("int main(void) { return 0; }\n")
        self.note_outputs()

    def command(self, trials: int = TRIALS) -> list[str]:
        flags = ["--out", self.run, "--trials", trials, "--jobs", 1, "--json"]
        return [str(word) for word in [BIN / "motesmith", "search", self.task, *flags]]

    def start(self, trials: int = TRIALS) -> None:
        environment = os.environ | {"TMPDIR": str(self.temp), "PATH": str(self.tools)}
        with self.log.open("w") as log, self.output.open("w") as output:
            self.process = subprocess.Popen(
                self.command(trials), stdout=output, stderr=log, env=environment, start_new_session=True
            )

    def wait_until(self, has_come: Callable[[], object], poll_s: float = 0.005) -> None:
        while self.process.poll() is None and not has_come():
            time.sleep(poll_s)

    def wait_for(self, seconds: float) -> None:
        end = time.monotonic() + seconds
        self.wait_until(lambda: time.monotonic() >= end, min(seconds, 0.002))

    def reported(self) -> list[int]:
        return [int(number) for number in re.findall(r"^trial (\d+) ", self.log.read_text(), re.MULTILINE)]

    def is_writing(self) -> bool:
        """Whether anything is in the run folder or the export that is not meant to stay."""
        return (
            bool(self.strangers_in_run())
            or any((self.run / "export").glob("*.partial"))
            or any((self.run / "export").glob("motesmith-*"))
        )

    def strangers_in_run(self) -> set[str]:
        # The journal is part of a study whose last transaction was cut short.
        ours = {"study.db", "study.db-journal", "report.html", "export"}
        return set(os.listdir(self.run)) - ours if self.run.exists() else set()

    def send(self, number: int, to_group: bool = False) -> None:
        if self.process.poll() is None:
            (os.killpg if to_group else os.kill)(self.process.pid, number)

    def table(self, name: str) -> list[Any]:
        """From a copy, so that recovering the study is left to the product."""
        shutil.rmtree(self.copy, ignore_errors=True)
        self.copy.mkdir()
        for file in self.run.glob("study.db*"):
            shutil.copy(file, self.copy)
        with contextlib.closing(sqlite3.connect(self.copy / "study.db")) as study:
            is_there = study.execute("SELECT 1 FROM sqlite_master WHERE name = ?", [name]).fetchone()
            return study.execute(f"SELECT * FROM {name}").fetchall() if is_there else []

    def reap_orphans(self, patience_s: float) -> int:
        """Kills and counts those that do not end by themselves."""
        end = time.monotonic() + patience_s
        while (orphans := children() - self.bystanders) and time.monotonic() < end:
            if not [pid for pid in orphans if os.waitpid(pid, os.WNOHANG)[0]]:
                time.sleep(0.005)
        for pid in orphans:
            os.kill(pid, signal.SIGKILL)
            os.waitpid(pid, 0)
        return len(orphans)

    def audit(self, patience_s: float = 5) -> int:
        """Waits for the search's end, counts the harm, and gives its status."""
        status = self.process.wait()
        self.harms["stray_processes"] += self.reap_orphans(patience_s)
        for stray in [*self.temp.iterdir(), *(self.run / name for name in self.strangers_in_run())]:
            self.harms["stray_files"] += 1
            shutil.rmtree(stray) if stray.is_dir() else stray.unlink()

        held = {row[0]: row for row in self.table("trials")}
        finished = dict.fromkeys(self.reported()) | self.finished
        self.harms["lost_trials"] += sum(
            number not in held or row not in (None, held[number]) for number, row in finished.items()
        )
        self.finished = dict(held)

        # A search that is asked to stop exports its best so far, which nothing can be compared with.
        if self.whole and not (status == 0 and len(held) < TRIALS):
            self.harms["half_exports"] += files_in(self.run / "export") not in (
                self.old_export,
                self.new_export(),
            )
            reports = (self.old_report, contents(self.whole.run / "report.html"))
            self.harms["half_reports"] += contents(self.run / "report.html") not in reports
        self.note_outputs()
        return status

    def new_export(self) -> Files:
        assert self.whole
        users = {name: text for name, text in (self.old_export or {}).items() if name == "main.c"}
        return (files_in(self.whole.run / "export") or {}) | users

    def expect_refusal(self, status: int, message: str, cause: str) -> None:
        """Status 2, with a place and the cause on one line, and a remedy on the next."""
        is_clear = re.search(rf"^error: \S.*: .*({cause}).*\n  \S", message, re.MULTILINE)
        if status != 2 or not is_clear:
            self.harms["unclear_endings"] += 1
            print(f"expected a refusal for {cause}, but got status {status}:\n{message}")

    def resume(self) -> bool:
        """Runs the search to its end, and says whether all that it leaves is as if nothing had happened."""
        assert self.whole
        self.start()
        return (
            self.audit() == 0
            and json.loads(self.output.read_text()) == self.whole.answer
            and self.old_export == self.new_export()
            and self.old_report == contents(self.whole.run / "report.html")
            and not (self.run / "study.db-journal").exists()
        )


def undisturbed(folder: Path, task: Path, trials: int = TRIALS) -> Outcome:
    rig, start = Rig(folder, task, Counter()), time.monotonic()
    rig.start(trials)
    assert rig.process.wait() == 0, rig.log.read_text()
    return Outcome(rig.run, json.loads(rig.output.read_text()), time.monotonic() - start)
