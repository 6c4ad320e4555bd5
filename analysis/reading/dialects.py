"""How a text file's lines split into cells: the separator and the use of quotes."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from unbend.analysis.errors import UnbendError
from unbend.analysis.reading import aligned, cells, layout
from unbend.analysis.reading.overrides import SEPARATORS, Overrides
from unbend.analysis.reading.report import Report
from unbend.analysis.table import Choice

MAX_LINE = 2**22


@dataclass(frozen=True)
class Dialect:
    """`is_standard` is for files that any CSV parser splits in the same way. `cuts` are those of aligned text."""

    separator: str
    is_standard: bool = False
    has_quotes: bool = False
    multiline: bool = False
    stray_quotes: bool = False
    quotes_all_text: bool = False
    cuts: tuple[int, ...] = ()

    def rows(self, lines: Iterable[str]) -> Iterator[list[str]]:
        if self.separator == " ":
            return (aligned.split(line, self.cuts) for line in lines)
        if self.separator == "none" or self.stray_quotes:
            return (_split_line(line, self.separator) for line in lines)
        return csv.reader(lines, delimiter=self.separator, skipinitialspace=True)


def check_line(line: str) -> None:
    if len(line) >= MAX_LINE:
        raise UnbendError(f"A line has over {MAX_LINE:,} characters. Save the table with one row on each line.")


def find(data: memoryview, given: Overrides, report: Report) -> Dialect:
    """A standard dialect is judged by the top of the file alone. If the rest disagrees, `with_quoting` tells why."""
    if (top := bytes(data[: 2**16])).count(b"\n") <= layout.HEAD_ROWS:
        top = bytes(data[:MAX_LINE])
    top_lines = top.splitlines()[: layout.HEAD_ROWS]
    lines = [line.decode(errors="ignore") for line in top_lines]
    declared = re.match(r'"?sep=([\t;|,:])', lines[0]) if lines else None
    separator = given.separator or (declared[1] if declared else _likeliest_separator(lines))
    report.guess("separator", separator, SEPARATORS)
    quotes_all_text = any('"' in line for line in lines[1:]) and bool(re.fullmatch('(?:"[^"]*".)*"[^"]*"', lines[0]))
    dialect = Dialect(separator, has_quotes=_matches(data, '"'), quotes_all_text=quotes_all_text)
    if separator in (" ", "none"):
        return replace(dialect, cuts=aligned.cuts(bytes(data)) if separator == " " else ())
    if _is_well_quoted(memoryview(b"\n".join(top_lines)), separator):
        return replace(dialect, is_standard=True)
    return with_quoting(dialect, data, given, report)


def with_quoting(dialect: Dialect, data: memoryview, given: Overrides, report: Report) -> Dialect:
    """The dialect as the whole file shows it."""
    separator = dialect.separator
    if _is_well_quoted(data, separator, padded=True):
        return replace(dialect, is_standard=False)
    multiline = given.multiline is not False and _is_well_quoted(data, separator, padded=True, multiline=True)
    report.guess("multiline", multiline, {True: "a quoted cell may span lines", False: "each line is a row"})
    if not multiline:
        report.notice("Some quotes do not pair up around a cell. They were kept as text, and each line is one row.")
        return replace(dialect, is_standard=False, stray_quotes=True)
    if given.multiline is None:
        report.notice(
            "Some cells in quotes run over several lines, and each was read as one cell.",
            Choice("Read each line as a row", {"multiline": False}),
        )
    return replace(dialect, is_standard=_is_well_quoted(data, separator, multiline=True), multiline=True)


def has_bare_na(data: memoryview, dialect: Dialect) -> bool:
    """R quotes every name and every text, so an NA without quotes is its mark for a gap."""
    end = rf"[\x{ord(dialect.separator[0]):02x}\r\n]"
    return dialect.quotes_all_text and _matches(data, rf"{end}NA(?:{end}|\z)")


def _is_well_quoted(data: memoryview, separator: str, *, padded: bool = False, multiline: bool = False) -> bool:
    """Parsers let an unclosed quote swallow the rows after it in silence."""
    if not _matches(data, '"'):
        return True
    end = rf"\x{ord(separator):02x}\r\n"
    inside = '[^"]' if multiline else r'[^"\r\n]'
    cell = rf'(?:{" *" * padded}"(?:{inside}|"")*" *| *(?:[^" {end}][^{end}]*)?)'
    return _matches(data, rf"\A(?:{cell}[{end}])*{cell}\z")


def _matches(data: memoryview, pattern: str) -> bool:
    """By RE2, which takes one pass and no copy."""
    ends = pa.py_buffer(np.array([0, len(data)], np.int64))
    whole = pa.Array.from_buffers(pa.large_binary(), 1, [None, ends, pa.py_buffer(data)])
    return pc.match_substring_regex(whole, pattern)[0].as_py()


def _split_line(line: str, separator: str) -> list[str]:
    line = line.rstrip("\r\n")
    if separator == " ":
        return aligned.split(line)
    if '"' not in line:
        return [line] if separator == "none" else line.split(separator)
    if separator == "none":
        return [re.sub(r'^"(.*)"$', r"\1", line).replace('""', '"')]
    try:
        return next(csv.reader([line], delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        return line.split(separator)


def _likeliest_separator(lines: list[str]) -> str:
    lines = [line for line in lines if line.strip()]
    lines = lines[:10] + lines[10:][-30:]
    if _is_one_column(lines):
        return "none" if any(re.search("[, ]", line) for line in lines) else ","
    scores = {separator: _score(lines, separator) for separator in "\t;|, "}
    best = max(scores, key=lambda separator: scores[separator])
    if scores[best] > 0:
        return best
    return "none" if any("," in _without_quoted(line) for line in lines) else ","


def _is_one_column(lines: list[str]) -> bool:
    """Values such as 10,5 or 3 May 2024 under one name, which a comma or a space would seem to split."""
    if not lines or re.search(r"[\t;|,]|\S {2,}\S", _without_quoted(lines[0])):
        return False
    is_split_alike = len({len(line.split()) for line in lines}) == 1 and " " in lines[0].strip()
    if is_split_alike and not cells.is_value(lines[0].strip()):
        return False
    return sum(cells.is_word(line.strip()) for line in lines[1:]) <= len(lines) // 10


def _without_quoted(line: str) -> str:
    return re.sub('"[^"]*"', "", line)


def _score(lines: list[str], separator: str) -> float:
    """The right separator gives rows of one length, and cells that are whole values."""
    rows = [_split_line(line, separator) for line in lines]
    split = [row for row in rows if len(row) > 1]
    if not split or (len(split) < len(rows) / 2 and len(rows[0]) == 1 and len(rows[-1]) == 1):
        return 0
    if len(split) < len(rows) / 5:
        return 0
    width, count = Counter(map(len, split)).most_common(1)[0]
    filled = [cell for row in split for cell in map(str.strip, row[:50]) if cell]
    values = sum(map(cells.is_value, filled)) / max(len(filled), 1)
    if separator != " ":
        return count / len(rows) + values
    # Spaces also stand inside text, so they must do clearly better, and need a name for each column to do so.
    has_names = (
        len(rows[0]) >= max(width - 1, 2)
        or lines[0].startswith(" ")
        or any(len(row) == width and all(map(cells.is_word, row)) for row in rows[1:10] if values)
    )
    if has_names and (values or count == len(rows)):
        return max(count / len(rows) + values - 0.25, 0.01)
    has_gutters = sum("  " in line.strip() for line in lines) > len(lines) / 2
    return 0.01 if has_gutters or values > 0.6 else 0
