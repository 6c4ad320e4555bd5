"""The simulator's keys in the state."""

import random

from unbend.analysis.simulation import FORMS, Truth
from unbend.scene.state import State

SIMULATED = "simulated"
SIZES = (10, 20, 50, 100, 200, 500, 1_000, 2_000)
OUTLIERS = (0, 1, 2, 3, 5)
NOISE = (0.01, 0.3)


def truth_of(state: State) -> Truth | None:
    """In a challenge, λ comes from the seed, so that the URL does not give it away."""
    if state["data"] != SIMULATED:
        return None
    default, seed = Truth(), int(state.number("draw", 0, 0, 10**9))
    secret = random.Random(seed).choice([-1, -0.5, 0, 0, 0.5, 0.5, 1, 2])
    return Truth(
        form=state.choice("form", FORMS),
        lambda_=secret if state["challenge"] else state.number("truth", default.lambda_, -2, 2),
        noise=state.number("noise", default.noise, *NOISE),
        size=int(state.number("size", default.size, SIZES[0], SIZES[-1])),
        outliers=int(state.number("outliers", 0, 0, OUTLIERS[-1])),
        seed=seed,
    )


def is_secret(state: State) -> bool:
    """Whether a challenge is on, and the student has yet to guess."""
    return state["data"] == SIMULATED and bool(state["challenge"]) and not state["guess"]
