"""Checks how far a workbook's sheets reach, before they are loaded.

Calamine sets aside room for a sheet's whole rectangle, so one far cell in a tiny file can end the process.
"""

import re
import zipfile
from collections.abc import Iterator

from unbend.analysis.reading import limits

_FILLED_EXCEL_CELL = re.compile(rb'<(?:\w+:)?c (?:[^<>]{0,99} )?r="([A-Za-z]+)(\d+)"[^<>/]{0,99}>')
_OPEN_DOCUMENT_TAG = re.compile(rb"<table:(table|table-row|table-cell|covered-table-cell)((?:\s[^<>]*)?)/?>")
_REPEATS = re.compile(rb'-repeated="(\d+)"')


def check(archive: zipfile.ZipFile) -> None:
    limits.check_unpacked(sum(member.file_size for member in archive.infolist()))
    for name in archive.namelist():
        if name == "content.xml":
            _check_open_document(_blocks(archive, name))
        elif "worksheets/" in name and name.endswith(".xml"):
            _check_excel(_blocks(archive, name))


def _blocks(archive: zipfile.ZipFile, name: str) -> Iterator[bytes]:
    """Each ends with a whole tag."""
    rest = b""
    with archive.open(name) as member:
        while block := member.read(2**22):
            whole, end, rest = (rest[-(2**16) :] + block).rpartition(b">")
            yield whole + end


def _check_excel(blocks: Iterator[bytes]) -> None:
    rows = columns = 0
    for found in filter(None, map(_FILLED_EXCEL_CELL.findall, blocks)):
        letters, digits = (set(each) for each in zip(*found, strict=True))
        rows, columns = max(rows, *map(int, digits)), max(columns, *map(_column_number, letters))
        limits.check_sheet(rows, columns)


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("@")) * 26**place for place, letter in enumerate(reversed(letters[:9].upper())))


def _check_open_document(blocks: Iterator[bytes]) -> None:
    row = column = widest = 0
    for block in blocks:
        for tag, attributes in _OPEN_DOCUMENT_TAG.findall(block):
            count = int(repeats[1]) if (repeats := _REPEATS.search(attributes)) else 1
            if tag == b"table":
                row = widest = 0
            elif tag == b"table-row":
                row, column = row + count, 0
            else:
                column += count
                if b"value-type" in attributes:
                    widest = max(widest, column)
                    limits.check_sheet(row, widest)
