"""Finds the header among a file's first rows, below any title and above any units."""

import re
from itertools import pairwise, zip_longest
from statistics import median, median_low

from unbend.analysis.errors import UnbendError
from unbend.analysis.reading import cells
from unbend.analysis.reading.overrides import Overrides
from unbend.analysis.reading.report import Report, listed, shortened
from unbend.analysis.table import Choice
from unbend.analysis.words import count

HEAD_ROWS = 300

Row = list[str]

_DECORATION = re.compile(r'[-=+:]*[-=]{3}[-=+:]*|```\w*|"?sep=.?"?')
_UNIT = re.compile(
    r"[(\[].*[)\]]|[^\d<>]*[/°%$€£²³][^<>]*|in \w+|[Uu]nits?:?|[kcmµμnMG]?(?:m[23]?|g|s|[lL]|Pa|Hz|Wh?|V|J|N|mol)"
    r"|min|sec|hrs?|h|yrs?|years|days|lbs?|ft|in|mi|mph|mpg|hp|rpm|psi|bar|ppm|USD|EUR|GBP"
)


def find(head: list[Row], given: Overrides, report: Report) -> tuple[Row, int]:
    """The columns' names, empty where there is none, and the index of the first row of data."""
    rows = {index: row for index, row in enumerate(head) if any(row) and not is_decoration(row)}
    if not rows:
        raise UnbendError("The file is empty. Check that the export finished, and save it again.")
    lower = _surely_data(list(rows.values()))
    numeric = [at for at, column in enumerate(zip_longest(*lower, fillvalue="")) if _holds_values(column)]
    width = median_low(map(len, lower))
    if given.header is None:
        header, start = _guess(rows, numeric, median(map(_filled, lower)), width)
    elif given.header > len(head):
        raise UnbendError(f"`header` is {given.header}, but the file has {count(len(head), 'row')}.")
    else:
        header = given.header - 1 if given.header else None
        start = given.header or min(rows)
    below = [index for index in rows if index >= start]
    units: Row = []
    while header is not None and len(below) > 1 and _is_units(rows[below[0]], numeric):
        units += filter(None, rows[below.pop(0)])
    start = below[0] if below else len(head)
    _describe(rows, header, start, units, given, report)
    body = [rows[index] for index in below]
    if header is None:
        return [""] * width, start
    names = _uncommented(head[header]) if _is_comment(head[header], width) else head[header]
    # R leaves out the cell above its row names.
    is_one_short = body and all(len(row) == len(names) + 1 for row in body) and any(row[-1] for row in body)
    return ["", *names] if is_one_short and len({row[0] for row in body}) == len(body) else names, start


def is_decoration(row: Row) -> bool:
    """A ruled line, a code fence, or the line that tells Excel the separator."""
    return all(_DECORATION.fullmatch(cell) for cell in row if cell)


def _surely_data(rows: list[Row]) -> list[Row]:
    """The last rows, without shorter ones that a long preamble may have put among them."""
    lower = rows[len(rows) // 2 :][-30:]
    longest = sorted(map(len, lower))[-min(3, len(lower))]
    return [row for row in lower if len(row) >= longest]


def _guess(rows: dict[int, Row], numeric: list[int], usual: float, width: int) -> tuple[int | None, int]:
    """The indices of the header, if any, and of the row after it. `usual` is how many cells a data row fills."""
    wide = [index for index, row in rows.items() if _filled(row) > usual / 2 or not row[0]] or list(rows)
    wide = [index for index in wide if not _is_comment(rows[index], width)] or wide
    header, data_rows = None, 0
    for position, index in enumerate(wide):
        row = rows[index]
        is_set_apart = index - 1 not in rows and position < len(wide) - position - 1
        if not _is_names(row, numeric):
            data_rows += _filled(row) >= usual and not any(map(cells.is_word, _at(row, numeric)))
        elif header is None:
            header, data_rows = (index, 0) if is_set_apart or not data_rows else (None, data_rows)
        elif _replaces(row, rows[header], numeric, is_set_apart, data_rows):
            header, data_rows = index, 0
        if data_rows > 20:
            break
    if header is None and _is_numbered_header(rows[wide[0]], numeric):
        header = wide[0]
    if header is None and wide[0] - 1 in rows and len(_uncommented(rows[wide[0] - 1])) == len(rows[wide[0]]):
        header = wide[0] - 1 if _is_comment(rows[wide[0] - 1], width) else None
    if header is not None:
        return header, header + 1
    return None, next(
        (index for index, row in rows.items() if index == wide[0] or not any(map(cells.is_word, row))), wide[0]
    )


def _is_comment(row: Row, width: int) -> bool:
    """But `#` and `# of rooms` are names."""
    return bool(row) and bool(re.match("# (?!of )", row[0]) or (row[0] == "#" and len(row) > width))


def _uncommented(row: Row) -> Row:
    """NumPy and gnuplot write the header as a comment."""
    return row[1:] if row[0] == "#" else [row[0].removeprefix("# "), *row[1:]]


def _replaces(row: Row, earlier: Row, numeric: list[int], is_set_apart: bool, data_rows: int) -> bool:
    """Whether `row` is the header, and the `earlier` one is only a part of the title."""
    names = [cell for cell in row if cell]
    if row == earlier or _is_units(row, numeric) or len(set(names)) < len(names):
        return False
    is_fuller = len(names) > len(set(filter(None, earlier))) + (not earlier[0])
    if not numeric:
        return len(names) > _filled(earlier) + (not is_set_apart) and _filled(earlier) <= 2
    if is_set_apart and len(names) >= _filled(earlier) and all(map(cells.is_word, names)):
        return len(numeric) > 1 or data_rows < 3
    return not data_rows and (is_fuller or (len(numeric) > 1 and _filled(earlier) == len(names) == 2))


def _is_names(row: Row, numeric: list[int]) -> bool:
    over_numbers = _at(row, numeric)
    words = sum(cells.is_word(cell) and not re.match(r"[<>≤≥~]=? ?\d|[-+]?inf$", cell, re.I) for cell in over_numbers)
    return not numeric or (words > sum(map(cells.is_value, over_numbers)) and words >= len(numeric) / 3)


def _is_numbered_header(row: Row, numeric: list[int]) -> bool:
    """Names such as `dose, 1, 2, 3` or `country, 2022, 2023`."""
    over_numbers = _at(row, numeric)
    years = [int(cell) for cell in over_numbers if re.fullmatch(r"(19|20)\d\d", cell)]
    is_years = len(years) == len(numeric) > 1 and all(0 < b - a <= 10 for a, b in pairwise(years))
    return is_years or any(cell[0].isalpha() for cell in over_numbers if cells.is_word(cell))


def _is_units(row: Row, numeric: list[int]) -> bool:
    """Or descriptions, such as the questions in a survey's export."""
    words = [cell for cell in _at(row, numeric) if cell and cell not in cells.MARKS]
    if not words or any(map(cells.is_value, words)):
        return set(row) <= {"", "-", "–"}
    if len(words) > 2 and median(map(len, words)) > 25:
        return True
    over_text = [cell for at, cell in enumerate(row) if at not in numeric and cells.is_word(cell)]
    return all(map(_UNIT.fullmatch, over_text)) and sum(bool(_UNIT.fullmatch(word)) for word in words) > len(words) / 2


def _describe(
    rows: dict[int, Row], header: int | None, start: int, units: Row, given: Overrides, report: Report
) -> None:
    texts = {index: ", ".join(filter(None, row)) for index, row in rows.items() if index < start + 5}
    options = {index + 1: f"row {index + 1}: {shortened(text)}" for index, text in texts.items()}
    report.guess("header", 0 if header is None else header + 1, {0: "no header"} | options)
    if title := [text for index, text in texts.items() if index < (start if header is None else header)]:
        report.notice(f"Left out {count(len(title), 'row')} above the table: {listed(title, 3)}.")
    if units:
        report.notice(f"Left out the units or descriptions below the header: {listed(dict.fromkeys(units))}.")
    if given.header is None and header is None:
        report.notice(
            "The first row looks like data, so the columns were given names.",
            Choice("Take the names from it", {"header": start + 1}),
        )
    elif given.header is None and header is not None and any(map(cells.is_value, rows[header])):
        report.notice(
            f"Row {header + 1} was taken as the header, though it holds numbers: {listed([texts[header]])}.",
            Choice("Read it as data", {"header": 0}),
        )


def _holds_values(column: tuple[str, ...]) -> bool:
    filled = [cell for cell in column if cell and cell not in cells.MARKS]
    return 0 < len(filled) <= 2 * sum(map(cells.is_value, filled))


def _filled(row: Row) -> int:
    return len(row) - row.count("")


def _at(row: Row, positions: list[int]) -> Row:
    return [row[at] for at in positions if at < len(row)]
