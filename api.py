"""The functions that `import unbend` offers. `data` is a path, a Table or a DataFrame."""

from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from unbend.analysis.examples import load as example
from unbend.analysis.fit import Fit
from unbend.analysis.fitting import fit_table
from unbend.analysis.reading import read
from unbend.analysis.table import Table

__all__ = ["Fit", "Table", "example", "fit", "read"]

Data = str | Path | Table | pd.DataFrame


def fit(data: Data, model: str, where: str | None = None, exclude: Iterable[int] = ()) -> Fit:
    """Fit `model` to the rows that pass `where`, less those numbered in `exclude` (the first row is 1)."""
    return fit_table(read(data), model, where, exclude)
