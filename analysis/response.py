"""The left side of a model: what was measured, and the chain of transformations around it."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from unbend.analysis import features
from unbend.analysis.arrays import Mask, Vector, count_distinct
from unbend.analysis.errors import UnbendError
from unbend.analysis.language.spec import Spec
from unbend.analysis.language.tree import Call, Name, Node, call, names
from unbend.analysis.rows import Rows
from unbend.analysis.transformations.base import Transformation
from unbend.analysis.transformations.families import Family
from unbend.analysis.transformations.peeling import family_options, unwrap
from unbend.analysis.transformations.simple import Affine, Power
from unbend.analysis.words import figure


@dataclass(frozen=True, eq=False)
class Response:
    """`outcome` is in the user's own units. `chain` runs from it outwards. `levels` are those of a yes-or-no text."""

    node: Node
    outcome: features.Feature
    chain: tuple[Transformation, ...]
    levels: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return str(self.outcome.node).strip("`")

    def observe(self, rows: Rows) -> Vector:
        values = self.outcome(rows)
        return np.where(values.codes < 0, np.nan, values.codes) if isinstance(values, pd.Categorical) else values

    @property
    def family(self) -> Family | None:
        """The Box-Cox or Yeo-Johnson, if there is one. It is always the outermost."""
        return self.chain[-1] if self.chain and isinstance(self.chain[-1], Family) else None

    @property
    def estimates_lambda(self) -> bool:
        return isinstance(self.node, Call) and self.family is not None and family_options(self.node)[1] is None

    @property
    def is_linear(self) -> bool:
        """Whether it is at most a change of units, so that medians and means carry over as they are."""
        return all(
            isinstance(each, Affine) or (isinstance(each, Family) and np.all(each.lambda_ == 1)) for each in self.chain
        )

    @property
    def offset(self) -> Any:
        """What `forward` leaves out of the textbook value. See `Family`."""
        return self.family.offset if self.family else 0.0

    @property
    def inner(self) -> Self:
        """All but the outermost transformation."""
        return replace(self, chain=self.chain[:-1])

    def at(self, lambda_: Any) -> Self:
        assert self.family
        return replace(self, chain=(*self.chain[:-1], self.family.at(lambda_)))

    def forward(self, y: Vector) -> Vector:
        with np.errstate(all="ignore"):
            for each in self.chain:
                y = each.forward(y)
        return y

    def inverse(self, z: Vector) -> Vector:
        with np.errstate(all="ignore"):
            for each in reversed(self.chain):
                z = each.inverse(z)
        return z

    def reachable(self, z: Vector) -> Mask:
        inside = np.ones(np.shape(z), bool)
        with np.errstate(all="ignore"):
            for place, each in reversed(list(enumerate(self.chain))):
                inside &= each.reachable(z)
                z = each.inverse(z) if place else z
        return inside

    def log_jacobian(self, y: Vector) -> Any:
        total: Any = 0.0
        with np.errstate(all="ignore"):
            for each in self.chain:
                total = total + each.log_jacobian(y)
                y = y if each is self.chain[-1] else each.forward(y)
        return total


def learn_response(spec: Spec, rows: Rows) -> tuple[Response, Vector]:
    """The response and its outcome's values. A λ that is to be estimated is still 1."""
    inner, links = unwrap(spec.response)
    if not names(inner):
        raise UnbendError("The left of `~` must name the column to explain, as in `y ~ x`.", span=spec.response.span)
    outcome, values = features.numbers(inner, rows) if links else features.learn_variable(inner, rows)
    levels = tuple(values.categories) if isinstance(values, pd.Categorical) else ()
    if len(levels) > 2 or values.ndim > 1:
        kind = f"text with {len(levels):,} levels" if levels else "several columns"
        raise UnbendError(f"`{inner}` is {kind}. The response must be a number, or have two levels.", span=inner.span)
    y = values.codes.astype(float) if isinstance(values, pd.Categorical) else values
    if count_distinct(y, 2) < 2:
        only = levels[0] if levels else figure(y[0])
        problem = f"`{inner}` is {only} in every row in use" if len(y) > 1 else f"Only one row of `{inner}` is in use"
        raise UnbendError(
            f"{problem}, so there is nothing to explain. Choose another response, or use more rows.", span=inner.span
        )
    chain: list[Transformation] = []
    z = y
    for place, (node, argument, link) in enumerate(links, 1):
        for each in _fitted_to(link, z, spec.intercept):
            if fault := each.domain.fault(z, rows.numbers, argument, f"`{node}`"):
                raise _refusal(fault, spec, inner, y, node, each.domain.culprits(z, rows.numbers))
            chain.append(each)
            with np.errstate(all="ignore"):
                z = z if isinstance(each, Family) and place == len(links) else each.forward(z)
    if chain and count_distinct(z, 2) < 2:
        raise UnbendError(
            f"`{spec.response}` rounds to the same value in every row. Use a milder transformation.",
            span=spec.response.span,
        )
    return Response(spec.response, outcome, tuple(chain), levels), y


def _fitted_to(link: Transformation, z: Vector, intercept: bool) -> list[Transformation]:
    if isinstance(link, Family) and intercept and not link.domain.outside(z).any():
        return [link.anchored(z)]
    if isinstance(link, Power) and link.power % 1 == 0 and z.max() < 0:
        return [Affine(-1), link, Affine((-1) ** int(link.power))]
    return [link]


def ways_past_zero(outcome: Node, y: Vector) -> list[Node]:
    """Responses that can take the zeros or negatives in `y`. The shift brings the least value up to about one step."""
    low, steps = float(y.min()), np.diff(np.unique(y[:100_000]))
    step = float(f"{steps[0] if len(steps) else 1:.1g}")
    shift = float(f"{step - low:.2g}")
    shift = shift if shift + low > 0 else float(f"{(step - low) * 1.1:.2g}")
    return [
        *([call("log1p", outcome)] if low >= 0 else []),
        call("yeojohnson", outcome),
        call("boxcox", outcome, shift=shift),
    ]


def _refusal(fault: str, spec: Spec, outcome: Node, y: Vector, node: Node, culprits: tuple[int, ...]) -> UnbendError:
    if y.min() > 0 or (isinstance(node, Call) and node.function == "logit"):
        share = y.min() >= 0 and y.max() <= 1
        ways = [
            replace(spec, response=outcome, method=Call("quasibinomial", (Name("logit"),)) if share else spec.method)
        ]
        advice = (
            "Use a logit link, which takes 0 and 1." if share else f"Rescale `{outcome}` first, or leave it as it is."
        )
    else:
        responses = ways_past_zero(outcome, y)
        ways = [replace(spec, response=each) for each in responses]
        options = [f"`{each}`" for each in responses]
        if y.min() >= 0:
            ways.append(replace(spec, response=outcome, method=Call("gaussian", (Name("log"),))))
            options.append("a log link")
        advice = f"Try {', '.join(options[:-1])} or {options[-1]}."
    return UnbendError(f"{fault} {advice}", span=node.span, ways_out=tuple(map(str, ways)), rows=culprits)
