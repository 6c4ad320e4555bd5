"""The tabs below the panels, against `unbend.fit`."""

import numpy as np
import pytest

import unbend
from unbend.analysis.words import figure, p_value
from unbend.components import details, predict
from unbend.scene.scene import Scene
from unbend.scene.state import State
from unbend.scene.workspace import Workspace
from unbend.server.store import Store


def cells(user, table=0):
    rows = user.page.locator("#details table").nth(table).locator("tbody tr")
    return [row.split("\t") for row in rows.all_inner_texts()]


def tabs(user):
    return user.page.locator("#details > .tabs button").all_inner_texts()


def test_leaving_out_the_most_influential_row_and_putting_it_back(user):
    model, gala = "Species ~ Area + Elevation", unbend.example("gala")
    whole, without = unbend.fit(gala, model), unbend.fit(gala, model, exclude=[16])
    user.open(data="gala", model=model)
    assert [row[:5] for row in cells(user)] == [
        [row["term"], *(figure(row[key]) for key in ("estimate", "std_error", "statistic")), p_value(row["p_value"])]
        for row in whole.coefficients
    ]
    assert f"F = {figure(whole.summary['statistic'])} on 2 and 27" in user.text("#details")
    user.click("Influence", "#details")
    assert cells(user)[0][:2] == ["Row 16: Isabela", figure(whole.points()["cooks_d"][15], 3)]
    user.click("Leave out row 16").click("Coefficients", "#details")
    assert [row[1:3] for row in cells(user)] == [
        [figure(new["estimate"]), figure(old["estimate"])]
        for new, old in zip(without.coefficients, whole.coefficients, strict=True)
    ]
    assert user.click("Influence", "#details").click("Put back row 16").state.out == ()


def test_each_tab_of_a_transformed_and_rescaled_model(user):
    auto, model = unbend.example("auto"), "log(mpg) ~ scale(weight) + horsepower"
    fit, plain = unbend.fit(auto, model), unbend.fit(auto, "log(mpg) ~ weight + horsepower")
    user.open(data="auto", model=model)
    assert not {"Classification", "Paths"} & set(tabs(user))
    assert "its curve is a median" in user.click("Meaning", "#details").text("#details")
    user.click("Checks", "#details")
    assert [row[1] for row in cells(user)] == [figure(test.statistic) for test in fit.tests.values()]
    assert cells(user, 1)[0][1] == figure(fit.vif[0]["gvif"], 3)
    assert user.click("Distributions", "#details").page.locator("#details canvas").count() == 5
    assert "the fit did not" in user.click("Steps", "#details").text("#details")
    assert cells(user, 1)[1][1:] == [figure(each.coefficients[1]["estimate"]) for each in (plain, fit)]
    user.click("Matrix", "#details")
    assert user.text("#details .solved > div").split() == [figure(row["estimate"]) for row in fit.coefficients]


def test_the_threshold_moves_the_confusion_table(user):
    model = "am ~ wt using binomial(logit)"
    fit = unbend.fit(unbend.example("mtcars"), model)
    user.open(data="mtcars", model=model).click("Classification", "#details")
    assert f"{fit.summary['auc']:.3f}" in user.text("#details")
    user.page.get_by_role("slider", name="Threshold").press("End")
    user.page.wait_for_url("**threshold=0.99*")
    called = fit.fitted_original >= 0.99
    assert [row[1:] for row in cells(user.settle())] == [
        [str((side & (fit.y == truth)).sum()) for side in (called, ~called)] for truth in (1, 0)
    ]


def test_a_lasso_says_why_it_has_no_tests_and_its_paths_set_the_penalty(user):
    user.open(data="mtcars", model="mpg ~ wt + hp + qsec using lasso")
    assert "would mislead" in user.text("#details")
    user.click("Paths", "#details").page.get_by_role("img", name="Coefficient paths").click()
    assert "using lasso(" in user.settle().model


def test_a_long_table_of_coefficients_is_paged(user):
    user.open(data="auto", model="mpg ~ factor(year) * poly(weight, 3)")
    assert len(cells(user)) == 40
    assert len(cells(user.click("Show all 52"))) == 52


@pytest.mark.parametrize(
    "model",
    [
        "mpg ~ 1",
        "I(2 * wt) ~ wt",
        "1/mpg ~ 0 + am",
        "boxcox(mpg) ~ wt * factor(cyl) + I(2 * wt)",
        "mpg ~ power(hp) + ns(wt, 3) + impute(disp) + other(carb, 0.2)",
        "mpg ~ wt using ols(weights=1/hp)",
        "mpg ~ wt + hp using robust",
        "mpg ~ scale(wt) + hp using ridge(0)",
        "mpg ~ wt using curve(exponential)",
        "carb ~ hp using poisson",
        "vs ~ pca(wt, qsec, drat, k=1) using binomial",
    ],
)
def test_every_tab_renders_for_an_odd_model(model, tmp_path):
    """Without the browser, which would take a second for each."""
    blank = Scene(State(), Workspace(Store(tmp_path)), "someone")
    with np.errstate(all="ignore"):
        for key in details.TABS:
            scene = blank.at(State().changed(data="mtcars", model=model, out="3", details=key))
            assert details.details(scene)[1].children[0]
        assert predict.tab(scene)
