"""The columns of a prediction as trees. `c(...)` is an array of constants, and `sum` adds one up."""

import numpy as np

from unbend.analysis import prediction
from unbend.analysis.arrays import Matrix, Vector, count_distinct
from unbend.analysis.fit import Fit
from unbend.analysis.language.tree import Node, call
from unbend.analysis.meaning.algebra import Sum, over, plus, power, times, total
from unbend.analysis.meaning.arithmetic import (
    design_columns,
    linear_predictor,
    shifted,
    single,
    unlinked,
    untransformed,
)
from unbend.analysis.meaning.scales import falls, scale_of
from unbend.analysis.meaning.variables import expression
from unbend.analysis.methods.links.glm import Linked
from unbend.analysis.methods.ols import LeastSquares
from unbend.analysis.steps.poly import Poly
from unbend.analysis.transformations.families import YeoJohnson

_ALL_RESIDUALS = 120
_NODES = 24
# The limits hold a number for each pair of coefficients.
_MOST_FOR_LIMITS = 60


def outputs(fit: Fit) -> tuple[dict[str, tuple[str, Node]], list[str]]:
    """A label and a tree for each column of `Fit.predict` that has one, and notes on those that have none."""
    solution, chain = fit.solution, fit.response.chain
    center = unlinked(_linear(fit), solution.link)
    trees: dict[str, tuple[str, Node]] = {}
    notes: list[str] = []
    if solution.family in ("gaussian", "gamma"):
        share = float(solution.median(np.ones(1))[0])
        trees["median"] = ("Median", untransformed(shifted(center, 0.0, share), chain, "checked"))
    else:
        notes.append("The median of a count or a share has no simple formula.")
    trees["mean"] = ("Probability" if fit.response.levels else "Mean", _mean(fit, center, notes))
    if not isinstance(solution, LeastSquares):
        return trees, [*notes, "Only least squares and robust fits have formulas for the prediction limits."]
    if solution.rank > _MOST_FOR_LIMITS:
        return trees, [*notes, "The prediction limits are too long for a spreadsheet. Use a script instead."]
    if not np.isfinite(root := _covariance_root(solution)).all():
        return trees, [*notes, "This fit has no standard errors, so it has no prediction limits."]
    margin = _margin(fit, root)
    for key, label, sign in (("pred_low", "Lower", -1), ("pred_high", "Upper", 1)):
        limit = total([(1.0, center), (solution.critical * (-sign if falls(fit) else sign), single(margin))])
        trees[key] = (f"{label} 95% prediction limit", untransformed(limit, chain, "pos"))
    return trees, notes


def _linear(fit: Fit) -> Sum:
    """In centred columns where the method was fitted in them."""
    solution = fit.solution
    if isinstance(solution, LeastSquares | Linked):
        theta = solution.point.theta if isinstance(solution, Linked) else solution.theta
        return total(zip(solution.design.unmix @ theta, design_columns(fit, centred=True), strict=True))
    return shifted(linear_predictor(fit), -fit.response.offset)


def _noise(fit: Fit) -> tuple[Node, ...]:
    """The factor by which a row's weight scales its spread, if there are weights."""
    weighting = fit.solution.problem.weighting
    return () if weighting is None else (power(expression(weighting.feature), -0.5),)


def _covariance_root(solution: LeastSquares) -> Matrix:
    """A triangle whose rows, weighted by the centred columns, add up to a vector as long as the standard error."""
    if not np.isfinite(solution.scatter).all():
        return solution.scatter
    sizes, axes = np.linalg.eigh(solution.scatter)
    root = solution.design.unmix @ solution.unweight @ axes * np.sqrt(np.maximum(sizes, 0))
    return np.linalg.qr(root.T).R.T


def _margin(fit: Fit, root: Matrix) -> Node:
    """The standard error of a new row."""
    rows = total(zip(root, design_columns(fit, centred=True), strict=True))
    vector = plus(*(times(1, call("c", *weights.tolist()), *factors) for factors, weights in rows.items()))
    noise = times(float(fit.solution.sigma) ** 2, *(power(each, 2) for each in _noise(fit)))
    return call("sqrt", plus(noise, call("sum", power(vector, 2))))


def _mean(fit: Fit, center: Sum, notes: list[str]) -> Node:
    """Duan's smearing estimate. After a log it is the median with a constant added to its log."""
    solution, chain = fit.solution, fit.response.chain
    if fit.response.is_linear:
        return untransformed(center, chain)
    scale, noise = scale_of(fit), _noise(fit)
    if scale and scale.kind == "ratio" and not noise and not isinstance(fit.response.family, YeoJohnson):
        origin = solution.fitted[:1]
        lift = fit.response.forward(prediction.mean(solution, origin)) - origin
        return untransformed(shifted(center, float(lift[0])), chain)

    def smeared(errors: Vector) -> Node:
        rounded = (float(f"{each:.8g}") for each in errors)
        return untransformed(center | {(call("c", *rounded), *noise): 1.0}, chain, "pos")

    errors = solution.residuals if noise else solution.errors
    # Yeo-Johnson has two branches, and each holds the array.
    if len(errors) <= _ALL_RESIDUALS // (1 + isinstance(fit.response.family, YeoJohnson)):
        return over(call("sum", smeared(errors)), len(errors))
    nodes, shares = _quadrature(errors)
    notes.append(f"In the mean, {len(nodes)} values stand for all the residuals, so it is close and not exact.")
    return call("sum", times(1, call("c", *shares.tolist()), smeared(nodes)))


def _quadrature(errors: Vector) -> tuple[Vector, Vector]:
    """Gauss's rule for the residuals' own distribution (Golub and Welsch): a few values that stand for them all."""
    if count_distinct(errors, 2 * _NODES) < 2 * _NODES:
        nodes, counts = np.unique(errors, return_counts=True)
        return nodes, counts / len(errors)
    recurrence = Poly.learn(errors, _NODES)
    nodes, vectors = np.linalg.eigh(np.diag(recurrence.alpha) + np.diag(recurrence.beta[1:-1], -1))
    return nodes, vectors[0] ** 2
