import re

import pandas as pd
import pytest

import unbend


def agrees(user, table):
    """The page shows the API's numbers for the model text that it shows."""
    state = user.state
    summary = unbend.fit(table, user.model, state["where"], state.out).summary
    assert user.trouble == ""
    assert user.figure("rmse_original") == pytest.approx(summary["rmse_original"], rel=1e-3)
    return user.model


def test_it_opens_on_an_example_and_fits_the_window(user):
    user.open()
    assert agrees(user, unbend.example("salary")) == "salary ~ years"
    assert user.page.locator(".panel canvas.trace").count() == 4
    strip = user.page.locator("#details .tabs").first.bounding_box()
    assert strip["y"] + strip["height"] <= 901


def test_each_control_writes_the_model_text(user):
    auto = unbend.example("auto")
    user.open().choose("Table", "auto")
    assert agrees(user.click("log"), auto) == "log(mpg) ~ horsepower"
    assert agrees(user.click("Log of horsepower"), auto) == "log(mpg) ~ log(horsepower)"
    assert agrees(user.choose("Degree of horsepower", "3"), auto) == "log(mpg) ~ poly(log(horsepower), 3)"
    user.click("More options for horsepower").choose("Curve in horsepower", "raw").click("Log of horsepower")
    assert agrees(user, auto) == "log(mpg) ~ poly(horsepower, 3, raw=TRUE)"
    user.choose("Degree of horsepower", "1").choose("Predictor", "origin").choose("Interaction", "horsepower:origin")
    assert agrees(user, auto) == "log(mpg) ~ horsepower + origin + horsepower:origin"
    user.click("Build a filter").choose("Column to filter on", "cylinders").choose("Where it…", "cylinders != 3")
    assert user.state["where"] == "cylinders != 3"
    agrees(user.choose("Colour by", "origin"), auto)
    assert user.text("#panel-fit .legend").split() == ["American", "European", "Japanese"]
    assert agrees(user.click("Remove origin").choose("Response", "weight"), auto) == "weight ~ horsepower"


def test_the_model_text_sets_the_controls(user):
    user.open(data="auto").type("Model", "sqrt(mpg) ~ poly(log(weight), 2)")
    assert user.text("[data-live=lambda-slider]") == "0.50"
    assert user.page.get_by_label("Degree of weight").input_value() == "2"
    assert user.page.get_by_label("Log of weight").get_attribute("aria-pressed") == "true"


def test_a_wrong_model_points_at_the_place_and_keeps_the_picture(user):
    picture = user.open(data="auto").page.locator("#panel-fit .plot").get_attribute("data-figure")
    user.type("Model", "mpg ~ wieght")
    assert "Did you mean weight?" in user.trouble
    assert user.text("#trouble mark") == "wieght"
    assert (user.model, user.state["model"]) == ("mpg ~ wieght", "mpg ~ horsepower")
    assert user.page.locator("#panel-fit .plot").get_attribute("data-figure") == picture
    assert agrees(user.click("mpg ~ weight", "#trouble"), unbend.example("auto")) == "mpg ~ weight"


def test_a_broken_link_opens_what_it_can(user):
    user.open(data="auto", model="mpg ~ nothing", tab="no such tab", colour="none such")
    assert "no column" in user.trouble
    assert user.model == "mpg ~ horsepower"
    assert "not available" in user.open(data="0" * 36).trouble


def test_reload_and_back_restore_the_view(user):
    user.open(data="cars").click("log").click("Both")
    user.page.reload()
    user.page.wait_for_selector("#panel-fit .plots.of-2 .trace")
    assert user.settle().model == "log(dist) ~ speed"
    user.page.go_back()
    user.page.go_back()
    assert user.settle().model == "dist ~ speed"


def test_zeros_get_ways_out_as_buttons(user, tmp_path):
    table = pd.DataFrame(
        {"id": range(1, 11), "dose": [1, 2, 3, 4, 5, 6, 7, 8, 9, None], "count": [0, 1, 0, 3, 4, 9, 12, 25, 41, 60]}
    )
    table.to_csv(tmp_path / "counts.csv", index=False)
    user.open().upload(tmp_path / "counts.csv")
    assert user.model == "count ~ dose"
    assert "1 row not used" in user.text("#notices")
    assert "2 zeros" in user.click("log").trouble
    assert agrees(user.click("log1p(count)", "#trouble"), table) == "log1p(count) ~ dose"
    assert agrees(user.click("boxcox(count, shift=1)", "#response"), table) == "boxcox(count, shift=1) ~ dose"


def test_a_row_is_named_marked_left_out_and_put_back(user):
    gala = unbend.example("gala")
    user.open(data="gala", model="Species ~ Area")
    row = int(gala.frame["Area"].idxmax()) + 1
    user.page.mouse.move(*user.point(row))
    user.page.wait_for_selector(f"#tooltip:has-text('Row {row}: Isabela')")
    user.page.mouse.click(*user.point(row))
    user.settle()
    for panel in ("fit", "residuals", "qq"):
        x, y = user.point(row, panel)
        colour = user.page.locator(f"#panel-{panel} canvas").evaluate(
            """(canvas, [x, y]) => {
                const { left, top } = canvas.getBoundingClientRect();
                return [...canvas.getContext("2d").getImageData(x - left - 3, y - top - 3, 7, 7).data].join();
            }""",
            [x, y],
        )
        assert "196,22,138,255" in colour

    agrees(user.click("Leave out", "#selection"), gala)
    assert user.state.out == (row,)
    assert re.search(
        r"1 row left out.*coefficient of Area from 0\.082 to 0\.\d+ and the best λ from", user.text("#notices")
    )
    assert user.click("Put back", "#notices").state.out == ()


def test_a_box_selects_many_rows(user):
    user.open(data="parabola")
    frame = unbend.example("parabola").frame
    box, (x, _) = (
        user.page.locator("#panel-fit .plot").bounding_box(),
        user.point(int(frame["x"].nsmallest(5).index[-1]) + 1),
    )
    user.page.mouse.move(box["x"] + 2, box["y"] + 2)
    user.page.mouse.down()
    user.page.mouse.move(x + 1, box["y"] + box["height"], steps=4)
    user.page.mouse.up()
    assert set(user.click("Leave out", "#selection").state.out) == set(frame["x"].nsmallest(5).index + 1)


def test_names_stay_text(user, tmp_path):
    names = ["<img src=x onerror=alert(1)>", 'a"b', "<b>y</b>"]
    pd.DataFrame({name: [1, 2, 4, 3, 7, 9.5 + place] for place, name in enumerate(names)}).to_csv(
        tmp_path / "odd.csv", index=False
    )
    user.open().upload(tmp_path / "odd.csv").click("Options for all predictors").click("Add all columns")
    assert user.trouble == ""
    assert user.page.locator("main img, main b").count() == 0
    assert all(
        name in user.page.locator("#response, #predictors").evaluate_all("all => all.map(e => e.textContent).join()")
        for name in names
    )


def test_a_lost_server_is_reported_and_the_page_recovers(user):
    user.open()
    user.page.route("**/_dash-update-component*", lambda route: route.abort())
    assert "did not answer" in user.click("log").trouble
    user.errors.clear()
    user.page.unroute("**/_dash-update-component*")
    assert agrees(user.click("log"), unbend.example("salary")) == "log(salary) ~ years"


def test_presenting(user):
    size = lambda: user.page.evaluate("parseFloat(getComputedStyle(document.body).fontSize)")  # noqa: E731
    small = user.open() and size()
    assert user.click("Projector mode") and size() > 1.25 * small
    user.click("Enlarge: Residuals")
    assert user.page.locator(".panel:visible").count() == 1
    user.click("Light or dark").page.reload()
    user.page.wait_for_selector(":root[data-theme=dark][data-large=residuals] #panel-residuals .trace")


def test_every_control_has_a_name_and_a_phone_needs_no_sideways_scroll(new_user):
    user = new_user(viewport={"width": 390, "height": 844}, has_touch=True)
    for tab in ("", "compare", "predict", "data", "lessons"):
        user.open(data="auto", model="log(mpg) ~ weight + origin", more="x:weight", tab=tab)
        assert user.page.evaluate("document.documentElement.scrollWidth") <= 390
        unnamed = (
            "all => all.filter(e => !(e.ariaLabel || (e.matches('button') && e.textContent))).map(e => e.outerHTML)"
        )
        assert user.page.locator("button, select, textarea, [role=slider], [role=img]").evaluate_all(unnamed) == []


def test_a_stray_zero_can_be_left_out_and_every_tab_says_so(user, tmp_path):
    table = pd.DataFrame({"x": range(1, 13), "y": [1.2, 2.1, 0, 4.4, 6, 7.9, 11, 15, 19, 28, 36, 51]})
    table.to_csv(tmp_path / "slip.csv", index=False)
    user.open().upload(tmp_path / "slip.csv").click("log").click("Leave out row 3", "#trouble")
    assert (agrees(user, table), user.state.out) == ("log(y) ~ x", (3,))
    for tab in ("Compare", "Predict", "Data"):
        assert "1 row left out (3)" in user.click(tab, "#header").text("#tab")


def test_coefficients_in_other_units_are_not_compared(user):
    user.open(data="auto", model="mpg ~ poly(horsepower, 2)", out="1,2,3")
    assert "moves the fitted mpg by up to" in user.text("#notices")
    assert "Not in the same units" in user.text("#details")


def test_quick_hands_get_what_they_meant(user):
    user.open(data="auto").page.get_by_role("textbox", name="Model", exact=True).fill("mpg ~ weight + year")
    assert user.click("Pin").state.pins == ["mpg ~ weight + year"]
    user.click("Influence").page.locator("#details [data-action=leave_out]").first.dblclick(delay=150)
    assert len(user.settle().state.out) == 1
    assert "takes one predictor" in user.choose("Method", "curve(power)").trouble
    assert user.click("Dismiss").choose("Response", "horsepower").state.pins == ["mpg ~ weight + year"]
