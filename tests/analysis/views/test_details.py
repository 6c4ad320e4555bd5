"""What the tabs below the panels draw, against the textbook formulas."""

import numpy as np
import pandas as pd
import pytest
import scipy

import unbend
from unbend.analysis.views import readings
from unbend.analysis.views.histograms import changed_predictors, histogram
from unbend.analysis.views.influence import contour, most_influential, pulling_residuals
from unbend.analysis.views.normal_equations import condition_numbers, normal_equations


def auto(model):
    return unbend.fit(unbend.example("auto"), model)


@pytest.mark.parametrize("method", ["ols", "ols(weights=1/weight)", "robust", "gamma(log)"])
def test_a_row_lies_on_the_contour_of_its_own_cooks_distance(method):
    solution = auto(f"mpg ~ horsepower + origin using {method}").solution
    top = most_influential(solution, 3)
    assert top.tolist() == np.argsort(-solution.cooks)[:3].tolist()
    _, sizes = contour(solution.cooks[top[0]], solution.rank, solution.leverage[top[0]])
    assert pulling_residuals(solution)[top[0]] == pytest.approx(np.copysign(sizes[-1], solution.errors[top[0]]))
    if method.startswith("ols"):
        assert pulling_residuals(solution) == pytest.approx(solution.standardised)


@pytest.mark.parametrize("weighted", [False, True])
def test_the_normal_equations_are_those_of_the_design_and_the_estimates_solve_them(weighted):
    fit = auto("boxcox(mpg, 0.5) ~ year + I(2 * year) + origin" + " using ols(weights=cylinders)" * weighted)
    problem = fit.solution.problem
    x = problem.design.matrix(fit.rows)[:, problem.design.kept]
    weights = fit.rows["cylinders"] if weighted else np.ones(len(x))
    found = normal_equations(problem, 10)
    assert found.names == ["(Intercept)", "year", "originEuropean", "originJapanese"]
    assert found.products == pytest.approx(x.T * weights @ x)
    assert found.right == pytest.approx(x.T * weights @ (2 * (np.sqrt(fit.y) - 1)))
    assert found.products @ fit.solution.estimates[problem.design.kept] == pytest.approx(found.right)
    assert condition_numbers(problem)[0] == pytest.approx(np.linalg.cond(x * np.sqrt(weights)[:, None]))


def test_orthogonal_columns_give_exact_zeros():
    products = normal_equations(auto("mpg ~ poly(weight, 3)").solution.problem, 10).products
    assert np.count_nonzero(products) == 4


@pytest.mark.parametrize("values", [np.arange(100.0) ** 2, np.arange(5.0).repeat(3), 1e15 + np.arange(90.0) ** 2])
def test_a_histogram_counts_every_known_row(values):
    found = histogram(np.append(values, np.nan))
    assert found.counts.sum() == len(values)
    assert found.skewness == pytest.approx(scipy.stats.skew(values - values.min()), abs=1e-9)


def test_a_constant_has_one_bar():
    assert histogram(np.full(7, 3.0)).counts.tolist() == [7]


def test_only_predictors_that_become_one_other_column_have_a_before_and_after():
    fit = auto("mpg ~ poly(log(weight), 2) + scale(year) + ns(horsepower, 3) + factor(cylinders) + origin")
    assert [str(feature.node) for _, feature in changed_predictors(fit)] == ["log(weight)", "scale(year)"]


def test_a_test_without_a_result_says_why():
    x = np.arange(6_000.0)
    frame = pd.DataFrame({"x": x, "line": 2 * x, "y": x + np.sin(x)})
    assert "5,000 rows" in readings.reading_of_test(unbend.fit(frame, "y ~ x"), "shapiro_wilk")
    assert "perfect" in readings.reading_of_test(unbend.fit(frame, "line ~ x"), "breusch_pagan")
    assert "predictor" in readings.reading_of_test(unbend.fit(frame, "y ~ 1"), "breusch_pagan")


def test_a_vif_is_judged_per_column():
    assert [readings.reading_of_vif(16, df) for df in (1, 2)] == ["severe overlap", "fine"]
