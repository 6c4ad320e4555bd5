"""Decides whether each column of a grid holds numbers, dates or text."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from unbend.analysis.reading import cells, dates, gaps, levels, numbers, suspects, values
from unbend.analysis.reading.dates import Dates
from unbend.analysis.reading.grid import Grid, decoded, is_text
from unbend.analysis.reading.numbers import Numbers
from unbend.analysis.reading.overrides import DECIMALS, Overrides
from unbend.analysis.reading.report import Report, read_as
from unbend.analysis.reading.trimming import trimmed

_ODD_SHARE = 0.1


@dataclass(frozen=True)
class _Parsed:
    """A column's cells without the marks for a gap, the marks that it had, and what the cells read as."""

    cells: pa.ChunkedArray
    marks: set[str]
    found: Numbers | Dates


def frame(grid: Grid, given: Overrides, report: Report) -> pd.DataFrame:
    grid = trimmed(grid, given, report)
    result = pd.DataFrame(typed(grid, given, report), copy=False)
    suspects.point_out(result, given, report)
    return result


def typed(grid: Grid, given: Overrides, report: Report) -> dict[str, Any]:
    """Numbers and dates come first, because they show the file's decimal mark and its marks for a gap."""
    columns = {name: _as_text_if_set(c, name, given) for name, c in zip(grid.names, grid.columns, strict=True)}
    parsed = {name: p for name, c in columns.items() if is_text(c) and (p := _parse(name, c, given, report))}
    proven = {mark for p in parsed.values() if isinstance(p.found, Numbers) for mark in p.found.proven()}
    proven |= grid.proven
    habit = values.Habit(given.decimal or (proven.pop() if len(proven) == 1 else None), grid.decimal)
    report.guess("decimal", habit.likeliest, DECIMALS)
    used = grid.marks.union(*(p.marks for p in parsed.values()))
    shown = cells.SURE_MARKS | ((used & cells.WORD_MARKS) - grid.levels)
    in_text = shown if given.missing is None else set(given.missing)
    result: dict[str, Any] = {}
    kept: dict[str, set[str]] = {}
    for name, column in columns.items():
        if not is_text(column):
            result[name] = values.settled(name, column, column.to_numpy(), given, report)
        elif name not in parsed:
            marks = gaps.found(column, cells.WORD_MARKS | in_text)
            used |= marks & in_text
            kept[name] = marks - in_text - grid.levels if given.missing is None else set()
            result[name] = levels.text(name, gaps.without(column, marks & in_text), given, report)
        elif isinstance(found := parsed[name].found, Dates):
            result[name] = values.as_dates(name, parsed[name].cells, found, given, report)
        else:
            decimal = values.decimal_mark(name, parsed[name].cells, found, habit, given, report)
            result[name] = values.as_numbers(name, parsed[name].cells, found, decimal, given, report)
    gaps.describe(used, kept, given, report)
    return result


def _as_text_if_set(column: pa.ChunkedArray, name: str, given: Overrides) -> pa.ChunkedArray:
    if is_text(column) or given.types.get(name) != "text":
        return column
    texts = [None if value is None else numbers.as_text(value) for value in column.to_pylist()]
    return pa.chunked_array([texts], pa.string())


def _parse(name: str, column: pa.ChunkedArray, given: Overrides, report: Report) -> _Parsed | None:
    """None for a column of text."""
    wanted = given.types.get(name, "date" if name in given.dates else None)
    if wanted == "text":
        return None
    known = cells.MARKS | set(given.missing or ())
    sample = _spread(column)
    if sum(cell not in known for cell in sample) < len(sample) / 2:
        sample = _spread(gaps.removed(column, known)[0])
    likely = [cell for cell in sample if cells.is_value(cell)]
    if not wanted and (not likely or len(likely) < len(sample) / 4):
        return None
    column, marks = gaps.removed(column, known)
    filled = len(column) - column.null_count
    is_dated = sum(map(cells.is_date, likely)) > len(likely) / 2
    found: Numbers | Dates
    if wanted != "number" and (is_dated or (wanted and not likely)):
        found = dates.parse(column, given.dates.get(name))
        kind, good = "date", np.count_nonzero(~np.isnat(next(iter(found.readings.values()))))
    else:
        found = numbers.parse(decoded(column))
        kind, good = "number", np.count_nonzero(~np.isnan(found.values(".")))
    if wanted or (good > filled / 2 and filled - good <= max(1, _ODD_SHARE * filled)):
        return _Parsed(column, marks, found)
    if good >= filled / 2:
        message = f"`{name}` was read as text, because only {good:,} of its {filled:,} values are {kind}s."
        report.notice(message, read_as(name, kind), column=name)
    return None


def _spread(column: pa.ChunkedArray) -> list[str]:
    """Some cells from all over the column."""
    filled = np.flatnonzero(column.is_valid().to_numpy()) if column.null_count else range(len(column))
    return [column[at].as_py() for at in filled[:: len(filled) // 40 + 1]]
