"""How columns are distributed, before and after the model changes them."""

from typing import NamedTuple

import numpy as np

from unbend.analysis.arrays import Vector
from unbend.analysis.features import Feature
from unbend.analysis.fit import Fit
from unbend.analysis.language.tree import names
from unbend.analysis.rows import Rows

_MOST_WHOLE = 30


class Histogram(NamedTuple):
    """`normal` is the counts that a normal distribution of the same mean and spread would have along `grid`."""

    edges: Vector
    counts: Vector
    skewness: float
    grid: Vector
    normal: Vector


def histogram(values: Vector) -> Histogram:
    """Of all the rows. A few whole numbers get a bar each."""
    values = values[np.isfinite(values)]
    low, width = float(values.min()), float(np.ptp(values))
    if width <= 1e-13 * abs(low):
        edges = low + np.array([-0.5, 0.5]) * max(abs(low) / 10, 1)
        return Histogram(edges, np.array([float(len(values))]), np.nan, edges, edges * np.nan)
    # In shares of the range, so that neither a large origin nor a large unit costs digits.
    shares = (values - low) / width
    if width <= _MOST_WHOLE and (values == np.rint(values)).all():
        bins, ends = int(width) + 1, (-0.5 / width, 1 + 0.5 / width)
    else:
        bins, ends = int(np.clip(2 * len(values) ** (1 / 3), 6, 50)), (0.0, 1.0)
    counts, edges = np.histogram(shares, bins, ends)
    grid, middle, spread = np.linspace(*ends, 81), shares.mean(), shares.std()
    density = np.exp(-(((grid - middle) / spread) ** 2) / 2) / (spread * np.sqrt(2 * np.pi))
    scores = (shares - middle) / spread
    skewness = float(scores**2 @ scores / len(scores))
    normal = density * len(values) * (edges[1] - edges[0])
    return Histogram(low + width * edges, counts.astype(float), skewness, low + width * grid, normal)


def changed_predictors(fit: Fit) -> list[tuple[str, Feature]]:
    """Each numeric column that the model turns into one other column of numbers, such as its log."""
    variables = fit.variables.values()
    first, found = fit.rows.take(np.arange(1)), {}
    for variable in variables:
        if feature := _outermost_column(variable, first):
            (name,) = names(feature.node)
            found[feature.node] = name, feature
    return [(name, feature) for name, feature in found.values() if not fit.rows.is_text(name)]


def _outermost_column(feature: Feature, first: Rows) -> Feature | None:
    """A polynomial makes several columns, but the log inside it makes one."""
    if not feature.step or len(names(feature.node)) != 1:
        return None
    values = feature(first)
    if not isinstance(values, np.ndarray):
        return None
    return feature if values.ndim == 1 else _outermost_column(feature.inputs[0], first)
