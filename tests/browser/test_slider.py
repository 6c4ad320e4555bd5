import re

import numpy as np
import pytest

import unbend

PIXELS = """() => [...document.querySelectorAll('.panel canvas')].map(canvas =>
    btoa([...canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height).data]
        .filter((_, i) => i % 4 == 3).map(alpha => String.fromCharCode(alpha)).join('')))"""


def pictures(user):
    from base64 import b64decode

    return [np.frombuffer(b64decode(each), np.uint8).astype(int) for each in user.page.evaluate(PIXELS)]


def with_frames(user, **state):
    user.open(**state).page.locator("#lambda-slider").hover()
    user.page.wait_for_selector("#lambda-slider.ready")
    return user


@pytest.mark.parametrize(
    "state",
    [
        {"data": "salary", "model": "boxcox(salary, 0.8) ~ years"},
        {"data": "auto", "model": "log(mpg) ~ poly(weight, 2) + origin", "colour": "origin", "scale": "both"},
        {"data": "ames", "model": "yeojohnson(Sale_Price, 0.5) ~ Gr_Liv_Area using ols(se=hc3)", "out": "3,4"},
    ],
    ids=lambda state: state["data"],
)
def test_a_dragged_frame_is_the_exact_picture(user, state):
    with_frames(user, **state)
    before, requests = pictures(user), []
    user.page.on("request", lambda request: requests.append(request.url))
    user.slide(0.425, release=False)
    dragged, figures = pictures(user), [user.figure(key) for key in ("r_squared", "rmse_original", "aic_original")]
    assert requests == []
    assert user.text("[data-live=lambda-slider]") == "−0.30"

    user.page.mouse.up()
    user.settle()
    assert re.match(r"\w+\(\w+, -0\.3\) ~", user.model)
    for old, frame, exact in zip(before, dragged, pictures(user), strict=True):
        assert np.abs(frame - exact).sum() < 0.02 * np.abs(old - exact).sum()
    summary = unbend.fit(unbend.example(state["data"]), user.model, exclude=user.state.out).summary
    assert figures == pytest.approx([summary[key] for key in ("r_squared", "rmse_original", "aic_original")], rel=1e-3)


def test_a_method_without_frames_follows_the_hand_through_the_server(user):
    user.open(data="salary", model="salary ~ years using robust")
    user.slide(0.625, release=False)
    assert user.model == "boxcox(salary, 0.5) ~ years using robust"
    user.page.mouse.up()


def test_a_slow_link_ends_on_the_newest_value_with_one_step_of_history(user):
    user.open(data="salary", model="salary ~ years using robust")
    link = user.page.context.new_cdp_session(user.page)
    link.send("Network.enable")
    link.send(
        "Network.emulateNetworkConditions",
        {"offline": False, "latency": 200, "downloadThroughput": -1, "uploadThroughput": -1},
    )
    box = user.page.locator("#lambda-slider").bounding_box()
    user.slide(0.7, release=False)
    user.page.mouse.move(box["x"] + 0.25 * box["width"], box["y"] + 10, steps=25)
    user.page.mouse.up()
    assert user.settle().model == "boxcox(salary, -1) ~ years using robust"
    user.page.go_back()
    assert user.settle().model == "salary ~ years using robust"


def test_keys_marks_buttons_and_the_profile_all_set_lambda(user):
    user.open(data="gala", model="Species ~ Elevation + Adjacent")
    peak = unbend.fit(unbend.example("gala"), "boxcox(Species) ~ Elevation + Adjacent").peak
    user.page.get_by_role("slider").press("ArrowLeft")
    assert user.settle().model.startswith("boxcox(Species, 0.95)")
    assert user.click("√y").model.startswith("boxcox(Species, 0.5)")
    assert user.click(re.compile("^Best")).model.startswith("boxcox(Species) ~")
    assert user.text("[data-live=lambda-slider]") == f"{peak.estimate:.2f}"
    user.click(re.compile("^Suggested"))
    assert unbend.fit(unbend.example("gala"), user.model).response.family.lambda_ == peak.suggested

    plot = user.page.locator("#panel-profile .plot")
    x = plot.evaluate("({view}) => view.left + (-1 - view.x[0]) / (view.x[1] - view.x[0]) * (view.right - view.left)")
    plot.click(position={"x": x, "y": 60})
    assert user.settle().figure("lambda-slider") == pytest.approx(-1, abs=0.02)


def test_the_range_can_be_changed(user):
    user.open(data="salary").click("More options for the response").type("Lowest λ on the slider", "-0.5")
    assert user.type("Highest λ on the slider", "0.5").slide(0.8).model == "boxcox(salary, 0.3) ~ years"
    assert "must run upwards" in user.type("Highest λ on the slider", "-3").trouble


def test_play_sweeps_lambda_and_stops_where_it_is(user):
    with_frames(user, data="salary").click("Sweep λ")
    user.page.wait_for_function("document.querySelector('[role=slider]').ariaValueNow < 0.5")
    user.click("Sweep λ")
    assert user.model == f"boxcox(salary, {user.figure('lambda-slider'):g}) ~ years"


def test_a_drag_that_starts_without_frames_gets_them_while_the_server_is_busy(user):
    user.open(data="salary")
    held = []
    user.page.route("**/_dash-update-component*", lambda route: held.append(route))
    box = user.page.locator("#lambda-slider").bounding_box()
    user.page.locator("#lambda-slider").dispatch_event("pointerdown", {"clientX": box["x"] + box["width"] / 2})
    user.page.evaluate("document.querySelector('[role=slider]').focus()")
    user.page.wait_for_selector(":root.previewing.waiting #lambda-slider.ready")
    logged = unbend.fit(unbend.example("salary"), "log(salary) ~ years")
    user.page.wait_for_selector(f"[data-live=r_squared]:has-text('{logged.summary['r_squared']:.3f}')")
    held[0].continue_()
