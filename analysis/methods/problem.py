"""What a method is given."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from propcache import cached_property

from unbend.analysis import features
from unbend.analysis.arrays import Matrix, Vector
from unbend.analysis.design import Design, factoring
from unbend.analysis.domains import POSITIVE
from unbend.analysis.errors import UnbendError
from unbend.analysis.language.spec import Spec
from unbend.analysis.language.tree import Span
from unbend.analysis.response import Response
from unbend.analysis.rows import Rows


@dataclass(frozen=True, eq=False)
class Weighting:
    """`roots` are the square roots of the weights."""

    feature: features.Feature
    roots: Vector


@dataclass(frozen=True, eq=False)
class Problem:
    """`z` is the outcome `y` after the response's transformations."""

    spec: Spec
    rows: Rows
    response: Response
    y: Vector
    tuned: features.Tuned = field(default_factory=dict)

    @property
    def method_span(self) -> Span:
        return self.spec.method.span if self.spec.method else None

    def without_method(self) -> str:
        """The text of the same model by least squares."""
        return str(replace(self.spec, method=None))

    @cached_property
    def z(self) -> Vector:
        return self.response.forward(self.y)

    @cached_property
    def design(self) -> Design:
        spec = self.spec
        return self.rows.memo(self.design_key, lambda: Design.learn(spec.terms, spec.intercept, self.rows, self.tuned))

    @property
    def design_key(self) -> tuple[Any, ...]:
        return self.spec.terms, self.spec.intercept, repr([dict(each) for each in self.tuned.values()])

    @cached_property
    def weighting(self) -> Weighting | None:
        if self.spec.weights is None:
            return None
        feature, weights = features.numbers(self.spec.weights, self.rows)
        if fault := POSITIVE.fault(weights, self.rows.numbers, self.spec.weights, "a weight"):
            raise UnbendError(f"{fault} Change the weights, or filter those rows out.", span=self.spec.weights.span)
        return Weighting(feature, np.sqrt(weights))

    @property
    def root_weights(self) -> Vector | None:
        return self.weighting.roots if self.weighting else None

    @property
    def weights(self) -> Vector:
        """Ones, if the model has none."""
        return self.weighting.roots**2 if self.weighting else np.ones(len(self.y))

    @cached_property
    def weighted_basis(self) -> tuple[Matrix, Matrix]:
        """Q and R of the design's basis, after each row was multiplied by the root of its weight."""
        basis, weighting = self.design.basis, self.weighting
        if weighting is None:
            return basis, np.eye(basis.shape[1])
        key = (self.design_key, self.spec.weights)
        return self.rows.memo(key, lambda: factoring.qr(basis * weighting.roots[:, None]))
