"""The order in which a sorted grid shows the rows."""

import numpy as np
import pandas as pd

from unbend.analysis.arrays import Index


def ordering(column: pd.Series, descending: bool = False) -> Index:
    """Places in the column. Gaps come last either way, and ties keep the table's order."""
    if column.dtype == "str":
        # Sorting the levels once is far quicker than comparing a million texts.
        codes, levels = pd.factorize(column)
        ranks = np.argsort(levels.str.lower().argsort())
        column = pd.Series(np.append(ranks, np.nan)[codes])
    return column.sort_values(ascending=not descending, kind="stable").index.to_numpy()
