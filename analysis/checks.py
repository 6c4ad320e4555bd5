"""The four assumptions. Each fails only if the sign is both clear and large, so that a long table can pass."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import scipy

from unbend.analysis import diagnostics
from unbend.analysis.arrays import Vector
from unbend.analysis.curvature import clearest_bend
from unbend.analysis.methods.base import Solution
from unbend.analysis.methods.guides import COOKS
from unbend.analysis.words import row_list

CLEAR = 0.05
# The share of the residual variance that a bend must explain.
BEND = 0.02
# How far the variance must vary, as a share of its mean. 0.2 is about 1.4 times the spread from end to end.
UNEVEN = 0.2
SKEW, KURTOSIS = 0.5, 1.0

State = Literal["good", "slight", "bad", "unknown"]


@dataclass(frozen=True)
class Check:
    """`slight` means too small to matter, or too faint to be sure of. `short` is a few words.

    `along` names where a clear bend is, as the message does.
    """

    code: str
    title: str
    state: State
    short: str
    message: str
    along: str = ""


def run_checks(solution: Solution, pagan: diagnostics.Test, shapiro: diagnostics.Test) -> list[Check]:
    titles = {
        "curvature": "Shape",
        "nonconstant_variance": "Spread",
        "non_normal": "Normality",
        "influential": "Influence",
    }
    if solution.perfect or solution.df_residual < 3:
        why = "The fit is perfect" if solution.perfect else "There are too few rows"
        return [
            Check(code, title, "unknown", "cannot tell", f"{why}, so the residuals say nothing.")
            for code, title in titles.items()
        ]
    with np.errstate(all="ignore"):
        residuals = solution.residuals / np.abs(solution.residuals).max()
        found = (
            _curvature(solution, residuals),
            _spread(solution, residuals, pagan),
            _normality(residuals, shapiro),
            _influence(solution),
        )
    return [Check(code, title, *each) for (code, title), each in zip(titles.items(), found, strict=True)]


Verdict = tuple[State, str, str]


def _sign(p_value: float, large: bool) -> Literal["none", "small", "faint", "clear"]:
    """Three tests share the 5%, or one sound model in seven would fail."""
    return "none" if not p_value < CLEAR else "small" if not large else "clear" if p_value < CLEAR / 3 else "faint"


def _curvature(solution: Solution, residuals: Vector) -> Verdict | tuple[State, str, str, str]:
    if (bend := clearest_bend(solution, residuals)) is None:
        return "good", "no bend", "There is no numeric predictor along which the residuals could bend."
    match _sign(bend.p_value, bend.share > BEND):
        case "clear":
            return "bad", "bends", f"The residuals bend along {bend.along}, so the model misses the shape.", bend.along
        case "faint":
            return "slight", "may bend", f"The residuals may bend along {bend.along}, but the sign is faint."
        case "small":
            return "slight", "barely bends", f"The residuals bend along {bend.along}, but too little to matter."
    return "good", "no bend", "The residuals show no bend."


def _spread(solution: Solution, residuals: Vector, pagan: diagnostics.Test) -> Verdict:
    """Breusch-Pagan on the design, and on the fitted values alone, which is the sharper test of a funnel."""
    fitted = solution.fitted - solution.fitted.mean()
    length, funnel = np.linalg.norm(fitted), diagnostics.Test()
    if length > 1e-12 * np.linalg.norm(solution.fitted):
        fitted /= length
        funnel = diagnostics.variance_test(residuals, fitted[:, None])
    tests = [test for test in (funnel, pagan) if np.isfinite(test.p_value)]
    if not tests:
        return "unknown", "cannot tell", "There is nothing along which the spread could change."
    squares = residuals**2
    test = min(tests, key=lambda each: (each.p_value, each.df - each.statistic))
    size = np.sqrt(max(test.statistic - test.df, 0) * max(squares @ squares / squares.sum() ** 2 - 1 / len(squares), 0))
    match _sign(test.p_value * (len(tests) if pagan.df > 1 else 1), size > UNEVEN):
        case "clear" if funnel.p_value < CLEAR:
            way = "grows" if squares @ fitted > 0 else "shrinks"
            return "bad", way, f"The spread {way} with the fitted value, so the intervals mislead."
        case "clear":
            return "bad", "uneven", "The spread changes with the predictors, so the intervals mislead."
        case "faint":
            return "slight", "may be uneven", "The spread may change, but the sign is faint."
        case "small":
            return "slight", "nearly even", "The spread changes, but too little to matter."
    return "good", "even", "The spread is even."


def _normality(residuals: Vector, shapiro: diagnostics.Test) -> Verdict:
    """Shapiro-Wilk says whether, or Jarque-Bera on a long table. Skewness and kurtosis say how much."""
    n, centred = len(residuals), residuals - residuals.mean()
    squares = centred**2
    variance = squares.mean()
    skew, kurtosis = squares @ centred / n / variance**1.5, squares @ squares / n / variance**2 - 3
    p_value = shapiro.p_value if np.isfinite(shapiro.p_value) else np.exp(-n / 12 * (skew**2 + kurtosis**2 / 4))
    if abs(skew) > SKEW:
        short, verb = f"skewed {'right' if skew > 0 else 'left'}", "are"
    else:
        short, verb = f"{'heavy' if kurtosis > 0 else 'light'} tails", "have"
    match _sign(p_value, abs(skew) > SKEW or abs(kurtosis) > KURTOSIS):
        case "clear":
            return "bad", short, f"The residuals {verb} {short}, so prediction limits are off."
        case "faint":
            return "slight", "may not be normal", "The residuals may not be normal, but the sign is faint."
        case "small":
            return "slight", "nearly normal", "The residuals are not quite normal, but close enough."
    return "good", "normal", "The residuals look normal."


def _influence(solution: Solution) -> Verdict:
    cooks, leverage, df = solution.cooks, solution.leverage, solution.df_residual
    if cooks is None or leverage is None:
        return "unknown", "cannot tell", "This method has no measure of a row's influence."
    numbers, heavy = solution.problem.rows.numbers, np.flatnonzero(cooks > COOKS)
    if not len(heavy):
        if len(alone := numbers[np.isnan(solution.room)]):
            return (
                "slight",
                "fitted exactly",
                f"The fit must pass through {row_list(alone)}: no other row can check it.",
            )
        return "good", "no row dominates", "No single row decides the fit."
    rows = row_list(numbers[heavy[np.argsort(-cooks[heavy])]])
    short = rows if len(heavy) < 3 else f"{len(heavy)} rows"
    pull = f"{rows.capitalize()} {'pulls' if len(heavy) == 1 else 'pull'} hard on the fit"
    # Among a dozen sound rows one mostly passes the mark, so it must also be an outlier (at 1%) or lie far out.
    outlying = solution.standardised[heavy] ** 2 > df * scipy.special.betaincinv(0.5, (df - 1) / 2, 0.99)
    if (outlying | (leverage[heavy] > 3 * solution.rank / solution.nobs)).any():
        return "bad", short, f"{pull} (Cook's distance above {COOKS})."
    return "slight", short, f"{pull}, as is usual with so few rows."
