"""Workbooks, Parquet, statistics packages and DataFrames."""

import datetime
import decimal
import io

import numpy as np
import openpyxl
import pandas as pd
import pyreadstat
import pytest

from unbend.analysis.reading import read

CSV = b"dose,count,town,day\n0.125,1,Bern,2024-01-31\n1.234,2,None,2024-02-01\n,3,,2024-03-04\n"


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


WRITERS = {
    "xlsx": lambda frame, path: frame.to_excel(path, index=False, startrow=2, startcol=1),
    "ods": lambda frame, path: frame.to_excel(path, index=False),
    "parquet": lambda frame, path: frame.to_parquet(path),
    "sav": pyreadstat.write_sav,
    "dta": pyreadstat.write_dta,
    "xpt": pyreadstat.write_xport,
}


@pytest.mark.parametrize("suffix", WRITERS)
def test_each_format_gives_the_table_that_csv_gives(suffix, tmp_path):
    clean, path = read(CSV).frame, tmp_path / f"table.{suffix}"
    WRITERS[suffix](clean, path)
    pd.testing.assert_frame_equal(read(path.read_bytes()).frame, clean)


def test_the_sheet_with_the_data_is_chosen():
    data = workbook(About=[["Read me"]], First=[["x", "y"], [1, 2]], Second=[["z", "w"], [3, 4]])
    table = read(data)
    assert list(table.frame) == ["x", "y"] and "Second" in str(table.notices[0])
    assert [guess.options for guess in table.guesses if guess.keyword == "sheet"] == [("About", "First", "Second")]
    assert list(read(data, sheet="Second").frame) == list(read(data, sheet=3).frame) == ["z", "w"]


def test_typed_cells_do_not_change_a_sheets_true_numbers():
    table = read(workbook(Data=[["x", "y"], [1.234, 1.234], ["2,5", "2,5"], ["3,5", 4.5], ["#N/A", "lost"]]))
    assert table.frame.fillna(0).to_dict("list") == {"x": [1.234, 2.5, 3.5, 0], "y": [1.234, 2.5, 4.5, 0]}


def test_value_labels_become_levels_in_the_order_of_their_codes(tmp_path):
    labels = {"size": {1: "small", 2: "large"}, "age": {99: "refused"}}
    frame = pd.DataFrame({"size": [2.0, 1, np.nan], "age": [30.0, 99, 41]})
    pyreadstat.write_sav(frame, path := tmp_path / "survey.sav", variable_value_labels=labels)
    table = read(path)
    assert list(table.frame["size"].cat.categories) == ["small", "large"] and table.frame["size"][0] == "large"
    assert table.frame.age.tolist() == [30, 99, 41] and "99 = refused" in str(table.notices[0])
    assert read(path, labels=False).frame["size"][0] == 2
    assert read(path, missing=[99]).frame.age.isna().tolist() == [False, True, False]


def test_a_clean_frame_is_not_copied():
    frame = pd.DataFrame({"x": [1.5, 2.5], "n": [1, 2]}, index=[7, 3])
    table = read(frame)
    assert all(np.shares_memory(table.frame[name].to_numpy(), frame[name].to_numpy()) for name in frame)
    assert list(table.frame.index) == [0, 1] and not table.notices


@pytest.mark.parametrize(
    ("column", "dtype", "first"),
    [
        (pd.Series([True, False]), "str", "TRUE"),
        (pd.Series([True, None], dtype="boolean"), "str", "TRUE"),
        (pd.Series([1, None], dtype="Int64"), "float64", 1),
        (pd.Series([1, 2], dtype="uint8"), "int64", 1),
        (pd.Series([1.5, np.inf], dtype="float32"), "float64", 1.5),
        (pd.Series([1.5, None], dtype="double[pyarrow]"), "float64", 1.5),
        (pd.Series([1.5, pd.NA], dtype=object), "float64", 1.5),
        (pd.Series([1.5, 2, "?"], dtype=object), "float64", 1.5),
        (pd.Series([decimal.Decimal("1.5"), None]), "float64", 1.5),
        (pd.Series(["NA", None], dtype=object), "str", "NA"),
        (pd.Series(["007", None], dtype="string"), "str", "007"),
        (pd.Series([[1], {"a": 2}]), "str", "[1]"),
        (pd.Series([4, 6], dtype="category"), "category", "4"),
        (pd.Series(pd.to_timedelta([90, 1], "s")), "float64", 90),
        (pd.Series([datetime.date(2024, 1, 31), None]), "datetime64[us]", pd.Timestamp("2024-01-31")),
        (pd.Series(pd.date_range("2024", periods=2, tz="Asia/Tokyo")), "datetime64[us]", pd.Timestamp("2024")),
        (pd.Series(pd.period_range("2024", periods=2, freq="M")), "datetime64[us]", pd.Timestamp("2024")),
    ],
)
def test_a_frames_types_are_made_plain(column, dtype, first):
    frame = pd.DataFrame({"v": column})
    before, plain = frame.copy(), read(frame).frame.v
    assert (plain.dtype.name, plain[0]) == (dtype, first)
    assert np.inf not in plain.tolist()
    pd.testing.assert_frame_equal(frame, before)


def test_a_frames_names_become_unique_text_and_its_index_a_column():
    frame = pd.DataFrame([[1, 2, 3]], columns=[0, "y", "y"], index=["Fiat"])
    assert read(frame).frame.to_dict("list") == {"row_name": ["Fiat"], "0": [1], "y": [2], "y_2": [3]}
    assert list(frame.columns) == [0, "y", "y"]
    grouped = pd.DataFrame({"a": [1], "b": ["u"], "y": [2.0]}).groupby(["a", "b"]).agg(["mean"])
    assert list(read(grouped).frame) == ["a", "b", "y mean"]


def test_a_frame_takes_overrides():
    frame = pd.DataFrame({"zip": [8001, 3000], "price": ["1,5", "2"], "y": [-99.0, 1.25]})
    table = read(frame, types={"zip": "text", "price": "number"}, missing=[-99])
    assert table.frame.fillna(0).to_dict("list") == {"zip": ["8001", "3000"], "price": [1.5, 2], "y": [0, 1.25]}


def test_overrides_do_not_change_a_sheets_true_numbers():
    data = workbook(Data=[["x", "y"], [1.234, "2,5"], [-99, "3,5"]])
    assert read(data, missing=[-99], decimal=",", types={"x": "number"}).frame.x.fillna(0).tolist() == [1.234, 0]
