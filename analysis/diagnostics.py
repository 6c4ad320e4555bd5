"""The textbook tests and measures, as R's lmtest and car give them."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import scipy

from unbend.analysis.arrays import Matrix, Vector
from unbend.analysis.language.tree import show
from unbend.analysis.methods.base import Solution

SHAPIRO_ROWS = 5_000


@dataclass(frozen=True)
class Test:
    """NaN where the test does not apply."""

    statistic: float = np.nan
    p_value: float = np.nan
    df: float = np.nan


def breusch_pagan(solution: Solution) -> Test:
    """Koenker's studentised form: n times the R² of the squared residuals on the design."""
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
    columns = np.linalg.qr(weighted @ design.from_coefficients, mode="r")[1:, 1:]
    columns = columns / np.linalg.norm(columns, axis=0)
    inverse = np.linalg.inv(columns).T
    terms = [column.term for column, kept in zip(design.columns, design.kept, strict=True) if kept][1:]
    table = []
    for term in problem.spec.terms:
        own = [place for place, each in enumerate(terms) if each is term or each == term]
        logs = sum(2 * np.log(np.linalg.svdvals(each[:, own])).sum() for each in (columns, inverse)) if own else np.nan
        table.append({"term": ":".join(show(node, " = ") for node in term), "gvif": np.exp(logs), "df": len(own)})
    return table
