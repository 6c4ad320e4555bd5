import inspect
import json

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import unbend
from unbend.analysis import features
from unbend.analysis.language.parser import parse_expression
from unbend.analysis.rows import Rows
from unbend.analysis.steps import STEPS


def learn(text, data):
    return features.learn(parse_expression(text), Rows(data))


def at(text, data, **columns):
    return learn(text, data)[0](Rows(pd.DataFrame(columns)))


def written(name):
    """A call that fits the step's form."""
    parameters = inspect.signature(STEPS[name].learn).parameters
    return f"{name}(x, w)" if "columns" in parameters else f"{name}(x, 0.5)" if name == "power" else f"{name}(x)"


@pytest.mark.parametrize("name", STEPS)
class TestEveryStep:
    @pytest.fixture
    def shares(self, data):
        return data.assign(x=np.resize([0.1, 0.3, 0.35, 0.6, 0.9], len(data)))

    def test_a_row_does_not_depend_on_the_rows_beside_it(self, name, shares):
        fit = unbend.fit(shares, f"y ~ {written(name)}")
        assert_allclose(fit.predict(shares[3:5])["median"], fit.fitted_original[3:5])
        json.dumps(fit.to_dict(), allow_nan=False)

    def test_a_gap_gives_a_gap_unless_it_is_filled(self, name, shares):
        values = at(written(name), shares, x=[np.nan, 0.3], w=[1.0, 1.0])
        assert pd.isna(values).reshape(2, -1).all(axis=1).tolist() == [name != "impute", False]

    def test_gaps_teach_it_nothing(self, name, shares):
        gappy = pd.concat([shares, shares[:1].assign(x=np.nan)], ignore_index=True)
        assert learn(written(name), gappy)[0].step.learnt() == learn(written(name), shares)[0].step.learnt()

    @pytest.mark.filterwarnings("error")
    def test_a_constant_is_aliased_or_refused_by_name(self, name, shares):
        try:
            fit = unbend.fit(shares.assign(x=0.1), f"y ~ {written(name)}")
        except unbend.UnbendError as error:
            assert "`x`" in str(error)
        else:
            assert fit.coefficients[-1]["estimate"] is None


@pytest.mark.parametrize(
    ("name", "centre", "spread"),
    [
        ("center", 8.39285714, 1),
        ("scale", 8.39285714, 5.14474553),
        ("minmax", 1.5, 16.5),
        ("meannorm", 8.39285714, 16.5),
        ("unitnorm", 0, 36.4725924),
        ("robustscale", 7.5, 7.5),
    ],
)
def test_rescaling(data, name, centre, spread):
    assert_allclose(at(f"{name}(x)", data, x=[30.0]), (30 - centre) / spread)


@pytest.mark.parametrize(
    ("text", "below", "inside", "above"),
    [
        (
            "bs(x, df=4)",
            [-2.0684353, 0.234829354, -0.00956535047, 0],
            [0.579932851, 0.348657025, 0.055785124, 0],
            [-0.00944510035, 0.189576657, -1.30549599, 2.12536443],
        ),
        ("bs(x, df=3, degree=1)", [-0.625, 0, 0], [0.9, 0.1, 0], [0, -0.4, 1.4]),
        (
            "ns(x, df=3)",
            [0.167102757, -0.445607353, 0.278504595],
            [-0.0614774181, 0.571430691, -0.357044182],
            [-0.630612245, 0.481632653, 1.14897959],
        ),
        ("poly(x, 2)", [-0.506363208, 0.932139536], [-0.128997471, -0.164305342], [0.679643393, 1.26710413]),
    ],
)
def test_bases_are_those_of_r(data, text, below, inside, above):
    assert_allclose(at(text, data, x=[-1.0, 6, 21]), [below, inside, above], atol=1e-8)


@pytest.mark.parametrize("spline", ["bs", "ns"])
def test_ties_put_no_knot_on_the_boundary(data, spline):
    step = learn(f"{spline}(x, df=6)", data.assign(x=data.x.clip(5, 11)))[0].step
    assert 5 < min(step.knots) < max(step.knots) < 11


@pytest.mark.parametrize(("text", "expected"), [("boxcox(y)", -0.0752950), ("yeojohnson(y - 8)", 0.5585113)])
def test_a_predictor_is_made_normal_as_by_car(data, text, expected):
    assert unbend.fit(data, f"x ~ {text}").steps[0]["lambda"] == pytest.approx(expected, abs=1e-5)


def test_boxcox_is_the_textbook_value_unless_that_has_no_digits(data):
    assert_allclose(learn("boxcox(x, 2)", data)[1], (data.x**2 - 1) / 2)
    years = data.assign(x=data.x + 2000)
    fit = unbend.fit(years, "y ~ boxcox(x, -5)")
    assert fit.steps[0]["unit"] == 1000
    assert fit.summary["deviance"] == pytest.approx(unbend.fit(years, "y ~ I(x^-5)").summary["deviance"], rel=1e-9)


def test_pca_is_prcomp(data):
    feature, scores = learn("pca(x, w)", data)
    assert_allclose(feature.step.loadings, [[0.713834754, 0.700314176], [-0.700314176, 0.713834754]])
    assert_allclose(feature.step.variance_explained, [0.811045439, 0.188954561])
    assert_allclose(scores[0], [-6.32098933, 3.39949606])


@pytest.mark.parametrize(
    ("threshold", "expected"), [(0.2, "a z other other"), (3, "other z other other"), (0, "a z c z")]
)
def test_rare_and_unseen_levels_are_pooled(threshold, expected):
    seen = pd.DataFrame({"g": list("zzzzzzzaac")})
    assert list(at(f"other(g, {threshold})", seen, g=["a", "z", "c", "new"])) == expected.split()


def test_imputing_costs_no_rows(data):
    data.loc[0, ["x", "h"]] = None
    fit = unbend.fit(data, "y ~ log(impute(x)) + impute(h) + is.na(x)")
    assert fit.summary["nobs"] == len(data)
    assert [row["value"] for row in fit.steps] == [8, "lo"]
