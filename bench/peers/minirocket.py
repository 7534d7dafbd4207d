"""Prints the test accuracy of aeon's MiniRocket on each folder of .ts files, and its time."""

import json
import sys
import time
from pathlib import Path

from aeon.classification.convolution_based import MiniRocketClassifier
from aeon.datasets import load_from_ts_file


def measure(folder: Path) -> dict[str, float]:
    train, test = (load_from_ts_file(str(folder / f"{folder.name}_{side}.ts")) for side in ("TRAIN", "TEST"))
    # The first fit compiles the transform, which is not counted.
    MiniRocketClassifier(n_kernels=84).fit(*train).predict(test[0][:2])
    start = time.monotonic()
    accuracy = MiniRocketClassifier(random_state=0).fit(*train).score(*test)
    return {"accuracy": accuracy, "seconds": time.monotonic() - start}


print(json.dumps([measure(Path(folder)) for folder in sys.argv[1:]]))
