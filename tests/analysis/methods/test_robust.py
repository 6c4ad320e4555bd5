import numpy as np
import pandas as pd
import pytest

import unbend


@pytest.mark.parametrize(
    ("method", "from_rlm"),
    [
        ("robust", [36.58382, -3.8800931, -0.029278834, 1.4380049, 0.56910244, 0.008121634, 2.0055243]),
        ("robust(weights=1/cyl)", [37.350804, -4.0451628, -0.030522684, 1.4372715, 0.62865812, 0.00928083, 0.8460262]),
    ],
)
def test_estimates_errors_and_spread_agree_with_r(method, from_rlm):
    fit = unbend.fit(unbend.example("mtcars"), f"mpg ~ wt + hp using {method}")
    got = [row[key] for key in ("estimate", "std_error") for row in fit.coefficients]
    assert [*got, fit.summary["sigma"]] == pytest.approx(from_rlm)
    assert fit.summary["aic"] is None


def test_an_exact_line_with_one_wild_row_has_no_errors_and_says_so():
    x = np.arange(20.0)
    fit = unbend.fit(pd.DataFrame({"x": x, "y": np.where(x == 7, 500, 1 + 2 * x)}), "y ~ x using robust")
    assert [row["estimate"] for row in fit.coefficients] == pytest.approx([1, 2], abs=1e-5)
    assert fit.coefficients[1]["std_error"] is None
    assert fit.findings[0].code == "robust_collapsed"


def test_the_influence_guide_keeps_the_spike_of_a_long_table():
    x, y = np.random.default_rng(0).normal(size=(2, 10_000))
    x[4321], y[4321] = 40, 40
    guide = unbend.fit(pd.DataFrame({"x": x, "y": y}), "y ~ x").solution.guide()
    assert guide.x[guide.y.argmax()] == 4322
