"""Feeds the reader damaged files and random overrides. Nothing but UnbendError may come out.

python benchmarks/fuzz_reader.py [SECONDS] [SEED]
"""

import gzip
import io
import random
import sys
import tempfile
import time
import traceback
import warnings
import zipfile
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyreadstat

from unbend.analysis.errors import UnbendError
from unbend.analysis.reading import read
from unbend.analysis.table import Table

CELLS = [
    *("", " ", "1", "-2", "0.5", "1,250", "1.250", "1 234,5", "$3", "(4)", "5%", "1e999", "007", "9" * 25, "-999"),
    *("NA", "?", ".", "inf", "nan", "oak", "Oak", "é", "Total", "x", "y", "kg", "---", '"', '"a,b"', '"a\nb"', "\0"),
    *(
        "2024-01-31",
        "03/04/24",
        "31 Feb 2024",
        "0000-00-00",
        "1/2/2024 25:61",
        "2024-01-31T10:00+02:00",
        "１",
        "٣",
        "²",
    ),
]
OVERRIDES: dict[str, list[Any]] = {
    "separator": [",", ";", " ", "none", "\t", "\\", "."],
    "decimal": [".", ","],
    "header": [0, 1, 2, 5],
    "footer": [0, 1, 9],
    "encoding": ["utf_16", "cp1251", "ascii", "unicode_escape", "idna"],
    "multiline": [True, False],
    "missing": [[], ["NA", -999], ["1", ""]],
    "sheet": [1, 9, "x"],
    "labels": [True, False],
    "types": [{name: kind} for name in "xy" for kind in ("number", "text", "date")],
    "decimals": [{"x": ","}],
    "dates": [{"x": "mdy"}, {"y": "ymd"}],
    "merge": [{"x": True}, {"y": True}],
}


def binary_files(folder: Path) -> list[bytes]:
    frame = pd.DataFrame({"x": [1.0, 2, None], "y": ["a", "é", None], "day": pd.date_range("2024", periods=3)})
    frame.to_excel(folder / "a.xlsx")
    frame.to_excel(folder / "a.ods")
    frame.to_parquet(folder / "a.parquet")
    pyreadstat.write_sav(frame, folder / "a.sav", variable_value_labels={"x": {1: "one", 2: "two"}})
    pyreadstat.write_dta(frame, folder / "a.dta")
    pyreadstat.write_xport(frame, folder / "a.xpt")
    return [*(path.read_bytes() for path in sorted(folder.iterdir())), gzip.compress(frame.to_csv().encode())]


def text_file(rng: random.Random) -> bytes:
    separator, end = rng.choice([",", ",", ";", "\t", " ", "  ", "|"]), rng.choice(["\n", "\r\n", "\r"])
    pools = [rng.sample(CELLS, rng.randint(1, 3)) for _ in range(rng.randint(1, 4))]
    rows = [list("xyzw")[: len(pools)]] + [list(map(rng.choice, pools)) for _ in range(rng.choice([0, 1, 3, 9, 320]))]
    for _ in range(rng.randint(0, 2)):
        rows.insert(rng.randint(0, len(rows)), rng.choices(CELLS, k=rng.choice([0, 1, 5, len(pools), len(pools)])))
    return end.join(map(separator.join, rows)).encode(rng.choice(["utf_8", "utf_8", "utf_16", "cp1252"]), "replace")


def damaged(data: bytes, rng: random.Random) -> bytes:
    if data.startswith(b"PK") and rng.random() < 0.8:
        source, buffer = zipfile.ZipFile(io.BytesIO(data)), io.BytesIO()
        with zipfile.ZipFile(buffer, "w") as archive:
            for name in source.namelist():
                is_hit = "sheet1" in name or name == "content.xml"
                archive.writestr(name, damaged(source.read(name), rng) if is_hit else source.read(name))
        return buffer.getvalue()
    result = bytearray(data)
    for _ in range(rng.randint(0, 3)):
        at = rng.randint(0, len(result))
        result[at : at + rng.choice([0, 1, 1, 1, 1, 50])] = rng.choice([rng.randbytes(1), b"9", b"\xff"])
    return bytes(result)


def check(table: Table) -> None:
    frame = table.frame
    assert len(frame) and frame.columns.is_unique and frame.index.equals(pd.RangeIndex(len(frame)))
    assert all(dtype in (np.float64, np.int64, "str", "category") or dtype.kind == "M" for dtype in frame.dtypes)
    assert not np.isinf(frame.select_dtypes("float")).any(axis=None)
    table.to_json()
    frame.to_parquet()


def main(seconds: float = 120, seed: float = 0) -> int:
    with tempfile.TemporaryDirectory() as folder:
        binaries = binary_files(Path(folder))
    # The statistics packages' files each take a process, which is a hundred times slower.
    weights = [0.1 if data.startswith((b"$FL", b"<stata", b"HEADER")) else 1 for data in binaries]
    warnings.simplefilter("error")
    rng, deadline, count, faults = random.Random(seed), time.monotonic() + seconds, 0, set()
    while time.monotonic() < deadline:
        data = rng.choices(binaries, weights)[0] if rng.random() < 0.3 else text_file(rng)
        data = damaged(data, rng) if rng.random() < 0.5 else data
        overrides = {key: rng.choice(values) for key, values in OVERRIDES.items() if rng.random() < 0.08}
        count += 1
        try:
            check(read(data, **overrides))
        except UnbendError:
            pass
        except Exception as error:
            place = [frame for frame in traceback.extract_tb(error.__traceback__) if "read" in frame.filename][-1]
            if (fault := f"{Path(place.filename).name}:{place.lineno} {type(error).__name__}") not in faults:
                print(f"{fault}: {error!s:.200}\n  {data[:200]!r} {overrides}", flush=True)
            faults.add(fault)
    print(f"{count:,} files, {len(faults)} kinds of fault")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main(*map(float, sys.argv[1:])))
