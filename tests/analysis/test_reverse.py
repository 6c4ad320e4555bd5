import json

import numpy as np
import pandas as pd
import pytest

import unbend
from unbend.analysis.reverse import reverse
from unbend.analysis.rows import Rows

rng = np.random.default_rng(0)
x, noise = np.linspace(1, 10, 80), rng.normal(size=80)
DATA = pd.DataFrame({"x": x, "y": np.exp(0.3 * x + 0.1 * noise), "arch": 30 - (x - 5) ** 2 + noise, "noise": noise})
DATA = DATA.assign(yes=(x + 2 * noise > 5) * 1, g=["a", "b"] * 40)


@pytest.mark.parametrize(
    "model",
    [
        "y ~ x",
        "log(y) ~ log(x)",
        "1/y ~ I(1/x)",
        "boxcox(y) ~ ns(x, df=3)",
        "y ~ x using gamma(log)",
        "y ~ x using curve(exponential)",
        "y ~ x using ols(weights=1/x)",
    ],
)
def test_the_curve_and_its_band_meet_y_there(model):
    fit = unbend.fit(DATA, model)
    (found,) = (each for each in reverse(fit, 4).crossings if not each.extrapolated)
    assert fit.response.inverse(fit.solution.center(Rows({"x": np.array([found.x])}))) == pytest.approx(4)
    assert fit.predict({"x": [found.low]}).pred_high[0] == pytest.approx(4)
    assert found.high is None or fit.predict({"x": [found.high]}).pred_low[0] == pytest.approx(4)


def test_a_parabola_has_two_answers_or_none():
    fit = unbend.fit(DATA, "arch ~ poly(x, 2)")
    result = json.loads(json.dumps(reverse(fit, 10).to_dict(), allow_nan=False))
    assert [each["x"] for each in result["solutions"]] == pytest.approx([5 - 20**0.5, 5 + 20**0.5], abs=0.1)
    assert [each["extrapolated"] for each in result["solutions"]] == [True, False]
    assert "does not reach" in reverse(fit, 40).message


def test_a_pole_is_not_an_answer():
    assert [each.x > 0 for each in reverse(unbend.fit(DATA, "y ~ I(1/x)"), 4).crossings] == [True]


def test_a_weak_slope_leaves_the_interval_open():
    (found,) = reverse(unbend.fit(DATA, "noise ~ x"), noise.mean()).crossings
    assert (found.low, found.high) == (None, None)


def test_a_chance_is_found_with_the_confidence_band():
    result = reverse(unbend.fit(DATA, "yes ~ x using binomial(logit)"), 0.5)
    (found,) = result.crossings
    assert result.band == "confidence" and found.low < 5 < found.high


@pytest.mark.parametrize(
    ("model", "y", "words"),
    [
        ("y ~ x + arch", 4, "one predictor"),
        ("y ~ g", 4, "categories"),
        ("log(y) ~ x", -1, "no value"),
        ("y^2 ~ x", -1, "no value"),
        ("y ~ x", np.nan, "no value"),
    ],
)
def test_refusals(model, y, words):
    with pytest.raises(unbend.UnbendError, match=words):
        reverse(unbend.fit(DATA, model), y)
