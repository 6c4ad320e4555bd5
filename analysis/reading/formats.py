"""Tells a file's format from its first bytes, since names often lie, and hands it to that format's reader."""

import gzip
import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager

import pandas as pd

from unbend.analysis.errors import UnbendError
from unbend.analysis.reading import columns, frames, limits, text, typed, workbook
from unbend.analysis.reading.overrides import Overrides
from unbend.analysis.reading.report import Report, listed

_ZIP, _GZIP, _OLD_EXCEL = b"PK\x03\x04", b"\x1f\x8b", b"\xd0\xcf\x11\xe0"
_PACKAGES = {
    "sav": rb"\$FL[23]",
    "dta": rb"<stata_dta>|[\x66-\x73][\x01\x02]\x01[\x00\x01]",
    "sas7bdat": rb"\x00{12}\xc2\xea\x81\x60",
    "xport": rb"HEADER RECORD\*{7}LIB",
}
_OTHERS = {
    "a PDF": rb"%PDF-",
    "a picture": rb"\x89PNG|\xff\xd8\xff|GIF8[79]a",
    "a Python pickle, which could run code when opened": rb"\x80[\x02-\x05]",
    "an R data file": rb"RD[XA][23]\n|X\n\x00\x00\x00",
    "a web page or XML": rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype|html|table|\?xml)",
    "JSON": rb'(\xef\xbb\xbf)?\s*(\[\s*)?\{\s*"',
    "rich text": rb"\{\\rtf",
}


def parse(data: memoryview, given: Overrides, report: Report) -> pd.DataFrame:
    limits.check_bytes(len(data))
    if bytes(data[:4]).startswith((_GZIP, _ZIP)):
        with _refusing_damage("compressed file or workbook"):
            data = memoryview(_unpacked(bytes(data)))
    if bytes(data[:4]).startswith((_ZIP, _OLD_EXCEL)):
        with _refusing_damage("workbook"):
            grid = workbook.grid(bytes(data), given, report)
        return columns.frame(grid, given, report)
    if re.match(rb"PAR1\x15", data):
        with _refusing_damage("Parquet file"):
            return frames.normalised(typed.parquet(data), given, report)
    if package := _matching(_PACKAGES, data):
        with _refusing_damage("SPSS, Stata or SAS file"):
            return frames.normalised(typed.labelled(bytes(data), package, given, report), given, report)
    if other := _matching(_OTHERS, data):
        raise UnbendError(f"This file is {other}. Save its table as CSV or Excel, or copy the cells and paste them.")
    return columns.frame(text.grid(data, given, report), given, report)


def _matching(signatures: dict[str, bytes], data: memoryview) -> str | None:
    return next((name for name, signature in signatures.items() if re.match(signature, data[:200])), None)


def _unpacked(data: bytes) -> bytes:
    """The one file in a gzip or zip archive. A workbook is a zip too, and stays as it is."""
    if data.startswith(_GZIP):
        data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(limits.MAX_BYTES + 1)
        if len(data) > limits.MAX_BYTES:
            raise UnbendError(f"The file unpacks to over {limits.MAX_BYTES >> 20} MB, the limit. Keep fewer rows.")
    else:
        archive = zipfile.ZipFile(io.BytesIO(data))
        names = [name for name in archive.namelist() if not name.endswith("/") and not name.startswith("__MACOSX")]
        if "content.xml" in names or any(name.startswith("xl/") for name in names):
            return data
        if len(names) != 1:
            raise UnbendError(f"This archive holds {listed(names) or 'nothing'}. Give the one file with the table.")
        limits.check_bytes(size := archive.getinfo(names[0]).file_size)
        data = archive.open(names[0]).read(size)
    return data


@contextmanager
def _refusing_damage(what: str) -> Iterator[None]:
    try:
        yield
    except (UnbendError, KeyboardInterrupt, SystemExit):
        raise
    # The libraries raise all kinds of errors on damaged bytes, and a panic in Rust is not even an Exception.
    except BaseException as error:
        raise UnbendError(
            f"This {what} cannot be read: it is damaged, incomplete or locked with a password. Save it again as CSV."
        ) from error
