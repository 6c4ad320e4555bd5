"""Seeded random use of every control that the page renders, without a browser, and so many more steps."""

import json
import os
import random

import numpy as np
import pandas as pd
import pytest

import unbend
from unbend.analysis.examples import EXAMPLES
from unbend.callbacks.dispatch import answer
from unbend.scene.scene import Scene
from unbend.scene.state import State
from unbend.scene.workspace import Workspace
from unbend.server.store import Store

STEPS = int(os.environ.get("UNBEND_WANDER", 60))
TYPED = ["", "0", "-3", "1/3", "2,5", "1e300", "abc", "2024-01-01", "y ~ ."]
rng = np.random.default_rng(0)
AWKWARD = pd.DataFrame(
    {
        "when": pd.date_range("2024-01-01", periods=24),
        "a b": np.where(np.arange(24) % 7, rng.normal(size=24), np.nan),
        "same": 1.0,
        "group": ["u", "v", "w", None] * 5 + ["rare", "u", "v", "w"],
        "yes": ["no", "yes", "yes"] * 8,
        "code": [1, 2, 3] * 8,
        "count": rng.poisson(2, 24),
        "y": rng.normal(size=24) * 1e9,
    }
)


def events(node, rng):
    """One event for each control in a rendered tree."""
    if isinstance(node, list):
        for each in node:
            yield from events(each, rng)
    elif isinstance(node, dict):
        props = node["props"]
        if action := props.get("data-slides"):
            yield action, props["data-arg"], str(rng.choice(json.loads(props["data-stops"])))
        elif (action := props.get("data-action")) and node["type"] == "Select":
            groups = (
                label if isinstance(label, list) else [[value]] for value, label in json.loads(props["data-options"])
            )
            yield action, props["data-arg"], rng.choice([option[0] for group in groups for option in group])
        elif action:
            yield action, props["data-arg"], rng.choice(TYPED) if node["type"] == "Textarea" else props["data-value"]
        yield from events(props.get("children"), rng)


@pytest.mark.parametrize("data", ["opened", "simulated", *list(EXAMPLES)[1::3]])
def test_no_control_breaks_the_page(data, tmp_path, caplog):
    rng = random.Random(f"{data}{STEPS}")
    blank = Scene(State(), Workspace(Store(tmp_path), unbend.read(AWKWARD)), "owner")
    state, action, arg, value, offered = str(State({"data": data})), "open", "", "", {}
    for _ in range(STEPS):
        reply = answer(blank, {"id": "1", "state": state, "action": action, "arg": arg, "value": value, "have": {}})
        assert not caplog.records, (state, action, arg, value, caplog.text)
        if "state" in reply:
            state, offered = reply["state"], {name: json.loads(text) for name, (_, text) in reply["regions"].items()}
        found = [
            list(events(tree, rng)) for name, tree in offered.items() for _ in range(1 + 3 * (name == "predictors"))
        ]
        choices = [each for each in rng.choice([each for each in found if each]) if each[0] != "data"]
        action, arg, value = rng.choice(choices)
        if rng.random() < 0.15 and "verdict" not in offered:
            action, arg, value = "set", "tab", ""
        elif rng.random() < 0.03:
            action, arg, value = "leave_out", "", str(rng.randint(1, 10))
