"""Answers in the response's own units."""

from typing import Any

import numpy as np
import pandas as pd

from unbend.analysis.arrays import Vector, blocks
from unbend.analysis.errors import UnbendError, near_miss
from unbend.analysis.methods.base import Bands, Solution
from unbend.analysis.response import Response
from unbend.analysis.rows import Rows
from unbend.analysis.transformations.simple import Affine, Log
from unbend.analysis.words import listing

# Up to this many pairs of a residual and a new row, the smearing estimate is the exact sum.
_EXACT_PAIRS = 5_000_000


def predict(solution: Solution, rows: Rows) -> pd.DataFrame:
    """A row with a gap, or whose fitted value no y could give, has no median and no mean."""
    problem = solution.problem
    predictors = problem.spec.predictors(problem.rows.names)
    if lacking := [name for name in predictors if name not in rows.names]:
        guess = near_miss(lacking[0], rows.names)
        advice = f"Rename `{guess}`, if that is it." if guess else "Add a column for each predictor."
        raise UnbendError(f"The new rows lack {listing([f'`{name}`' for name in lacking])}. {advice}")
    with np.errstate(all="ignore"):
        bands = solution.bands(rows)
        exists = problem.response.reachable(bands.center)
        median = problem.response.inverse(solution.median(bands.center))
        average = mean(solution, bands.center, solution.noise_at(rows))
    columns = back_transformed(bands, problem.response)._asdict()
    del columns["center"]
    for low, high in (("conf_low", "conf_high"), ("pred_low", "pred_high")):
        # Both ends beyond the same bound make no interval.
        void = ~exists & (columns[low] == columns[high])
        columns |= {end: np.where(void, np.nan, columns[end]) for end in (low, high)}
    middle = {"median": np.where(exists, median, np.nan), "mean": np.where(exists, average, np.nan)}
    return pd.DataFrame(middle | columns | {"extrapolated": _beyond(problem.rows, rows, predictors)})


def back_transformed(bands: Bands, response: Response) -> Bands:
    """A falling transformation, such as 1/y, swaps the ends."""
    center, conf_a, conf_b, pred_a, pred_b = map(response.inverse, bands)
    low, high = np.minimum, np.maximum
    return Bands(center, low(conf_a, conf_b), high(conf_a, conf_b), low(pred_a, pred_b), high(pred_a, pred_b))


def mean(solution: Solution, center: Vector, noise: Any = 1.0) -> Vector:
    """Duan's smearing estimate: the average back-transform of the fit plus each residual. NaN if that is infinite."""
    response = solution.problem.response
    if response.is_linear:
        return response.inverse(center)
    errors = solution.errors if solution.problem.weighting is None else solution.residuals
    even = np.ndim(noise) == 0
    with np.errstate(all="ignore"):
        if even and _multiplies(response):
            return response.inverse(center) * np.mean(response.inverse(errors) / response.inverse(np.zeros(1)))
        shares = np.full(len(errors), 1 / len(errors))
        if len(errors) * len(center) > _EXACT_PAIRS:
            errors, shares = _binned(errors, 2000 if even else 200)
        if even and len(errors) * len(center) > _EXACT_PAIRS and np.isfinite(center).any():
            # The correction is smooth in the fitted value, so a few hundred exact ones carry it.
            known = np.sort(center[np.isfinite(center)])
            nodes = np.union1d(known[:: len(known) // 200 + 1], np.linspace(known[0], known[-1], 200))
            bias = _smear(response, nodes, 1.0, errors, shares) - response.inverse(nodes)
            return response.inverse(center) + np.interp(center, nodes, bias)
        return _smear(response, center, noise, errors, shares)


def _multiplies(response: Response) -> bool:
    return isinstance(response.chain[-1], Log) and all(
        isinstance(each, Affine) and not each.shift for each in response.chain[:-1]
    )


def _smear(response: Response, center: Vector, noise: Any, errors: Vector, shares: Vector) -> Vector:
    noise, result = np.broadcast_to(noise, center.shape), np.empty_like(center)
    for part in blocks(len(center), len(errors)):
        result[part] = response.inverse(center[part, None] + noise[part, None] * errors) @ shares
    return np.where(np.isfinite(result), result, np.nan)


def _binned(errors: Vector, bins: int) -> tuple[Vector, Vector]:
    """The mean and the share of the residuals in each of some equal bins."""
    which = ((errors - errors.min()) * (bins / (np.ptp(errors) or 1))).astype(int)
    counts, sums = np.bincount(which), np.bincount(which, errors)
    return sums[counts > 0] / counts[counts > 0], counts[counts > 0] / len(errors)


def _beyond(seen: Rows, new: Rows, predictors: tuple[str, ...]) -> Any:
    """Whether any number lies outside the range that the fit saw."""
    outside = np.zeros(len(new), bool)
    for name in predictors:
        if not seen.is_text(name) and not new.is_text(name):
            outside |= (new[name] < np.nanmin(seen[name])) | (new[name] > np.nanmax(seen[name]))
    return outside
