"""Python's values as the files that the library reads, so that one parser checks both."""

import json
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

PathLike = str | os.PathLike[str]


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


def write_toml(path: Path, table: Mapping[str, Any]) -> Path:
    path.write_text("\n".join(toml_entries(table)) + "\n", encoding="utf-8")
    return path


def examples_of(X: ArrayLike) -> NDArray[np.float32]:
    examples = np.asarray(X, np.float32)
    if not 2 <= examples.ndim <= 4:
        raise ValueError(
            f"X has the shape {examples.shape}. Give (examples, features), (examples, rows, channels) "
            "or (examples, height, width, colours)."
        )
    return examples
