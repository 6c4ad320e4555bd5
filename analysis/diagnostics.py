"""The textbook tests and measures, as R's lmtest and car give them."""

from dataclasses import dataclass
from itertools import compress
from typing import Any

import numpy as np
import scipy

from unbend.analysis.arrays import Matrix, Vector
from unbend.analysis.design.columns import term_label
from unbend.analysis.language.terms import Term
from unbend.analysis.methods.base import Solution

SHAPIRO_ROWS = 5_000


@dataclass(frozen=True)
class Test:
    """NaN where the test does not apply."""

    statistic: float = np.nan
    p_value: float = np.nan
    df: float = np.nan


def breusch_pagan(solution: Solution) -> Test:
    """Koenker's studentised form: n times the R² of the squared residuals on the design.

    lmtest's `bptest` differs in two cases. Without an intercept it adds no constant, and with weights its statistic
    changes with their unit. Here the weighted residuals are tested, and always against a constant variance.
    """
    problem = solution.problem
    basis = solution.basis if problem.spec.is_curve else problem.design.basis
    if solution.perfect or basis is None:
        return Test()
    return variance_test(solution.residuals, basis)


def variance_test(residuals: Vector, basis: Matrix) -> Test:
    """`basis` is orthonormal. A constant joins it, if it has none."""
    n = len(residuals)
    squares = np.square(residuals / np.abs(residuals).max())
    squares -= squares.mean()
    projected, ones = squares @ basis, np.ones(n) @ basis
    lacking = n - ones @ ones
    explained, df = projected @ projected, basis.shape[1] - 1
    if lacking > 1e-8 * n:
        explained, df = explained + (ones @ projected) ** 2 / lacking, df + 1
    if not df or (total := squares @ squares) < 1e-20:
        return Test()
    statistic = n * explained / total
    return Test(statistic, scipy.special.chdtrc(df, statistic), df)


def shapiro_wilk(solution: Solution) -> Test:
    if solution.perfect or not 3 <= solution.nobs <= SHAPIRO_ROWS or not np.ptp(solution.residuals):
        return Test()
    return Test(*scipy.stats.shapiro(solution.residuals / np.abs(solution.residuals).max()))


def vif(solution: Solution) -> list[dict[str, Any]]:
    """Fox and Monette's generalised VIF, from the coefficients' correlations. It needs an intercept and two terms."""
    problem = solution.problem
    if len(problem.spec.terms) < 2 or not problem.spec.intercept or solution.basis is None:
        return []
    design = problem.design
    # The columns, less their (weighted) means, in the coordinates of the weighted basis.
    roots = solution.root_weights
    weighted = np.eye(design.rank) if roots is None else solution.basis.T @ (design.basis * roots[:, None])
    if weighted.shape[0] != design.rank:
        return []
    with np.errstate(all="ignore"):
        columns = weighted @ design.from_coefficients
        columns = np.linalg.qr(columns / np.abs(columns).max(axis=0)).R[1:, 1:]
        columns /= np.linalg.norm(columns, axis=0)
    if not (np.isfinite(columns).all() and columns.diagonal().all()):
        return []
    inverse = np.linalg.inv(columns).T
    places: dict[Term, list[int]] = {term: [] for term in problem.spec.terms}
    for place, column in enumerate(list(compress(design.columns, design.kept))[1:]):
        places[column.term].append(place)
    return [
        {"term": term_label(term), "gvif": _inflation(columns, inverse, own), "df": len(own)}
        for term, own in places.items()
    ]


def _inflation(columns: Matrix, inverse: Matrix, own: list[int]) -> float:
    """The determinant of a term's block of the correlations, times that of the same block of their inverse."""
    if not own:
        return np.nan
    with np.errstate(all="ignore"):
        return np.exp(2 * sum(np.log(np.linalg.svdvals(each[:, own])).sum() for each in (columns, inverse)))
