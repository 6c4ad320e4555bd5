"""The cells below a header, and their trimming to the rows and columns that hold data."""

import re
from dataclasses import dataclass, field, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from unbend.analysis.errors import UnbendError
from unbend.analysis.reading import cells, layout, limits, names
from unbend.analysis.reading.overrides import Overrides
from unbend.analysis.reading.report import Report, counted, listed
from unbend.analysis.table import Choice

TOTAL = re.compile(r"(?:grand |sub-?)?totals?\b.{0,20}|(?:sum|summe|gesamt|mean|average|avg|median|std? ?dev):?", re.I)
_NOTE = re.compile(r"(?:sources?|notes?)\s*:|[*#©]+ ?\D|\(?\d+ rows|(?:generated|exported|printed) (?:by|on|at)", re.I)
_MAX_FOOTER = 20


@dataclass(frozen=True)
class Grid:
    """A column holds text, or numbers or dates where there was nothing to guess.

    The parser has shown that `marks` stand for gaps, that `levels` do not where they are left, and that the
    `proven` decimal marks are in use. `decimal` is the one that the format suggests.
    """

    names: list[str]
    columns: list[pa.ChunkedArray]
    marks: set[str] = field(default_factory=set)
    levels: set[str] = field(default_factory=set)
    proven: set[str] = field(default_factory=set)
    decimal: str | None = None


def is_text(column: pa.ChunkedArray) -> bool:
    return not pa.types.is_primitive(column.type)


def spellings(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """Every text that the column holds: each once if it is dictionary-encoded, which makes a search of it free."""
    return (
        pa.chunked_array([column.chunk(0).dictionary])
        if pa.types.is_dictionary(column.type) and len(column)
        else decoded(column)
    )


def decoded(column: pa.ChunkedArray) -> pa.ChunkedArray:
    return column.cast(pa.large_string()) if pa.types.is_dictionary(column.type) else column


def encoded(column: pa.ChunkedArray) -> tuple[pa.Array, np.ndarray]:
    """Each text once, a gap included, and each cell's place among them."""
    if not pa.types.is_dictionary(column.type):
        column = column.cast(pa.large_string()).dictionary_encode()
    whole = column.combine_chunks()
    texts = pa.concat_arrays([whole.dictionary.cast(pa.large_string()), pa.nulls(1, pa.large_string())])
    return texts, whole.indices.fill_null(len(texts) - 1).to_numpy()


def stripped(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """Without spaces around the cells, and with empty cells as gaps."""
    if not is_text(column) or not len(column):
        return column
    texts = pc.utf8_trim(spellings(column), cells.PADDING)
    is_empty = pc.equal(pc.binary_length(texts), 0)
    if not pa.types.is_dictionary(column.type):
        return blanked(texts, is_empty)
    return column if texts.equals(spellings(column)) and not pc.any(is_empty).as_py() else stripped(decoded(column))


def blanked(column: pa.ChunkedArray, where: pa.ChunkedArray) -> pa.ChunkedArray:
    return pc.if_else(where, None, column) if pc.any(where).as_py() else column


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
        report.notice(f"Left out {counted(repeats, 'repeat')} of the header among the rows.")
    is_filler = is_empty | is_header
    return table.filter(~is_filler) if is_filler.any() else table


def _without_footer(table: pa.Table, given: Overrides, report: Report) -> pa.Table:
    count = given.footer or 0
    if given.footer is None:
        while count < min(_MAX_FOOTER, table.num_rows - 1) and _is_footer(table, table.num_rows - count - 1):
            count += 1
        if count:
            texts = [", ".join(filter(None, _row(table, at))) for at in range(table.num_rows - count, table.num_rows)]
            report.notice(
                f"Left out {counted(count, 'row')} of totals or notes below the table: {listed(texts, 3)}.",
                Choice("Keep as data", {"footer": 0}),
            )
    report.guess("footer", count, {n: f"{counted(n, 'row')} left out at the end" for n in range(6)})
    return table.slice(0, max(table.num_rows - count, 0))


def _is_footer(table: pa.Table, index: int) -> bool:
    row = _row(table, index)
    at, label = next((at, cell) for at, cell in enumerate(row) if cell)
    if not cells.is_word(label):
        return False
    if layout.is_decoration(row):
        return True
    is_among_values = cells.is_value(_row(table, 0)[at])
    if TOTAL.fullmatch(label) and (is_among_values or table.num_columns > 1):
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
