import numpy as np
import pandas as pd
import pytest

from unbend.analysis import examples
from unbend.analysis.fitting import fit_selection
from unbend.analysis.language.spec import Spec
from unbend.analysis.rows import Rows
from unbend.analysis.selection import select
from unbend.analysis.table import Table
from unbend.analysis.views.relations import relations


def test_each_relation_is_the_model_that_it_opens():
    frame = examples.load("auto").frame.copy()
    frame.loc[[5, 9], "weight"] = np.nan
    table, where, out = Table(frame), "mpg > 12", (1, 2)
    found = relations(select(table, (), where, out).rows, "mpg", ["mpg", "origin", "weight"])
    assert list(found) == ["weight", "origin"]
    for name, each in found.items():
        fit = fit_selection(Spec.parse(f"mpg ~ {name}"), select(table, ["mpg", name], where, out))
        assert (each.count, each.r_squared) == pytest.approx((len(fit.y), fit.summary["r_squared"]))
        first, *rest = fit.solution.estimates
        if each.means is None:
            assert [each.intercept, each.slope] == pytest.approx([first, *rest])
            assert each.correlation < 0
        else:
            assert each.means == pytest.approx(first + np.array([0, *rest]))


def test_columns_that_cannot_be_fitted_are_passed_over():
    frame = pd.DataFrame(
        {"y": [1.0, 2, 4, 3], "same": 0.1, "names": list("abcd"), "level": "a", "few": [1, 2, np.nan, np.nan]}
    )
    assert relations(Rows(frame), "y", list(frame)) == {}
    assert relations(Rows(frame), "same", list(frame)) == {}
