"""Where the table lies in a text file, and how its lines split."""

import gzip
import io
import zipfile

import pandas as pd
import pytest

from unbend.analysis.reading import read

CLEAN = pd.DataFrame({"car": ["Fiat 500", "Škoda", "None"], "mpg": [41.5, 30.25, 8.0], "kg": [865, 1210, 2400]})
ROWS = "Fiat 500,41.5,865\nŠkoda,30.25,1210\nNone,8,2400\n"
CSV = "car,mpg,kg\n" + ROWS

# The text, and a word of the notice that it must get.
SAVINGS = {
    "clean": (CSV, None),
    "windows": ("\ufeff" + CSV.replace("\n", "\r\n"), None),
    "old mac": (CSV.replace("\n", "\r"), None),
    "no last line end": (CSV.strip(), None),
    "tabs": (CSV.replace(",", "\t"), None),
    "decimal commas": (CSV.replace(",", ";").replace(".", ","), None),
    "declared separator": ("sep=:\n" + CSV.replace(",", ":"), None),
    "spaces": (CSV.replace(",", " , "), None),
    "spaces before quotes": (CSV.replace("41.5", ' "41.5"'), None),
    "decomposed accents": (CSV.replace("Š", "S\u030c"), None),
    "trailing separators": ("car,mpg,kg\n" + ROWS.replace("\n", ",\n"), None),
    "empty columns": ("".join(f",{line},,\n" for line in CSV.splitlines()), None),
    "empty rows": ("\n" + CSV.replace("865\n", "865\n,,\n\n  \n") + ",,\n", None),
    "title": ("Fleet, 2024\n\n" + CSV, "Fleet"),
    "padded title": ("Fleet,,\nExported by,Ann,\nRows,3,\n,,\n" + CSV, "Fleet"),
    "comments": ("# cars, vans, buses\n" + CSV, "vans"),
    "long preamble": ("".join(f"setting {n},on\n" for n in range(20)) + "\n" + CSV, "20 rows"),
    "groups above names": ("Vehicle,Measures,\n" + CSV, "Measures"),
    "units": ("car,mpg,kg\n,mi/gal,(kg)\n" + ROWS, "mi/gal"),
    "repeated header": (CSV.replace("865\n", "865\ncar,mpg,kg\n"), "repeat"),
    "total": (CSV + "Total,79.75,4475\n", "Total"),
    "note": (CSV + "\nSource: invented\n", "Source"),
    "row numbers": (",car,mpg,kg\n" + "".join(f"{n},{row}\n" for n, row in enumerate(ROWS.splitlines())), "counts"),
    "write.table": ('"car" "mpg" "kg"\n"1" "Fiat 500" 41.5 865\n"2" "Škoda" 30.25 1210\n"3" "None" 8 2400\n', "counts"),
    "aligned": ("car        mpg    kg\nFiat 500  41.5   865\nŠkoda    30.25  1210\nNone         8  2400\n", None),
    "aligned with a title": (
        "The fleet in the year 2024\n\ncar         mpg    kg\n---------------------\n"
        "Fiat 500   41.5   865\nŠkoda     30.25  1210\nNone          8  2400\n",
        "fleet",
    ),
    "markdown": (
        "| car | mpg | kg |\n|:---|---:|---|\n" + "".join(f"|{r.replace(',', '|')}|\n" for r in ROWS.splitlines()),
        None,
    ),
}


def columns(text, **overrides):
    frame = read(text.encode(), **overrides).frame
    return {name: [None if pd.isna(cell) else cell for cell in frame[name]] for name in frame}


def said(text):
    return " ".join(map(str, read(text.encode()).notices))


@pytest.mark.parametrize("saving", SAVINGS)
def test_each_saving_gives_the_clean_table(saving):
    text, word = SAVINGS[saving]
    pd.testing.assert_frame_equal(read(text.encode()).frame, CLEAN)
    assert word in said(text) if word else not said(text)


@pytest.mark.parametrize("encoding", ["utf_8", "utf_16", "cp1252"])
def test_the_encoding_is_found(encoding):
    pd.testing.assert_frame_equal(read(CSV.encode(encoding)).frame, CLEAN)


def test_another_encoding_can_be_set():
    assert read("город,y\nОмск,1\n".encode("cp1251"), encoding="cp1251").frame["город"][0] == "Омск"


def test_an_archive_of_one_file_is_unpacked():
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr("cars.csv", CSV)
    for data in (buffer.getvalue(), gzip.compress(CSV.encode())):
        pd.testing.assert_frame_equal(read(data).frame, CLEAN)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("kg\n10,5\n11,25\n", {"kg": [10.5, 11.25]}),
        ("net weight\n10\n11\n", {"net weight": [10, 11]}),
        ("city\nNew York\nLos Angeles\nSan Jose\n", {"city": ["New York", "Los Angeles", "San Jose"]}),
        ("x y\n1 200\n2 300\n", {"x": [1, 2], "y": [200, 300]}),
        ("# x y\n1 2\n3 4\n", {"x": [1, 3], "y": [2, 4]}),
        ("# made up\n# x,y\n1,2\n3,4\n", {"x": [1, 3], "y": [2, 4]}),
        ("#,# of rooms\n1,2\n3,4\n", {"#": [1, 3], "# of rooms": [2, 4]}),
        ("plot,k\n" + "A 1 2 3 4,u\n" * 9, {"plot": ["A 1 2 3 4"] * 9, "k": ["u"] * 9}),
        ("0,5;2\n1,5;3\n", {"column_1": [0.5, 1.5], "column_2": [2, 3]}),
        ("oak,1\nelm,2\n", {"column_1": ["oak", "elm"], "column_2": [1, 2]}),
        ("1,\n2,3\n4,5\n", {"column_1": [1, 2, 4], "column_2": [None, 3, 5]}),
        ("a,b\nx,y\nz,w\n", {"a": ["x", "z"], "b": ["y", "w"]}),
        ("k,y\na;b,1\nc;d,2\n", {"k": ["a;b", "c;d"], "y": [1, 2]}),
        ("k,y\noak,<0.5\nelm,2\nash,3\n", {"k": ["oak", "elm", "ash"], "y": [None, 2, 3]}),
        ("k,y\noak,lost\nelm,2\nash,3\n", {"k": ["oak", "elm", "ash"], "y": [None, 2, 3]}),
        ("land,2022,2023\nPeru,1.5,2\n", {"land": ["Peru"], "2022": [1.5], "2023": [2]}),
        ("x,y,y,y_2\n1,2,3,4\n", {"x": [1], "y": [2], "y_3": [3], "y_2": [4]}),
        ("mpg,hp\nFiat,41,60\nVolvo,30,90\n", {"row_name": ["Fiat", "Volvo"], "mpg": [41, 30], "hp": [60, 90]}),
        ("k,y\nAverage,1\nGood,2\nAverage,3\n", {"k": ["Average", "Good", "Average"], "y": [1, 2, 3]}),
        ("x    y   z\n1        3\n4    5   6\n", {"x": [1, 4], "y": [None, 5], "z": [3, 6]}),
        ('y,k\n1,"a\nb"\n2,c\n', {"y": [1, 2], "k": ["a\nb", "c"]}),
        ('y,k\n1,"open\n2,b\n3,c\n', {"y": [1, 2, 3], "k": ['"open', "b", "c"]}),
        ('y,k\n1,5" nail\n2,6" nail\n', {"y": [1, 2], "k": ['5" nail', '6" nail']}),
    ],
)
def test_look_alikes_are_told_apart(text, expected):
    assert columns(text) == expected


def test_rows_of_the_wrong_length_are_kept_and_named():
    text = "k,x,y\n" + "a,1,2\n" * 400 + "b,3\nc,4,5,6\n"
    assert [cells[-2:] for cells in columns(text).values()] == [["b", "c"], [3, 4], [None, 5], [None, 6]]
    assert "line 402" in said(text) and "line 403" in said(text)


@pytest.mark.parametrize(
    ("late", "expected"),
    [('2,"open\n3,b\n', ['"open', "b"]), ('2,"a\nb"\n3,c\n', ["a\nb", "c"]), ('2, "a"\n3,"b,c"\n', ["a", "b,c"])],
)
@pytest.mark.parametrize("rows_after", [0, 300_000])
def test_quotes_far_down_swallow_no_rows(late, expected, rows_after):
    frame = read(("y,k\n" + "1,a\n" * 400 + late + "1,a\n" * rows_after).encode()).frame
    assert len(frame) == 402 + rows_after and frame.k[400:402].tolist() == expected


def test_a_note_far_down_is_left_out():
    table = read(b"x,y\n" + b"1,2.5\n" * 1000 + b"\nSource: invented")
    assert table.frame.shape == (1000, 2) and table.frame.x.dtype == "int64" and "invented" in str(table.notices[0])


def test_the_frame_can_be_edited():
    frame = read(CSV.encode()).frame
    frame.loc[0, ["mpg", "kg"]] = 1
    assert frame.mpg[0] == frame.kg[0] == 1


def test_the_layout_can_be_overridden():
    assert columns("1,2\n3,4\n", header=1) == {"1": [3], "2": [4]}
    assert columns("a,b\nc,d\n", header=0) == {"column_1": ["a", "c"], "column_2": ["b", "d"]}
    assert columns("a;b\n1;2\n", separator="none") == {"a;b": ["1;2"]}
    assert columns(CSV + "Total,79.75,4475\n", footer=0)["car"][-1] == "Total"
    assert columns('y,k\n1,"\n2,"\n', multiline=False)["y"] == [1, 2]


def test_a_path_names_the_table(tmp_path):
    (path := tmp_path / "my cars.CSV").write_text(CSV, "utf-8")
    table = read(path)
    assert (table.name, read(str(path), name="fleet").name) == ("my cars", "fleet")
    assert read(table) is table


@pytest.mark.parametrize("encoding", ["utf_8", "utf_16", "cp1252"])
@pytest.mark.parametrize("word", ["€a", "½ é", "™®©", "coding: latin1 é"])
def test_a_tiny_file_is_read_in_its_own_encoding(word, encoding):
    assert read(f"x\n{word}\n".encode(encoding)).frame.x.tolist() == [word]


@pytest.mark.parametrize("shift", range(4))
def test_western_bytes_far_apart_are_not_taken_for_one_character(shift):
    words = ["a" * shift + "Ü", *["plain"] * 4, "ab€"]
    assert read("\n".join(["x", *words]).encode("cp1252")).frame.x.tolist() == words


def test_one_accent_at_the_end_of_a_long_file_decides_the_encoding():
    text = "x,y\n" + "plain,1\n" * 200_000 + "é,2"
    assert read(text.encode("cp1252")).frame.x.iloc[-1] == "é"
