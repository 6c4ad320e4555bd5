"""The residual and normal Q-Q panels."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
import scipy

from unbend.analysis.arrays import Index, Vector
from unbend.analysis.methods.base import Solution
from unbend.analysis.views import sample
from unbend.analysis.views.smoothing import loess


class Scatter(NamedTuple):
    x: Vector
    y: Vector
    trend: tuple[Vector, Vector]


class Quantiles(NamedTuple):
    """`line` passes through the quartiles, as R's `qqline` does. `low` and `high` are car's pointwise 95% envelope."""

    x: Vector
    y: Vector
    grid: Vector
    line: Vector
    low: Vector
    high: Vector


def against(x: Vector, y: Vector, shown: Index) -> Scatter:
    """The trend is drawn from a plain sample, since the extremes among `shown` would pull on it."""
    even = sample.fixed(y.shape[-1], 20_000)
    return Scatter(x[..., shown], y[..., shown], loess(x[..., even], y[..., even]))


def rounded_off(solution: Solution) -> Vector:
    """The residuals, with the rounding error of a perfect fit drawn as the zero that it is."""
    return solution.residuals * 0 if solution.perfect else solution.residuals


def normal_quantiles(solution: Solution, shown: Index) -> Quantiles:
    """Each row is placed by its rank among all rows. One that the fit must pass through counts as zero."""
    values = np.nan_to_num(solution.standardised, nan=0.0)
    n, y = values.shape[-1], values[..., shown]
    ordered, order, places = np.sort(values), np.argsort(y), np.arange(len(shown))
    ranks = np.broadcast_to(places, y.shape)
    if len(shown) < n:
        pairs = zip(np.atleast_2d(ordered), np.atleast_2d(np.take_along_axis(y, order, -1)), strict=True)
        ranks = np.reshape([np.searchsorted(*pair) for pair in pairs], y.shape)
        # Ties take the next ranks.
        ranks = np.maximum.accumulate(ranks - places, axis=-1) + places
    x = np.empty(y.shape)
    np.put_along_axis(x, order, _positions(ranks if len(shown) < n else places, n), -1)
    lower, upper = (_quantile(ordered, share) for share in (0.25, 0.75))
    slope = (upper - lower) / (2 * scipy.special.ndtri(0.75))
    grid, error = _envelope(n)
    line = (lower + upper) / 2 + slope * grid
    return Quantiles(x, y, grid, line, line - slope * error, line + slope * error)


def _positions(ranks: Index, n: int) -> Vector:
    """R's `ppoints`."""
    a = 3 / 8 if n <= 10 else 1 / 2
    return scipy.special.ndtri((ranks + 1 - a) / (n + 1 - 2 * a))


def _quantile(ordered: Vector, share: float) -> Vector:
    place = share * (ordered.shape[-1] - 1)
    low = int(place)
    return ordered[..., [low]] + (place - low) * (ordered[..., [int(np.ceil(place))]] - ordered[..., [low]])


@lru_cache(maxsize=64)
def _envelope(n: int) -> tuple[Vector, Vector]:
    first, last = _positions(np.array([0, n - 1]), n)
    grid = np.linspace(first, last, 41)
    share, density = scipy.special.ndtr(grid), np.exp(-(grid**2) / 2) / np.sqrt(2 * np.pi)
    return grid, 1.96 * np.sqrt(share * (1 - share) / n) / density
