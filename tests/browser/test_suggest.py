"""The Suggest dialog, as a user drives it."""

import threading

import unbend
from unbend.analysis.errors import UnbendError
from unbend.components import suggest


def listed(user):
    return user.page.locator(".suggestion h3 code").all_inner_texts()


def test_the_advice_is_listed_pinned_and_applied(user):
    advice = unbend.suggest(unbend.example("salary"), "salary ~ years").suggestions
    user.open(data="salary").click("Suggest")
    assert listed(user) == [*(each.model for each in advice), "salary ~ years"]
    first = user.text(".suggestion")
    assert advice[0].reason.replace("`", "") in first and f"{advice[0].fit.aic_original:,.1f}" in first
    assert user.page.locator(".suggestion canvas").count() == 2 * (len(advice) + 1)
    assert user.click("Pin", "#dialog").state.pins == [advice[0].model]
    assert user.click("Apply").model == advice[0].model and not listed(user)


def test_a_sound_model_is_left_as_it_is(user):
    user.open(data="salary", model="log(salary) ~ years").click("Suggest")
    assert user.text(".suggestions .lead").startswith("Leave it as it is")
    assert listed(user)[0] == "log(salary) ~ years" and "recommended" not in user.text("#dialog")


def test_all_are_pinned_and_compared(user):
    models = listed(user.open(data="auto", compare="stepwise").click("Suggest"))
    user.click("Pin all and compare")
    assert user.state.pins == models[:-1] and not listed(user)
    assert sorted(user.page.locator(".leaderboard .opener").all_inner_texts()) == sorted(models)


def test_a_long_search_shows_progress_and_can_be_cancelled(user, monkeypatch):
    stopped, over = threading.Event(), threading.Event()

    def endless(table, spec, where, exclude, progress):
        try:
            while not over.wait(0.02):
                progress(0.5)
        finally:
            stopped.set()
        raise UnbendError("The test is over.")

    monkeypatch.setattr(suggest, "suggest", endless)
    try:
        user.open(data="cars").page.get_by_role("button", name="Suggest", exact=True).click()
        user.page.wait_for_function("() => document.querySelector('#working progress').value === 0.5")
        user.click("Cancel")
        assert stopped.wait(20)
    finally:
        over.set()
    assert not listed(user) and not user.trouble and not user.state["dialog"]
    monkeypatch.undo()
    assert listed(user.click("Suggest"))
