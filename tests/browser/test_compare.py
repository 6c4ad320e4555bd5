"""The Compare tab, as a user drives it. Its numbers are held to those of the Python API."""

import pytest

import unbend
from unbend.analysis.comparing.sweep import sweep

LINE, CURVE, LOGS = "mpg ~ horsepower", "mpg ~ poly(horsepower, 2)", "log(mpg) ~ log(horsepower)"
MEASURES = ("cv_rmse", "cv_mae", "aic_original", "bic_original", "r_squared_original", "concordance")


def number(text):
    return float(text.split()[0].replace(",", "").replace("−", "-").rstrip("%"))


def cells(user, table):
    rows = user.page.locator(f"{table} tbody tr")
    return rows.evaluate_all("rows => rows.map(row => [...row.cells].map(cell => cell.innerText))")


def board(user):
    names = user.page.locator(".leaderboard .opener").all_inner_texts()
    return {name: row[1:] for name, row in zip(names, cells(user, ".leaderboard"), strict=True)}


def row_of(model):
    return f".leaderboard tr:has(.opener:text-is('{model}'))"


def test_pinned_models_are_ranked_tested_reopened_and_unpinned(user):
    user.open(data="auto", model=CURVE).click("Pin").type("Model", LOGS).click("Pin").type("Model", LINE)
    user.click("Compare (2)")
    expected, shown = unbend.compare(unbend.example("auto"), [LINE, CURVE, LOGS]).to_dict(), board(user)
    assert list(shown) == [each["model"] for each in sorted(expected["models"], key=lambda each: each["rank"])]
    for each in expected["models"]:
        rmse, mae, coverage, aic, bic, r_squared, concordance = map(number, shown[each["model"]][:7])
        assert [rmse, mae, aic, bic, r_squared, concordance] == pytest.approx(
            [each[key] for key in MEASURES],
            rel=1e-3,
        )
        assert coverage == round(100 * each["cv_coverage"])
    assert "current" in user.text(row_of(LINE)) and "bends" in user.text(row_of(LINE))
    ((_, _, test, p_value, _),) = cells(user, ".nested")
    assert number(test.split("=")[1]) == pytest.approx(expected["f_tests"][0]["statistic"], rel=1e-3)
    assert p_value == "< 0.0001"
    assert user.page.locator(".multiples canvas").count() == 6

    user.click("Pin", row_of(LINE)).click("Pinned", row_of(CURVE))
    assert user.state.pins == [LOGS, LINE] and set(board(user)) == {LOGS, LINE}
    assert user.click(LOGS).model == LOGS and not user.state["tab"]


def test_without_pins_the_straight_line_stands_in(user):
    user.open(data="auto", model=LOGS, tab="compare")
    assert set(board(user)) == {LINE, LOGS} and "press Pin" in user.text("#tab")
    assert list(board(user.open(data="auto", model=LINE, tab="compare"))) == [LINE]
    assert user.click("Suggest models").page.locator(".suggestion").count()


def test_a_share_or_a_second_file_is_the_test_set(user, tmp_path):
    auto, path = unbend.example("auto"), tmp_path / "later.csv"
    auto.frame.tail(50).to_csv(path, index=False)

    def check(holdout):
        expected = unbend.compare(auto, [LOGS, LINE], holdout=holdout).to_dict()
        assert f"{expected['test_nobs']} other rows" in user.text("#tab")
        for each in expected["models"]:
            assert number(board(user)[each["model"]][3]) == pytest.approx(each["test_rmse"], rel=1e-3)

    user.open(data="auto", model=LOGS, tab="compare").choose("Test set", "0.2")
    check(0.2)
    user.upload(path, "Upload a test set")
    check(path)
    auto.frame[["mpg", "weight"]].to_csv(path, index=False)
    user.upload(path, "Upload a test set")
    assert "No test was made" in user.text(".compare .notice") and len(board(user)) == 2


def test_stale_pins_and_keys_do_not_lock_the_tab(user):
    stale = ["mpg ~ <b>gone</b>", "mpg ~ gone", "weight ~ horsepower"]
    user.open(data="auto", tab="compare", pins=[*stale, LOGS], test="gone", along="gone", compare="gone")
    shown = board(user)
    assert not user.trouble and list(shown) == [LOGS, LINE, *stale]
    assert "no column" in shown[stale[1]][0] and "explains weight, not mpg" in shown[stale[2]][0]
    assert stale[1] not in user.click("Pinned", row_of(stale[1])).state.pins
    user.open(data="auto", model="mpg ~ factor(origin)", tab="compare", compare="degrees", degrees="many")
    assert "numeric predictor" in user.text(".compare .notice") and not user.trouble


def test_a_probability_is_not_ranked_against_a_density(user):
    counts = "Species ~ log(Area) using poisson(log)"
    user.open(data="gala", model="Species ~ log(Area)", tab="compare", pins=[counts])
    assert "probability" in board(user)[counts][3]
    assert user.page.locator(".leaderboard td.best:is(:nth-child(5), :nth-child(6))").count() == 0


def test_degrees_are_swept_followed_beyond_the_data_and_used(user):
    user.open(data="auto", model=LINE, tab="compare").click("Degrees").choose("Up to degree", "4")
    expected = sweep(unbend.example("auto"), LINE, degree=4).to_dict()
    for row, each in zip(cells(user, ".degrees"), expected["degrees"], strict=True):
        assert [*map(number, row[1:3])] == pytest.approx([each["rmse_original"], each["cv_rmse"]], rel=1e-3)
        assert row[5] == (f"F = {each['statistic']:.2f}" if each["statistic"] else "–")

    def reach():
        return user.page.locator(".compare .plot").first.evaluate("plot => plot.view.x[1]")

    assert reach() < 250
    user.click("Beyond the data")
    assert reach() > 300
    assert user.click(f"Use degree {expected['degree']}").model == expected["degrees"][expected["degree"] - 1]["model"]


def test_stepwise_shows_its_path_and_hands_over_its_model(user):
    user.open(data="mtcars", tab="compare").click("Stepwise").click("BIC")
    expected = unbend.step(unbend.example("mtcars"), user.state["model"], "bic")
    values = [number(row[2]) for row in cells(user, ".path")]
    assert values == pytest.approx([move.value for move in expected.path], abs=0.051)
    assert "p-values flatter" in user.text(".compare .notice")
    assert user.click("Pin").state.pins == [str(expected.spec)]
    assert user.click("Open in Explore").model == str(expected.spec)


def test_a_phone_does_not_scroll_sideways(new_user):
    user = new_user(viewport={"width": 390, "height": 800}).open(data="mtcars", tab="compare")
    for view in ("Degrees", "Stepwise", "Models"):
        assert user.click(view).page.evaluate("document.documentElement.scrollWidth") == 390
        assert user.page.locator("#tab :not(.plot) > canvas").count() == 0
