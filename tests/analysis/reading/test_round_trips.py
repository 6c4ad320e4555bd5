"""Generated tables come back as they were from each dialect."""

import csv
import datetime
import io
from dataclasses import dataclass

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from unbend.analysis.reading import read

WORDS = ["oak", "None", "Köln", "New York", "a, b", "x;y", 'the "best"', "50/50"]
COLUMNS = {
    "count": st.integers(-(10**7), 10**7),
    "dose": st.floats(allow_nan=False, allow_infinity=False),
    "price": st.integers(-(10**9), 10**9).map(lambda cents: cents / 100),
    "kind": st.sampled_from(WORDS),
    "sold": st.dates(datetime.date(1900, 1, 1), datetime.date(2100, 1, 1)),
}
# The first row leaves no doubt about the decimal mark or the order of day and month.
FIRST = {"count": 1, "dose": 0.5, "price": 2.25, "kind": "elm", "sold": datetime.date(2024, 1, 31)}


@dataclass(frozen=True)
class Saving:
    separator: str = ","
    marks: str = ".,"
    price: str = "{:.2f}"
    date: str = "%Y-%m-%d"
    gap: str = ""
    title: str = ""
    end: str = "\n"
    quoting: int = csv.QUOTE_MINIMAL
    encoding: str = "utf_8"

    def cell(self, name, value):
        if value is None or name == "kind":
            return self.gap if value is None else value
        if name == "sold":
            return value.strftime(self.date)
        return (self.price if name == "price" else "{!r}").format(value).translate(str.maketrans(".,", self.marks))

    def write(self, table):
        rows = [list(table), *zip(*([self.cell(name, v) for v in table[name]] for name in table), strict=True)]
        if self.separator == " ":
            return "".join("".join(cell.replace('"', "'").rjust(26) for cell in row) + "\n" for row in rows).encode()
        text = io.StringIO()
        csv.writer(text, delimiter=self.separator, lineterminator=self.end, quoting=self.quoting).writerows(rows)
        return (self.title + text.getvalue()).encode(self.encoding)


SAVINGS = {
    "clean": Saving(),
    "quoted": Saving(quoting=csv.QUOTE_ALL, gap="?"),
    "American": Saving(price="${:,.2f}", date="%m/%d/%Y", gap="#N/A", end="\r\n", encoding="utf_8_sig"),
    "German": Saving(";", ",.", "{:,.2f} €", "%d.%m.%Y", end="\r\n", encoding="cp1252"),
    "French": Saving(";", ",\u202f", "{:,.2f}", "%d/%m/%Y", title="Ventes\n\n"),
    "pasted": Saving("\t", ",.", date="%d %b %Y"),
    "Unicode text": Saving("\t", encoding="utf_16", gap="NA"),
    "bars": Saving("|", gap=".", end="\r"),
    "aligned": Saving(" ", gap="."),
}


@st.composite
def tables(draw):
    names = draw(st.lists(st.sampled_from(list(COLUMNS)), min_size=2, unique=True))
    rows = draw(st.integers(1, 8))
    table = {}
    for name in names:
        # One column has no gaps, since a row of nothing but gaps is an empty row.
        cell = COLUMNS[name] if name in (names[0], "kind") else st.none() | COLUMNS[name]
        table[name] = [FIRST[name], *draw(st.lists(cell, min_size=rows, max_size=rows))]
    return table


@pytest.mark.parametrize("saving", SAVINGS)
@settings(max_examples=40)
@given(tables())
def test_round_trip(saving, table):
    frame = read(SAVINGS[saving].write(table)).frame
    assert list(frame) == list(table)
    for name, cells in table.items():
        got = frame[name].dt.date if name == "sold" else frame[name]
        got = got.str.replace("'", '"') if name == "kind" else got
        assert [None if pd.isna(cell) else cell for cell in got] == cells
