"""The Box-Tidwell power of a predictor."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from unbend.analysis import domains
from unbend.analysis.arrays import Vector
from unbend.analysis.steps.base import Step, Unfit, check_lambda


@dataclass(frozen=True, eq=False)
class BoxTidwell(Step):
    """x^λ, and log x at λ = 0. Where the text gives no λ, `tuning` supplies the one that fits the model best."""

    lambda_: float
    domain = domains.POSITIVE

    @classmethod
    def learn(cls, x: Vector, lambda_: float | None = None) -> Self:
        if lambda_ is None:
            raise Unfit("A power is estimated only in a model's terms. Give one here, as in `power({x}, 0.5)`.")
        check_lambda(lambda_)
        return cls(lambda_)

    def apply(self, x: Vector) -> Vector:
        return x**self.lambda_ if self.lambda_ else np.log(x)
