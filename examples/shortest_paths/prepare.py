"""Rewrites the grid problems of Xu et al. (2018) as a table. Usage: prepare.py SEMANTIC_LOSS_GRID OUT"""

import sys
from pathlib import Path

EDGES, PLACES = 24, 16


def bits(numbers: str, count: int) -> list[int]:
    chosen = set(map(int, numbers.split("-")))
    return [int(index in chosen) for index in range(count)]


def main(source: Path, out: Path) -> None:
    names = [f"open{e}" for e in range(EDGES)] + [f"end{p}" for p in range(PLACES)]
    rows = [[*names, *(f"e{e}" for e in range(EDGES))]]
    for line in (source / "test.data").read_text().split():
        # Where several paths are shortest, the authors take the first.
        removed, ends, path = line.split(",")[:3]
        values = [1 - bit for bit in bits(removed, EDGES)] + bits(ends, PLACES) + bits(path, EDGES)
        rows.append(list(map(str, values)))
    out.mkdir(parents=True)
    (out / "problems.csv").write_text("".join(",".join(row) + "\n" for row in rows))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
