"""Rewrites Fashion-MNIST as shirts against the rest, with few to train on. Usage: prepare.py IDX OUT"""

import gzip
import random
import sys
from pathlib import Path

SIDE, SHIRT, OTHERS_PER_SHIRT = 28, 6, 50


def save(file: Path, images: list[bytes]) -> None:
    header = repr({"descr": "|u1", "fortran_order": False, "shape": (len(images), SIDE, SIDE, 1)})
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(b"\x93NUMPY\1\0\x76\0" + f"{header:117}\n".encode() + b"".join(images))


def main(source: Path, out: Path) -> None:
    for side, prefix in ("train", "train"), ("test", "t10k"):
        pixels = gzip.decompress((source / f"{prefix}-images-idx3-ubyte.gz").read_bytes())[16:]
        labels = gzip.decompress((source / f"{prefix}-labels-idx1-ubyte.gz").read_bytes())[8:]
        shirts: list[bytes] = []
        others: list[bytes] = []
        for index, label in enumerate(labels):
            (shirts if label == SHIRT else others).append(pixels[index * SIDE**2 : (index + 1) * SIDE**2])
        if side == "train":
            shirts = random.Random(0).sample(shirts, len(others) // OTHERS_PER_SHIRT)
        save(out / side / "shirt.npy", shirts)
        save(out / side / "other.npy", others)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
