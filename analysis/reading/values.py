"""Settles how a column of numbers or dates is read, and says what is ambiguous or odd in it."""

import re
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from unbend.analysis.reading import cells, dates, numbers, suspects
from unbend.analysis.reading.dates import Dates
from unbend.analysis.reading.numbers import Numbers
from unbend.analysis.reading.overrides import DATE_ORDERS, DECIMALS, Overrides
from unbend.analysis.reading.report import Report, listed, read_as, shortened
from unbend.analysis.table import Choice
from unbend.analysis.words import count


@dataclass(frozen=True)
class Habit:
    """The decimal mark that the file's columns show, and the one that its format suggests."""

    shown: str | None
    suggested: str | None

    @property
    def likeliest(self) -> str:
        return self.shown or self.suggested or "."


def decimal_mark(
    name: str, column: pa.ChunkedArray, found: Numbers, habit: Habit, given: Overrides, report: Report
) -> str:
    """The mark that the user set, or the column shows, or the rest of the file shows, or is likeliest."""
    proven, ambiguous, chosen = found.proven(), found.ambiguous(), given.decimals.get(name, given.decimal)
    decimal = chosen or (next(iter(proven)) if len(proven) == 1 else habit.likeliest)
    if len(proven) == 2 or (chosen and proven - {chosen}):
        message = f"`{name}` has cells that only make sense with the other decimal mark. They were read with that."
        report.notice(message, column=name)
    if not len(ambiguous) or (len(proven) == 1 and not chosen):
        return decimal
    report.guess("decimals", decimal, DECIMALS, name)
    at, other = ambiguous[0], "," if decimal == "." else "."
    cell, now, instead = column[at].as_py(), *(numbers.as_text(float(found.values(m)[at])) for m in (decimal, other))
    is_plain = decimal == "." and habit.suggested == "." and "." in cell
    if not chosen and (proven or not (habit.shown or is_plain)):
        report.notice(
            f"`{name}` is ambiguous: `{cell}` was read as {now}, but could be {instead}.",
            Choice(f"It is {now}", {"decimals": {name: decimal}}),
            Choice(f"It is {instead}", {"decimals": {name: other}}),
            column=name,
        )
    return decimal


def as_numbers(
    name: str, column: pa.ChunkedArray, found: Numbers, decimal: str, given: Overrides, report: Report
) -> np.ndarray:
    values = found.values(decimal)
    _name_odd_cells(name, column, np.isnan(values), "number", report)
    if found.units:
        message = f"`{name}` was read without {listed(found.units)}. Its numbers are as written, not converted."
        report.notice(message, column=name)
    padded = next((cell for cell in column[:300].to_pylist() if cell and re.fullmatch(r"0\d+|\d{17,}", cell)), None)
    if padded and name not in given.types:
        message = f"`{name}` was read as numbers, which loses digits of a code such as `{shortened(padded)}`."
        report.notice(message, read_as(name, "text"), column=name)
    return settled(name, column, values, given, report)


def settled(name: str, column: pa.ChunkedArray, values: np.ndarray, given: Overrides, report: Report) -> np.ndarray:
    """The column's values as the table holds them, once the user's codes for a gap and type are applied."""
    if codes := [float(mark) for mark in given.missing or () if cells.PLAIN.fullmatch(mark)]:
        values = np.where(np.isin(values, codes), np.nan, values)
    if given.types.get(name) == "date":
        as_dates = dates.from_numbers(values)
        _name_odd_cells(name, column, np.isnat(as_dates) & ~np.isnan(values), "date", report)
        return as_dates
    # Arrow lends its own memory where it can, which is read-only.
    return np.require(numbers.narrowed(suspects.finite(name, values, report)), requirements="W")


def as_dates(name: str, column: pa.ChunkedArray, found: Dates, given: Overrides, report: Report) -> np.ndarray:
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
    shown = ", ".join(f"`{shortened(str(column[at].as_py()))}` (row {at + 1})" for at in odd[:5])
    report.notice(
        f"`{name}` has {count(len(odd), 'cell')} with no {kind}, now missing: {shown}{', …' * (len(odd) > 5)}.",
        read_as(name, "text"),
        column=name,
    )
