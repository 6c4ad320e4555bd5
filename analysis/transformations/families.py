"""Box-Cox and Yeo-Johnson: the powers of y as one smooth family in λ."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from unbend.analysis import domains
from unbend.analysis.arrays import Mask, Vector, thinned
from unbend.analysis.transformations.base import Transformation


@dataclass(frozen=True, eq=False)
class Family(Transformation):
    """`lambda_` is a number, or a column of them for many fits at once.

    At λ = −2 the textbook value of a large y is 0.5 less a speck, which a float cannot hold. So `forward` measures
    from the textbook value of a typical y, whose log is `anchor`. That value is `offset`, and an intercept takes it up.
    """

    lambda_: Any = 1.0
    anchor: float = 0.0

    def at(self, lambda_: Any) -> Self:
        return replace(self, lambda_=lambda_)

    def anchored(self, y: Vector) -> Self:
        raise NotImplementedError

    def logs(self, y: Vector) -> Vector:
        """All that `from_logs` needs of y, so that a search over λ takes them once. Their sum gives the Jacobian."""
        raise NotImplementedError

    def from_logs(self, logs: Vector) -> Vector:
        """`forward`, divided by `unit` so that it cannot overflow."""
        return _bend(logs - self.anchor, self.lambda_)

    @property
    def log_unit(self) -> Any:
        return self.lambda_ * self.anchor

    @property
    def unit(self) -> Any:
        return np.exp(self.log_unit)

    @property
    def offset(self) -> Any:
        return _bend(self.anchor, self.lambda_)

    def forward(self, y: Vector) -> Vector:
        z = self.from_logs(self.logs(y))
        z *= self.unit
        return z

    def log_jacobian(self, y: Vector) -> Any:
        return (self.lambda_ - 1) * self.logs(y).sum()

    def reachable(self, z: Vector) -> Mask:
        return np.isfinite(self._logs_of(z)) | (self.lambda_ == 1)

    def _logs_of(self, z: Vector) -> Vector:
        return _unbend(z / self.unit, self.lambda_) + self.anchor


class BoxCox(Family):
    """(y^λ − 1) / λ, and log y at λ = 0."""

    domain = domains.POSITIVE

    def anchored(self, y: Vector) -> Self:
        return replace(self, anchor=float(np.log(thinned(y, 1000)).mean()))

    def logs(self, y: Vector) -> Vector:
        return np.log(y)

    def inverse(self, z: Vector) -> Vector:
        y = np.exp(self._logs_of(z))
        # At λ = 1 it is a plain shift, and a straight line may well go below zero.
        return np.where(self.lambda_ == 1, z + np.exp(self.anchor), y) if np.any(self.lambda_ == 1) else y

    def reachable(self, z: Vector) -> Mask:
        return (z * self.lambda_ > -self.unit) | (self.lambda_ == 1)


class YeoJohnson(Family):
    """Box-Cox of y + 1 above zero, and its mirror image at 2 − λ below. The anchor of a negative y is too."""

    def anchored(self, y: Vector) -> Self:
        one_sided = y.min() >= 0 or y.max() <= 0
        return replace(self, anchor=float(self.logs(thinned(y, 1000)).mean()) if one_sided else 0.0)

    @property
    def _mirror(self) -> Self:
        return replace(self, lambda_=2 - self.lambda_, anchor=-self.anchor)

    @property
    def log_unit(self) -> Any:
        return self._mirror.log_unit if self.anchor < 0 else super().log_unit

    @property
    def offset(self) -> Any:
        return -self._mirror.offset if self.anchor < 0 else super().offset

    def logs(self, y: Vector) -> Vector:
        return np.copysign(np.log1p(np.abs(y)), y)

    def from_logs(self, logs: Vector) -> Vector:
        if self.anchor < 0:
            return -self._mirror.from_logs(-logs)
        above = super().from_logs(logs)
        if not (logs < 0).any():
            return above
        return np.where(logs < 0, (-_bend(-logs, 2 - self.lambda_) - self.offset) / self.unit, above)

    def inverse(self, z: Vector) -> Vector:
        logs = self._logs_of(z)
        return np.copysign(np.expm1(np.abs(logs)), logs)

    def _logs_of(self, z: Vector) -> Vector:
        if self.anchor < 0:
            return -self._mirror._logs_of(-z)
        above = super()._logs_of(z)
        return np.where(above < 0, -_unbend(-z - self.offset, 2 - self.lambda_), above) if (above < 0).any() else above


def _bend(logs: Any, power: Any) -> Any:
    power = _nonzero(power)
    bent = np.asarray(logs * power)
    np.expm1(bent, out=bent)
    bent /= power
    return bent[()]


def _unbend(z: Vector, power: Any) -> Vector:
    power = _nonzero(power)
    with np.errstate(divide="ignore"):
        return np.log1p(np.maximum(z * power, -1)) / power


def _nonzero(power: Any) -> Any:
    """With expm1 and log1p, a tiny power gives the log to the last digit."""
    return np.where(power == 0, 2.0**-200, power)
