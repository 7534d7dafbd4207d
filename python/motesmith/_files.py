"""Writes Python values as the files that the library reads, so that one parser checks both."""

import json
import os
import re
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from motesmith._core import InputError

PathLike = str | os.PathLike[str]

# These keys of a task file may name another file, relative to it.
FILE_KEYS = {"board", "file", "rules", "source"}
FLAGS = re.compile(r"--(board|cluster|energy|flash|jobs|latency|load|out|ram|seed|strategy|time|trials)\b")


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """Errors are reworded to name the call's arguments, since the temporary files are gone by then."""
    with tempfile.TemporaryDirectory(prefix="motesmith-") as folder:
        try:
            yield Path(folder)
        except InputError as error:
            text = re.sub(re.escape(folder) + r"(?:/(\w+)\.(?:npy|toml(?::\d+)?))?", argument_of, str(error))
            raise InputError(FLAGS.sub(r"\1=", text)) from None


def argument_of(file: re.Match[str]) -> str:
    return file[1] or "X"


def toml_value(value: Any) -> str:
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, bool | str):
        return json.dumps(value, ensure_ascii=False)
    if isinstance(value, int | float):
        return repr(value)
    if isinstance(value, Mapping):
        return "{" + ", ".join(toml_entries(value)) + "}"
    if isinstance(value, os.PathLike):
        return toml_value(os.path.abspath(value))
    if isinstance(value, Iterable):
        return "[" + ", ".join(map(toml_value, value)) + "]"
    raise TypeError(f"a setting cannot be {value!r}")


def toml_entries(table: Mapping[Any, Any]) -> list[str]:
    return [
        f"{toml_value(str(key))} = {toml_value(value)}" for key, value in table.items() if value is not None
    ]


def with_absolute_paths(table: Mapping[str, Any]) -> dict[str, Any]:
    """Resolves the task's paths from the current folder, since the task is written elsewhere."""

    def settled(key: str, value: Any) -> Any:
        if isinstance(value, Mapping):
            return with_absolute_paths(value)
        is_path = isinstance(value, str) and (
            key == "start_from" or (key in FILE_KEYS and os.path.isfile(value))
        )
        return Path(value) if is_path else value

    return {key: settled(key, value) for key, value in table.items()}


def write_toml(path: Path, table: Mapping[str, Any]) -> Path:
    path.write_text("\n".join(toml_entries(table)) + "\n", encoding="utf-8")
    return path
