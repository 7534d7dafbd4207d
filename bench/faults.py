"""Kills and starves a small search at seeded random moments, and counts what is lost or left behind."""

import random
import resource
import signal
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from fault_rig import (
    HARMS,
    TOOLS,
    TRIALS,
    Outcome,
    Rig,
    adopting_orphans,
    small_disk,
    undisturbed,
    write_task,
)
from harness import Figures

PHASES = ["start_up", "trials", "final_test", "export", "writing"]
LEAST_KILLS, LEAST_IN_EACH_PHASE = 100, 10
NO_ROOM = "No space left|disk is full"


def kill(rig: Rig, dice: random.Random) -> str | None:
    """Gives the phase that the search died in, as its files show, or None if it had ended already."""
    was_writing = rig.is_writing()
    rig.send(signal.SIGKILL, to_group=dice.random() < 0.5)
    if rig.audit() != -signal.SIGKILL:
        return None
    if len(rig.finished) == TRIALS and rig.table("verdicts"):
        return "writing" if was_writing else "export"
    return "final_test" if len(rig.finished) == TRIALS else "trials" if rig.table("setup") else "start_up"


def kill_at_start(rig: Rig, dice: random.Random) -> str | None:
    rig.start()
    if dice.random() < 0.5:
        rig.wait_for(dice.uniform(0, 0.01))
    else:
        rig.wait_until((rig.run / "study.db").exists, 0)
    return kill(rig, dice)


def kill_within(rig: Rig, dice: random.Random, seconds: float) -> str | None:
    """Or as the last trial is reported, so that the final test is not passed over."""
    left = TRIALS - len(rig.finished)
    rig.start()
    delay_s = dice.uniform(0, seconds)
    for _ in range(20):
        rig.wait_for(delay_s / 20)
        if 0 < left <= len(rig.reported()):
            break
    return kill(rig, dice)


def kill_while_writing(rig: Rig, dice: random.Random) -> str | None:
    """Writing takes milliseconds, so this waits for it to begin, and in some cases for a file to change."""
    header = rig.run / "export/model.h"
    inode = header.stat().st_ino if header.exists() else None
    rig.start()
    rig.wait_until(rig.is_writing, 0.0002)
    if dice.random() < 0.5:
        rig.wait_for(dice.uniform(0, 0.01))
    else:
        rig.wait_until(lambda: header.exists() and header.stat().st_ino != inode, 0)
    return kill(rig, dice)


def kill_throughout(rig: Rig, dice: random.Random, earlier: Outcome, style: int) -> list[str | None]:
    """Kills one study often. By `style`, its export is new, replaces one, or joins a user's file."""
    assert rig.whole
    seconds = rig.whole.seconds

    def plant() -> None:
        if style > 0:
            rig.plant_outputs(earlier.run, with_users_file=style == 2)

    plant()
    phases = [kill_at_start(rig, dice) for _ in range(2)]
    patience = 0.3
    while len(rig.finished) < TRIALS and len(phases) < 30:
        phases.append(kill_within(rig, dice, patience * seconds))
        patience *= 1.3
    phases += [kill_within(rig, dice, 0.1 * seconds), kill_within(rig, dice, 0.5 * seconds)]
    for _ in range(3):
        plant()
        phases.append(kill_while_writing(rig, dice))
    plant()
    phases.append(kill_within(rig, dice, 0.2 * seconds))
    return phases


def start_and_pass_a_trial(rig: Rig, dice: random.Random) -> None:
    rig.start()
    rig.wait_until(rig.reported)
    rig.wait_for(dice.uniform(0, 0.1))


def interrupt(rig: Rig, dice: random.Random, number: int, times: int) -> bool:
    start_and_pass_a_trial(rig, dice)
    for _ in range(times):
        rig.send(number, to_group=True)
        rig.wait_for(dice.uniform(0.02, 0.1))
    status = rig.audit()
    rig.harms["unclear_endings"] += status != (0 if times == 1 else -number)
    rig.harms["half_exports"] += status == 0 and not (rig.run / "export/model.h").exists()
    return rig.resume()


def fill_run_disk(rig: Rig, dice: random.Random, kib: int | None = None) -> bool:
    """The study takes some 40 KiB, and the export 200 more."""
    with small_disk(rig.run, kib or dice.choice([dice.randint(4, 56), dice.randint(56, 160)])) as remount:
        rig.start()
        rig.expect_refusal(rig.audit(), rig.log.read_text(), NO_ROOM)
        remount("size=16m")
        return rig.resume()


def fill_temp_disk(rig: Rig, dice: random.Random, kib: int | None = None) -> bool:
    with small_disk(rig.temp, kib or dice.randint(100, 320)) as remount:
        rig.start()
        rig.expect_refusal(rig.audit(), rig.log.read_text(), NO_ROOM)
        remount("size=16m")
        return rig.resume()


def limit_file_size(rig: Rig, dice: random.Random) -> bool:
    start_and_pass_a_trial(rig, dice)
    resource.prlimit(rig.process.pid, resource.RLIMIT_FSIZE, (dice.randint(2, 20) * 1024,) * 2)
    rig.expect_refusal(rig.audit(), rig.log.read_text(), "File too large|File size limit|disk I/O error")
    return rig.resume()


def make_read_only(rig: Rig, dice: random.Random) -> bool:
    with small_disk(rig.run, 16 * 1024) as remount:
        start_and_pass_a_trial(rig, dice)
        kill(rig, dice)
        remount("ro")
        rig.start()
        rig.expect_refusal(rig.audit(), rig.log.read_text(), "readonly|Read-only")
        remount("rw")
        return rig.resume()


def remove_compiler(rig: Rig, dice: random.Random) -> bool:
    start_and_pass_a_trial(rig, dice)
    (rig.tools / TOOLS[0]).unlink()
    rig.expect_refusal(rig.audit(), rig.log.read_text(), "could not be started|cannot build")
    rig.install(TOOLS[0])
    return rig.resume()


def search_twice_at_once(rig: Rig, dice: random.Random) -> bool:
    start_and_pass_a_trial(rig, dice)
    # Held still, the first cannot end while the second waits for it.
    rig.send(signal.SIGSTOP)
    second = subprocess.run(rig.command(), capture_output=True, text=True)
    rig.send(signal.SIGCONT)
    rig.expect_refusal(second.returncode, second.stderr, "another search")
    return rig.audit() == 0 and rig.resume()


# Each with its number of tries, and gives whether the search then resumed as if nothing had happened.
OTHER_FAULTS: list[tuple[int, Callable[[Rig, random.Random], bool]]] = [
    (1, lambda rig, dice: interrupt(rig, dice, signal.SIGINT, 1)),
    (1, lambda rig, dice: interrupt(rig, dice, signal.SIGINT, 2)),
    (1, lambda rig, dice: interrupt(rig, dice, signal.SIGTERM, 1)),
    (1, lambda rig, dice: interrupt(rig, dice, signal.SIGTERM, 2)),
    (4, fill_run_disk),
    (4, fill_temp_disk),
    (2, limit_file_size),
    (1, make_read_only),
    (2, remove_compiler),
    (1, search_twice_at_once),
]


def measure(full: bool) -> Figures:
    dice, scale = random.Random(0), 5 if full else 1
    harms: Counter[str] = Counter()
    kills: Counter[str] = Counter()
    resumes: list[bool] = []
    tried = skipped = 0
    with tempfile.TemporaryDirectory() as scratch, adopting_orphans():
        folder = Path(scratch)
        task = write_task(folder)
        earlier, whole = undisturbed(folder / "earlier", task, 1), undisturbed(folder / "whole", task)
        while kills.total() < LEAST_KILLS * scale or (
            min(kills[phase] for phase in PHASES) < LEAST_IN_EACH_PHASE and len(resumes) < 20 * scale
        ):
            rig = Rig(folder / f"kills{len(resumes)}", task, harms, whole)
            kills.update(filter(None, kill_throughout(rig, dice, earlier, len(resumes) % 3)))
            resumes.append(rig.resume())
            print(dict(kills), dict(+harms), file=sys.stderr)
        for fault in [fault for tries, fault in OTHER_FAULTS for _ in range(tries * scale)]:
            try:
                resumes.append(fault(Rig(folder / f"fault{tried + skipped}", task, harms, whole), dice))
                tried += 1
            except PermissionError as refusal:
                print(f"skipped: {refusal}", file=sys.stderr)
                skipped += 1
    return {
        "kills": kills.total(),
        **{f"kills_in_{phase}": kills[phase] for phase in PHASES},
        "other_faults": tried,
        "skipped_faults": skipped,
        **{harm: harms[harm] for harm in HARMS},
        "resumes": len(resumes),
        "resumes_equal_to_uninterrupted": sum(resumes),
    }
