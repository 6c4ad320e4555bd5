"""The Predict tab, against `unbend.fit`."""

import pandas as pd
import pytest

import unbend
from unbend.analysis.words import figure

MODEL = "log(mpg) ~ log(weight) + origin"


@pytest.fixture(scope="module")
def fit():
    return unbend.fit(unbend.example("auto"), MODEL)


def tiles(user):
    return user.page.locator(".tiles strong").all_inner_texts()


def test_typed_values_give_the_fits_numbers_and_flag_extrapolation(user, fit):
    user.open(data="auto", model=MODEL).click("Predict", "#header")
    user.type("weight", "3,000").choose("origin", "Japanese")
    row = fit.predict({"weight": [3000], "origin": ["Japanese"]}).iloc[0]
    intervals = [f"{figure(row[f'{kind}_low'])} to {figure(row[f'{kind}_high'])}" for kind in ("conf", "pred")]
    assert tiles(user) == [figure(row["median"]), figure(row["mean"]), *intervals]
    assert "Extrapolation" not in user.text("#tab")
    assert "Extrapolation: weight is outside" in user.type("weight", "9000").text("#tab")


def test_no_value_locks_the_tab(user):
    typical = tiles(user.open(data="auto", model=MODEL, tab="predict"))
    assert "not a number" in user.type("weight", "heavy").trouble
    assert "cannot take these values" in user.type("weight", "-5").text("#tab")
    assert tiles(user.click("Back to typical values")) == typical
    user.open(data="auto", model=MODEL, tab="predict", at={"weight": [1], "origin": "Mars"}, new="gone", goal="x")
    assert tiles(user) == typical and not user.trouble
    assert not user.click("Remove").state["new"]


def test_uploaded_rows_are_predicted_downloaded_and_kept_private(user, new_user, fit, tmp_path):
    new = pd.DataFrame({"mean": ["=1+1", "<b>b</b>"], "weight": [2500, 7000], "origin": ["European", "American"]})
    new.to_csv(path := tmp_path / "new.csv", index=False)
    expected = fit.predict(new)
    user.open(data="auto", model=MODEL, tab="predict").upload(path, "Upload rows")
    rows = [row.split("\t") for row in user.page.locator(".many tbody tr").all_inner_texts()]
    assert [row[3] for row in rows] == [*map(figure, expected["median"])]
    assert [row[-1] for row in rows] == ["", "extrapolated"]
    saved = pd.read_csv(user.download("Download CSV").path())
    assert saved["mean"].tolist() == ["'=1+1", "<b>b</b>"]
    assert saved["mean (model)"].tolist() == pytest.approx(expected["mean"].tolist())
    assert new_user().open(**user.state.values).page.locator(".many table").count() == 0


def test_working_backwards_and_then_forwards_gives_the_target(user):
    user.open(data="salary", model="log(salary) ~ years", tab="predict").type("Target salary", "100,000")
    assert tiles(user.click("Predict there"))[0] == "100,000"


def test_a_date_is_typed_as_a_date(user, tmp_path):
    days = pd.DataFrame({"day": pd.date_range("2024-01-01", periods=20), "sold": [n + n % 3 for n in range(20)]})
    days.to_csv(path := tmp_path / "days.csv", index=False)
    user.open().upload(path).type("Model", "sold ~ day").click("Predict", "#header")
    assert "2024-01-01 to 2024-01-20" in user.text(".form")
    assert "not a date" in user.type("day", "17").trouble
    expected = unbend.fit(days, "sold ~ day").predict({"day": ["2024-01-15"]})
    assert tiles(user.type("day", "2024-01-15"))[0] == figure(expected["mean"][0])
