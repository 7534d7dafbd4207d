"""Checks the structure of the source tree.

It fails if a module includes a later one, the program includes a private header, two headers define one type,
or code compares an op's name as text.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

INCLUDE = re.compile(r'\s*#\s*include\s+"(\w+)/')
TYPE = re.compile(r"^(?:struct|class) (\w+) [{:]", re.MULTILINE)
NAMESPACE = re.compile(r"^namespace ([\w:]+)", re.MULTILINE)
OP_NAME = r"\bop(?:->|\.)name\b"
OP_NAME_TEST = re.compile(
    rf"{OP_NAME}\s*(?:[=!]=|\.(?:compare|contains|starts_with|ends_with)\()|[=!]=\s*[\w.>-]*{OP_NAME}"
    rf"|{OP_NAME}\.find\([^)]*\)\s*[=!]=|\.(?:at|contains|count|find)\([\w.>-]*{OP_NAME}\)"
    r'|\.op\s*[=!]=\s*"|\bfind_op\("'
)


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


def op_name_comparisons(root: Path) -> Iterator[str]:
    """A misspelt name would compile, and a new op would silently be left out of the list."""
    for path in sorted((root / "src").rglob("*")):
        if path.suffix not in (".cpp", ".h"):
            continue
        text = path.read_text()
        for found in OP_NAME_TEST.finditer(text):
            number = text.count("\n", 0, found.start()) + 1
            yield f"{path.relative_to(root)}:{number}: ask for a trait or use is_op, and not the op's name"


if __name__ == "__main__":
    project = Path(__file__).parent.parent
    sys.exit(
        "\n".join([*violations(project), *twice_defined(project), *op_name_comparisons(project)]) or None
    )
