"""A text file as a grid of cells."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice

import pyarrow as pa
import pyarrow.csv as arrow_csv

from unbend.analysis.errors import UnbendError
from unbend.analysis.reading import cells, dialects, layout, limits
from unbend.analysis.reading.dialects import Dialect
from unbend.analysis.reading.grid import Grid
from unbend.analysis.reading.overrides import ENCODINGS, Overrides
from unbend.analysis.reading.report import Report, numbered

_BATCH_CELLS = 200_000
_LARGE_BYTES = 64 * 2**20


def grid(data: bytes, given: Overrides, report: Report) -> Grid:
    data = _as_utf8(data, given, report)
    if len(data) > _LARGE_BYTES:
        limits.check_shape(max(data.count(b"\n"), data.count(b"\r", 0, 2**16) and data.count(b"\r")) - 1, 1)
    try:
        dialect = dialects.find(data, given, report)
        lines = _Lines(data)
        rows = dialect.rows(lines)
        head, ends = [], [0]
        for row in islice(rows, layout.HEAD_ROWS + (given.header or 0)):
            limits.check_shape(0, len(row) if any(row[limits.MAX_COLUMNS :]) else 0)
            head.append([cell.strip(cells.PADDING) for cell in row[: limits.MAX_COLUMNS]])
            ends.append(lines.position)
        names, start = layout.find(head, given, report)
        body = memoryview(data)[ends[start] :]
        columns = _regular(body, head[start:], dialect, given) or _irregular(
            dialect.rows(_Lines(data, ends[start])), len(names), start, report
        )
    except csv.Error as error:
        raise UnbendError("A cell holds over 130,000 characters. Check the separator and the quotes.") from error
    marks = {"NA"} if dialect.bare_na_is_gap and b'"NA"' not in data else set()
    return Grid(names, columns, marks, {",": ".", ";": ","}.get(dialect.separator))


def _as_utf8(data: bytes, given: Overrides, report: Report) -> bytes:
    from charset_normalizer import from_bytes

    encoding = given.encoding
    try:
        if encoding:
            data = data.decode(encoding).encode()
        elif match := from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1.0).best():
            encoding = match.encoding
            data = data if encoding == "utf_8" else match.output()
    except UnicodeError as error:
        raise UnbendError(f"This file is not in the encoding `{encoding}`. Choose another.") from error
    if not encoding or data.count(b"\0", 0, 4096) > min(len(data), 4096) / 3:
        raise UnbendError("This file is not text in a known encoding. Save it as CSV in UTF-8, or set `encoding`.")
    report.guess("encoding", encoding, ENCODINGS)
    if encoding == "cp1252" and not given.encoding:
        report.notice("The text was read as Western (Windows). If letters look wrong, choose another encoding.")
    return data.removeprefix("\ufeff".encode())


class _Lines(Iterator[str]):
    """Lines with their ends, and the number of the byte that follows the last one given."""

    def __init__(self, data: bytes, position: int = 0) -> None:
        stream = io.BytesIO(data)
        self.position = stream.seek(position)
        self._text = io.TextIOWrapper(stream, "utf-8", newline="")

    def __next__(self) -> str:
        line = self._text.readline(dialects.MAX_LINE)
        if not line:
            raise StopIteration
        dialects.check_line(line)
        self.position += len(line.encode())
        return line


def _regular(body: memoryview, sample: list[list[str]], dialect: Dialect, given: Overrides) -> list[pa.ChunkedArray]:
    """The columns, by Arrow's fast parser. There are none if it cannot take this dialect or these rows."""
    sample = [row for row in sample if row]
    if not dialect.is_standard or len({len(row) for row in sample}) != 1:
        return []
    as_text = {str(index): pa.string() for index in range(len(sample[0]))}
    attempts = [as_text]
    if not (given.types or given.decimals or given.decimal or given.missing):
        attempts.insert(0, dict(zip(as_text, map(_likely_type, zip(*sample, strict=True)), strict=True)))
    gaps = ["", "NA"] if dialect.bare_na_is_gap and given.missing is None else [""]
    for types in attempts:
        try:
            return arrow_csv.read_csv(
                pa.BufferReader(body),
                arrow_csv.ReadOptions(column_names=list(types), block_size=max(2**20, len(types) * 2**13)),
                arrow_csv.ParseOptions(delimiter=dialect.separator, newlines_in_values=dialect.multiline),
                arrow_csv.ConvertOptions(
                    column_types=types,
                    null_values=gaps,
                    strings_can_be_null=True,
                    quoted_strings_can_be_null=len(gaps) == 1,
                    check_utf8=False,
                ),
            ).columns
        except pa.ArrowInvalid:
            continue
    return []


def _likely_type(sample: tuple[str, ...]) -> pa.DataType:
    """Numbers that leave nothing to guess are parsed along with the file, which saves a pass."""
    filled = [cell for cell in sample if cell]
    if not filled or not all(map(cells.PLAIN.fullmatch, filled)):
        return pa.string()
    if not re.search("[.eE]", "".join(filled)):
        return pa.int64()
    return pa.float64() if any(map(cells.PROVES["."].search, filled)) else pa.string()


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
