"""The curves that find their own start. A new one is an entry in `CURVES`."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np

from unbend.analysis.arrays import Vector, dot
from unbend.analysis.domains import ANY, NOT_NEGATIVE, Domain
from unbend.analysis.language.spec import Spec
from unbend.analysis.language.tree import Name, Node, names, rewrite
from unbend.analysis.methods.curves.descent import Surface


@dataclass(frozen=True)
class Recentred:
    """The same curve about `x0`, a value amid the data, where it is well conditioned whatever the origin of x.

    The two forms differ in one parameter. `logs(x0, *values)` are the logs of the factors that carry it back.
    """

    formula: str
    parameter: str
    logs: Callable[..., tuple[float, ...]]


@dataclass(frozen=True)
class NamedCurve:
    """`formula` is in `x` and the parameters a, b, c. It is linear in the first `linear` of them.

    `trials(x, x0)` are values of the rest, of every shape that the curve could take over the data.
    """

    title: str
    formula: str
    trials: Callable[[Vector, float], Any]
    recentred: Recentred | None = None
    linear: int = 1
    domain: Domain = ANY

    @property
    def parameters(self) -> tuple[str, ...]:
        return tuple(sorted(set(names(tree(self.formula))) - {"x"}))

    def starts(self, surface: Surface, x: Vector, x0: float) -> list[Vector]:
        """The best three trials, each with its linear parameters by least squares."""
        sample = surface.sample(300)
        trials = np.array(list(self.trials(x, x0))).reshape(-1, len(self.parameters) - self.linear)
        shapes = [sample.formula.value([*unit, *trials.T[..., None]], sample.columns) for unit in np.eye(self.linear)]
        design = np.nan_to_num(np.stack(np.broadcast_arrays(*shapes), axis=-1), nan=np.inf, posinf=np.inf)
        scales = np.abs(design).max(axis=1, keepdims=True)
        fine = ((scales > 1e-100) & (scales < 1e100)).all(axis=(1, 2))
        design, z = (design / scales)[fine] * sample.roots[:, None], sample.z * sample.roots
        linear = np.linalg.pinv(design.swapaxes(1, 2) @ design) @ (z @ design)[..., None]
        misses = (design @ linear)[..., 0] - z
        starts = np.column_stack([linear[..., 0] / scales[fine, 0], trials[fine]])
        return list(starts[np.argsort(dot(misses, misses))[:3]])


def tree(formula: str, **nodes: Node) -> Node:
    return rewrite(
        Spec.parse(f"y ~ {formula}").right, lambda each: nodes.get(each.name) if isinstance(each, Name) else None
    )


def _rates(x: Vector, steps: int = 16) -> Vector:
    """Both ways, from nearly straight over all the data to a turn within its most crowded tenth."""
    tenths = np.diff(np.quantile(x, np.linspace(0, 1, 11)))
    rates = np.geomspace(0.05 / np.ptp(x), 3 / tenths[tenths > 0].min(), steps)
    return np.append(rates, -rates)


def _turns(x: Vector) -> Any:
    """Places for an S to turn, in and around the data, and the rates at which it might."""
    outside = np.ptp(x) * np.array([0.15, 0.5])
    places = [*np.quantile(x, np.linspace(0, 1, 11)), *(x.min() - outside), *(x.max() + outside)]
    return product(places, _rates(x, 10))


def _humps(x: Vector, x0: float) -> Any:
    """A power with a decay, and peaks or troughs of each width: far from 0, b and c must nearly cancel."""
    yield from product(_rates(np.log(x[x > 0]), 6), _rates(x, 6))
    yield from ((np.sign(rate) * (peak * rate) ** 2, abs(rate) * rate * peak) for peak, rate in _turns(x))


def _poles(x: Vector, x0: float) -> Vector:
    """Either side of the data."""
    gaps = np.geomspace(np.diff(np.unique(x)).min() / 10, np.ptp(x) * 50, 40)
    return np.append(gaps - x.min(), -gaps - x.max())


CURVES = {
    "exponential": NamedCurve(
        "Exponential growth or decay",
        "a * exp(b * x)",
        lambda x, x0: _rates(x),
        Recentred("a * exp(b * (x - x0))", "a", lambda x0, a, b: (-b * x0,)),
    ),
    "power": NamedCurve(
        "Power law",
        "a * x^b",
        lambda x, x0: _rates(np.log(x[x > 0])),
        Recentred("a * (x / x0)^b", "a", lambda x0, a, b: (-b * np.log(x0),)),
        domain=NOT_NEGATIVE,
    ),
    "logistic": NamedCurve(
        "Logistic S-curve",
        "a / (1 + exp((b - x) / c))",
        lambda x, x0: [(place, 1 / rate) for place, rate in _turns(x)],
    ),
    "gompertz": NamedCurve(
        "Gompertz S-curve",
        "a * exp(-b * exp(-c * x))",
        lambda x, x0: [(sign * np.exp(rate * (place - x0)), rate) for place, rate in _turns(x) for sign in (1, -1)],
        Recentred("a * exp(-b * exp(-c * (x - x0)))", "b", lambda x0, a, b, c: (c * x0,)),
    ),
    "michaelis_menten": NamedCurve("Michaelis-Menten saturation", "a * x / (b + x)", _poles),
    "asymptotic": NamedCurve(
        "Approach to a limit",
        "a - b * exp(-c * x)",
        lambda x, x0: _rates(x),
        Recentred("a - b * exp(-c * (x - x0))", "b", lambda x0, a, b, c: (c * x0,)),
        linear=2,
    ),
    "wood": NamedCurve(
        "Wood's rise and fall",
        "a * x^b * exp(-c * x)",
        _humps,
        Recentred("a * (x / x0)^b * exp(-c * (x - x0))", "a", lambda x0, a, b, c: (-b * np.log(x0), c * x0)),
        domain=NOT_NEGATIVE,
    ),
}
