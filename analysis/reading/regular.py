"""The fast path: rows of one length in standard CSV, parsed by Arrow on every core."""

import re
from itertools import takewhile

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv as arrow_csv

from unbend.analysis.reading import cells
from unbend.analysis.reading.dialects import Dialect
from unbend.analysis.reading.grid import Grid, is_text, spellings
from unbend.analysis.reading.overrides import Overrides

_LEVELS = pa.dictionary(pa.int32(), pa.string())
_ISO_DATE = re.compile(r"[12]\d{3}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d{1,6})?)?)?")
_GAPS = cells.SURE_MARKS | cells.WORD_MARKS


def grid(
    body: memoryview, names: list[str], sample: list[list[str]], dialect: Dialect, given: Overrides
) -> Grid | None:
    """None if Arrow cannot take this dialect or these rows.

    Columns whose first cells leave nothing to guess are converted along with the parse. If a later cell
    disagrees, the file is parsed again with that column as text.
    """
    sample = [row for row in sample if row]
    if not dialect.is_standard or len({len(row) for row in sample}) != 1:
        return None
    columns = list(zip(*sample, strict=True))
    body = _with_notes_padded(body, dialect.separator.encode(), len(columns))
    types, decimal = [pa.string()] * len(columns), "."
    if not (given.types or given.decimals or given.decimal or given.dates) and given.missing is None:
        by_mark = {mark: [_likely_type(column, mark) for column in columns] for mark in ".,"}
        decimal = max(by_mark, key=lambda mark: by_mark[mark].count(pa.float64()))
        types = by_mark[decimal]
    converted = (column for column, type in zip(columns, types, strict=True) if pa.types.is_primitive(type))
    marks = {cell for column in converted for cell in column if cell in _GAPS}
    proven = {decimal} if pa.float64() in types else set()
    for attempt in range(3):
        try:
            return Grid(names, _parse(body, dialect, types, marks, decimal, given), marks=marks, proven=proven)
        except pa.ArrowInvalid as error:
            if not (fault := re.match(r"In CSV column #(\d+)", str(error))):
                break
            types = [pa.string() if attempt or at == int(fault[1]) else type for at, type in enumerate(types)]
    return None


def _with_notes_padded(body: memoryview, separator: bytes, width: int) -> memoryview:
    """A line of one cell below the table, such as its source, should not cost the whole file the fast path."""
    lines = bytes(body[-2000:]).splitlines(keepends=True)[1:]
    notes = list(takewhile(lambda line: separator not in line and b'"' not in line, reversed(lines)))[::-1]
    if width == 1 or not b"".join(notes).strip(b"\r\n"):
        return body
    padded = (line.rstrip(b"\r\n") + separator * (width - 1) + b"\n" for line in notes)
    return memoryview(b"".join([body[: -sum(map(len, notes))], *padded]))


def _likely_type(sample: tuple[str, ...], decimal: str) -> pa.DataType:
    distinct = set(sample) - _GAPS - {""}
    if not distinct:
        return pa.string()
    if all(cells.PLAIN.fullmatch(cell.replace(decimal, ".")) for cell in distinct):
        if not re.search("[.,eE]", joined := "".join(distinct)):
            return pa.int64()
        is_proven = decimal in joined and any(map(cells.PROVES[decimal].search, distinct))
        return pa.float64() if is_proven else pa.string()
    if all(map(_ISO_DATE.fullmatch, distinct)):
        return pa.timestamp("us")
    # Days repeat in a long file, even if its first rows do not show it.
    are_days = all(cells.is_date(cell) and ":" not in cell for cell in distinct)
    return _LEVELS if are_days or len(distinct) < len(sample) / 2 else pa.string()


def _parse(
    body: memoryview, dialect: Dialect, types: list[pa.DataType], marks: set[str], decimal: str, given: Overrides
) -> list[pa.ChunkedArray]:
    names = [str(index) for index in range(len(types))]
    # R writes the level NA in quotes, and a gap without them.
    is_from_r = dialect.quotes_all_text and given.missing is None
    table = arrow_csv.read_csv(
        pa.BufferReader(body),
        arrow_csv.ReadOptions(column_names=names, block_size=max(2**20, len(names) * 2**13)),
        # Unless it expects line breaks in cells, Arrow drops the rest of a block after an unclosed quote in silence.
        arrow_csv.ParseOptions(delimiter=dialect.separator, newlines_in_values=dialect.has_quotes),
        arrow_csv.ConvertOptions(
            column_types=dict(zip(names, types, strict=True)),
            null_values=["", *marks, *["NA"] * is_from_r],
            strings_can_be_null=True,
            quoted_strings_can_be_null=not is_from_r,
            decimal_point=decimal,
            check_utf8=False,
        ),
    )
    columns = table.unify_dictionaries().columns
    if dialect.has_quotes and not dialect.multiline and any(map(_shows_odd_quoting, columns)):
        raise pa.ArrowInvalid("A quote is unclosed, or stands after a space.")
    return columns


def _shows_odd_quoting(column: pa.ChunkedArray) -> bool:
    if not is_text(column):
        return False
    # Searching the bytes end to end is far quicker than cell by cell, and mostly settles it.
    runs = (bytes(chunk.buffers()[2] or b"") for chunk in spellings(column).chunks)
    if not any(mark in run for run in runs for mark in b'\r\n"'):
        return False
    return bool(pc.any(pc.match_substring_regex(spellings(column), r'[\r\n]|^ +"')).as_py())
