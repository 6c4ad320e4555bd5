"""A loess line for the eye: local straight lines with tricube weights, fitted to bins, for every λ at once."""

import numpy as np

from unbend.analysis.arrays import Vector

_BINS, _POINTS = 40, 25


def loess(x: Vector, y: Vector, robust: bool = False) -> tuple[Vector, Vector]:
    """With `robust`, rows far from the line lose their weight, as in R's `lowess`."""
    x, y = np.broadcast_arrays(x, y)
    shape, x, y = (*x.shape[:-1], _POINTS), np.atleast_2d(x), np.atleast_2d(y)
    with np.errstate(all="ignore"):
        low, width = np.fmin.reduce(x, axis=1, keepdims=True), np.fmax.reduce(x, axis=1, keepdims=True)
        width = width - low
        t, grid = (x - low) / width, np.linspace(0, 1, _POINTS)
        known = np.isfinite(t) & np.isfinite(y)
        t, y = np.where(known, t, 0), np.where(known, y, 0)
        line = _local_lines(t, y, known.astype(np.float64), grid)
        for _ in range(3 * robust):
            errors = np.abs(y - [np.interp(each, grid, values) for each, values in zip(t, line, strict=True)])
            far = errors / (6 * np.median(errors, axis=1, keepdims=True) + 1e-300)
            line = _local_lines(t, y, known * np.nan_to_num(1 - np.minimum(far, 1) ** 2) ** 2, grid)
    return (low + width * grid).reshape(shape), line.reshape(shape)


def _local_lines(t: Vector, y: Vector, weights: Vector, grid: Vector) -> Vector:
    # Narrow enough to follow a wave, unless there are too few rows for that.
    span = 0.4 if t.shape[1] >= 25 else 0.75
    which = (np.minimum(t * _BINS, _BINS - 1).astype(int) + _BINS * np.arange(len(t))[:, None]).ravel()
    mass, sum_t, sum_y = (
        np.bincount(which, each.ravel(), _BINS * len(t)).reshape(-1, 1, _BINS)
        for each in (weights, weights * t, weights * y)
    )
    offsets = sum_t / np.maximum(mass, 1e-300) - grid[:, None]
    # Each window reaches as many bins to either side as it needs to hold `span` of the rows.
    below = np.concatenate([np.zeros((len(t), 1)), mass[:, 0].cumsum(axis=1)], axis=1)
    middle, reach = np.rint(grid * _BINS).astype(int)[:, None], np.arange(1, _BINS + 1)
    held = below[:, np.minimum(middle + reach, _BINS)] - below[:, np.maximum(middle - reach, 0)]
    radius = ((held < span * below[:, -1:, None]).sum(axis=2, keepdims=True) + 2) / _BINS
    near = np.minimum(np.abs(offsets) / radius, 1)
    kernel = 1 - near * near * near
    kernel *= kernel * kernel
    moment = kernel * offsets
    s0, s1, s2, y0, y1 = (
        np.einsum("kgb,kb->kg", a, b[:, 0])
        for a, b in ((kernel, mass), (moment, mass), (moment * offsets, mass), (kernel, sum_y), (moment, sum_y))
    )
    determinant = s0 * s2 - s1**2
    return np.where(determinant > 1e-6 * s0 * s2, (s2 * y0 - s1 * y1) / determinant, y0 / s0)
