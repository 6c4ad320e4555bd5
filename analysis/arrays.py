"""The shapes that values take, and what is done to any array of them, however long."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

# Rows run along the last axis of a Vector. A fit at many λ at once has one more axis in front, for λ.
Vector = np.ndarray[Any, np.dtype[np.float64]]
# A row for each row of the table.
Matrix = np.ndarray[Any, np.dtype[Any]]
Mask = np.ndarray[Any, np.dtype[np.bool_]]
Index = np.ndarray[Any, np.dtype[np.int64]]
Column = Vector | pd.Categorical

# The largest matrix that a model may ask for: 2 GB.
MAX_CELLS = 250_000_000


def blocks(length: int, width: int = 1) -> Iterator[slice]:
    """Slices of about 128,000 cells each, for work that has `width` cells for each of `length` items.

    They keep its temporaries in the cache.
    """
    step = max(2**17 // max(width, 1), 1)
    return (slice(start, start + step) for start in range(0, length, step))


def dot(a: Vector, b: Vector) -> Any:
    """Along the rows."""
    with np.errstate(all="ignore"):
        return np.vecdot(a, b)


def thinned(values: Vector, most: int) -> Vector:
    """At most so many, at even steps."""
    return values[:: len(values) // most + 1]


def plain(value: Any) -> Any:
    """As JSON holds it: a value that does not exist is None."""
    if value is None or type(value) in (str, int):
        return value
    if isinstance(value, dict):
        return {key: plain(each) for key, each in value.items()}
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, list | tuple):
        return [plain(each) for each in value]
    return None if isinstance(value, float) and value - value != 0 else value


def records(**columns: Any) -> list[dict[str, Any]]:
    """A table as a list of rows. A column that is None does not exist in any row."""
    length = max(len(each) for each in columns.values() if each is not None)
    lists = [[None] * length if each is None else _cells(each) for each in columns.values()]
    return [dict(zip(columns, row, strict=True)) for row in zip(*lists, strict=True)]


def _cells(column: Any) -> list[Any]:
    whole = isinstance(column, np.ndarray) and column.dtype.kind in "fi" and np.isfinite(column).all()
    return column.tolist() if whole else plain(list(column))


def gram(basis: Matrix, weights: Vector) -> Matrix:
    """The weighted cross-products of the columns."""
    parts = blocks(len(basis), min(basis.shape[1], 32))
    return np.sum([(basis[part].T * weights[part]) @ basis[part] for part in parts], axis=0)


def count_distinct(x: Vector, enough: int) -> int:
    """Exact below `enough`. The first rows mostly settle it, which spares a sort of all."""
    early = len(np.unique(x[: 50 * enough]))
    return early if early >= enough else len(np.unique(x))
