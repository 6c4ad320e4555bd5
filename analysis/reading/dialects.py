"""How a text file's lines split into cells: the separator and the use of quotes."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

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
    multiline: bool = False
    stray_quotes: bool = False
    bare_na_is_gap: bool = False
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


def find(data: bytes, given: Overrides, report: Report) -> Dialect:
    top = data[: 2**16] if data.count(b"\n", 0, 2**16) > layout.HEAD_ROWS else data[:MAX_LINE]
    lines = [line.decode(errors="ignore") for line in top.splitlines()[: layout.HEAD_ROWS]]
    declared = re.match(r'"?sep=([\t;|,:])', lines[0]) if lines else None
    separator = given.separator or (declared[1] if declared else _likeliest_separator(lines))
    report.guess("separator", separator, SEPARATORS)
    # R quotes every name and every text, and writes a gap as a bare NA.
    is_from_r = data.startswith(b'"') and any('"' in line for line in lines[1:])
    if separator == " ":
        return Dialect(separator, bare_na_is_gap=is_from_r, cuts=aligned.cuts(data))
    if separator == "none":
        return Dialect(separator, bare_na_is_gap=is_from_r)
    if b'"' not in data or _is_well_quoted(data, separator):
        return Dialect(separator, is_standard=True, bare_na_is_gap=is_from_r)
    if _is_well_quoted(data, separator, padded=True):
        return Dialect(separator, bare_na_is_gap=is_from_r)
    multiline = given.multiline is not False and _is_well_quoted(data, separator, padded=True, multiline=True)
    report.guess("multiline", multiline, {True: "a quoted cell may span lines", False: "each line is a row"})
    if not multiline:
        report.notice("Some quotes do not pair up around a cell. They were kept as text, and each line is one row.")
        return Dialect(separator, stray_quotes=True)
    if given.multiline is None:
        report.notice(
            "Some cells in quotes run over several lines, and each was read as one cell.",
            Choice("Read each line as a row", {"multiline": False}),
        )
    return Dialect(separator, _is_well_quoted(data, separator, multiline=True), True, bare_na_is_gap=is_from_r)


def _is_well_quoted(data: bytes, separator: str, *, padded: bool = False, multiline: bool = False) -> bool:
    """Parsers let an unclosed quote swallow the rows after it in silence, so the whole file is checked first."""
    end = rf"\x{ord(separator):02x}\r\n"
    inside = '[^"]' if multiline else r'[^"\r\n]'
    cell = rf'(?:{" *" * padded}"(?:{inside}|"")*" *| *(?:[^" {end}][^{end}]*)?)'
    ends = pa.py_buffer(np.array([0, len(data)], np.int64))
    whole = pa.Array.from_buffers(pa.large_binary(), 1, [None, ends, pa.py_buffer(data)])
    return pc.match_substring_regex(whole, rf"\A(?:{cell}[{end}])*{cell}\z")[0].as_py()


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
    # One column of values such as 10,5 or 3 May 2024, under its name.
    is_one_name = lines and not re.search(r"[\t;|,]|\S {2,}\S", _without_quoted(lines[0]))
    if is_one_name and all(not cells.is_word(line.strip()) for line in lines[1:]):
        words = {len(line.split()) for line in lines}
        is_ambiguous = cells.is_value(lines[0].strip()) or words == {1} or len(words) > 1
        if is_ambiguous:
            return "none" if any(re.search("[, ]", line) for line in lines) else ","
    scores = {separator: _score(lines, separator) for separator in "\t;|, "}
    best = max(scores, key=lambda separator: scores[separator])
    if scores[best] > 0:
        return best
    return "none" if any("," in _without_quoted(line) for line in lines) else ","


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
    # Spaces also stand inside text, so they must do clearly better, and one name above them means one column.
    has_names = len(rows[0]) >= width - 1 and (len(rows[0]) > 1 or lines[0].startswith(('"', " ")))
    has_gutters = sum("  " in line.strip() for line in lines) > len(lines) / 2
    is_table = has_gutters or values > 0.6 or (has_names and (values or count == len(rows)))
    return max(count / len(rows) + values - 0.25, 0.01) if is_table else 0
