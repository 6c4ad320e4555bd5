"""Decides whether each column of a grid holds numbers, dates or text."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from unbend.analysis.reading import cells, dates, levels, numbers, suspects
from unbend.analysis.reading.dates import Dates
from unbend.analysis.reading.grid import Grid, blanked, is_text, trimmed
from unbend.analysis.reading.numbers import Numbers
from unbend.analysis.reading.overrides import DATE_ORDERS, DECIMALS, Overrides
from unbend.analysis.reading.report import Report, counted, listed, read_as, shortened
from unbend.analysis.table import Choice

_ODD_SHARE = 0.1


@dataclass(frozen=True)
class _Parsed:
    """A column's cells without the marks for a gap, the marks that it had, and what the cells read as."""

    cells: pa.ChunkedArray
    marks: set[str]
    values: Numbers | Dates


def frame(grid: Grid, given: Overrides, report: Report) -> pd.DataFrame:
    grid = trimmed(grid, given, report)
    result = pd.DataFrame(typed(grid, given, report), copy=False)
    suspects.point_out(result, given, report)
    return result


def typed(grid: Grid, given: Overrides, report: Report) -> dict[str, Any]:
    """Numbers and dates come first, because they show the file's decimal mark and its marks for a gap."""
    columns = {name: _as_text_if_set(c, name, given) for name, c in zip(grid.names, grid.columns, strict=True)}
    parsed = {name: p for name, c in columns.items() if is_text(c) and (p := _parse(name, c, given, report))}
    proven = {mark for p in parsed.values() if isinstance(p.values, Numbers) for mark in p.values.proven()}
    proven |= {"." for c in columns.values() if pa.types.is_floating(c.type) and not grid.is_sheet}
    shown = given.decimal or (proven.pop() if len(proven) == 1 else None)
    usual = shown or ("," if grid.decimal == "," else ".")
    report.guess("decimal", usual, DECIMALS)
    used = {mark for p in parsed.values() for mark in p.marks}
    gaps = cells.SURE_MARKS | grid.marks | (used & cells.WORD_MARKS) if given.missing is None else set(given.missing)
    result: dict[str, Any] = {}
    kept: dict[str, set[str]] = {}
    for name, column in columns.items():
        if not is_text(column):
            result[name] = numbers.narrowed(suspects.finite(name, column.to_numpy(), report))
        elif name not in parsed:
            column, marks = _without_marks(column, gaps)
            used |= marks
            kept[name] = _without_marks(column, cells.WORD_MARKS)[1] if given.missing is None else set()
            result[name] = levels.text(name, column, given, report)
        elif isinstance(found := parsed[name].values, Dates):
            result[name] = _dates(name, parsed[name].cells, found, given, report)
        else:
            decimal = _decimal(name, parsed[name].cells, found, usual, bool(shown), grid, given, report)
            result[name] = _numbers(name, parsed[name].cells, found, decimal, given, report)
    _describe_marks(used, kept, given, report)
    return result


def _as_text_if_set(column: pa.ChunkedArray, name: str, given: Overrides) -> pa.ChunkedArray:
    if is_text(column) or not (given.missing or name in given.types):
        return column
    texts = [None if value is None else numbers.as_text(value) for value in column.to_pylist()]
    return pa.chunked_array([texts], pa.string())


def _parse(name: str, column: pa.ChunkedArray, given: Overrides, report: Report) -> _Parsed | None:
    """None for a column of text."""
    wanted = given.types.get(name, "date" if name in given.dates else None)
    if wanted == "text":
        return None
    column, marks = _without_marks(column, cells.MARKS | set(given.missing or ()))
    filled = len(column) - column.null_count
    spread = (column.drop_null() if column.null_count else column).take(np.arange(0, filled, filled // 40 + 1))
    likely = [cell for cell in spread.to_pylist() if cells.is_value(cell)]
    if not wanted and (not likely or len(likely) < len(spread) / 3):
        return None
    is_dated = sum(map(cells.is_date, likely)) > len(likely) / 2
    found: Numbers | Dates
    if wanted != "number" and (is_dated or (wanted and not likely)):
        found = dates.parse(column, given.dates.get(name))
        kind, good = "date", np.count_nonzero(~np.isnat(next(iter(found.readings.values()))))
    else:
        found = numbers.parse(column)
        kind, good = "number", np.count_nonzero(~np.isnan(found.values(".")))
    if wanted or (good > filled / 2 and filled - good <= max(1, _ODD_SHARE * filled)):
        return _Parsed(column, marks, found)
    if good >= filled / 2:
        message = f"`{name}` was read as text, because only {good:,} of its {filled:,} values are {kind}s."
        report.notice(message, read_as(name, kind), column=name)
    return None


def _decimal(
    name: str,
    column: pa.ChunkedArray,
    found: Numbers,
    usual: str,
    is_shown: bool,
    grid: Grid,
    given: Overrides,
    report: Report,
) -> str:
    """The mark that the user set, or the column shows, or the rest of the file shows, or is likeliest."""
    proven, ambiguous, chosen = found.proven(), found.ambiguous(), given.decimals.get(name, given.decimal)
    decimal = chosen or (next(iter(proven)) if len(proven) == 1 else usual)
    if len(proven) == 2 or (chosen and proven - {chosen}):
        message = f"`{name}` has cells that only make sense with the other decimal mark. They were read with that."
        report.notice(message, column=name)
    if not len(ambiguous) or (len(proven) == 1 and not chosen):
        return decimal
    report.guess("decimals", decimal, DECIMALS, name)
    at, other = ambiguous[0], "," if decimal == "." else "."
    cell, now, instead = column[at].as_py(), *(numbers.as_text(float(found.values(m)[at])) for m in (decimal, other))
    is_plain = decimal == "." and grid.decimal == "." and "." in cell
    if not chosen and (proven or not (is_shown or is_plain)):
        report.notice(
            f"`{name}` is ambiguous: `{cell}` was read as {now}, but could be {instead}.",
            Choice(f"It is {now}", {"decimals": {name: decimal}}),
            Choice(f"It is {instead}", {"decimals": {name: other}}),
            column=name,
        )
    return decimal


def _numbers(
    name: str, column: pa.ChunkedArray, found: Numbers, decimal: str, given: Overrides, report: Report
) -> np.ndarray:
    values = found.values(decimal)
    _name_odd_cells(name, column, np.isnan(values), "number", report)
    if codes := [float(mark) for mark in given.missing or () if cells.PLAIN.fullmatch(mark)]:
        values = np.where(np.isin(values, codes), np.nan, values)
    if given.types.get(name) == "date":
        as_dates = dates.from_numbers(values)
        _name_odd_cells(name, column, np.isnat(as_dates) & ~np.isnan(values), "date", report)
        return as_dates
    if found.units:
        message = f"`{name}` was read without {listed(found.units)}. Its numbers are as written, not converted."
        report.notice(message, column=name)
    padded = next(
        (cell for cell in column[:300].to_pylist() if cell and cell.isdigit() and cell[:-1] < "1" and cell[1:]), None
    )
    if padded and name not in given.types:
        message = f"`{name}` was read as numbers, which drops the leading zeros of codes such as `{shortened(padded)}`."
        report.notice(message, read_as(name, "text"), column=name)
    return numbers.narrowed(suspects.finite(name, values, report))


def _dates(name: str, column: pa.ChunkedArray, found: Dates, given: Overrides, report: Report) -> np.ndarray:
    (order, values), *others = found.readings.items()
    if order != "ymd" or others or name in given.dates:
        report.guess("dates", order, DATE_ORDERS, name)
    if others:
        at = np.argmax(values.view(np.int64) != others[0][1].view(np.int64))
        days = {each: str(reading[at].astype("datetime64[D]")) for each, reading in found.readings.items()}
        report.notice(
            f"`{name}` is ambiguous: `{column[at].as_py()}` was read {DATE_ORDERS[order]}, as {days[order]}.",
            *(
                Choice(f"{DATE_ORDERS[each].capitalize()}: {day}", {"dates": {name: each}})
                for each, day in days.items()
            ),
            column=name,
        )
    if found.moved_to_utc:
        report.notice(f"`{name}` has times from several zones, so all were moved to UTC.", column=name)
    _name_odd_cells(name, column, np.isnat(values), "date", report)
    return values


def _name_odd_cells(name: str, column: pa.ChunkedArray, is_unread: np.ndarray, kind: str, report: Report) -> None:
    if not is_unread.any() or not len(odd := np.flatnonzero(is_unread & column.is_valid().to_numpy())):
        return
    shown = ", ".join(f"`{shortened(column[at].as_py())}` (row {at + 1})" for at in odd[:5])
    report.notice(
        f"`{name}` has {counted(len(odd), 'cell')} with no {kind}, now missing: {shown}{', …' * (len(odd) > 5)}.",
        read_as(name, "text"),
        column=name,
    )


def _without_marks(column: pa.ChunkedArray, marks: set[str] | frozenset[str]) -> tuple[pa.ChunkedArray, set[str]]:
    is_mark = pc.is_in(column, pa.array(marks, column.type))
    return blanked(column, is_mark), set(column.filter(is_mark).unique().to_pylist())


def _describe_marks(used: set[str], kept: dict[str, set[str]], given: Overrides, report: Report) -> None:
    marks = sorted(used - {"None", "none"}) if given.missing is None else given.missing
    report.guess("missing", marks)
    if used and given.missing is None:
        report.notice(f"Cells with {listed(sorted(used))} were read as missing.")
    for name, words in kept.items():
        if words:
            report.notice(
                f"`{name}` has {listed(sorted(words))}, kept as a level because nothing shows that it marks a gap.",
                Choice("Read as missing", {"missing": sorted({*marks, *words})}),
                column=name,
            )
