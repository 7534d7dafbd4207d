"""The metrics against motmetrics, and the tracker on MOT17's detections."""

import json
import re
import shutil
import tempfile
from collections import Counter
from pathlib import Path

from harness import BIN, NUMPY, ROOT, Figures, motesmith, output_of, peer_python, search_example, unpack

# The truth is of each sequence's second half, numbered from 1, and the detections are of the whole.
OFFSETS = {"02": 301, "04": 526, "05": 419, "09": 263, "10": 328, "11": 451, "13": 376}


def lay_out(source: Path, out: Path) -> None:
    for number, offset in OFFSETS.items():
        folder = shutil.copytree(source / f"MOT17-val/MOT17-{number}-FRCNN", out / f"MOT17-{number}")
        last = max(int(line.split(",")[0]) for line in (folder / "gt/gt.txt").read_text().splitlines())
        info = (folder / "seqinfo.ini").read_text()
        (folder / "seqinfo.ini").write_text(re.sub(r"seqLength=\d+", f"seqLength={last}", info))
        lines = (source / f"yolox_x_ablation/MOT17-{number}-SDP.txt").read_text().splitlines()
        rows = [(int(frame) - offset, rest) for frame, rest in (line.split(",", 1) for line in lines)]
        (folder / "det").mkdir()
        (folder / "det/det.txt").write_text("".join(f"{f},{rest}\n" for f, rest in rows if 1 <= f <= last))


def metric_difference(python: Path, truth: Path, tracks: Path) -> float:
    theirs = json.loads(output_of(python, ROOT / "bench/peers/mot_metrics.py", truth, tracks))
    ours = motesmith("score-tracks", truth, tracks)
    return max(float(abs(ours[name] - theirs[name])) for name in ("mota", "idf1"))


def pooled(counts: Counter[str], prefix: str) -> Figures:
    errors = counts["misses"] + counts["false_reports"] + counts["switches"]
    identified = 2 * counts["identified"] / (counts["objects"] + counts["reports"])
    return {f"{prefix}mota": 1 - errors / counts["objects"], f"{prefix}idf1": identified}


def on_detections(folder: Path) -> Figures:
    """Each sequence is scored with the settings that the other six chose."""
    tuned: Counter[str] = Counter()
    usual: Counter[str] = Counter()
    bests = []
    for sequence in sorted((folder / "sequences").iterdir()):
        run, edits = folder / sequence.name, {'"MOT17-02"': f'"{sequence.name}"'}
        bests.append(search_example("tracking/detections", folder / "sequences", run, edits=edits)["best"])
        for counts, command in (tuned, ["predict", run]), (usual, ["track"]):
            (run / "tracks.txt").write_text(output_of(BIN / "motesmith", *command, sequence))
            counts.update(motesmith("score-tracks", sequence / "gt/gt.txt", run / "tracks.txt"))
    return (
        pooled(tuned, "")
        | pooled(usual, "untuned_")
        | {
            "boxes": tuned["objects"],
            "tracker_ram_bytes": max(best["ram_bytes"] for best in bests),
            "tracker_latency_ms": max(best["latency_ms"] for best in bests),
            "tracker_matches_host": all(best["device_matches_host"] for best in bests),
        }
    )


def measure(full: bool) -> Figures:
    python = peer_python("motmetrics==1.4.0", NUMPY)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        source = unpack("mot", folder)
        tud = sorted(source.glob("MOT15/TUD-*"))
        difference = max(metric_difference(python, s / "gt/gt.txt", s / "test.txt") for s in tud)
        lay_out(source, folder / "sequences")
        return {"metrics_equal_motmetrics": difference < 1e-9} | on_detections(folder)
