"""Whether the residuals bend: an F test of the next two powers of each predictor, and of the fitted values."""

from dataclasses import dataclass

import numpy as np
import scipy

from unbend.analysis.arrays import Matrix, Vector, blocks, dot, thinned
from unbend.analysis.language.tree import Node, names
from unbend.analysis.methods.base import Solution


@dataclass(frozen=True)
class Bend:
    """`share` is of the residual variance. `p_value` allows for the number of axes that were tried."""

    along: str
    share: float
    p_value: float


@dataclass(frozen=True, eq=False)
class _Axis:
    """`degree` is how many columns the model already spends on it."""

    name: str
    values: Vector
    degree: int
    low: float
    high: float


def clearest_bend(solution: Solution, residuals: Vector) -> Bend | None:
    """None if there is no numeric predictor."""
    if not (axes := _axes(solution)):
        return None
    basis = _basis(solution)
    gram, across, along = _products(axes, basis, residuals, solution.root_weights)
    # Behind a link the residuals are not quite orthogonal to the design.
    inside = residuals @ basis
    along, total = along - across @ inside, residuals @ residuals - inside @ inside
    sizes, directions = np.linalg.eigh(gram - across @ across.swapaxes(1, 2))
    new = sizes > 1e-11 * gram[:, :1, 0]
    explained = np.where(new, np.einsum("aij,ai->aj", directions, along) ** 2 / sizes, 0).sum(axis=1)
    share, df = np.minimum(explained / total, 1), new.sum(axis=1)
    rest = min(solution.df_residual, solution.nobs - basis.shape[1]) - df
    p_values = np.nan_to_num(scipy.special.fdtrc(df, rest, share / df / ((1 - share) / rest)), nan=1)
    worst = int(np.lexsort((-share, p_values))[0])
    return Bend(axes[worst].name, share[worst], p_values[worst] * len(axes))


def _basis(solution: Solution) -> Matrix:
    """A penalised fit has none of its own. Its design's serves, if that leaves enough residuals to test."""
    if solution.basis is not None:
        return solution.basis
    basis = solution.problem.weighted_basis[0]
    return basis if 2 * basis.shape[1] < len(basis) else np.full((len(basis), 1), len(basis) ** -0.5)


def _shows(fitted: Vector, residuals: Vector) -> bool:
    """Whether a bend can be seen in the plot. The F test alone also answers to interactions, which cannot."""
    fitted, residuals = thinned(fitted, 20_000), thinned(residuals, 20_000)
    t, r = fitted - fitted.mean(), residuals - residuals.mean()
    powers = np.vander(t / (np.abs(t).max() or 1), 4)
    return bool(np.sum((powers @ np.linalg.lstsq(powers, r)[0]) ** 2) > 0.01 * (r @ r))


def _products(axes: list[_Axis], basis: Matrix, residuals: Vector, roots: Vector | None) -> tuple[Matrix, ...]:
    """Of each axis's two new columns: with each other, with the basis and with the residuals."""
    gram, along = np.zeros((len(axes), 2, 2)), np.zeros((len(axes), 2))
    across = np.zeros((len(axes), 2, basis.shape[1]))
    for part in blocks(len(residuals), min(3 * len(axes), 128)):
        added = np.empty((len(axes), 2, len(residuals[part])))
        for axis, (first, second) in zip(axes, added, strict=True):
            np.subtract(axis.values[part], axis.low / 2 + axis.high / 2, out=second)
            second *= 2 / (axis.high - axis.low)
            np.multiply(second, second, out=first)
            for _ in range(1, axis.degree):
                first *= second
            if roots is not None:
                first *= roots[part]
            second *= first
        flat = added.reshape(2 * len(axes), -1)
        gram += dot(added[:, :, None], added[:, None])
        across += (flat @ basis[part]).reshape(across.shape)
        along += (flat @ residuals[part]).reshape(along.shape)
    return gram, across, along


def _axes(solution: Solution) -> list[_Axis]:
    """Each numeric predictor that varies, as the model has it."""
    problem = solution.problem
    spec, rows = problem.spec, problem.rows
    own: dict[tuple[str, ...], list[Node]] = {}
    for column in [] if spec.is_curve else problem.design.columns:
        if len(column.term) == 1:
            own.setdefault(names(*column.term), []).append(column.term[0])
    found = []
    for name in (predictors := spec.predictors(rows.names)):
        nodes = own.get((name,), [])
        values = problem.design.variables[nodes[0]](rows) if len(nodes) == 1 else rows[name]
        if isinstance(values, np.ndarray):
            found.append((f"`{name}`", values.ravel(), min(max(len(nodes), 1), 10)))
    # With one predictor the fitted values tell nothing new, and behind a link they are not linear in the design.
    if len(predictors) > 1 and solution.link == "identity" and _shows(solution.fitted, solution.residuals):
        found.append(("the fitted values", solution.fitted, 1))
    axes = (_Axis(name, values, degree, values.min(), values.max()) for name, values, degree in found)
    return [axis for axis in axes if 1e-12 * abs(axis.high) + 1e-300 < axis.high - axis.low < np.inf]
