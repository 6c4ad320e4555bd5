"""Numbers and lists as a sentence gives them."""

import math
from collections.abc import Sequence
from typing import Any

import pandas as pd

MISSING = "–"


def figure(value: float | None, digits: int = 4) -> str:
    """`digits` significant digits, but all of those before the point: 24,280 and 0.08213 and 1.2e-07."""
    if value is None or math.isnan(value):
        return MISSING
    if math.isinf(value):
        return "∞" if value > 0 else "−∞"
    size = abs(value)
    text = f"{size:,.0f}" if 10 ** (digits - 1) <= size < 1e12 else f"{size:,.{digits}g}"
    return f"−{text}" if value < 0 else text


def p_value(value: float | None) -> str:
    if value is None or math.isnan(value):
        return MISSING
    return "< 0.0001" if value < 1e-4 else f"{value:.2g}"


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def listing(items: Sequence[Any], most: int = 5) -> str:
    """`a, b and c`, or `a, b, c, d, e and 12 more`."""
    shown = [str(item) for item in items[:most]] + ([f"{len(items) - most:,} more"] if len(items) > most else [])
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def row_list(numbers: Any) -> str:
    return f"{'row' if len(numbers) == 1 else 'rows'} {listing(numbers)}"


def fixed(value: float | None, decimals: int = 1) -> str:
    if value is None or abs(value) >= 1e9 or decimals > 6:
        return figure(value)
    return f"{value:z,.{decimals}f}".replace("-", "−")


def cell(value: Any) -> str:
    """One value of a table, of any type."""
    if pd.isna(value):
        return MISSING
    return figure(value, 7) if isinstance(value, float) else str(value).removesuffix(" 00:00:00")[:80]
