"""Times the reader against a plain `pandas.read_csv`, which misreads the files that are not clean.

python benchmarks/reading.py [MEGABYTES]
"""

import sys
import tempfile
import timeit
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from unbend.analysis.reading import read

BLOCK_ROWS = 50_000


def table(rows: int) -> pd.DataFrame:
    random = np.random.default_rng(0)
    return pd.DataFrame(
        {
            "id": np.arange(rows),
            "dose": random.gamma(2, 3, rows).round(4),
            "price": random.lognormal(7, 1, rows).round(2),
            "noise": random.normal(size=rows),
            "town": random.choice(["Köln", "Évry", "Malmö", "None"], rows),
            "sold": np.datetime64("2020-01-01") + random.integers(0, 1500, rows),
        }
    )


def savings(frame: pd.DataFrame) -> Iterator[tuple[str, str, str, str]]:
    """Each has a label, a separator, its text, and a last line."""
    gappy = frame.assign(dose=frame.dose.mask(frame.id % 50 == 7))
    yield "clean, ASCII", ",", frame.to_csv(index=False).encode("ascii", "ignore").decode(), ""
    yield "clean", ",", frame.to_csv(index=False), ""
    yield "quoted, with NA", ",", gappy.to_csv(index=False, quoting=2, na_rep="NA").replace('"NA"', "NA"), ""
    yield "decimal commas", ";", frame.to_csv(index=False, sep=";", decimal=",", date_format="%d.%m.%Y"), ""
    yield "currency", ",", frame.assign(price=frame.price.map("${:,.2f}".format)).to_csv(index=False), ""
    yield "one odd cell", ",", frame.to_csv(index=False), "1,<0.5,1,1,Köln,2020-01-01\n"
    yield "a note at the end", ",", frame.to_csv(index=False), "Source: invented\n"


def best(call: Callable[[], object]) -> float:
    return min(timeit.repeat(call, number=1, repeat=2))


def compare(label: str, path: Path, separator: str = ",") -> None:
    ours, theirs = best(partial(read, path)), best(partial(pd.read_csv, path, sep=separator))
    print(f"{label:32} {ours * 1000:8.1f} ms   pandas {theirs * 1000:8.1f} ms   ratio {ours / theirs:.2f}")


def main(megabytes: float = 100) -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table.csv"
        for label, separator, text, last in savings(table(BLOCK_ROWS)):
            header, body = text.split("\n", 1)
            path.write_text(f"{header}\n{body * max(1, round(megabytes * 1e6 / len(body)))}{last}", "utf-8")
            compare(f"{path.stat().st_size / 1e6:.0f} MB, {label}", path, separator)
        floats = table(1_000_000)[["dose", "noise"]]
        for rows in (400, len(floats)):
            floats[:rows].to_csv(path, index=False)
            compare(f"{rows:,} rows of two numbers", path)
        print(f"{'the same as a DataFrame':32} {best(partial(read, floats)) * 1000:8.1f} ms")


if __name__ == "__main__":
    main(*map(float, sys.argv[1:]))
