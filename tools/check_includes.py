"""Fails if a module includes a later one, the program a private header, or two headers define one type."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

INCLUDE = re.compile(r'\s*#\s*include\s+"(\w+)/')
TYPE = re.compile(r"^(?:struct|class) (\w+) [{:]", re.MULTILINE)
NAMESPACE = re.compile(r"^namespace ([\w:]+)", re.MULTILINE)


def allowed_folders(root: Path) -> dict[str, set[str]]:
    modules = re.findall(r"^motesmith_module\((\w+)", (root / "CMakeLists.txt").read_text(), re.MULTILINE)
    allowed = {f"src/{name}": {"motesmith", "runtime", *modules[: i + 1]} for i, name in enumerate(modules)}
    unlisted: dict[str, set[str]] = {f"src/{folder.name}": set() for folder in (root / "src").iterdir()}
    return (
        unlisted
        | allowed
        | {
            "runtime": set(),
            "include": {"motesmith"},
            "app": {"motesmith", "app"},
            "python": {"motesmith"},
            "emulator": {"base", "target", "emulator"},
        }
    )


def violations(root: Path) -> Iterator[str]:
    for folder, allowed in allowed_folders(root).items():
        for path in sorted((root / folder).rglob("*")):
            if path.suffix not in (".c", ".cpp", ".h"):
                continue
            for number, line in enumerate(path.read_text().splitlines(), 1):
                if (included := INCLUDE.match(line)) and included[1] not in allowed:
                    yield f"{path.relative_to(root)}:{number}: {folder} may not use {included[1]}"


def twice_defined(root: Path) -> Iterator[str]:
    """The linker would silently give both the members of one."""
    homes: dict[str, Path] = {}
    for path in sorted((root / "src").rglob("*.h")):
        text, here = path.read_text(), path.relative_to(root)
        for found in TYPE.finditer(text):
            name = "::".join([*NAMESPACE.findall(text, 0, found.start())[-1:], found[1]])
            if homes.setdefault(name, here) != here:
                yield f"{here}: {homes[name]} defines {name} too"


if __name__ == "__main__":
    project = Path(__file__).parent.parent
    sys.exit("\n".join([*violations(project), *twice_defined(project)]) or None)
