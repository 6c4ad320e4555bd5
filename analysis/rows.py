"""Some rows of a table, with each column in the form that the steps work on."""

from collections.abc import Callable, Hashable, Mapping
from contextlib import suppress
from threading import Lock
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from cachetools import LRUCache
from propcache import cached_property

from unbend.analysis.arrays import Column, Index, Mask

Made = TypeVar("Made")
EPOCH = pd.Timestamp("1970-01-01")
MEMO_BYTES = 96 * 2**20


class Rows:
    """`rows[name]` is floats, or a Categorical for text. A date is its days since 1970, as in R."""

    def __init__(self, source: "pd.DataFrame | Mapping[str, Any] | Rows", positions: Index | None = None) -> None:
        self.source, self.positions = source, positions
        self.names: Mapping[str, None] = source.names if isinstance(source, Rows) else dict.fromkeys(source)
        self._columns: dict[str, Column] = {}
        self._made: LRUCache[Hashable, Any] = LRUCache(MEMO_BYTES, _weight)
        self._lock = Lock()

    def __len__(self) -> int:
        if self.positions is not None:
            return len(self.positions)
        return len(next(iter(self.source.values()), [0])) if isinstance(self.source, Mapping) else len(self.source)

    def __getitem__(self, name: str) -> Column:
        if name not in self._columns:
            whole = _as_column(self.source[name])
            self._columns[name] = whole if self.positions is None else whole[self.positions]
        return self._columns[name]

    def take(self, which: Index | Mask) -> "Rows":
        return Rows(self, np.flatnonzero(which) if which.dtype == bool else which.astype(np.int64))

    @cached_property
    def numbers(self) -> Index:
        """Each row's number in the table, from 1."""
        if isinstance(self.source, Rows):
            return self.source.numbers if self.positions is None else self.source.numbers[self.positions]
        return np.arange(1, len(self) + 1) if self.positions is None else self.positions + 1

    def is_text(self, name: str) -> bool:
        return isinstance(self[name], pd.Categorical)

    def is_date(self, name: str) -> bool:
        if isinstance(self.source, Rows):
            return self.source.is_date(name)
        return pd.api.types.is_datetime64_dtype(self.source[name])

    def memo(self, key: Hashable, make: Callable[[], Made]) -> Made:
        """Keeps the last few things made from these rows, so that models with one right side share one design."""
        with self._lock:
            found = self._made.get(key)
        if found is None:
            found = make()
            with self._lock:
                self._made[key] = found
        return found


def _weight(made: Any) -> int:
    """Its bytes, within bounds that let from three to eight things be kept."""
    parts = made if isinstance(made, tuple) else [getattr(made, "basis", None)]
    return min(max(sum(getattr(part, "nbytes", 0) for part in parts), MEMO_BYTES // 8), MEMO_BYTES // 3)


def days(dates: Any) -> Any:
    return (dates - EPOCH) / pd.Timedelta(days=1)


def as_dates(values: pd.Series) -> pd.Series:
    """Text such as "2024-03-31" as dates. Anything else stays as it is."""
    if not pd.api.types.is_numeric_dtype(values):
        with suppress(ValueError, TypeError):
            return pd.to_datetime(values, format="ISO8601").dt.tz_localize(None)
    return values


def date_text(day: float) -> str:
    return str(EPOCH + pd.Timedelta(seconds=round(day * 86400))).removesuffix(" 00:00:00")


def _as_column(values: Any) -> Column:
    if isinstance(values, np.ndarray | pd.Categorical):
        return values
    if pd.api.types.is_datetime64_dtype(values):
        return days(values).to_numpy(float)
    return values.to_numpy(float) if pd.api.types.is_numeric_dtype(values) else pd.Categorical(values)
