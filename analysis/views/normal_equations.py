"""XᵀX b = Xᵀy as a textbook writes it, read from the design's factors and so without a pass over X."""

from itertools import compress
from typing import NamedTuple

import numpy as np

from unbend.analysis.arrays import Matrix, Vector
from unbend.analysis.methods.base import Problem

# Past this many columns the singular values take too long for a page.
MOST_COLUMNS = 400
_ROUNDING = 1e-11


class NormalEquations(NamedTuple):
    """Without the aliased columns, and with any weights between Xᵀ and the rest."""

    names: list[str]
    products: Matrix
    right: Vector


def normal_equations(problem: Problem, most: int) -> NormalEquations:
    """The part for the first `most` columns. A sum that is only rounding error is given as the 0 that it is."""
    design, root = problem.design, _root(problem)[:, :most]
    z = (problem.z + problem.response.offset) * (problem.weighting.roots if problem.weighting else 1)
    products, right = root.T @ root, z @ problem.weighted_basis[0] @ root
    lengths = np.sqrt(products.diagonal())
    products[np.abs(products) < _ROUNDING * np.outer(lengths, lengths)] = 0
    right[np.abs(right) < _ROUNDING * lengths * np.linalg.norm(z)] = 0
    return NormalEquations(list(compress(design.names, design.kept))[:most], products, right)


def condition_numbers(problem: Problem) -> tuple[float, float] | None:
    """Of X as it is, and with each column scaled to length 1, which leaves only what their overlap adds."""
    if problem.design.rank > MOST_COLUMNS:
        return None
    root = _root(problem)
    with np.errstate(all="ignore"):
        scaled = root / np.linalg.norm(root, axis=0)
    if not np.isfinite(scaled).all():
        return None
    return float(np.linalg.cond(root)), float(np.linalg.cond(scaled))


def _root(problem: Problem) -> Matrix:
    """The R of X = QR."""
    return problem.weighted_basis[1] @ problem.design.from_coefficients
