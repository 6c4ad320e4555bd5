"""The one kind of answer that every method gives."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import scipy
from propcache import cached_property

from unbend.analysis.arrays import Index, Matrix, Vector, dot
from unbend.analysis.language.tree import Node
from unbend.analysis.methods.problem import Problem
from unbend.analysis.rows import Rows


@dataclass(frozen=True)
class Finding:
    """`ways_out` are model texts; the page offers each as a button."""

    code: str
    message: str
    ways_out: tuple[str, ...] = ()


@dataclass(frozen=True)
class Guide:
    """The curve that says most about a method's own choice: the fourth panel, where there is no λ.

    `mark` is the point of the present fit, `rules` are named x values, and `cut` is a y value.
    """

    title: str
    reading: str
    x_label: str
    y_label: str
    x: Vector
    y: Vector
    band: tuple[Vector, Vector] | None = None
    mark: tuple[float, float] | None = None
    rules: dict[str, float] = field(default_factory=dict)
    cut: float | None = None
    diagonal: bool = False
    log_x: bool = False


class Confusion(NamedTuple):
    """The rows, by what a yes-or-no model predicts and whether it is right."""

    true_positive: float
    false_positive: float
    false_negative: float
    true_negative: float


@dataclass(frozen=True, eq=False)
class Path:
    """A penalised fit at each of `penalties`, from the largest down.

    `coefficients` has a row for each penalty and a column for each of `names`, per standard deviation of that column.
    `cv_error` is the cross-validated mean squared error. It is least at `best`, and within `cv_se` of that at `one_se`.
    """

    names: list[str]
    penalties: Vector
    coefficients: Matrix
    cv_error: Vector
    cv_se: Vector
    best: float
    one_se: float


class Bands(NamedTuple):
    """At 95%, on the scale that was fitted. A limit that the method cannot give is NaN."""

    center: Vector
    conf_low: Vector
    conf_high: Vector
    pred_low: Vector
    pred_high: Vector


class Solution:
    """A method sets the attributes without defaults, and writes `linear`. The rest is right for normal errors.

    All but `estimates` is on the scale of `problem.z`, which lacks the response's offset.
    A solution that `takes_many` also works when `z` has a row for each of many λ; a number then becomes a column.
    """

    names: list[str]
    estimates: Vector
    # None where the method supports no standard errors.
    covariance: Matrix | None
    fitted: Vector
    # How many parameters the mean took. It may be a fraction, as for ridge.
    rank: float
    # Orthonormal columns that span the (weighted, linearised) design, or None.
    basis: Matrix | None

    takes_many = False
    # What each residual is multiplied by to even its spread.
    root_weights: Vector | None = None
    # Whether λ can be estimated from the design, and so whether the page offers the slider.
    has_profile = True
    # Whether the likelihood is a probability mass, which no density can be compared with.
    discrete = False
    # The function that makes the mean linear in the coefficients.
    link = "identity"
    # How the response scatters around its mean, by the name that follows `using`.
    family = "gaussian"
    penalty: float | None = None
    # A curve's right side, in which `names` are the parameters.
    formula: Node | None = None
    residual_name = "Residual"
    # What the method does not support, and why, in a sentence for the page.
    absent = ""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem

    def linear(self, rows: Rows) -> tuple[Vector, Vector]:
        """The fit at these rows and its standard error, which is NaN if there is none."""
        raise NotImplementedError

    def center(self, rows: Rows) -> Vector:
        return self.linear(rows)[0]

    def median(self, center: Vector) -> Vector:
        return center

    def bands(self, rows: Rows) -> Bands:
        center, error = self.linear(rows)
        wide = self.critical * np.hypot(error, self.sigma * self.noise_at(rows))
        return Bands(
            center, center - self.critical * error, center + self.critical * error, center - wide, center + wide
        )

    def noise_at(self, rows: Rows) -> Any:
        """A new row's spread as a multiple of `sigma`: NaN if its weight is not known."""
        if (weighting := self.problem.weighting) is None:
            return 1.0
        if not all(each.node.name in rows.names for each in weighting.feature.walk() if hasattr(each.node, "name")):
            return np.full(len(rows), np.nan)
        weights = weighting.feature(rows)
        return np.where(weights > 0, weights, np.nan) ** -0.5

    def moved(self, center: Vector, which: Index) -> Vector:
        """Rows `which` as they would lie around `center` in place of their own fitted values: partial residuals."""
        return center + self.errors[..., which]

    @property
    def nobs(self) -> int:
        return len(self.problem.y)

    @property
    def df_residual(self) -> float:
        return self.nobs - self.rank

    @property
    def df_tests(self) -> float:
        """Of the coefficients' t distribution: infinite for z tests."""
        return self.df_residual

    @cached_property
    def critical(self) -> float:
        return float(scipy.special.stdtrit(self.df_tests, 0.975))

    @cached_property
    def errors(self) -> Vector:
        return self.problem.z - self.fitted

    @cached_property
    def residuals(self) -> Vector:
        """Those that the panels and checks read: normal with an even spread, if the model is right."""
        return self.errors if self.root_weights is None else self.errors * self.root_weights

    @cached_property
    def deviance(self) -> Any:
        return _column(dot(self.residuals, self.residuals))

    @cached_property
    def sigma(self) -> Any:
        return np.sqrt(self.deviance / self.df_residual) if self.df_residual > 0 else np.nan

    @cached_property
    def perfect(self) -> bool:
        """Whether the residuals are only rounding error."""
        return bool(self.df_residual <= 0 or np.abs(self.errors).max() <= _rounding(self.problem.z))

    @cached_property
    def leverage(self) -> Vector | None:
        return None if self.basis is None else np.einsum("ij,ij->i", self.basis, self.basis)

    @property
    def room(self) -> Any:
        """One less the leverage. NaN for a row that the fit must pass through."""
        return 1.0 if self.leverage is None else np.where(self.leverage < 1 - 1e-10, 1 - self.leverage, np.nan)

    @cached_property
    def standardised(self) -> Vector:
        with np.errstate(all="ignore"):
            return self.residuals / np.sqrt(self.room) / (np.nan if self.perfect else self.sigma)

    @cached_property
    def cooks(self) -> Vector | None:
        if self.leverage is None:
            return None
        with np.errstate(all="ignore"):
            return self.standardised**2 * self.leverage / ((1 - self.leverage) * self.rank)

    @cached_property
    def log_lik(self) -> Any:
        """NaN where there is none."""
        if self.perfect:
            return np.nan
        from_weights = 0.0 if self.root_weights is None else np.log(self.root_weights).sum()
        return from_weights + normal_log_lik(self.deviance, self.nobs)

    @property
    def parameters(self) -> float:
        """For AIC: the variance counts, as in R."""
        return self.rank + 1

    @cached_property
    def r_squared(self) -> Any:
        z, roots = self.problem.z, self.root_weights
        if self.problem.spec.intercept or self.problem.spec.is_curve:
            z = z - _column(np.average(z, axis=-1, weights=None if roots is None else roots**2))
        z = z if roots is None else z * roots
        return 1 - self.deviance / _column(dot(z, z))

    def statistics(self) -> dict[str, Any]:
        """The entries of the summary that only this method has, or that it withholds with None."""
        return {}

    def findings(self) -> list[Finding]:
        return []

    def guide(self) -> Guide:
        raise NotImplementedError

    def confusion(self, threshold: float = 0.5) -> Confusion | None:
        """For a yes-or-no response: a row is called yes if its fitted chance is at least `threshold`."""
        return None

    @property
    def path(self) -> Path | None:
        return None


def normal_log_lik(squares: Any, n: int) -> Any:
    """Of n residuals with this sum of squares, at their most likely variance."""
    return -n / 2 * (np.log(2 * np.pi * squares / n) + 1)


def _rounding(z: Vector) -> float:
    """A large level with a small spread, such as a time stamp's, has only its last bits to spare."""
    low, high = z.min(), z.max()
    return 1e-12 * (high - low) + 1e-14 * max(-low, high)


def _column(values: Any) -> Any:
    return values[:, None] if np.ndim(values) else values
