"""The pictures for a drag of λ, made ahead by the code that makes the exact ones."""

import math
from hashlib import blake2b
from typing import Any

import numpy as np

from unbend.components.explore import panels, profile_panel, verdict
from unbend.scene.scene import Scene

# Rows times frames in one request.
_CELLS = 400_000
# What the fourth panel can show in a frame.
_FOLLOWING = (profile_panel.LAMBDA, profile_panel.DRAWS)


def stops(scene: Scene) -> list[float]:
    """Round values of λ, about 80 across the slider."""
    low, high = profile_panel.reach(scene)
    step = next(step for step in (0.01, 0.02, 0.025, 0.05, 0.1) if (high - low) / step <= 100)
    return [round(k * step, 3) for k in range(math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9) + 1)]


def offer(scene: Scene) -> dict[str, Any]:
    """For the slider: a key that changes with all but λ, and how many frames to ask for at a time."""
    if not (scene.twin and scene.twin.solution.takes_many and profile_panel.subject_of(scene) in _FOLLOWING):
        return {}
    if scene.twin.solution.problem.tuned:
        return {}
    state = scene.state.changed(model=scene.without_lambda, details="", more="", pins="")
    key = blake2b(repr(sorted(state.values.items())).encode(), digest_size=8).hexdigest()
    return {"data_frames": key, "data_batch": max(_CELLS // len(scene.fit.y), 1)}


def frames(scene: Scene, lambdas: list[float]) -> dict[str, Any]:
    if not (limits := offer(scene)) or not scene.twin:
        return {}
    lambdas = lambdas[: limits["data_batch"]]
    with np.errstate(all="ignore"):
        fit = scene.twin.at(np.array(lambdas))
        figures = {
            f"{name}-{place}": figure.encoded()
            for name in panels.visible(scene)
            for place, figure in enumerate(panels.FIGURES[name](scene, fit))
        }
        return {
            "key": limits["data_frames"],
            "figures": figures,
            "texts": verdict.headline_figures(fit),
        }
