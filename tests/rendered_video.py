"""Draws small grey videos of figures on given trajectories. No pixel of them is real."""

import struct
import zlib
from pathlib import Path
from typing import Any

import numpy as np

HEIGHT, WIDTH = 64, 96
FRAME_STEP = 2
FINENESS = 3  # a pixel is the mean of this many squared


def write_png(path: Path, image: Any) -> None:
    def chunk(body: bytes) -> bytes:
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    rows = np.pad(np.clip(image, 0, 255).astype(np.uint8), ((0, 0), (1, 0)))
    header = b"IHDR" + struct.pack(">IIBBBBB", image.shape[1], image.shape[0], 8, 0, 0, 0, 0)
    pixels = b"IDAT" + zlib.compress(rows.tobytes())
    path.write_bytes(b"\x89PNG\r\n\x1a\n" + chunk(header) + chunk(pixels) + chunk(b"IEND"))


def scenery(random: Any) -> Any:
    """A slope of light, with doors, posts and stripes that a detector must tell from people."""
    down, across = np.mgrid[: HEIGHT * FINENESS, : WIDTH * FINENESS] / (WIDTH * FINENESS)
    image = random.uniform(90, 160) + random.normal(0, 30) * down + random.normal(0, 30) * across
    for _ in range(14):
        top, left, high, wide = (random.uniform(0, [HEIGHT, WIDTH, 30, 30]) * FINENESS).astype(int)
        image[top : top + high, left : left + wide] += random.normal(0, 22)
    return image


def draw_figure(image: Any, box: Any, tones: Any, phase: float) -> None:
    left, top, wide, high = box * FINENESS
    rows = np.arange(max(int(top), 0), min(int(top + high) + 1, image.shape[0]))
    columns = np.arange(max(int(left), 0), min(int(left + wide) + 1, image.shape[1]))
    y, x = np.meshgrid((rows + 0.5 - top) / high, (columns + 0.5 - left) / wide - 0.5, indexing="ij")
    head = (x / 0.22) ** 2 + ((y - 0.09) / 0.09) ** 2 < 1
    body = (abs(x) < 0.45) & (y > 0.17) & (y < 0.56)
    legs = (abs(abs(x) - 0.16 - 0.4 * (y - 0.56) * abs(np.sin(phase))) < 0.15) & (y >= 0.56) & (y < 1)
    patch = np.ix_(rows, columns)
    image[patch] = np.select([head, body, legs], tones, image[patch])


def render(truth: Any, rate_hz: float, folder: Path, random: Any) -> None:
    """`truth` has rows of frame, id and a box in the view's pixels."""
    (folder / "img1").mkdir(parents=True)
    (folder / "gt").mkdir()
    background, lines = scenery(random), []
    tones = {person: random.uniform(10, 245, 3) for person in np.unique(truth[:, 1])}
    for number, frame in enumerate(range(1, int(truth[:, 0].max()) + 1, FRAME_STEP), 1):
        image, present = background.copy(), truth[truth[:, 0] == frame]
        # Those whose feet are lower stand in front. One who is hidden still counts, as in MOT17.
        for row in present[np.argsort(present[:, 3] + present[:, 5])]:
            person, box = row[1], row[2:]
            draw_figure(image, box, tones[person], person + 6 * frame / rate_hz)
            if 0 <= box[0] + box[2] / 2 < WIDTH and 0 <= box[1] + box[3] / 2 < HEIGHT:
                lines.append(f"{number},{person:.0f}," + ",".join(f"{x:.2f}" for x in box) + ",1,1,1\n")
        seen = image.reshape(HEIGHT, FINENESS, WIDTH, FINENESS).mean((1, 3))
        write_png(folder / f"img1/{number:06}.png", seen + random.normal(0, 5, seen.shape))
    (folder / "gt/gt.txt").write_text("".join(lines))
    (folder / "seqinfo.ini").write_text(f"[Sequence]\nframeRate={rate_hz / FRAME_STEP}\n")
