"""Converts examples, labels and groups from the forms that NumPy and pandas use."""

import unicodedata
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray


def examples_of(X: ArrayLike) -> NDArray[Any]:
    """Numbers keep their type, since float32 would round away a small signal on a large offset."""
    examples = np.asarray(X)
    if examples.dtype not in (np.float32, np.uint8, np.uint16):
        examples = examples.astype(np.float64)
    if not 2 <= examples.ndim <= 4:
        raise ValueError(
            f"X has the shape {examples.shape}. Give (examples, features), (examples, rows, channels) "
            "or (examples, height, width, colours)."
        )
    return examples


def columns_of(X: ArrayLike) -> list[str] | None:
    """Returns a data frame's column names, if they are text."""
    columns = list(getattr(X, "columns", []))
    return columns if columns and all(isinstance(name, str) for name in columns) else None


def in_order(X: Any, names: list[str]) -> Any:
    """Orders a data frame's columns as in the study. Without names, columns are matched by position."""
    columns = columns_of(X)
    if columns is None or names == [f"column_{i + 1}" for i in range(len(names))]:
        return X
    if missing := [name for name in names if name not in columns]:
        raise ValueError(
            f"X has no column {missing[0]!r}, which the study has. Rename it, or pass X.to_numpy() "
            f"with its columns in the order {names}."
        )
    return X[names]


def is_missing(value: Any) -> bool:
    try:
        return value is None or bool(value != value) or not str(value).strip()
    except TypeError:  # pandas.NA has no truth value
        return True


def names_of(values: ArrayLike, argument: str) -> NDArray[np.str_]:
    """Returns labels or groups as text, spelled as the library will spell them."""
    given = np.asarray(values, object)
    for index, value in np.ndenumerate(given):
        if is_missing(value):
            raise ValueError(f"{argument}{list(index)} is {value!r}. Fill it in, or leave that example out.")
    names = [unicodedata.normalize("NFC", str(value).strip()) for value in given.flat]
    return np.array(names, str).reshape(given.shape)
