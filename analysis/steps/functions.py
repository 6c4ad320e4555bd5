"""Functions of one column that learn nothing."""

from collections.abc import Callable
from typing import Any, Self

import numpy as np

from unbend.analysis import domains
from unbend.analysis.arrays import Column, Vector
from unbend.analysis.steps.base import Step


def function(compute: Callable[[Vector], Vector], needs: domains.Domain = domains.ANY) -> type[Step]:
    class Function(Step):
        domain = needs

        @classmethod
        def learn(cls, x: Vector) -> Self:
            return cls()

        def apply(self, x: Vector) -> Vector:
            return compute(x)

    return Function


class AsIs(Step):
    """`I()` only keeps the operators inside it from being read as terms."""

    @classmethod
    def learn(cls, x: Column) -> Self:
        return cls()

    def apply(self, x: Any) -> Any:
        return x


FUNCTIONS: dict[str, type[Step]] = {
    "I": AsIs,
    "log": function(np.log, domains.POSITIVE),
    "log10": function(np.log10, domains.POSITIVE),
    "log2": function(np.log2, domains.POSITIVE),
    "log1p": function(np.log1p, domains.ABOVE_MINUS_ONE),
    "sqrt": function(np.sqrt, domains.NOT_NEGATIVE),
    "logit": function(lambda x: np.log(x) - np.log1p(-x), domains.PROPORTION),
    "exp": function(np.exp),
    "abs": function(np.abs),
    "sin": function(np.sin),
    "cos": function(np.cos),
    "atan": function(np.arctan),
}
