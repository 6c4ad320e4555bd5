import numpy as np
import pandas as pd
import pytest
import scipy.stats

from unbend.analysis.views.ordering import ordering
from unbend.analysis.views.overview import overview


def test_numbers_give_their_gaps_range_and_skew():
    values = np.array([1, 2, 2.5, np.nan, 40])
    found = overview(values)
    assert (found.gaps, found.low, found.high, found.counts.sum()) == (1, 1, 40, 4)
    assert found.skew == pytest.approx(scipy.stats.skew(values, nan_policy="omit"))


@pytest.mark.parametrize("column", [np.full(3, np.nan), pd.Categorical([None] * 3)])
def test_a_column_may_be_all_gaps(column):
    found = overview(column)
    assert (found.gaps, found.low, found.levels, found.counts.sum()) == (3, None, (), 0)


def test_the_commonest_levels_come_first_and_unused_ones_not_at_all():
    found = overview(pd.Categorical(["a", "c", "c", None], ["a", "b", "c"]))
    assert (found.gaps, found.levels, found.distinct, list(found.counts)) == (1, ("c", "a"), 2, [2, 1])


@pytest.mark.parametrize(
    "column",
    [
        pd.Series([2, None, 1, 2, 3]),
        pd.Series(["b", None, "a", "b", "C"]),
        pd.Series(pd.Categorical(["mid", None, "low", "mid", "high"], ["low", "mid", "high"])),
        pd.to_datetime(pd.Series(["2021", None, "2020", "2021", "2022"])),
    ],
)
def test_sorting_puts_gaps_last_and_keeps_ties_in_order(column):
    assert list(ordering(column)) == [2, 0, 3, 4, 1]
    assert list(ordering(column, descending=True)) == [4, 0, 3, 2, 1]
