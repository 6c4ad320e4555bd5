"""What every transformation of the response is."""

from dataclasses import dataclass

import numpy as np

from unbend.analysis.arrays import Mask, Vector
from unbend.analysis.domains import ANY, Domain


@dataclass(frozen=True, eq=False)
class Transformation:
    """A monotone function. Its fields are its options in the model text, and its defaults here are the identity."""

    @property
    def domain(self) -> Domain:
        return ANY

    def forward(self, y: Vector) -> Vector:
        return y

    def inverse(self, z: Vector) -> Vector:
        """Where `z` is not `reachable`, the end of the domain that it lies beyond: zero or infinity."""
        return z

    def log_jacobian(self, y: Vector) -> Vector | float:
        """The sum over the rows of log |dz/dy|."""
        return 0.0

    def reachable(self, z: Vector) -> Mask:
        """Whether any y gives `z`."""
        return np.ones(np.shape(z), bool)
