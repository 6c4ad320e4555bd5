"""The reverse question, for a model with one predictor: which x gives this y?"""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
import scipy

from unbend.analysis.arrays import Matrix, Vector, plain, thinned
from unbend.analysis.comparing.reshaping import own_variables
from unbend.analysis.errors import UnbendError
from unbend.analysis.fit import Fit
from unbend.analysis.rows import Rows, date_text
from unbend.analysis.words import figure, listing

# How far the search goes past each end of the data, as a share of their range.
REACH = 0.5
_POINTS = 1_000

Curves = Callable[[Vector], Matrix]


@dataclass(frozen=True)
class Crossing:
    """From `low` to `high` the band holds y. An end is None if the band still holds y where the search stops."""

    x: float
    low: float | None
    high: float | None
    extrapolated: bool


@dataclass(frozen=True, eq=False)
class Reverse:
    """`band` is "prediction", "confidence" where the model has only that, or None. A date is its days since 1970."""

    fit: Fit
    y: float
    crossings: tuple[Crossing, ...]
    band: str | None
    searched: tuple[float, float]

    @property
    def message(self) -> str:
        (name,) = self.fit.predictors
        show = date_text if self.fit.rows.is_date(name) else figure
        goal = f"`{self.fit.response.name}` = {figure(self.y)}"
        if not self.crossings:
            return f"The curve does not reach {goal} for `{name}` from {' to '.join(map(show, self.searched))}."
        places = [show(each.x) + (" (beyond the data)" if each.extrapolated else "") for each in self.crossings]
        return f"The curve gives {goal} at `{name}` = {listing(places)}."

    def to_dict(self) -> dict[str, Any]:
        about = {"model": str(self.fit.spec), "predictor": self.fit.predictors[0], "y": self.y, "band": self.band}
        solutions = [asdict(each) for each in self.crossings]
        return plain(about | {"solutions": solutions, "searched": self.searched, "message": self.message})


def reverse(fit: Fit, y: float) -> Reverse:
    """Where the fitted curve meets `y`, with Fieller's interval: the x at which a new `y` would be no surprise."""
    name, z = _predictor(fit), _target(fit, y)
    seen = np.asarray(fit.rows[name])
    first, last = float(np.nanmin(seen)), float(np.nanmax(seen))

    def gaps(x: Vector) -> Matrix:
        """How far above y the centre and each limit lie."""
        with np.errstate(all="ignore"):
            return np.array(fit.solution.bands(Rows({name: x}))) - z

    reach = REACH * (last - first)
    quantiles = np.nanquantile(thinned(seen, 10_000), np.linspace(0, 1, _POINTS))
    below, above = _beyond(gaps, first, -reach), _beyond(gaps, last, reach)
    grid = np.unique(np.concatenate([below, np.linspace(first, last, _POINTS), quantiles, above]))
    values = gaps(grid)
    # A yes-or-no response is asked about as a probability, which no single new row has.
    known = [np.isfinite(each).any() for each in values]
    by_row = known[3] and not np.isin(fit.y, (0, 1)).all()
    band, limits = ("prediction", [3, 4]) if by_row else ("confidence", [1, 2]) if known[1] else (None, [])
    edges = sorted(edge for row in limits for edge in _roots(gaps, row, grid, values[row]))
    slack = 1e-9 * reach
    crossings = (
        Crossing(
            x,
            max((edge for edge in edges if edge <= x + slack), default=None),
            min((edge for edge in edges if edge >= x - slack), default=None),
            not first - slack <= x <= last + slack,
        )
        for x in _roots(gaps, 0, grid, values[0])
    )
    return Reverse(fit, float(y), tuple(crossings), band, (grid[0], grid[-1]))


def _predictor(fit: Fit) -> str:
    if len(fit.predictors) != 1:
        raise UnbendError(
            f"Finding x from y needs a model with one predictor, and this has {len(fit.predictors)}. "
            "Fit one predictor, with a filter for the others."
        )
    (name,) = fit.predictors
    if not (fit.spec.is_curve or own_variables(fit, name)):
        raise UnbendError(f"`{name}` is a set of categories here, with nothing between them. Predict each instead.")
    if np.ptp(fit.solution.fitted) <= 1e-12 * np.abs(fit.solution.fitted).max():
        raise UnbendError(f"The fit is flat, so `{fit.response.name}` says nothing about `{name}`. Try another model.")
    return name


def _target(fit: Fit, y: float) -> float:
    """On the scale that was fitted, where the curve has no poles."""
    z = fit.response.forward(np.array([y], float))
    if not (np.isfinite(z[0]) and np.isclose(fit.response.inverse(z)[0], y, atol=1e-9 * np.abs(fit.y).max())):
        raise UnbendError(
            f"`{fit.spec.response}` has no value at `{fit.response.name}` = {figure(y)}. "
            f"Ask for one like those in the data, which run from {figure(fit.y.min())} to {figure(fit.y.max())}."
        )
    return float(z[0])


def _beyond(curves: Curves, end: float, reach: float) -> Vector:
    """Points past an end of the data, as far as the model can go: a log stops short of zero."""
    good, bad = 0.0, 2.0
    for _ in range(20):
        share = (good + bad) / 2
        try:
            curves(np.array([end + share * reach]))
            good = share
        except UnbendError:
            bad = share
        if good == 1:
            break
    return np.linspace(end, end + good * reach, _POINTS // 2)


def _roots(curves: Curves, row: int, grid: Vector, values: Vector) -> list[float]:
    def at(x: float) -> float:
        return float(curves(np.array([x]))[row, 0])

    found, signs = grid[values == 0].tolist(), np.sign(np.where(np.isfinite(values), values, np.nan))
    for place in np.flatnonzero(signs[:-1] * signs[1:] < 0):
        low, high = grid[place : place + 2]
        # One point may round otherwise than the whole grid did, if the root is on the grid.
        if not at(low) * at(high) < 0:
            found.append(float(min(low, high, key=lambda x: abs(at(x)))))
            continue
        root = scipy.optimize.brentq(at, low, high, xtol=1e-12 * (high - low), disp=False)
        # At a pole, as of 1/x, the sign changes too.
        if abs(at(root)) <= np.abs(values[place : place + 2]).min():
            found.append(float(root))
    return sorted(set(found))
