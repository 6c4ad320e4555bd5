"""Tests between two models of which one is a special case of the other, however they are spelt."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from itertools import permutations
from typing import Any, Literal

import numpy as np
import scipy

from unbend.analysis.arrays import Matrix, plain
from unbend.analysis.design.factoring import TOLERANCE
from unbend.analysis.fit import Fit
from unbend.analysis.methods.links.glm import Linked
from unbend.analysis.methods.ols import LeastSquares


@dataclass(frozen=True)
class NestedTest:
    """`places` are those of the smaller and the larger model in the list given, from 0."""

    kind: Literal["F", "LR"]
    smaller: str
    larger: str
    places: tuple[int, int]
    statistic: float
    df: float
    df_residual: float
    p_value: float

    def to_dict(self) -> dict[str, Any]:
        return plain(asdict(self))


def nested_tests(fits: Mapping[int, Fit]) -> tuple[NestedTest, ...]:
    """The fits share their rows. The pairs come in the order given, whichever of a pair came first."""
    pairs = sorted(permutations(fits, 2), key=sorted)
    return tuple(test for a, b in pairs if (test := _test(fits[a], fits[b], (a, b))))


def _test(small: Fit, large: Fit, places: tuple[int, int]) -> NestedTest | None:
    kind, df, rest = _kind(small), large.parameters - small.parameters, large.solution.df_residual
    if not (kind and kind == _kind(large) and df > 0 and _same_scale(small, large)):
        return None
    gain = np.maximum(2 * (large.log_lik_original - small.log_lik_original), 0)
    if not (np.isfinite(gain) and _within(small.solution.problem.design.basis, large.solution.problem.design.basis)):
        return None
    pair = str(small.spec), str(large.spec), places
    if not isinstance(large.solution, LeastSquares):
        return NestedTest("LR", *pair, gain, df, rest, scipy.special.chdtrc(df, gain))
    # The likelihoods give the ratio of the sums of squares in one unit, as for log against log10.
    statistic = np.expm1(gain / len(large.y)) * rest / df
    return NestedTest("F", *pair, statistic, df, rest, scipy.special.fdtrc(df, rest, statistic))


def _kind(fit: Fit) -> tuple[Any, ...] | None:
    """What both must share. A λ that was estimated bends the scale to each model, so such a model has no test."""
    if not isinstance(fit.solution, LeastSquares | Linked) or fit.response.estimates_lambda:
        return None
    return fit.spec.method_name, fit.solution.link, fit.spec.weights


def _same_scale(small: Fit, large: Fit) -> bool:
    """Least squares is not moved by a change of units, nor by a shift that an intercept takes up."""
    a, b = small.solution.problem.z, large.solution.problem.z
    if (same := np.array_equal(a, b)) or not isinstance(small.solution, LeastSquares):
        return same
    if small.spec.intercept:
        a, b = a - a.mean(), b - b.mean()
    return _within((a / np.linalg.norm(a))[:, None], (b / np.linalg.norm(b))[:, None])


def _within(inner: Matrix, outer: Matrix) -> bool:
    """Both are orthonormal. A random mix of columns lies in a space only if they all do, and costs one pass."""
    mix = inner @ np.random.default_rng(0).uniform(1, 2, inner.shape[1])
    return bool(np.linalg.norm(mix - outer @ (mix @ outer)) < TOLERANCE * np.linalg.norm(mix))
