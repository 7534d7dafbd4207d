"""Running the built programs as a user would, and small simulated recordings."""

import json
import os
import re
import subprocess
from pathlib import Path

import numpy as np
from harness import BIN

STRICT_C = ["-std=c99", "-Wall", "-Wextra", "-pedantic", "-Werror"]
# An export is then far quicker, since it is not first built and run under QEMU.
WITHOUT_TOOLS = os.environ | {"PATH": os.devnull}


def command(*arguments):
    return [str(part) for part in (BIN / "motesmith", *arguments)]


def run(*arguments, status=0, **options):
    ended = subprocess.run(command(*arguments), capture_output=True, text=True, **options)
    assert ended.returncode == status, ended.stderr
    return ended


def answer(*arguments, **options):
    result = json.loads(run(*arguments, "--json", **options).stdout)
    assert result["version"] == 1
    return result


def probe(**request):
    return json.loads(subprocess.check_output(BIN / "oracle_probe", input=json.dumps(request), text=True))


def write_recordings(folder, labels=("rest", "shake", "wave"), takes=6, seed=0):
    """Three axes at 50 Hz. Each label has its own frequency and strength."""
    random = np.random.default_rng(seed)
    time = np.arange(96) / 50
    for number, label in enumerate(labels):
        (folder / label).mkdir(parents=True)
        for take in range(takes):
            motion = number * np.sin(2 * np.pi * (9 - 3 * number) * time[:, None] + random.uniform(0, 6, 3))
            rows = np.column_stack([time, motion + random.normal([0, 0, 9.8], 0.2, motion.shape)])
            np.savetxt(
                folder / label / f"{take}.csv", rows, "%.3f", ",", header="time_s,ax,ay,az", comments=""
            )
    return folder


def write_task(folder, extra="", labels=("rest", "shake", "wave")):
    """A task whose trials take a fraction of a second. `extra` continues its [target] table."""
    write_recordings(folder / "data", labels)
    (folder / "task.toml").write_text(
        '[data]\npath = "data"\nwindow = 32\nstride = 16\n[training]\nepochs = 8\n'
        f'[target]\nboard = "nucleo-f446re"\nram = "8KiB"\nflash = "24KiB"\n{extra}'
    )
    return folder / "task.toml"


def check_examples(source, folder):
    """Exports a run or a .tflite file, and compiles the sketch, the sample and the C in the README."""
    stand_ins = Path(__file__).with_name("firmware")
    start = ["compile", source, "--board", "nucleo-f446re"] if source.is_file() else ["export", source]
    for form in ("arduino", "zephyr"):
        run(*start, "--format", form, "--out", folder / form, env=WITHOUT_TOOLS)
    [use] = re.findall(r"^```c\n(.*?)^```$", (folder / "arduino/README.md").read_text(), re.M | re.S)
    check = ["-fsyntax-only", "-I", folder / "arduino/src"]
    subprocess.run(["cc", *STRICT_C, *check, "-xc", "-"], input=use, text=True, check=True)
    sample = folder / "zephyr/samples/model_demo/src/main.c"
    subprocess.run(["cc", *STRICT_C, *check, "-I", stand_ins / "zephyr/include", sample], check=True)
    core = ["-include", stand_ins / "arduino/cores/stand_in/Arduino.h"]
    sketch = folder / "arduino/examples/model_demo/model_demo.ino"
    subprocess.run(["c++", *STRICT_C[1:], *check, *core, "-xc++", sketch], check=True)
