"""Box-Cox and Yeo-Johnson of a predictor, at the λ that makes the predictor itself most normal."""

from dataclasses import dataclass, replace
from typing import ClassVar, Self

import numpy as np

from unbend.analysis import domains
from unbend.analysis.arrays import Vector
from unbend.analysis.profile import Profile
from unbend.analysis.steps.base import Step, check_lambda
from unbend.analysis.transformations.families import BoxCox, Family, YeoJohnson


@dataclass(frozen=True, eq=False)
class Normalise(Step):
    """The textbook value of x / unit, or for Yeo-Johnson the Box-Cox of (x + 1) / unit.

    `unit` is 1 unless x^λ would vanish beside the 1 that is taken from it, as for years at λ = −5, or overflow.
    """

    lambda_: float
    unit: float = 1.0
    family: ClassVar[Family]

    @classmethod
    def learn(cls, x: Vector, lambda_: float | None = None) -> Self:
        family = cls.family.anchored(x)
        if lambda_ is None:
            constant = np.full((len(x), 1), len(x) ** -0.5)
            lambda_ = Profile(family, family.logs(x), constant).peak.estimate if np.ptp(x) else 1.0
        check_lambda(lambda_)
        safe = x.min() < 0 or -14 < lambda_ * family.anchor < 200
        return cls(lambda_, 1.0 if safe else 10.0 ** np.floor(family.anchor / np.log(10)).item())

    def apply(self, x: Vector) -> Vector:
        family = replace(self.family, lambda_=self.lambda_, anchor=np.log(self.unit))
        return family.from_logs(family.logs(x))


class BoxCoxStep(Normalise):
    family = BoxCox()
    domain = domains.POSITIVE


class YeoJohnsonStep(Normalise):
    family = YeoJohnson()
