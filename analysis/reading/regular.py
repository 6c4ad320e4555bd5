"""The fast path: rows of one length in standard CSV, parsed by Arrow on every core."""

import re
from contextlib import suppress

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
    disagrees, the file is parsed again as text.
    """
    sample = [row for row in sample if row]
    if not dialect.is_standard or len({len(row) for row in sample}) != 1:
        return None
    columns = list(zip(*sample, strict=True))
    if not (given.types or given.decimals or given.decimal or given.dates) and given.missing is None:
        by_mark = {mark: [_likely_type(column, mark) for column in columns] for mark in ".,"}
        decimal = max(by_mark, key=lambda mark: by_mark[mark].count(pa.float64()))
        types = by_mark[decimal]
        converted = (column for column, type in zip(columns, types, strict=True) if pa.types.is_primitive(type))
        marks = {cell for column in converted for cell in column if cell in _GAPS}
        with suppress(pa.ArrowInvalid):
            parsed = _parse(body, dialect, types, marks, decimal, given)
            return Grid(names, parsed, marks=marks, proven={decimal} if pa.float64() in types else set())
    with suppress(pa.ArrowInvalid):
        return Grid(names, _parse(body, dialect, [pa.string()] * len(columns), set(), ".", given))
    return None


def _likely_type(sample: tuple[str, ...], decimal: str) -> pa.DataType:
    distinct = set(sample) - _GAPS - {""}
    if not distinct:
        return pa.string()
    if all(cells.PLAIN.fullmatch(cell.replace(decimal, ".")) for cell in distinct):
        if not re.search("[.,eE]", "".join(distinct)):
            return pa.int64()
        return pa.float64() if any(map(cells.PROVES[decimal].search, distinct)) else pa.string()
    if all(map(_ISO_DATE.fullmatch, distinct)):
        return pa.timestamp("us")
    return _LEVELS if len(distinct) < len(sample) / 2 else pa.string()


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
    return is_text(column) and bool(pc.any(pc.match_substring_regex(spellings(column), r'[\r\n]|^ +"')).as_py())
