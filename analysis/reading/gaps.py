"""Marks that stand for a missing value."""

from collections.abc import Set

import pyarrow as pa
import pyarrow.compute as pc

from unbend.analysis.reading.grid import blanked, decoded, spellings
from unbend.analysis.reading.overrides import Overrides
from unbend.analysis.reading.report import Report, listed
from unbend.analysis.table import Choice


def found(column: pa.ChunkedArray, marks: Set[str]) -> set[str]:
    texts = spellings(column)
    return set(texts.filter(pc.is_in(texts, pa.array(marks, texts.type))).unique().to_pylist())


def removed(column: pa.ChunkedArray, marks: Set[str]) -> tuple[pa.ChunkedArray, set[str]]:
    present = found(column, marks)
    return without(column, present), present


def without(column: pa.ChunkedArray, marks: Set[str]) -> pa.ChunkedArray:
    if not marks:
        return column
    column = decoded(column)
    return blanked(column, pc.is_in(column, pa.array(marks, column.type)))


def describe(used: set[str], kept: dict[str, set[str]], given: Overrides, report: Report) -> None:
    """`used` were read as gaps. `kept` holds, by column, those that were read as levels."""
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
