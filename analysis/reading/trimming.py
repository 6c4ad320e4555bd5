"""Trims a grid to the rows and columns that hold data."""

import re
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from unbend.analysis.errors import UnbendError
from unbend.analysis.reading import cells, layout, limits, names
from unbend.analysis.reading.grid import Grid, is_text, stripped
from unbend.analysis.reading.overrides import Overrides
from unbend.analysis.reading.report import Report, listed
from unbend.analysis.table import Choice
from unbend.analysis.words import count

_TOTAL = re.compile(r"(?:grand |sub-?)?totals?\b.{0,20}|(?:sum|summe|gesamt|mean|average|avg|median|std? ?dev):?", re.I)
_NOTE = re.compile(r"(?:sources?|notes?)\s*:|[*#©]+ ?\D|\(?\d+ rows|(?:generated|exported|printed) (?:by|on|at)", re.I)
_MAX_FOOTER = 20


def trimmed(grid: Grid, given: Overrides, report: Report) -> Grid:
    """With unique names, and without empty rows and columns, repeated headers, totals and row numbers."""
    header = (grid.names + [""] * len(grid.columns))[: len(grid.columns)]
    table = pa.table([stripped(column) for column in grid.columns], names=header)
    if table.num_rows:
        table = _without_footer(_without_filler(table, report), given, report)
    if not table.num_rows:
        raise UnbendError("The table is empty: it has no rows below its header. Check the export, or `header`.")
    limits.check_shape(*table.shape)
    is_empty = [column.null_count == len(column) for column in table.columns]
    header += grid.names[len(header) :]
    if unfilled := [
        name for name, empty in zip(header, is_empty + [True] * len(header), strict=False) if name and empty
    ]:
        report.notice(f"Left out {listed(unfilled)}, with no values.")
    table = table.select([at for at, empty in enumerate(is_empty) if not empty])
    header = table.column_names
    if len(header) > 1 and header[0] in ("", "Unnamed: 0") and all(header[1:]):
        if _counts_rows(table[0]):
            report.notice("Left out the first column, which has no name and only counts the rows.")
            table, header = table.remove_column(0), header[1:]
        else:
            report.notice(f"The first column has no name, so it was taken as row names and called `{names.ROW_NAME}`.")
            header[0] = names.ROW_NAME
    return replace(grid, names=names.unique(header, report), columns=table.columns)


def _without_filler(table: pa.Table, report: Report) -> pa.Table:
    if any(not is_text(column) and not column.null_count for column in table.columns):
        return table
    is_empty, is_header = np.ones((2, table.num_rows), bool)
    for name, column in zip(table.column_names, table.columns, strict=True):
        is_gap = column.is_null().to_numpy()
        is_empty &= is_gap
        if is_header.any():
            is_header &= pc.equal(column, name).fill_null(False).to_numpy() if name and is_text(column) else is_gap
    is_header &= ~is_empty
    # In a single column of text, a level may well be spelt like the name.
    if table.num_columns == 1 and not cells.is_value(str(table[0][0].as_py())):
        is_header[:] = False
    if repeats := int(is_header.sum()):
        report.notice(f"Left out {count(repeats, 'repeat')} of the header among the rows.")
    is_filler = is_empty | is_header
    return table.filter(~is_filler) if is_filler.any() else table


def _without_footer(table: pa.Table, given: Overrides, report: Report) -> pa.Table:
    footer = given.footer or 0
    if given.footer is None:
        while footer < min(_MAX_FOOTER, table.num_rows - 1) and _is_footer(table, table.num_rows - footer - 1):
            footer += 1
        if footer:
            texts = [", ".join(filter(None, _row(table, at))) for at in range(table.num_rows - footer, table.num_rows)]
            report.notice(
                f"Left out {count(footer, 'row')} of totals or notes below the table: {listed(texts, 3)}.",
                Choice("Keep as data", {"footer": 0}),
            )
    report.guess("footer", footer, {n: f"{count(n, 'row')} left out at the end" for n in range(6)})
    return table.slice(0, max(table.num_rows - footer, 0))


def _is_footer(table: pa.Table, index: int) -> bool:
    row = _row(table, index)
    at, label = next((at, cell) for at, cell in enumerate(row) if cell)
    if not cells.is_word(label):
        return False
    if layout.is_decoration(row):
        return True
    is_among_values = cells.is_value(_row(table, 0)[at])
    if _TOTAL.fullmatch(label) and (is_among_values or table.num_columns > 1):
        is_level = is_text(table[at]) and pc.sum(pc.equal(table[at], label)).as_py() > 1
        return not is_level
    is_alone = table.num_columns > 1 and not any(row[at + 1 :])
    return is_alone and bool(_NOTE.match(label) or (is_among_values and at == 0 and " " in label))


def _row(table: pa.Table, index: int) -> list[str]:
    return ["" if (cell := column[index].as_py()) is None else str(cell) for column in table.columns]


def _counts_rows(column: pa.ChunkedArray) -> bool:
    if (first := column[0].as_py()) not in (0, 1, "0", "1") or column.null_count:
        return False
    counts = pa.chunked_array([np.arange(len(column)) + int(first)])
    return column.equals(counts.cast(column.type))
