import numpy as np
import pandas as pd
import pytest
import scipy
from hypothesis import given
from hypothesis import strategies as st

import unbend
from unbend.analysis.dial import dial_of, straight_line
from unbend.analysis.first_model import first_model
from unbend.analysis.language.edits import RESCALINGS, Shape
from unbend.analysis.language.parser import parse_expression
from unbend.analysis.views import sample
from unbend.analysis.views.effect import effect
from unbend.analysis.views.residuals import normal_quantiles
from unbend.analysis.views.smoothing import loess

AUTO = unbend.example("auto")


@pytest.mark.parametrize("method", ["", " using ols(se=hc3)", " using ols(weights=1/weight)"])
@pytest.mark.parametrize("family", ["boxcox", "yeojohnson"])
def test_a_fit_at_many_lambdas_is_each_of_the_single_fits(family, method):
    lambdas, shown = np.array([-1.5, 0, 0.35, 1]), np.arange(392)
    many = unbend.fit(AUTO, f"{family}(mpg, 1) ~ weight + origin{method}").at(lambdas)
    for place, value in enumerate(lambdas):
        one = unbend.fit(AUTO, f"{family}(mpg, {value}) ~ weight + origin{method}")
        assert many.aic_original[place] == pytest.approx(one.aic_original)
        assert many.rmse_original[place] == pytest.approx(one.rmse_original)
        for ours, theirs in zip(*(effect(fit, "weight", shown).curves[0].bands for fit in (many, one)), strict=True):
            np.testing.assert_allclose(ours[place], theirs, atol=1e-10)


def test_quantiles_of_a_sample_are_placed_among_all_rows():
    rng = np.random.default_rng(0)
    fit = unbend.fit(pd.DataFrame({"x": rng.normal(size=9000), "y": rng.standard_t(3, 9000)}), "y ~ x")
    shown = sample.shown(9000, [fit.solution.residuals])
    found, values = normal_quantiles(fit.solution, shown), fit.solution.standardised
    assert {values.argmin(), values.argmax()} <= set(shown) and len(shown) < sample.MOST
    np.testing.assert_allclose(found.x, scipy.stats.norm.ppf((scipy.stats.rankdata(values)[shown] - 0.5) / 9000))
    quartiles = np.interp(scipy.stats.norm.ppf([0.25, 0.75]), found.grid, found.line)
    np.testing.assert_allclose(quartiles, np.quantile(values, [0.25, 0.75]))


def test_loess_keeps_a_line_and_its_robust_form_ignores_an_outlier():
    x = np.linspace(0, 10, 60)
    grid, line = loess(x, 2 * x + 1)
    np.testing.assert_allclose(line, 2 * grid + 1)
    y = 2 * x + 1 + np.sin(7 * x) / 10 + 500 * (np.arange(60) == 30)
    assert np.abs(loess(x, y, robust=True)[1] - line).max() < 0.2 < 10 < np.abs(loess(x, y)[1] - line).max()


@pytest.mark.parametrize(
    ("response", "family", "value"),
    [
        ("mpg", "boxcox", 1),
        ("log10(mpg)", "boxcox", 0),
        ("1/mpg", "boxcox", -1),
        ("log1p(mpg)", "yeojohnson", 0),
        ("I(mpg - 20)", "yeojohnson", 1),
    ],
)
def test_the_slider_knows_a_power_however_it_is_spelt(response, family, value):
    fit = unbend.fit(AUTO, f"{response} ~ weight")
    dial = dial_of(fit)
    assert (dial.family, dial.value) == (family, value)
    assert unbend.fit(AUTO, f"{dial.response(value)} ~ weight").aic_original == pytest.approx(fit.aic_original)


def test_the_straight_line_undoes_every_bend():
    fit = unbend.fit(AUTO, "log(mpg) ~ poly(weight, 2) * origin + I(weight^3) + factor(cylinders) using robust")
    assert str(straight_line(fit)) == "mpg ~ weight + origin + factor(cylinders) + weight:origin"


@given(
    st.builds(
        Shape,
        column=st.sampled_from(["x", "a b"]),
        impute=st.booleans(),
        times=st.sampled_from([1.0, -2.0, 0.45]),
        plus=st.sampled_from([0.0, -3.0, 7.5]),
        bend=st.sampled_from(["", "log", "inverse", "power", "boxcox"]),
        rescale=st.sampled_from(["", *RESCALINGS]),
        basis=st.sampled_from(["poly", "raw", "ns", "bs"]),
        degree=st.integers(2, 10),
    )
)
def test_the_controls_read_back_what_they_write(shape):
    assert Shape.of(parse_expression(str(shape.node))) == shape


@pytest.mark.parametrize(
    ("columns", "model"),
    [
        (
            {"id": range(12), "name": list("abcdefghijkl"), "dose": np.arange(12) / 2, "growth": np.arange(12) ** 2},
            "growth ~ dose",
        ),
        (
            {"Price": [5, 9, 4, 8, 12, 7], "area": [2, 4, 1, 3, 6, 3.5], "CustomerID": [9, 8, 7, 6, 5, 4]},
            "Price ~ area",
        ),
        ({"day": pd.date_range("2024-01-01", periods=6), "level": [1, 3, 2, 5, 6, 9]}, "level ~ day"),
        ({"group": list("aabbab"), "score": [1, 3, 2, 5, 6, 9]}, "score ~ group"),
    ],
)
def test_a_first_model_skips_ids_and_names(columns, model):
    assert str(first_model(unbend.read(pd.DataFrame(columns)))) == model
