"""Lessons as a student meets them."""

import pytest

from unbend import launch
from unbend.server import run

DOSES = """
format = 1
title = "Doses <i>and</i> effects"
state = { data = "doses.csv", model = "effect ~ dose" }

[[step]]
text = "Is <script>alert(1)</script> shown as `text`?"
"""


def begin(user, title):
    user.page.locator(".offer", has_text=title).click()
    return user.settle()


def in_view(user, selector):
    box = user.page.locator(selector).first.bounding_box()
    return box["y"] >= 0 and box["y"] + box["height"] <= user.page.viewport_size["height"]


def test_a_student_walks_a_lesson(user):
    begin(user.open(tab="lessons"), "Close the funnel")
    assert user.model == "salary ~ years" and "Step 1 of 4" in user.text("#lesson")
    assert "A funnel." not in user.page.content()
    height = user.page.locator("#lesson").bounding_box()["height"]
    assert "A funnel." in user.click("Show the answer").text("#lesson")
    assert user.page.locator("#lesson").bounding_box()["height"] == height

    assert user.click("Next").model == "log(salary) ~ years"
    assert "Show the answer" in user.text("#lesson")
    assert user.page.get_by_role("button", name="Reset").is_disabled()
    assert user.type("Model", "sqrt(salary) ~ years").click("Reset").model == "log(salary) ~ years"
    assert in_view(user.click("Next"), "#details table")
    assert "Step 2 of 4" in user.click("Back").text("#lesson")

    user.click("Step 4. Compare in money.").page.reload()
    user.page.wait_for_selector(".leaderboard")
    assert user.click("Finish").page.locator(".shelf").is_visible() and not user.text("#lesson")


@pytest.mark.parametrize("projector", [False, True])
def test_the_panels_show_below_it_on_a_small_screen(new_user, projector):
    user = new_user(viewport={"width": 1280, "height": 720}).open(tab="lessons", projector=projector)
    assert in_view(begin(user, "Close the funnel").click("Show the answer"), "#panel-profile")
    user.click("Close the lesson")
    assert not user.text("#lesson") and user.model == "salary ~ years"


def test_a_step_brings_its_card_into_view(new_user):
    user = new_user(viewport={"width": 1280, "height": 720}).open(tab="lessons")
    begin(user, "Too many predictors").click("Next")
    assert "VIF" in user.text("[data-spotlight] h3") and in_view(user, "[data-spotlight]")
    assert in_view(user.click("Back"), "#model-bar")


def test_enter_walks_through_a_lesson(user):
    begin(user.open(tab="lessons"), "Close the funnel").click("Next")
    for place in "34":
        user.page.keyboard.press("Enter")
        assert user.settle().state["step"] == place


def test_the_tab_leads_to_the_challenge(user):
    assert "Guess λ" in begin(user.open(tab="lessons"), "The challenge").text("#panel-profile")


def test_an_instructors_folder(new_user, tmp_path):
    (tmp_path / "doses.toml").write_text(DOSES)
    (tmp_path / "doses.csv").write_text("dose,effect\n1,2\n2,3\n3,5\n4,9\n5,16\n6,31\n")
    (tmp_path / "draft.toml").write_text("title = Draft")
    listener = run.listen(0)
    run.serve(launch.build(lessons=tmp_path, folder=tmp_path / "store"), listener, background=True)
    user = new_user(run.url(listener)).open(tab="lessons")
    assert "Doses <i>and</i> effects" in user.text(".offer")
    assert "draft.toml is left out. It is not valid TOML" in user.text(".shelf .notice")
    assert begin(user, "Doses").model == "effect ~ dose"
    assert "<script>alert(1)</script>" in user.text("#lesson")
