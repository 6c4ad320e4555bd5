"""The range that a response is confined to."""

from typing import Literal

import numpy as np

from unbend.analysis.arrays import Vector

Kind = Literal["positive", "proportion", "binary", "count", "any"]


def kind_of_response(y: Vector) -> Kind:
    """Large whole numbers that keep far from zero, such as prices, are rounded amounts and not counts."""
    y = np.asarray(y, float)
    y = y[~np.isnan(y)]
    if not len(y) or y.min() < 0:
        return "any"
    whole = bool((y == np.floor(y)).all())
    if y.max() <= 1:
        return "binary" if whole else "proportion"
    return "count" if whole and y.min() <= 20 else "positive"
