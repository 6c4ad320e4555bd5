"""The textbook tests and the variance inflation factors, in plain words."""

import numpy as np

from unbend.analysis.arrays import Vector
from unbend.analysis.checks import CLEAR
from unbend.analysis.diagnostics import SHAPIRO_ROWS
from unbend.analysis.fit import Fit

HIGH_VIF, SEVERE_VIF = 5, 10
_DOUBTS = {"breusch_pagan": "the spread is uneven", "shapiro_wilk": "the residuals are not normal"}


def reading_of_test(fit: Fit, key: str) -> str:
    """What one of `fit.tests` found, or why it has no result."""
    if np.isfinite(p_value := fit.tests[key].p_value):
        return f"{'Evidence' if p_value < CLEAR else 'No evidence'} that {_DOUBTS[key]}."
    if fit.solution.perfect:
        return "The fit is perfect, so there are no residuals to test."
    if key == "shapiro_wilk":
        return f"It takes 3 to {SHAPIRO_ROWS:,} rows. The Q-Q plot and the check of normality use them all."
    return "It needs residuals that differ in size, and a predictor along which they could."


def widening(gvif: float, df: int) -> float:
    """How many times wider a term's intervals are than if it were unrelated to the others."""
    return gvif ** (1 / (2 * df))


def reading_of_vif(gvif: float | None, df: int) -> str:
    """A term of several columns is judged per column."""
    if gvif is None:
        return "repeats other terms"
    each = widening(gvif, df) ** 2
    return "severe overlap" if each > SEVERE_VIF else "high overlap" if each > HIGH_VIF else "fine"


def why_no_vif(fit: Fit) -> str:
    if fit.spec.is_curve:
        return "A curve has parameters in place of terms, so it has no VIF."
    if len(fit.spec.terms) < 2:
        return "VIF measures how far predictors repeat each other, so it needs at least two terms."
    if fit.solution.basis is None:
        return "VIF says how far standard errors are inflated, and a penalised fit has none."
    if not fit.spec.intercept:
        return "VIF needs a model with an intercept."
    return "The terms repeat each other too closely for VIF to be computed."


def scale_location(fit: Fit) -> Vector:
    return np.sqrt(np.abs(fit.solution.standardised))
