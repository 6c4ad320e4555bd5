"""Seeded random use of whatever the page offers: never a traceback, a blank panel, or a number unlike the API's."""

import os
import random

import pytest

import unbend
from unbend.analysis.examples import EXAMPLES
from unbend.components.explore.verdict import measure_text

STEPS = int(os.environ.get("UNBEND_WANDER", 40))
CONTROLS = ":is(button[data-action], select[data-action], .slider):visible:not(:disabled, [inert] *)"
BLANK = """() => [...document.querySelectorAll('.plot')].filter(plot => plot.offsetParent).filter(({ canvas }) =>
    !canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height).data.some(Boolean))
    .map(plot => plot.ariaLabel)"""


def use(user, rng):
    # The side bar changes the model, so it gets as many turns as all else.
    side = user.page.locator(f".side {CONTROLS}")
    controls = side if rng.random() < 0.5 and side.count() else user.page.locator(CONTROLS)
    control = controls.nth(rng.randrange(controls.count()))
    tag, name = control.evaluate("each => [each.tagName, each.id]")
    if tag == "SELECT":
        control.select_option(index=rng.randrange(control.locator("option").count()))
    elif name.endswith("slider") or name.startswith(("power-", "df-")):
        control.scroll_into_view_if_needed()
        user.slide(rng.uniform(0.02, 0.98), f"#{name}")
    else:
        control.dispatch_event("click")
    user.settle()


@pytest.mark.parametrize(("seed", "data"), [(0, "auto"), (1, "gala"), (2, "milk"), (3, "cells")])
def test_wandering(user, seed, data):
    rng = random.Random(seed + STEPS)
    user.open(data=data)
    for _ in range(STEPS):
        use(user, rng)
        state = user.state
        assert "no fault of yours" not in user.trouble, state
        assert user.page.evaluate(BLANK) == [], state
        if user.page.locator("#verdict").is_visible() and state["data"] in EXAMPLES:
            assert user.page.locator(".panel:visible:has(.trace)").count() == (1 if state["large"] else 4), state
            fit = unbend.fit(unbend.example(state["data"]), state["model"], state["where"], state.out)
            assert user.text("[data-live=rmse_original]") == measure_text("rmse_original", fit.summary["rmse_original"])
        if state["tab"] not in ("", "explore") and not state["dialog"] and rng.random() < 0.3:
            user.click("Explore", "#header")
