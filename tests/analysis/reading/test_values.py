"""Numbers, dates, levels and gaps, and the notices that settle them."""

import json

import pandas as pd
import pytest

from unbend.analysis.reading import read
from unbend.analysis.table import Table


def file(*cells):
    """The cells as the column `v`, separated by tabs, which favour neither decimal mark."""
    return ("id\tv\n" + "".join(f"{n}\t{cell}\n" for n, cell in enumerate(cells))).encode()


def values(table, name="v"):
    return [None if pd.isna(cell) else cell for cell in table.frame[name]]


def settled(data, choice):
    """The table after a click on a choice of the notice about `v`."""
    (notice,) = (notice for notice in read(data).notices if notice.column == "v")
    return read(data, **notice.choices[choice].applied_to({}))


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1,250.5", "1,250"], [1250.5, 1250]),
        (["1.250,5", "1.250"], [1250.5, 1250]),
        (["1 250,5", "12\u202f000", "1'000"], [1250.5, 12000, 1000]),
        (["12,34,567", "5"], [1234567, 5]),
        (["0,125", "1,250"], [0.125, 1.25]),
        (["$1,250.00", "-$3", "($4.50)", "$-1"], [1250, -3, -4.5, -1]),
        (["12,5 %", "3 %"], [12.5, 3]),
        (["−3", "4-", "+5", "１２"], [-3, -4, 5, 12]),
        (["4.4e-11", "1E3", ".5", "5."], [4.4e-11, 1000, 0.5, 5]),
        (["1,5E-3", "2"], [0.0015, 2]),
        (["9007199254740993", "1"], [9007199254740993, 1]),
        (["1", "?", ".", "#DIV/0!", "NA", "None", "-", "", "inf"], [1] + [None] * 8),
        (["1.2.10", "1.3.11"], ["1.2.10", "1.3.11"]),
        (["10-20", "20-30"], ["10-20", "20-30"]),
        (["0x1F", "1_000"], ["0x1F", "1_000"]),
    ],
)
def test_numbers(cells, expected):
    assert values(read(file(*cells))) == expected


@pytest.mark.parametrize(
    "cell",
    [
        *("2024-01-31", "2024/1/31", "31/01/2024", "1/31/2024", "31.01.2024", "31-01-2024", "1/31/24", "31 Jan 2024"),
        *("31-Jan-24", "January 31, 2024", "Wed, 31st January 2024", "31JAN2024", "2024-01-31T00:00:00+02:00"),
        "1/31/2024 12:00 AM",
    ],
)
def test_dates(cell):
    assert values(read(file(cell, "NA", cell))) == [pd.Timestamp("2024-01-31"), None, pd.Timestamp("2024-01-31")]


def test_months_times_and_zones():
    assert values(read(file("Jan 2024", "2024-02"))) == [pd.Timestamp("2024-01"), pd.Timestamp("2024-02")]
    assert values(read(file("31.01.2024 1:05:30 pm"))) == [pd.Timestamp("2024-01-31 13:05:30")]
    table = read(file("2024-01-31 12:00+01:00", "2024-01-31 11:00Z"))
    assert table.frame.v.nunique() == 1 and "UTC" in str(table.notices[0])


@pytest.mark.parametrize(
    ("cells", "first", "second"),
    [
        (["1,250", "3"], 1250, 1.25),
        (["1.250", "3"], 1.25, 1250),
        (["03/04/2024", "05/06/2024"], pd.Timestamp("2024-04-03"), pd.Timestamp("2024-03-04")),
    ],
)
def test_one_click_settles_what_is_ambiguous(cells, first, second):
    data = file(*cells)
    assert values(read(data))[0] == first and cells[0] in str(read(data).notices[0])
    assert [values(settled(data, choice))[0] for choice in (0, 1)] == [first, second]
    assert not settled(data, 0).notices


def test_other_columns_settle_the_decimal_mark():
    table = read(b"x\tv\n0,5\t1.250\n")
    assert values(table) == [1250] and not table.notices


@pytest.mark.parametrize(("late", "expected"), [("1.250", 1250), ("2,5", 2.5), ("<0.5", None), ("NA", None)])
def test_a_cell_far_down_is_read_like_one_at_the_top(late, expected):
    table = read(("x;v\n" + "0,5;7\n" * 1000 + f"0,5;{late}\n").encode())
    assert values(table)[-2:] == [7, expected]


def test_odd_cells_are_named():
    data = file(*range(20), "<0.5", "lost")
    assert "`<0.5` (row 21), `lost` (row 22)" in str(read(data).notices[0])
    assert values(settled(data, 0))[-1] == "lost"


def test_a_column_with_many_words_stays_text_until_asked():
    data = file(1, 2, 3, "4+", "4+")
    assert values(read(data))[0] == "1"
    assert values(settled(data, 0)) == [1, 2, 3, None, None]


def test_na_is_a_level_unless_the_file_shows_otherwise():
    assert values(read(file("NA", "EU", "None"))) == ["NA", "EU", "None"]
    assert values(settled(file("NA", "EU"), 0)) == [None, "EU"]
    assert values(read(b"v,y\nNA,1\nNone,NA\nEU,None\n")) == [None, "None", "EU"]
    assert values(read(b'"v","y"\nNA,1\n"EU",2\n')) == [None, "EU"]
    assert values(read(b'"v","y"\nNA,1\n"NA",NA\n"EU",2\n')) == [None, "NA", "EU"]
    assert values(read(b"v,y\nNA,1\nEU,NA\n", missing=[])) == ["NA", "EU"]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["007", "010"], ["007", "010"]),
        (["1" * 20, "2" * 20], ["1" * 20, "2" * 20]),
        (["1.5", "-999.0", "2"], [1.5, None, 2]),
        (["Oak", "oak", "oak", "elm"], ["oak", "oak", "oak", "elm"]),
    ],
)
def test_suspect_values_come_with_a_way_out(cells, expected):
    assert values(settled(file(*cells), 0)) == expected


@pytest.mark.parametrize("cell", [45322, 20240131])
def test_numbers_can_be_read_as_dates(cell):
    assert values(read(file(cell), types={"v": "date"})) == [pd.Timestamp("2024-01-31")]


def test_an_unlabelled_total_is_pointed_out():
    data = b"k,x\na,1\nb,2\nc,4\n,7\n"
    assert len(read(data, **read(data).notices[0].choices[0].overrides).frame) == 3


def test_every_guess_can_be_given_back_and_stored():
    data = b'Title\n\nk;v;day\nOak;1,250;03/04/2024\noak;?;04/04/2024\n"a\nb";2;05/04/2024\n'
    table = read(data)
    assert Table.from_json(table.frame, table.to_json()).guesses == table.guesses
    assert Table.from_json(table.frame, table.to_json()).notices == table.notices
    for guess in table.guesses:
        assert len(guess.labels) == len(guess.options)
        again = read(data, **json.loads(json.dumps(guess.overrides(guess.value))))
        pd.testing.assert_frame_equal(again.frame, table.frame)
