"""Firmware that changes an export's params and calibrates it, for comparison with `predict`."""

import re
import subprocess
from pathlib import Path

import numpy as np
from support import STRICT_C, WITHOUT_TOOLS, answer, run

RESET, SAVE, RESTORE = [1], [4], [5]
CALIBRATION_ON, CALIBRATION_OFF = [3, 1], [3, 0]


def push(samples):
    return np.concatenate([[0, len(samples)], np.ravel(samples)])


class Firmware:
    def __init__(self, study, folder, *flags):
        run("export", study, "--out", folder, *flags, env=WITHOUT_TOOLS)
        self.program = folder / "firmware"
        sources = [Path(__file__).with_suffix(".c"), *folder.glob("*.c")]
        subprocess.run(["cc", *STRICT_C, "-O1", "-I", folder, *sources, "-o", self.program], check=True)
        self.header = (folder / "model.h").read_text()
        macros = re.findall(r"#define MODEL_PARAM_(\w+) (\d+)", self.header)
        self.params = {name.lower(): int(number) for name, number in macros}

    def set(self, param, value):
        return [2, self.params.get(param, param), value]

    def results(self, *steps):
        script = np.concatenate(steps).astype(np.float32).tobytes()
        printed = subprocess.run(self.program, input=script, capture_output=True, check=True).stdout
        return np.array([line.split() for line in printed.decode().splitlines()], np.float32)


def predicted_results(study, *arguments):
    """The rows that model_push would give."""
    predictions = answer("predict", study, *arguments)["predictions"]
    return np.array([[*one["outputs"], *one.get("rules", {}).values()] for one in predictions], np.float32)
