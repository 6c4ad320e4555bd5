"""Which rows a model uses, and why not the others."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from unbend.analysis import features
from unbend.analysis.arrays import Mask
from unbend.analysis.errors import UnbendError
from unbend.analysis.language.parser import parse_expression
from unbend.analysis.language.spec import TermError, check_names
from unbend.analysis.language.tree import Name
from unbend.analysis.rows import Rows
from unbend.analysis.steps.operators import as_truth
from unbend.analysis.table import Table
from unbend.analysis.words import listing


@dataclass(frozen=True, eq=False)
class Selection:
    """`left_out` and `incomplete` are row numbers. `gaps` counts the incomplete rows by the column at fault."""

    table: Table
    rows: Rows
    where: str | None = None
    filtered: int = 0
    left_out: tuple[int, ...] = ()
    incomplete: np.ndarray = field(default_factory=lambda: np.empty(0, int))
    gaps: dict[str, int] = field(default_factory=dict)


def select(table: Table, required: Iterable[str], where: str | None = None, exclude: Iterable[int] = ()) -> Selection:
    """The rows that pass the filter, were not left out, and have no gap in a required column."""
    everything = Rows(table.frame)
    total = len(everything)
    if not total:
        raise UnbendError("The table has no rows. Load one that has some.")
    passed, unknown = _filter(where, everything) if where and where.strip() else (np.ones(total, bool), None)
    wanted = passed.copy() if unknown is None else passed | unknown
    filtered = total - int(np.count_nonzero(wanted))
    left_out = tuple(sorted(set(exclude)))
    if strays := [row for row in left_out if not (isinstance(row, int | np.integer) and 1 <= row <= total)]:
        raise UnbendError(f"There is no row {listing(strays)} to leave out: the rows are numbered from 1 to {total:,}.")
    wanted[np.array(left_out, int) - 1] = False
    missing = {f"`{name}`": pd.isna(everything[name]) for name in required}
    if unknown is not None:
        missing["the filter's columns"] = unknown & ~np.logical_or.reduce([np.zeros(total, bool), *missing.values()])
    missing = {name: mask & wanted for name, mask in missing.items() if mask.any()}
    gaps = {name: int(mask.sum()) for name, mask in missing.items()}
    incomplete = np.logical_or.reduce([np.zeros(total, bool), *missing.values()])
    kept = wanted & ~incomplete
    if not kept.any():
        if gaps:
            emptiest = sorted(gaps, key=lambda name: -gaps[name])
            raise TermError(
                f"No row is complete: there are gaps in {listing(emptiest)}. Remove the emptiest from the model.",
                Name(emptiest[0][1:-1]),
            )
        raise UnbendError("Every row is left out. Put some back.")
    rows = everything if kept.all() else everything.take(kept)
    return Selection(table, rows, where or None, filtered, left_out, np.flatnonzero(incomplete) + 1, gaps)


def _filter(where: str, rows: Rows) -> tuple[Mask, Mask]:
    """The rows that pass, and those for which a gap leaves it open."""
    try:
        node = parse_expression(where)
        check_names(node, rows.names, hint=' Text goes in quotes, as in `group == "a"`.')
        _, values = features.learn(node, rows)
    except UnbendError as error:
        raise FilterError(f"In the filter: {error}", span=error.span) from None
    truth = np.asarray(as_truth(values))
    if not (features.is_test(node) or (isinstance(values, pd.Categorical) and truth.dtype == float)):
        raise FilterError(f"The filter `{where}` is not a condition. Compare something, as in `x > 0`.")
    if not (truth == 1).any():
        raise FilterError(f"No row passes the filter `{where}`. Loosen it, or clear it.")
    return truth == 1, np.isnan(truth)


class FilterError(UnbendError):
    """Its `span` is a place in the filter, not in the model text."""
