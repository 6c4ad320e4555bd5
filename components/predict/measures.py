"""What a prediction's numbers are called and what they mean, which depends on the model."""

from typing import Any, NamedTuple

import numpy as np

from unbend.analysis.fit import Fit
from unbend.analysis.meaning.phrases import level
from unbend.analysis.words import figure


class Measure(NamedTuple):
    """`keys` are columns of `Fit.predict`: one, or the two ends of an interval."""

    title: str
    keys: tuple[str, ...]
    explanation: str


def is_chance(fit: Fit) -> bool:
    return fit.summary["auc"] is not None


def event(fit: Fit) -> str:
    return level(fit.response.levels[1]) if fit.response.levels else "1"


def measures(fit: Fit) -> list[Measure]:
    """The first is the one that the fitted curve gives, and that the confidence interval is for."""
    middles = _middles(fit)
    confidence = Measure(
        "95% confidence interval",
        ("conf_low", "conf_high"),
        f"How well the data pin down the {middles[0].title.lower()}. It narrows with more rows.",
    )
    prediction = Measure(
        "95% prediction interval",
        ("pred_low", "pred_high"),
        "Where one new case will fall, 19 times in 20. Quote this for a single case.",
    )
    return [*middles, confidence] if is_chance(fit) else [*middles, confidence, prediction]


def why_absent(fit: Fit, measure: Measure) -> str:
    if len(measure.keys) == 1:
        return "It has no finite value here, under this transformation."
    if fit.solution.covariance is None:
        return "A penalised fit is biased on purpose, so an interval would mislead."
    if fit.solution.df_residual <= 0:
        return "The fit passes through every row, which leaves nothing to measure the scatter by."
    weights = fit.spec.weights is not None and "pred_low" in measure.keys
    return "It needs the new row's weight, which is not known here." if weights else "The model gives none here."


def stated(fit: Fit, measure: Measure, found: Any) -> str:
    """Empty if the model gives none. It has enough digits to tell the ends of the intervals apart."""
    values = [found[key] for key in measure.keys]
    if np.isnan(values).any():
        return ""
    if is_chance(fit):
        return " to ".join(map(_percent, values))
    width = found["conf_high"] - found["conf_low"]
    ratio = abs(found["conf_high"]) / width if 0 < width < np.inf and not fit.solution.perfect else 1
    digits = int(np.clip(np.log10(max(ratio, 1)) + 2.5, 4, 10))
    return " to ".join(figure(value, digits) for value in values)


def _percent(chance: float) -> str:
    return "under 0.1%" if chance < 0.001 else "over 99.9%" if chance > 0.999 else f"{chance:.1%}"


def _middles(fit: Fit) -> list[Measure]:
    if is_chance(fit):
        return [Measure("Chance", ("mean",), f"The share of such cases that are {event(fit)}.")]
    median = Measure("Median", ("median",), "The typical case: half fall above it, and half below.")
    mean = Measure("Mean", ("mean",), "The average of many such cases. Use it for totals and budgets.")
    if not fit.response.is_linear:
        corrected = f"{mean.explanation} It is corrected for the bias of undoing the transformation."
        return [median, mean._replace(title="Mean (bias-corrected)", explanation=corrected)]
    if fit.solution.family == "gaussian":
        return [Measure("Prediction", ("mean",), "The average of many such cases. In this model it is the median too.")]
    return [mean, median]
