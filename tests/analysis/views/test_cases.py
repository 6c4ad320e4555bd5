"""A new row made from typed values."""

import numpy as np
import pandas as pd
import pytest

import unbend
from unbend.analysis.views.cases import inputs, is_odd_mix, slice_along

FRAME = pd.DataFrame(
    {
        "x": np.arange(1.0, 25),
        "twin": np.arange(1.0, 25) + np.sin(np.arange(24)),
        "kind": list("abc") * 8,
        "size": [1, 2] * 12,
        "day": pd.date_range("2024-01-01", periods=24),
        "y": np.arange(1.0, 25) + np.cos(np.arange(24)) + 2,
    }
)


@pytest.mark.parametrize(
    ("term", "good", "bad"),
    [
        ("x", "2.5", ["", "two", "nan", "inf", None, 3, []]),
        ("kind", "b", ["z", "", 1]),
        ("factor(size)", "2", ["3", "1.5"]),
        ("day", "2024-02-29", ["2023-02-29", "soon", "", "NaT", "1e400"]),
    ],
)
def test_an_input_reads_what_it_writes_and_nothing_else(term, good, bad):
    (each,) = inputs(unbend.fit(FRAME, f"y ~ {term}"))
    assert each.written(each.read(good)) == good
    assert [each.read(text) for text in bad] == [None] * len(bad)


def test_the_column_of_the_weights_is_asked_for_but_never_the_response():
    assert [each.name for each in inputs(unbend.fit(FRAME, "y ~ x using ols(weights=size/y)"))] == ["x", "size"]


def test_values_within_their_ranges_can_still_be_an_odd_mix():
    fit = unbend.fit(FRAME, "y ~ x + twin")
    assert is_odd_mix(fit, {"x": 3.0, "twin": 20.0})
    assert not is_odd_mix(fit, {"x": 20.0, "twin": 20.0})


@pytest.mark.parametrize("along", [0, 1])
def test_a_slice_passes_through_the_prediction(along):
    fit, case = unbend.fit(FRAME, "log(y) ~ x + kind"), {"x": 40.0, "kind": "b"}
    found = slice_along(fit, case, inputs(fit)[along])
    expected = fit.predict({name: [value] for name, value in case.items()}).iloc[0]
    at = [each[found.x == found.here][0] for each in found.bands]
    assert at == pytest.approx(expected[["median", "conf_low", "conf_high", "pred_low", "pred_high"]].tolist())
