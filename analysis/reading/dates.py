"""Dates and times in the usual spellings."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from unbend.analysis.reading import cells
from unbend.analysis.reading.grid import decoded, encoded

_NO_DATE = np.datetime64("NaT", "us")


@dataclass(frozen=True)
class Dates:
    """The column under each order of day, month and year that reads the most cells, the likeliest first."""

    readings: dict[str, np.ndarray]
    moved_to_utc: bool = False


def parse(column: pa.ChunkedArray, order: str | None = None) -> Dates:
    with suppress(pa.ArrowInvalid):
        # A cast that fails does so slowly, so it is tried on a few cells first.
        decoded(column[:50]).cast(pa.timestamp("us"))
        values = decoded(column).cast(pa.timestamp("us")).to_numpy()
        return Dates({"ymd": np.where(values < np.datetime64("1000"), _NO_DATE, values)})
    texts, codes = encoded(column)
    # The dictionary may still list the text of a row that was left out, such as a total's.
    uses = np.bincount(codes, minlength=len(texts))
    texts = pc.replace_substring_regex(pc.utf8_lower(pc.if_else(uses > 0, texts, None)), *cells.RUN_TOGETHER)
    found = pc.extract_regex(texts, f"^{cells.DATE}$")
    parts = {field.name: part.fill_null("") for field, part in zip(found.type, found.flatten(), strict=True)}
    time, moved = _time(parts)
    readings = {each: _days(parts, each) + time for each in ([order] if order else _orders(parts))}
    counts = {each: uses[~np.isnat(values)].sum() for each, values in readings.items()}
    best = {each: values for each, values in readings.items() if counts[each] == max(counts.values())}
    first = next(iter(best))
    differing = {e: v for e, v in best.items() if e == first or not np.array_equal(v, best[first], equal_nan=True)}
    return Dates({each: values[codes] for each, values in differing.items()}, moved)


def from_numbers(values: np.ndarray) -> np.ndarray:
    """Numbers that stand for dates: 20240131, the year 2024, or a spreadsheet's count of days."""
    known = values[np.isfinite(values)]
    for low, high, pattern in ((10_000_101, 29_991_231, "%Y%m%d"), (1500, 2500, "%Y")):
        if ((known >= low) & (known <= high) & (known % 1 == 0)).all():
            texts = pd.Series(np.where(np.isfinite(values), values, 0).astype(np.int64)).astype(str)
            return pd.to_datetime(texts, format=pattern, errors="coerce").to_numpy("datetime64[us]")
    seconds = np.round(np.where((values > 0) & (values < 2_958_466), values, np.nan) * 86_400)
    return np.datetime64("1899-12-30", "us") + seconds.astype("timedelta64[s]")


def _orders(parts: dict[str, pa.Array]) -> list[str]:
    """Points are a European habit, and a day-first writer usually pads with zeros."""
    is_unpadded = pc.any(pc.and_(pc.equal(parts["mark"], "/"), pc.equal(pc.utf8_length(parts["a"]), 1))).as_py()
    return ["mdy", "dmy", "ymd"] if is_unpadded else ["dmy", "mdy", "ymd"]


def _days(parts: dict[str, pa.Array], order: str) -> np.ndarray:
    """`order` decides only for cells that do not show their own, with a month's name or a long year in front."""
    (a, a_named), (b, b_named), (c, _) = (_number_or_month(parts[name]) for name in "abc")
    a_size, b_size, c_size = (pc.utf8_length(parts[name]).to_numpy() for name in "abc")
    has_points, has_dashes = (np.asarray(pc.starts_with(parts["mark"], mark)) for mark in ".-")
    year_first = ((a_size == 4) & ~a_named) | ((order == "ymd") & (c_size < 4) & ~a_named & ~b_named)
    month_first = ~year_first & (a_named | ((order == "mdy") & ~b_named))
    year = np.where(year_first, a, c)
    month = np.where(month_first, a, b)
    day = np.where(year_first, c, np.where(month_first, b, a))
    # Jan 2024 and 2024-01 are months, but 2024.01 is a number.
    month_year = (c_size == 0) & (b_size == 4) & ~b_named & (a_named | ((a_size == 2) & ~has_points))
    year_month = (c_size == 0) & year_first & (a_size == 4) & (b_named | ((b_size == 2) & has_dashes))
    year, month = np.where(month_year, b, year), np.where(month_year, a, month)
    day = np.where(month_year | year_month, 1, day)
    # 1.2.10 is a version or a section.
    is_short_year = (np.where(year_first, a_size, c_size) == 2) & ~(has_points & ~a_named & (b_size < 2))
    year = np.where(is_short_year, year + np.where(year < 69, 2000, 1900), year)
    valid = (year >= 1000) & (month >= 1) & (month <= 12) & (day >= 1) & ~(a_named & b_named)
    months = np.where(valid, (year - 1970) * 12 + month - 1, 0).astype("datetime64[M]")
    days = months + np.where(valid, day - 1, 0).astype("timedelta64[D]")
    return np.where(valid & (days.astype("datetime64[M]") == months), days, _NO_DATE)


def _time(parts: dict[str, pa.Array]) -> tuple[np.ndarray, bool]:
    """The time of day. Clock times are kept, unless their zones differ: then they are moved to UTC."""
    hour, minute, second, zone_hour, zone_minute = (
        _numbers(parts[name]) for name in ("hour", "minute", "second", "zone_hour", "zone_minute")
    )
    is_am, is_pm = (np.asarray(pc.equal(parts["half"], half)) for half in ("am", "pm"))
    hour = np.where(hour > 24, np.nan, np.where(is_am | is_pm, hour % 12 + 12 * is_pm, hour))
    zone = zone_hour * 60 + np.copysign(zone_minute, zone_hour)
    moved = len(np.unique(zone[np.asarray(pc.not_equal(parts["hour"], ""))])) > 1
    seconds = (hour * 60 + minute - zone * moved) * 60 + second
    return np.round(seconds * 1e6).astype("timedelta64[us]"), moved


def _number_or_month(part: pa.Array) -> tuple[np.ndarray, np.ndarray]:
    month = pc.index_in(pc.utf8_slice_codeunits(part, 0, 3), pa.array(cells.MONTHS)).fill_null(-1).to_numpy() + 1
    digits = _numbers(pc.if_else(pc.ascii_is_decimal(part), part, None)).astype(np.int64)
    return np.where(month > 0, month, digits), month > 0


def _numbers(part: pa.Array) -> np.ndarray:
    return pc.if_else(pc.equal(part, ""), None, part).cast(pa.float64()).fill_null(0).to_numpy()
