"""Numbers that were read as written, but may not be measurements."""

import re

import numpy as np
import pandas as pd

from unbend.analysis.reading.overrides import Overrides
from unbend.analysis.reading.report import Report, numbered, read_as
from unbend.analysis.table import Choice

_GAP_CODES = (-99, -999, -9999, -99999)
_DATE_NAME = re.compile(r"(?:\b|_)(?:date|day|datum|fecha)(?:\b|_)", re.IGNORECASE)


def finite(name: str, values: np.ndarray, report: Report) -> np.ndarray:
    """The same array, unless it has infinities, which become gaps."""
    if values.dtype.kind != "f" or not (is_infinite := np.isinf(values)).any():
        return values
    rows = numbered("row", (np.flatnonzero(is_infinite) + 1).tolist())
    report.notice(f"`{name}` is infinite in {rows}, which no model can use, so it is now missing there.", column=name)
    return np.where(is_infinite, np.nan, values)


def point_out(frame: pd.DataFrame, given: Overrides, report: Report) -> None:
    sums = []
    for name, column in frame.items():
        if column.dtype.kind not in "if":
            continue
        values = column.to_numpy()
        low = np.fmin.reduce(values)
        if low in _GAP_CODES and not ((values > low) & (values < low / 2)).any():
            marks = next(guess.value for guess in report.guesses if guess.keyword == "missing")
            report.notice(
                f"`{name}` has the value {low:.0f}, which is often a code for a gap. It was kept as a number.",
                Choice("Read as missing", {"missing": [*marks, f"{low:.0f}"]}),
                column=name,
            )
        if _DATE_NAME.search(name) and name not in given.types and _could_be_dates(low, np.fmax.reduce(values)):
            report.notice(
                f"`{name}` was read as numbers, which may stand for dates.", read_as(name, "date"), column=name
            )
        if len(values) > 3 and values[-1] > np.fmax.reduce(values[:-1][:1000]) and _ends_in_sum(values):
            sums.append(name)
    if sums and given.footer is None and (len(sums) > 1 or frame.iloc[-1].isna().any()):
        left_out = next(guess.value for guess in report.guesses if guess.keyword == "footer")
        report.notice(
            f"The last row may be a total: its `{sums[0]}` is the sum of the rows above. It was kept.",
            Choice("Leave it out", {"footer": left_out + 1}),
        )


def _could_be_dates(low: float, high: float) -> bool:
    """As a spreadsheet's count of days, or written like 20240131."""
    return 15_000 < low <= high < 70_000 or 19_000_101 <= low <= high <= 21_001_231


def _ends_in_sum(values: np.ndarray) -> bool:
    with np.errstate(all="ignore"):
        total = np.sum(values[:-1], where=values[:-1] == values[:-1], dtype=float)
        return bool(values[-1] > np.fmax.reduce(values[:-1]) and np.isclose(values[-1], total, rtol=1e-6, atol=0))
