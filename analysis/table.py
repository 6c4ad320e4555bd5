"""A table as it was read."""

from dataclasses import dataclass

import pandas as pd


@dataclass(frozen=True, eq=False)
class Table:
    """Rows are numbered from 1, in the order of `frame`.

    `frame` has a RangeIndex and unique text names. Each column holds numbers (float64 or int64),
    text (`str`, or `category` where the levels have an order of their own) or dates (datetime64, no time zone).
    """

    frame: pd.DataFrame
    name: str = "table"
    notices: tuple[object, ...] = ()
