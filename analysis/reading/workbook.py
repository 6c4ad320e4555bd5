"""A sheet of an Excel or OpenDocument workbook as a grid of cells."""

import datetime
import io
import re
import zipfile
from typing import Any

import pyarrow as pa

from unbend.analysis.errors import UnbendError
from unbend.analysis.reading import cells, extents, layout, limits, numbers
from unbend.analysis.reading.grid import Grid
from unbend.analysis.reading.overrides import Overrides
from unbend.analysis.reading.report import Report, listed
from unbend.analysis.table import Choice

_LIKE_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}\.\d{3}")


def grid(data: bytes, given: Overrides, report: Report) -> Grid:
    from python_calamine import CalamineWorkbook

    if data.startswith(b"PK"):
        extents.check(zipfile.ZipFile(io.BytesIO(data)))
    with CalamineWorkbook.from_filelike(io.BytesIO(data)) as book:
        sheet = _sheet(book, given, report)
        limits.check_sheet(sheet.total_height + 1, sheet.total_width + 1)
        limits.check_shape(sheet.height - 1, sheet.width)
        # Rows keep the numbers that the spreadsheet shows.
        above, rows = (sheet.start or (0, 0))[0], sheet.to_python()
    head = [
        [_text(cell).strip(cells.PADDING) for cell in row] for row in rows[: layout.HEAD_ROWS + (given.header or 0)]
    ]
    names, start = layout.find([[]] * above + head, given, report)
    return Grid(names, [_column(column) for column in zip(*rows[start - above :], strict=True)])


def _sheet(book: Any, given: Overrides, report: Report) -> Any:
    """The one that was asked for, or else the first visible one that holds more than a few notes."""
    from python_calamine import SheetTypeEnum, SheetVisibleEnum

    about = [each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
    names = [each.name for each in about]
    if given.sheet is None:
        sheet = None
        for each in sorted(about, key=lambda each: each.visible != SheetVisibleEnum.Visible):
            candidate = _load(book, each.name)
            if sheet is None or _promise(candidate) > _promise(sheet):
                sheet = candidate
            if _promise(sheet) == 3:
                break
        if sheet is None:
            raise UnbendError("The workbook is empty: it has no sheet of cells.")
        if others := [name for name in names if name != sheet.name]:
            choices = (Choice(f"Read {name}", {"sheet": name}) for name in others[:5])
            report.notice(f"Read the sheet `{sheet.name}`. The workbook also has {listed(others)}.", *choices)
    elif isinstance(given.sheet, int) and 1 <= given.sheet <= len(names):
        sheet = _load(book, names[given.sheet - 1])
    elif given.sheet in names:
        sheet = _load(book, str(given.sheet))
    else:
        raise UnbendError(f"The workbook has no sheet `{given.sheet}`. Choose one of {listed(names, 20)}.")
    report.guess("sheet", sheet.name, {name: name for name in names})
    return sheet


def _load(book: Any, name: str) -> Any:
    return book.get_sheet_by_name(name, load_merged_cells=False)


def _promise(sheet: Any) -> int:
    """From 0 for an empty sheet to 3 for one with several rows and columns, and numbers."""
    if not sheet.height:
        return 0
    count = sum(type(cell) in (int, float) for row in sheet.to_python(nrows=layout.HEAD_ROWS) for cell in row)
    return 1 + (sheet.height > 1 and sheet.width > 1) + (count > 1)


def _column(column: tuple[Any, ...]) -> pa.ChunkedArray:
    if all(type(cell) in (int, float) or cell == "" for cell in column):
        return pa.chunked_array([[None if cell == "" else float(cell) for cell in column]], pa.float64())
    texts = [_text(cell) for cell in column]
    if sum(map(cells.is_word, texts[:200])) <= len(texts[:200]) / 2:
        # A further zero keeps a true 1.234 from being read as 1,234 along with the typed cells around it.
        texts = [
            text + "0" * (type(cell) is float and bool(_LIKE_THOUSANDS.fullmatch(text)))
            for cell, text in zip(column, texts, strict=True)
        ]
    return pa.chunked_array([texts], pa.string())


def _text(cell: Any) -> str:
    match cell:
        case bool():
            return str(cell).upper()
        case float():
            return numbers.as_text(cell)
        case datetime.timedelta():
            minutes, seconds = divmod(round(abs(cell.total_seconds())), 60)
            return f"{'-' * (cell.days < 0)}{minutes // 60:02}:{minutes % 60:02}:{seconds:02}"
    return str(cell)
