"""What may follow `using`. A new method is one file and one line here.

Each takes a `Problem`, then the options of the model text, and gives a `Solution`.
"""

from collections.abc import Callable

from unbend.analysis.methods.base import Solution
from unbend.analysis.methods.ols import LeastSquares

METHODS: dict[str, Callable[..., Solution]] = {
    "ols": LeastSquares,
}
