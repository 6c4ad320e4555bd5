"""One reader for the page, the command line and the API."""

from pathlib import Path

import pandas as pd

from unbend.analysis.table import Table


def read(source: str | Path | pd.DataFrame | Table) -> Table:
    if isinstance(source, Table):
        return source
    if isinstance(source, pd.DataFrame):
        return Table(source.reset_index(drop=True))
    return Table(pd.read_csv(source, keep_default_na=False, na_values=[""]), Path(source).stem)
