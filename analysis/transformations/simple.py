"""The transformations that have nothing to estimate."""

from dataclasses import dataclass

import numpy as np

from unbend.analysis import domains
from unbend.analysis.arrays import Mask, Vector
from unbend.analysis.transformations.base import Transformation


@dataclass(frozen=True, eq=False)
class Affine(Transformation):
    """A change of units."""

    scale: float = 1.0
    shift: float = 0.0

    def forward(self, y: Vector) -> Vector:
        return y * self.scale + self.shift

    def inverse(self, z: Vector) -> Vector:
        return (z - self.shift) / self.scale

    def log_jacobian(self, y: Vector) -> float:
        return len(y) * float(np.log(abs(self.scale)))


@dataclass(frozen=True, eq=False)
class Log(Transformation):
    """Effects multiply."""

    base: float = np.e
    domain = domains.POSITIVE

    def forward(self, y: Vector) -> Vector:
        return np.log(y) / np.log(self.base)

    def inverse(self, z: Vector) -> Vector:
        return np.exp(z * np.log(self.base))

    def log_jacobian(self, y: Vector) -> float:
        return -float(np.log(y).sum() + len(y) * np.log(abs(np.log(self.base))))


class Log1p(Transformation):
    domain = domains.ABOVE_MINUS_ONE

    def forward(self, y: Vector) -> Vector:
        return np.log1p(y)

    def inverse(self, z: Vector) -> Vector:
        return np.expm1(z)

    def log_jacobian(self, y: Vector) -> float:
        return -float(np.log1p(y).sum())


class Exp(Transformation):
    def forward(self, y: Vector) -> Vector:
        return np.exp(y)

    def inverse(self, z: Vector) -> Vector:
        return np.log(np.maximum(z, 0))

    def log_jacobian(self, y: Vector) -> float:
        return float(y.sum())

    def reachable(self, z: Vector) -> Mask:
        return z > 0


class Logit(Transformation):
    """For a proportion: effects multiply its odds."""

    domain = domains.PROPORTION

    def forward(self, y: Vector) -> Vector:
        return np.log(y) - np.log1p(-y)

    def inverse(self, z: Vector) -> Vector:
        return 1 / (1 + np.exp(-z))

    def log_jacobian(self, y: Vector) -> float:
        return -float(np.log(y * (1 - y)).sum())


@dataclass(frozen=True, eq=False)
class Power(Transformation):
    """y to a fixed power. Only a positive odd power has an inverse on both sides of zero."""

    power: float

    @property
    def odd(self) -> bool:
        return self.power > 0 and self.power % 2 == 1

    @property
    def domain(self) -> domains.Domain:
        return domains.ANY if self.odd else domains.NOT_NEGATIVE if self.power > 0 else domains.POSITIVE

    def forward(self, y: Vector) -> Vector:
        return y**self.power

    def inverse(self, z: Vector) -> Vector:
        return np.sign(z) * np.abs(z) ** (1 / self.power) if self.odd else np.maximum(z, 0) ** (1 / self.power)

    def log_jacobian(self, y: Vector) -> float:
        return float(len(y) * np.log(abs(self.power)) + (self.power - 1) * np.log(np.abs(y)).sum())

    def reachable(self, z: Vector) -> Mask:
        return np.broadcast_to(~self.domain.outside(z), np.shape(z))
