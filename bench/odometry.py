"""Dead reckoning of a wheeled robot and of a drone, with and without the physics channels."""

import json
import statistics
import tempfile
from pathlib import Path
from typing import Any

from harness import (
    NUMPY,
    ROOT,
    SCIPY,
    Figures,
    motesmith,
    output_of,
    peer_python,
    search_example,
    unpack,
    with_tables,
)

TEST_FILES = {
    "morpinet": {drive: f"syncdata/imu/IMU_{drive}_1.npy" for drive in "defg"},
    "euroc": {"V2_02_medium": "V2_02_medium/mav0/imu0/data.csv"},
}
ARMS = {"": '["surge", "all", "both", "steps", "fourier"]', "no_physics_": '"none"'}
COSTS = "ram_bytes", "state_bytes", "flash_bytes", "latency_ms"


def morpinet_without(drives: str, into: Path) -> Path:
    data = unpack("morpinet", into)
    for drive in drives:
        (data / f"syncdata/imu/IMU_{drive}_1.npy").unlink()
    return data


def emulated_path(run: Path, file: Path) -> Any:
    """What the emulated board makes of a whole recording, which must be what the host does."""
    found = motesmith("predict", run, file, "--on", "emulator")
    assert found == motesmith("predict", run, file), f"the emulator differs from the host on {file}"
    return found


def one_search(data: Path, run: Path, physics: str, seed: int) -> dict[str, float]:
    edits = with_tables(f"[features]\nphysics = {physics}")
    best = search_example(data.name, data, run, "--seed", seed, edits=edits)["best"]
    assert best["device_matches_host"]
    python, peers = peer_python(NUMPY, SCIPY), []
    for name, file in TEST_FILES[data.name].items():
        (run / "path.json").write_text(json.dumps(emulated_path(run, data / file)))
        peer = ROOT / "bench/peers/dead_reckoning.py"
        peers.append(json.loads(output_of(python, peer, data, name, run / "path.json")))
    return (
        {name: best["test"][name] for name in ("ate_m", "rte_m")}
        | {name: statistics.fmean(peer[name] for peer in peers) for name in peers[0]}
        | {name: best[name] for name in COSTS}
        | {"validation_rte_m": best["measures"]["rte_m"]}
    )


def measure(full: bool) -> Figures:
    figures: Figures = {}
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        # Its authors use neither the two straight drives nor i.
        sets = {"": morpinet_without("bci", folder), "euroc_": unpack("euroc", folder)}
        for name, data in sets.items():
            for arm, physics in ARMS.items():
                seeds = range(3 if full else 1)
                found = [one_search(data, folder / f"{name}{arm}{seed}", physics, seed) for seed in seeds]
                figures |= {name + arm + key: statistics.fmean(one[key] for one in found) for key in found[0]}
    return figures
