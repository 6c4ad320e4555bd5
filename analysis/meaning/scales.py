"""How a change in the linear predictor reads in the response's own units."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from unbend.analysis.arrays import Vector
from unbend.analysis.fit import Fit
from unbend.analysis.meaning.phrases import code, interval, level, short
from unbend.analysis.rows import Rows
from unbend.analysis.transformations.base import Transformation
from unbend.analysis.transformations.families import BoxCox, Family
from unbend.analysis.transformations.simple import Affine, Log, Log1p, Logit


@dataclass(frozen=True)
class Scale:
    """One unit of the linear predictor adds `rate` to `subject`, or to its log for a ratio and for odds."""

    kind: Literal["units", "ratio", "odds"]
    subject: str
    rate: float = 1.0

    def change(self, linear: Vector) -> str:
        """`linear` is the change and the ends of its interval, which may be NaN."""
        size, ends = linear[0] * self.rate, np.sort(linear[1:] * self.rate)
        with np.errstate(over="ignore"):
            if self.kind == "odds" or (self.kind == "ratio" and abs(size) > np.log(10)):
                verb = "are" if self.kind == "odds" else "is"
                return f"{self.subject} {verb} multiplied by {short(np.exp(size))}{interval(*np.exp(ends))}"
            unit = "%" if self.kind == "ratio" else ""
            if unit:
                size, ends = 100 * np.expm1(size), 100 * np.expm1(ends)
        amount, first, second = (f"{short(abs(each))}{unit}" for each in (size, *sorted(ends, key=abs)))
        text = f"{self.subject} is {amount} {_way(size)}"
        if np.isnan(ends).any():
            return text
        if ends[0] < 0 < ends[1]:
            return f"{text} (95% interval {short(-ends[0])}{unit} lower to {short(ends[1])}{unit} higher)"
        return f"{text} (95% interval {first} to {second})"


def _way(size: float) -> str:
    return "lower" if size < 0 else "higher"


def subject(fit: Fit, shift: float = 0.0) -> str:
    """What the fitted curve is of: a link models the mean, and a back-transformed fit is a median."""
    if event := _event(fit):
        return f"the probability that {event}"
    middle = "mean" if fit.response.is_linear and fit.spec.method_name != "robust" else "typical"
    shifted = f" {'+' if shift > 0 else '−'} {abs(shift):g}" if shift else ""
    return f"{middle} {code(fit.response.outcome.node)}{shifted}"


def predicted(fit: Fit, rows: Rows, intervals: bool = True) -> list[Vector]:
    """The curve in the response's units and its interval. It is NaN where no value of the response gives it."""
    response = fit.response
    with np.errstate(all="ignore"):
        gaps = np.full((2, len(rows)), np.nan)
        center, *ends = fit.solution.bands(rows)[:3] if intervals else (fit.solution.center(rows), *gaps)
        middle = np.where(response.reachable(center), response.inverse(center), np.nan)
        return [middle, *np.sort(response.inverse(np.array(ends)), axis=0)]


def scale_of(fit: Fit) -> Scale | None:
    """None where a coefficient has no one meaning in the response's units, as at λ = 0.5."""
    chain, link = fit.response.chain, fit.solution.link
    if fit.response.is_linear:
        scale, shift = _affine(chain)
        if link == "identity":
            return Scale("units", subject(fit), 1 / scale)
        if link == "log" and scale > 0 and not fit.response.family:
            return Scale("ratio", subject(fit, shift / scale))
        return _odds(fit, 1.0) if link == "logit" and not chain else None
    bends = [place for place, each in enumerate(chain) if not isinstance(each, Affine)]
    if link != "identity" or len(bends) > 1:
        return None
    bend, (scale, shift), (outer, _) = chain[bends[0]], _affine(chain[: bends[0]]), _affine(chain[bends[0] + 1 :])
    if isinstance(bend, Logit):
        return _odds(fit, 1 / outer) if (scale, shift) == (1, 0) else None
    if scale > 0 and (added := _added_before_log(bend, fit, scale, shift)) is not None:
        return Scale("ratio", subject(fit, (shift + added) / scale), np.log(getattr(bend, "base", np.e)) / outer)
    return None


def _added_before_log(bend: Transformation, fit: Fit, scale: float, shift: float) -> float | None:
    if not isinstance(bend, Family):
        return 0.0 if isinstance(bend, Log) else 1.0 if isinstance(bend, Log1p) else None
    if bend.lambda_ != 0:
        return None
    return 0.0 if isinstance(bend, BoxCox) else 1.0 if fit.y.min() * scale + shift >= 0 else None


def _affine(chain: tuple[Transformation, ...]) -> tuple[float, float]:
    scale, shift = 1.0, 0.0
    for each in chain:
        if isinstance(each, Affine):
            scale, shift = scale * each.scale, shift * each.scale + each.shift
    return scale, shift


def _event(fit: Fit) -> str:
    name, levels = code(fit.response.outcome.node), fit.response.levels
    if levels:
        return f"{name} is {level(levels[1])}"
    return f"{name} is 1" if fit.spec.method_name == "binomial" and np.isin(fit.y[:2000], (0, 1)).all() else ""


def _odds(fit: Fit, rate: float) -> Scale:
    event = _event(fit)
    return Scale("odds", f"the odds that {event}" if event else f"the odds of {subject(fit)}", rate)


def falls(fit: Fit) -> bool:
    """Whether the transformation reverses the order, as 1/y does."""
    low, high = fit.response.forward(np.array([fit.y.min(), fit.y.max()]))
    return bool(high < low)
