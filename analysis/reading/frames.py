"""Brings a DataFrame to the types that a Table promises, copying only the columns that must change."""

from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from pandas.api import types

from unbend.analysis.errors import UnbendError
from unbend.analysis.reading import columns, limits, names, numbers, suspects
from unbend.analysis.reading.grid import Grid, stripped
from unbend.analysis.reading.overrides import Overrides
from unbend.analysis.reading.report import Report

_NUMERIC = ("integer", "floating", "mixed-integer-float", "decimal", "empty")


def type_of(dtype: Any) -> str:
    return {"f": "number", "i": "number", "M": "date"}.get(dtype.kind, "text")


def normalised(frame: pd.DataFrame, given: Overrides, report: Report) -> pd.DataFrame:
    limits.check_shape(*frame.shape)
    if frame.empty:
        raise UnbendError("The table is empty. Give one with at least one row and one column.")
    frame = _with_plain_axes(frame, report)
    unsettled = {}
    for name, column in frame.items():
        if (plain := _plain(name, column, report)) is not column:
            frame[name] = plain
        is_mixed = column.dtype == object and types.infer_dtype(column).startswith("mixed") and plain.dtype == "str"
        is_retyped = given.types.get(name, type_of(plain.dtype)) != type_of(plain.dtype)
        if is_mixed or is_retyped or name in given.merge or (given.missing and _has_any(plain, given.missing)):
            unsettled[name] = _cells(plain)
    if not unsettled:
        report.guess("missing", given.missing or [])
        return frame
    grid = Grid(list(unsettled), list(unsettled.values()), decimal=".")
    for name, values in columns.typed(grid, given, report).items():
        frame[name] = values
    return frame


def _with_plain_axes(frame: pd.DataFrame, report: Report) -> pd.DataFrame:
    """An index becomes columns, unless it only numbers the rows or repeats a column."""
    labels = [_name(label) for label in frame.columns]
    index, result = frame.index, frame.reset_index(drop=True)
    for level, label in reversed(list(enumerate(index.names))):
        values = index.get_level_values(level)
        if (label is None and types.is_integer_dtype(values.dtype)) or (label is not None and _name(label) in labels):
            continue
        result.columns = pd.RangeIndex(len(labels))
        result.insert(0, -1, values.array)
        labels.insert(0, _name(label) or ("date" if values.dtype.kind == "M" else names.ROW_NAME))
    result.columns = pd.Index(names.unique(labels, report), dtype="str")
    return result


def _name(label: Any) -> str:
    parts = label if isinstance(label, tuple) else (label,)
    return _encodable(" ".join(str(part) for part in parts if part is not None))


def _plain(name: str, column: pd.Series, report: Report) -> pd.Series:
    dtype = column.dtype
    if dtype == np.float64:
        values = column.to_numpy()
        return column if (kept := suspects.finite(name, values, report)) is values else pd.Series(kept)
    if dtype == np.int64 or dtype == "str" or (isinstance(dtype, np.dtype) and dtype.kind == "M"):
        return column
    if isinstance(dtype, pd.CategoricalDtype):
        return _with_text_levels(column)
    if isinstance(dtype, pd.PeriodDtype):
        return column.dt.to_timestamp()
    if isinstance(dtype, pd.DatetimeTZDtype):
        report.notice(f"`{name}` keeps its clock times, without the time zone {dtype.tz}.", column=name)
        return column.dt.tz_localize(None)
    if dtype.kind in "iu" and not column.hasnans and column.max() < 2**63:
        return pd.Series(column.to_numpy(np.int64))
    if dtype.kind in "iuf":
        return _plain(name, pd.Series(column.to_numpy(np.float64, na_value=np.nan)), report)
    if dtype.kind == "m":
        report.notice(f"`{name}` holds lengths of time, which were read as seconds.", column=name)
        return column.dt.total_seconds().astype(np.float64)
    return _from_objects(name, column.astype(object), report)


def _from_objects(name: str, column: pd.Series, report: Report) -> pd.Series:
    kind = types.infer_dtype(column.dropna())
    try:
        if kind in _NUMERIC:
            values = column.mask(column.isna(), np.nan).to_numpy(np.float64)
            return pd.Series(numbers.narrowed(suspects.finite(name, values, report)))
        if kind in ("date", "datetime", "datetime64"):
            return _plain(name, pd.to_datetime(column).dt.as_unit("us"), report)
        if kind == "timedelta":
            return _plain(name, pd.to_timedelta(column), report)
        if kind == "string":
            return column.astype("str")
    # Huge integers, dates in several zones and broken text can still be shown.
    except (ArithmeticError, ValueError):
        pass
    return column.map(_spelt, na_action="ignore").astype("str")


def _with_text_levels(column: pd.Series) -> pd.Series:
    levels = column.cat.categories
    if levels.dtype == "str":
        return column
    spelt = pd.Index([_spelt(level) for level in levels], dtype="str")
    return column.cat.rename_categories(spelt) if spelt.is_unique else column.astype("str")


def _spelt(value: Any) -> str:
    if isinstance(value, bool | np.bool_):
        return str(value).upper()
    if isinstance(value, float):
        return numbers.as_text(float(value))
    return value.decode(errors="replace") if isinstance(value, bytes) else _encodable(str(value))


def _encodable(text: str) -> str:
    return text.encode(errors="replace").decode()


def _cells(column: pd.Series) -> pa.ChunkedArray:
    if column.dtype.kind in "if":
        return pa.chunked_array([pa.array(column, from_pandas=True)])
    return stripped(pa.chunked_array([column.astype("str").to_numpy(object, na_value=None)], pa.large_string()))


def _has_any(column: pd.Series, marks: list[str]) -> bool:
    wanted = pd.to_numeric(pd.Series(marks), errors="coerce").dropna() if column.dtype.kind in "if" else marks
    return column.dtype.kind != "M" and bool(column.isin(wanted).any())
