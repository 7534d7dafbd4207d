"""The neural Kalman filter on MoRPINet's long drives with simulated fixes, and on comma2k19's real GPS."""

import json
import math
import shutil
import statistics
import tempfile
from pathlib import Path
from typing import Any

from harness import NUMPY, ROOT, SCIPY, Figures, motesmith, output_of, peer_python, search_example, unpack
from odometry import COSTS, emulated_path, morpinet_without

TRAINING, TESTING = "klmnor", "hij"
# Only the classic filter is told its first heading. After this long, that no longer matters.
SETTLING_S = 30
EDITS = {
    '["d", "e", "f", "g"]': json.dumps(list(TESTING)),
    "[split]": '[data.fixes]\nfiles = "gps/{group}.csv"\n[split]',
}


def errors_of(path: list[Any], truth: list[list[float]], fixes: Path) -> tuple[float, ...]:
    """Of the filter, of holding the latest fix, and of the filter once it has settled."""
    rows = [[float(cell) for cell in line.split(",")] for line in fixes.read_text().splitlines()[1:]]
    fused, held, settled = [], [], []
    for point in path:
        if not math.isnan((true := truth[point["row"]])[0]):
            fused.append(math.dist(true, (point["east"], point["north"])) ** 2)
            held.append(math.dist(true, max(row for row in rows if row[0] < point["time_s"])[1:]) ** 2)
            if point["time_s"] > SETTLING_S:
                settled.append(fused[-1])
    return tuple(math.sqrt(statistics.fmean(squares)) for squares in (fused, held, settled))


def with_simulated_fixes(folder: Path, python: Path, seed: int) -> dict[str, float]:
    data, draws, run = morpinet_without("bcdefg", folder), folder / "draws", folder / "run"
    draws.mkdir()
    peer = ROOT / "bench/peers/classic_filter.py"
    figures: dict[str, float] = json.loads(
        output_of(python, peer, data, TRAINING, TESTING, SETTLING_S, draws)
    )
    shutil.copytree(draws / "0", data / "gps")
    best = search_example("morpinet", data, run, "--seed", seed, edits=EDITS)["best"]
    assert best["device_matches_host"]
    errors = []
    for drive in TESTING:
        file, truth = (
            data / f"syncdata/imu/IMU_{drive}_1.npy",
            json.loads((draws / f"{drive}.json").read_text()),
        )
        emulated_path(run, file)
        for fixes in draws.glob(f"*/{drive}.csv"):
            shutil.copy(fixes, data / "gps")
            errors.append(errors_of(motesmith("predict", run, file)["path"], truth, fixes))
    fused, held, settled = zip(*errors, strict=True)
    return (
        {"fused_ate_m": statistics.fmean(fused), "gps_ate_m": statistics.fmean(held)}
        | {"inertial_ate_m": best["test"]["ate_m"], "coverage": best["test"]["coverage"]}
        | {"settled_fused_ate_m": statistics.fmean(settled)}
        | figures
        | {"validation_fused_ate_m": best["measures"]["fused_ate_m"]}
        | {name: best[name] for name in COSTS}
        | {"uses_jacobian": float(best["params"]["model.noise"] == "jacobian")}
    )


def with_real_fixes(folder: Path, python: Path) -> Figures:
    data, run = folder / "highway", folder / "run"
    output_of(python, ROOT / "examples/comma2k19/prepare.py", unpack("comma2k19", folder), data)
    best = search_example("comma2k19", data, run)["best"]
    assert best["device_matches_host"]
    emulated_path(run, data / "test/end/imu.csv")
    return {
        f"comma2k19_{name}": best["test"][name] for name in ("fused_ate_m", "gps_ate_m", "ate_m", "coverage")
    }


def measure(full: bool) -> Figures:
    python, found = peer_python(NUMPY, SCIPY), []
    for seed in range(3 if full else 1):
        with tempfile.TemporaryDirectory() as scratch:
            found.append(with_simulated_fixes(Path(scratch), python, seed))
    figures: Figures = {"fixes": "simulated"}
    figures |= {name: statistics.fmean(one[name] for one in found) for name in found[0]}
    with tempfile.TemporaryDirectory() as scratch:
        return figures | with_real_fixes(Path(scratch), python)
