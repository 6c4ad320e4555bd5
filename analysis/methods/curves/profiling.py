"""The profile of a curve's least well determined parameter: the best fit that is left at each value of it."""

from typing import TYPE_CHECKING

import numpy as np

from unbend.analysis.arrays import Vector
from unbend.analysis.methods import guides
from unbend.analysis.methods.base import Guide
from unbend.analysis.methods.curves.descent import descend
from unbend.analysis.profile import CUT

if TYPE_CHECKING:
    from unbend.analysis.methods.curves.curve import Curve

# How far each side goes, and its stride, in standard errors.
REACH, STRIDE = 3.2, 0.3
_LONG = 20_000


def guide(curve: "Curve") -> Guide:
    errors = np.sqrt(curve.covariance.diagonal())
    if curve.perfect or not (np.isfinite(errors) & (errors > 0)).all():
        return guides.influence(curve)
    vagueness = errors / np.abs(curve.estimates)
    # Far from the origin of x, a multiplier is vague only because it is an extrapolation to 0.
    carried = np.abs(np.log10(np.abs(curve.estimates) / np.abs(curve.fitted).max())) > 12
    place = int(np.argmax(np.where(carried, 0, vagueness)))
    name, estimate = curve.names[place], float(curve.estimates[place])
    if curve.nobs > _LONG:
        sizes = np.linspace(-REACH, REACH, 41)
        x, drops = estimate + sizes * errors[place], sizes**2 / 2
        reading = "With this many rows it is drawn from the standard error, without refitting."
    else:
        sides = [_side(curve, place, sign) for sign in (-1, 1)]
        x, drops = np.array([*sides[0][::-1], (estimate, 0), *sides[1]]).T
        reading = f"Aim for an even hill. {_shape(x - estimate, drops)}"
    return Guide(
        f"Log-likelihood of {name}",
        f"{name} is the least certain parameter. {reading}",
        name,
        "Log-likelihood",
        x,
        curve.log_lik - drops,
        mark=(estimate, float(curve.log_lik)),
        cut=float(curve.log_lik - CUT),
    )


def _side(curve: "Curve", place: int, sign: int) -> list[tuple[float, float]]:
    """Values on one side, each with its fall in log-likelihood. The stride adapts to keep the falls even."""
    at, covariance, best = curve.estimates, curve.covariance[place], curve.attempt
    step, height, points = sign * STRIDE * covariance / np.sqrt(covariance[place]), 0.0, []
    for _ in range(24):
        found = descend(best.surface, at + step, fixed=place, effort=40)
        drop = curve.nobs / 2 * np.log(max(found.squares / best.squares, 1))
        rise = np.sqrt(2 * drop) - height
        if not rise < 3 * STRIDE:
            step = step / 3
            continue
        points.append((found.at[place], drop))
        at, step, height = found.at, (found.at - at) * STRIDE / max(rise, STRIDE / 1.5), height + rise
        if height > REACH:
            break
    return points


def _shape(distances: Vector, drops: Vector) -> str:
    if min(drops[0], drops[-1]) < CUT:
        return "This one does not fall on both sides, so the data set no limit there."
    left, right = (
        np.interp(CUT, drops[side][::way], distances[side][::way])
        for side, way in ((distances <= 0, -1), (distances >= 0, 1))
    )
    if 2 / 3 < -left / right < 3 / 2:
        return "This one is, so the standard error can be trusted."
    return "This one leans, so the standard error is only a rough guide."
