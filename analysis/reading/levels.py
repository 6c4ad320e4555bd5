"""Columns of text, and levels that are probably one level spelt in two ways."""

import unicodedata
from collections import defaultdict

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from unbend.analysis.reading.grid import decoded, spellings
from unbend.analysis.reading.overrides import Overrides
from unbend.analysis.reading.report import Report, listed
from unbend.analysis.table import Choice

_MAX_LEVELS = 1_000


def text(name: str, column: pa.ChunkedArray, given: Overrides, report: Report) -> pd.Series:
    if not pc.all(pc.string_is_ascii(spellings(column)), min_count=0).as_py():
        # These differences cannot be seen, so nobody could mend them.
        distinct = spellings(column).unique().drop_null().to_pylist()
        column = _respelt(column, {old: unicodedata.normalize("NFC", old).replace("\xa0", " ") for old in distinct})
    if name in given.merge or len(spellings(column)[: 5 * _MAX_LEVELS].unique()) <= _MAX_LEVELS:
        column = _with_spellings_checked(name, column, given, report)
    return pd.Series(pd.array(decoded(column), dtype="str"), copy=False)


def _with_spellings_checked(name: str, column: pa.ChunkedArray, given: Overrides, report: Report) -> pa.ChunkedArray:
    counts = (decoded(column) if given.merge.get(name) else spellings(column)).drop_null().value_counts()
    by_key = defaultdict(list)
    for level in counts.field("values").take(pc.array_sort_indices(counts.field("counts"), "descending")).to_pylist():
        by_key[" ".join(unicodedata.normalize("NFKC", level).casefold().split()).rstrip(".")].append(level)
    if totals := [alike[0] for key, alike in by_key.items() if key in ("total", "subtotal", "grand total")]:
        report.notice(
            f"`{name}` has rows called {listed(totals)}. If they sum other rows, filter them out.", column=name
        )
    if not (groups := [alike for alike in by_key.values() if len(alike) > 1]):
        return column
    report.guess("merge", given.merge.get(name, False), {False: "keep spellings apart", True: "merge spellings"}, name)
    if name not in given.merge:
        report.notice(
            f"`{name}` has levels that differ only in spelling, such as {listed(groups[0])}. They were kept apart.",
            Choice("Merge them", {"merge": {name: True}}),
            column=name,
        )
    commonest = {level: alike[0] for alike in groups for level in alike}
    return _respelt(column, commonest) if given.merge.get(name) else column


def _respelt(column: pa.ChunkedArray, spelling: dict[str, str]) -> pa.ChunkedArray:
    if not (changes := {old: new for old, new in spelling.items() if old != new}):
        return column
    column = decoded(column)
    old, new = pa.array(list(changes), column.type), pa.array(changes.values(), column.type)
    return pc.coalesce(pc.take(new, pc.index_in(column, old)), column)
