"""Each family of remedies, reached with the mouse alone."""

import re

import pytest

import unbend


def fitted(user):
    """The model on the page, once its four panels and its figures have been checked."""
    assert user.trouble == ""
    assert user.page.locator(".panel:has(canvas.trace)").count() == 4
    summary = unbend.fit(unbend.example(user.state["data"]), user.model).summary
    assert user.figure("rmse_original") == pytest.approx(summary["rmse_original"], rel=1e-3)
    return user.model


def test_rescaling_changes_the_coefficients_and_not_the_fit(user):
    user.open(data="mtcars", model="mpg ~ wt + hp")
    r_squared, equation = user.figure("r_squared"), user.text("#details")
    user.click("More options for wt").type("Multiply wt by", "453.6").type("Add to wt", "-1000")
    assert fitted(user) == "mpg ~ I(wt * 453.6 - 1000) + hp"
    user.click("Options for all predictors")
    for name in ("center", "scale", "minmax", "meannorm", "unitnorm", "robustscale"):
        assert fitted(user.choose("Rescale all predictors", name)) == f"mpg ~ {name}(wt * 453.6 - 1000) + {name}(hp)"
        assert user.figure("r_squared") == r_squared
    assert user.text("#details") != equation


def test_feature_steps(user):
    user.open(data="auto").click("More options for horsepower")
    for name in ("boxcox", "yeojohnson", "power"):
        assert fitted(user.choose("Transform horsepower", name)) == f"mpg ~ {name}(horsepower)"
    assert "power of horsepower" in user.text("#panel-profile h2")
    assert fitted(user.slide(1 / 3, "#power-0")) == "mpg ~ power(horsepower, -1)"
    user.choose("Transform horsepower", "")
    assert fitted(user.choose("Curve in horsepower", "bs")) == "mpg ~ bs(horsepower, df=4)"
    assert fitted(user.choose("Curve in horsepower", "ns").slide(5 / 19, "#df-0")) == "mpg ~ ns(horsepower, df=6)"
    assert fitted(user.choose("Gaps in horsepower", "1")) == "mpg ~ ns(impute(horsepower), df=6)"
    user.click("Facets and smoothers").choose("Facet by", "origin").choose("Smoother on the data", "robust")
    assert user.page.locator("#panel-fit .trace").count() == 3


def test_pooling_and_pca(user):
    user.open(data="ames").choose("Predictor", "Neighborhood").click("More options for Neighborhood")
    assert fitted(user.choose("Rare levels of Neighborhood", "0.05")).endswith("other(Neighborhood, 0.05)")
    user.open(data="cells").click("Options for all predictors").click("PCA").choose("Components to keep", "1")
    assert fitted(user) == "class ~ pca(scale(area), scale(perimeter), k=1) using binomial(logit)"
    assert "ROC" in user.text("#panel-profile h2")


@pytest.mark.parametrize(
    ("data", "methods"),
    [
        (
            "milk",
            [
                "gaussian(log)",
                "gamma(log)",
                "gamma(inverse)",
                "quasibinomial(logit)",
                "curve(wood)",
                "robust",
                "ols(se=hc3)",
            ],
        ),
        ("gala", ["poisson(log)", "negbin(log)", "ridge", "elasticnet", "lasso"]),
        ("cells", ["binomial(probit)"]),
    ],
)
def test_methods(user, data, methods):
    user.open(data=data)
    for method in methods:
        assert fitted(user.choose("Method", method)).endswith(f"using {method}")
        assert user.page.get_by_label("Method", exact=True).input_value() == method


def test_weights_penalty_and_a_formula_of_ones_own(user):
    assert fitted(user.open(data="salary").click("Weights").choose("Weights", "1/years")).endswith(
        "ols(weights=1/years)"
    )
    user.open(data="mtcars").choose("Method", "lasso").slide(0.9, "#penalty-slider")
    assert re.search(r"using lasso\([\d.]+\)$", fitted(user))
    user.open(data="milk").choose("Method", "curve(wood)").choose("Method", "typed")
    assert fitted(user).startswith("fat ~ a * week^b * exp(-c * week) using curve(a=")


def test_a_line_that_leaves_the_range_offers_three_ways_out(user):
    user.open(data="milk", where="week >= 10")
    assert user.page.locator("#notices button").count() == 3
    assert "median" in user.text("#notices")
    user.click(re.compile("using quasibinomial"), "#notices")
    assert "never negative" not in user.text("#notices")
