"""Whatever cannot be read is refused with a cause and a way out."""

import gzip
import io
import pickle
import zipfile

import openpyxl
import pandas as pd
import pytest

from unbend.analysis.errors import UnbendError
from unbend.analysis.reading import limits, read

CSV = b"x,y\n" + b"1,2\n" * 400


def with_a_far_cell():
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = 1
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


def with_a_repeated_cell():
    cell = '<table:table-cell table:number-columns-repeated="90" office:value-type="float" office:value="1"/>'
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr("content.xml", f'<table:table><table:table-row table:number-rows-repeated="999999">{cell}')
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("source", "word"),
    [
        (b"", "empty"),
        (b" \n,,\n", "empty"),
        (b"x,y\n", "empty"),
        (pd.DataFrame({"x": []}), "empty"),
        ("no such file.csv", "no such file.csv"),
        (".", "cannot be opened"),
        (42, "not a table"),
        (pickle.dumps([1]), "pickle"),
        (b"%PDF-1.7", "PDF"),
        (b'[{"x": 1}]', "JSON"),
        (b"\0" * 100, "not text"),
        (b"PK\x03\x04 cut short", "damaged"),
        (b"$FL2 cut short", "damaged"),
        (pd.DataFrame({"x": [1]}).to_parquet()[:-30], "damaged"),
        (b"x," * 2001 + b"\n" + b"1," * 2001, "2,000"),
        (with_a_far_cell(), "stray cells"),
        (with_a_repeated_cell(), "stray cells"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_sources(source, word):
    with pytest.raises(UnbendError, match=word):
        read(source)


@pytest.mark.parametrize(
    "overrides",
    [
        *({"separator": value} for value in ("ab", '"', 3, [])),
        *({"header": value} for value in (-1, "1", 999)),
        *({"encoding": value} for value in ("klingon", "hex", 8)),
        *({"types": value} for value in ("text", {"x": "colour"}, {"x": []})),
        {"decimal": ";"},
        {"missing": {"x": 1}},
        {"sep": ","},
    ],
    ids=str,
)
def test_overrides(overrides):
    with pytest.raises(UnbendError, match=next(iter(overrides))):
        read(CSV, **overrides)


def test_a_setting_for_an_unknown_column_is_reported():
    assert "`z`" in str(read(CSV, types={"z": "text"}).notices[0])


@pytest.mark.parametrize(
    ("limit", "source"),
    [
        ("MAX_BYTES", CSV),
        ("MAX_BYTES", gzip.compress(CSV)),
        ("MAX_ROWS", CSV),
        ("MAX_ROWS", CSV + b"3\n"),
        ("MAX_CELLS", read(CSV).frame),
        ("MAX_CELLS", read(CSV).frame.to_parquet()),
        ("MAX_UNPACKED_BYTES", with_a_far_cell()),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_limits(limit, source, monkeypatch):
    monkeypatch.setattr(limits, limit, 200)
    with pytest.raises(UnbendError, match="limit"):
        read(source)
