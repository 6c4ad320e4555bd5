"""The four assumptions. Each fails only if the sign is both clear and large, so that a long table can pass."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import scipy

from unbend.analysis import diagnostics
from unbend.analysis.arrays import Vector, blocks, dot
from unbend.analysis.language.tree import names
from unbend.analysis.methods.base import Solution
from unbend.analysis.words import row_list

CLEAR = 0.05
# The share of the residual variance that a bend must explain.
BEND = 0.02
# How far the variance must vary, as a share of its mean. 0.2 is about 1.4 times the spread from end to end.
UNEVEN = 0.2
SKEW, KURTOSIS = 0.5, 1.0
COOKS = 0.5

State = Literal["good", "slight", "bad", "unknown"]


@dataclass(frozen=True)
class Check:
    """`slight` means clear, but too small to matter. `short` is a few words, and `message` a sentence."""

    code: str
    title: str
    state: State
    short: str
    message: str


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


def _state(p_value: float, large: bool) -> State:
    return "good" if not p_value < CLEAR else "bad" if large else "slight"


def _curvature(solution: Solution, residuals: Vector) -> Verdict:
    """Adds the next two powers of each predictor, and of the fitted values, in turn, and keeps the clearest F test."""
    axes = _axes(solution)
    basis = solution.basis if solution.basis is not None else np.full((solution.nobs, 1), solution.nobs**-0.5)
    if not axes:
        return "good", "no bend", "There is no numeric predictor along which the residuals could bend."
    residuals = residuals - basis @ (residuals @ basis)
    low, high = (np.array([[end(values)] for values, _ in axes.values()]) for end in (np.min, np.max))
    degrees = np.array([degree for _, degree in axes.values()])
    gram, across, along = (
        np.zeros((len(axes), 2, 2)),
        np.zeros((2 * len(axes), basis.shape[1])),
        np.zeros((len(axes), 2)),
    )
    for part in blocks(solution.nobs, min(3 * len(axes), 128)):
        t = np.array([values[part] for values, _ in axes.values()])
        t -= (low + high) / 2
        t *= 2 / (high - low)
        added = np.empty((len(axes), 2, t.shape[1]))
        np.multiply(t, t, out=added[:, 0])
        for degree in range(1, degrees.max()):
            added[degrees > degree, 0] *= t[degrees > degree]
        if solution.root_weights is not None:
            added[:, 0] *= solution.root_weights[part]
        np.multiply(added[:, 0], t, out=added[:, 1])
        gram += dot(added[:, :, None], added[:, None])
        across += added.reshape(2 * len(axes), -1) @ basis[part]
        along += added @ residuals[part]
    across = across.reshape(len(axes), 2, -1)
    sizes, directions = np.linalg.eigh(gram - across @ across.swapaxes(1, 2))
    new = sizes > 1e-11 * gram[:, :1, 0]
    share = np.where(new, np.einsum("aij,ai->aj", directions, along) ** 2 / sizes, 0).sum(axis=1) / (
        residuals @ residuals
    )
    share, df = np.minimum(share, 1), new.sum(axis=1)
    rest = solution.df_residual - df
    p_values = np.nan_to_num(scipy.special.fdtrc(df, rest, share / df / ((1 - share) / rest)), nan=1)
    worst = int(np.lexsort((-share, p_values))[0])
    state, name = _state(p_values[worst] * len(axes), share[worst] > BEND), list(axes)[worst]
    if state == "bad":
        return state, "bends", f"The residuals bend along {name}, so the model misses the shape."
    if state == "slight":
        return state, "barely bends", f"The residuals bend along {name}, but too little to matter."
    return state, "no bend", "The residuals show no bend."


def _axes(solution: Solution) -> dict[str, tuple[Vector, int]]:
    """For each numeric predictor: its values as the model has them, and how many columns it has to itself."""
    problem, axes = solution.problem, {}
    spec, rows = problem.spec, problem.rows
    own: dict[tuple[str, ...], list] = {}
    for column in [] if spec.is_curve else problem.design.columns:
        if len(column.term) == 1:
            own.setdefault(names(*column.term), []).append(column.term[0])
    for name in (predictors := spec.predictors(rows.names)):
        nodes = own.get((name,), [])
        values = problem.design.variables[nodes[0]](rows) if len(nodes) == 1 else rows[name]
        if isinstance(values, np.ndarray) and np.ptp(values) > 0:
            axes[f"`{name}`"] = (values.ravel(), int(np.clip(len(nodes), 1, 10)))
    # With one predictor the fitted values tell nothing new, and behind a link they are not linear in the design.
    if len(predictors) > 1 and solution.link == "identity" and np.ptp(solution.fitted) > 0:
        axes["the fitted values"] = (solution.fitted, 1)
    return axes


def _spread(solution: Solution, residuals: Vector, pagan: diagnostics.Test) -> Verdict:
    """Breusch-Pagan on the design, and on the fitted values alone, which is the sharper test of a funnel."""
    n, fitted = solution.nobs, solution.fitted - solution.fitted.mean()
    varies = np.ptp(fitted) > 1e-12 * np.abs(solution.problem.z).max()
    funnel = (
        diagnostics.variance_test(residuals, (fitted / np.linalg.norm(fitted))[:, None])
        if varies
        else diagnostics.Test()
    )
    tests = [test for test in (funnel, pagan) if np.isfinite(test.p_value)]
    if not tests:
        return "unknown", "cannot tell", "There is nothing along which the spread could change."
    squares = residuals**2
    test = min(tests, key=lambda each: (each.p_value, each.df - each.statistic))
    size = np.sqrt(max(test.statistic - test.df, 0) / n) * squares.std() / squares.mean()
    state = _state(test.p_value * (len(tests) if pagan.df > 1 else 1), size > UNEVEN)
    if state == "bad" and funnel.p_value < CLEAR:
        way = "grows" if squares @ fitted > 0 else "shrinks"
        return state, way, f"The spread {way} with the fitted value, so the intervals mislead."
    if state == "bad":
        return state, "uneven", "The spread changes with the predictors, so the intervals mislead."
    if state == "slight":
        return state, "nearly even", "The spread changes, but too little to matter."
    return state, "even", "The spread is even."


def _normality(residuals: Vector, shapiro: diagnostics.Test) -> Verdict:
    """Shapiro-Wilk says whether, or Jarque-Bera on a long table. Skewness and kurtosis say how much."""
    n, centred = len(residuals), residuals - residuals.mean()
    squares = centred**2
    variance = squares.mean()
    skew, kurtosis = squares @ centred / n / variance**1.5, squares @ squares / n / variance**2 - 3
    p_value = shapiro.p_value if np.isfinite(shapiro.p_value) else np.exp(-n / 12 * (skew**2 + kurtosis**2 / 4))
    state = _state(p_value, abs(skew) > SKEW or abs(kurtosis) > KURTOSIS)
    if state == "bad":
        side = "right" if skew > 0 else "left"
        short = f"skewed {side}" if abs(skew) > SKEW else "heavy tails" if kurtosis > 0 else "light tails"
        return (
            state,
            short,
            f"The residuals {'are' if abs(skew) > SKEW else 'have'} {short}, so prediction limits are off.",
        )
    if state == "slight":
        return state, "nearly normal", "The residuals are not quite normal, but close enough."
    return state, "normal", "The residuals look normal."


def _influence(solution: Solution) -> Verdict:
    if (cooks := solution.cooks) is None:
        return "unknown", "cannot tell", "This method has no measure of a row's influence."
    heavy = np.flatnonzero(cooks > COOKS)
    if not len(heavy):
        alone = np.flatnonzero(solution.leverage > 1 - 1e-10) if solution.leverage is not None else heavy
        if len(alone):
            rows = row_list(solution.problem.rows.numbers[alone])
            return "slight", "fitted exactly", f"The fit must pass through {rows}: no other row can check that."
        return "good", "no row dominates", "No single row decides the fit."
    numbers = solution.problem.rows.numbers[heavy[np.argsort(-cooks[heavy])]]
    rows, one = row_list(numbers), len(heavy) == 1
    short = rows if len(heavy) < 3 else f"{len(heavy)} rows"
    return (
        "bad",
        short,
        f"{rows.capitalize()} {'pulls' if one else 'pull'} hard on the fit (Cook's distance above {COOKS}).",
    )
