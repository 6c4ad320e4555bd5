"""A text file as a grid of cells."""

import csv
import io
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import pyarrow as pa

from unbend.analysis.errors import UnbendError
from unbend.analysis.reading import cells, dialects, encoding, layout, limits, regular
from unbend.analysis.reading.dialects import Dialect
from unbend.analysis.reading.grid import Grid
from unbend.analysis.reading.overrides import Overrides
from unbend.analysis.reading.report import Report, numbered

_BATCH_CELLS = 200_000


def grid(data: memoryview, given: Overrides, report: Report) -> Grid:
    data = encoding.as_utf8(data, given, report)
    _check_lines(data)
    try:
        return _split(data, dialects.find(data, given, report), given, report)
    except csv.Error as error:
        raise UnbendError("A cell holds over 130,000 characters. Check the separator and the quotes.") from error


def _split(data: memoryview, dialect: Dialect, given: Overrides, report: Report) -> Grid:
    lines, head, ends = _Lines(data), [], [0]
    for row in islice(dialect.rows(lines), layout.HEAD_ROWS + (given.header or 0)):
        limits.check_shape(0, len(row) if any(row[limits.MAX_COLUMNS + 1 :]) else 0)
        head.append([cell.strip(cells.PADDING) for cell in row[: limits.MAX_COLUMNS + 2]])
        ends.append(lines.position)
    names, start = layout.find(head, given, report)
    body = data[ends[start] :]
    found = regular.grid(body, names, head[start:], dialect, given)
    if not found and dialect.is_standard and not dialect.multiline:
        dialect = dialects.with_quoting(dialect, data, given, report)
        found = regular.grid(body, names, head[start:], dialect, given)
    if not found:
        columns = _irregular(dialect.rows(_Lines(data, ends[start])), len(names), start, report)
        found = Grid(names, columns, marks={"NA"} if dialects.has_bare_na(data, dialect) else set())
    elif any(column.null_count for column in found.columns) and dialects.has_bare_na(data, dialect):
        found = replace(found, marks=found.marks | {"NA"}, levels={"NA"})
    return replace(found, decimal={",": ".", ";": ","}.get(dialect.separator))


def _check_lines(data: memoryview) -> None:
    """Refuse a file of very many short lines before parsing it. Counting is skipped where the top shows no need."""
    for end in (b"\n", b"\r"):
        if bytes(data[: 2**16]).count(end) * len(data) > 2**16 * limits.MAX_ROWS:
            lines = bytes(data).count(end)
            limits.check_shape(lines - 1 if lines > limits.MAX_ROWS + layout.HEAD_ROWS else 0, 1)


class _Lines(Iterator[str]):
    """Lines with their ends, and the number of the byte that follows the last one given."""

    def __init__(self, data: memoryview, position: int = 0) -> None:
        self.position = position
        self._text = io.TextIOWrapper(pa.BufferReader(data[position:]), "utf-8", newline="")

    def __next__(self) -> str:
        line = self._text.readline(dialects.MAX_LINE)
        if not line:
            raise StopIteration
        dialects.check_line(line)
        self.position += len(line.encode())
        return line


def _irregular(rows: Iterator[list[str]], width: int, start: int, report: Report) -> list[pa.ChunkedArray]:
    """The columns of rows that may differ in length. Every cell is kept."""
    chunks: list[list[pa.Array]] = []
    short, long, count = [], [], 0
    while batch := list(islice(rows, _BATCH_CELLS // max(width, len(chunks), 1))):
        for number, row in enumerate(batch, start + count + 1):
            if len(row) > width and any(cell.strip() for cell in row[width:]):
                long.append(number)
            elif len(row) > width:
                del row[width:]
            elif len(row) < width and sum(bool(cell.strip()) for cell in row) > 1:
                short.append(number)
        widest = max(len(chunks), *map(len, batch))
        limits.check_shape(count + len(batch), widest)
        chunks += [[pa.nulls(count, pa.string())] for _ in range(widest - len(chunks))]
        for index, column in enumerate(chunks):
            column.append(pa.array([row[index] if index < len(row) else None for row in batch], pa.string()))
        count += len(batch)
    if long:
        report.notice(
            f"The file has more cells than names in {numbered('line', long)}. "
            "A separator inside a value would have moved the later values to the right: put such a value in quotes."
        )
    if short:
        report.notice(f"The file has too few cells in {numbered('line', short)}. The last ones were taken as gaps.")
    return [pa.chunked_array(column) for column in chunks]
