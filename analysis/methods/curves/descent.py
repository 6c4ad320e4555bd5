"""From starting values to the least sum of squares, and the test of having arrived."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import scipy
from propcache import cached_property

from unbend.analysis.arrays import Matrix, Vector
from unbend.analysis.design import factoring
from unbend.analysis.methods import guides
from unbend.analysis.methods.curves.formula import Columns, Formula

SAMPLE = 2_000


@dataclass(frozen=True, eq=False)
class Surface:
    """The sum of squares of a formula on some rows. `roots` are those of the weights."""

    formula: Formula
    columns: Columns
    z: Vector
    roots: Vector

    def sample(self, size: int = SAMPLE) -> Self:
        """Rows from all along the first column."""
        if len(self.z) <= size:
            return self
        some = np.random.default_rng(0).choice(len(self.z), min(len(self.z), 10 * size), replace=False)
        some = some[np.argsort(self.columns[0][some])] if self.columns else some
        some = some[guides.spaced(len(some), size)]
        return replace(self, columns=[each[some] for each in self.columns], z=self.z[some], roots=self.roots[some])

    def misses(self, at: Any) -> Vector:
        return (self.formula.value(at, self.columns) - self.z) * self.roots

    def jacobian(self, at: Vector) -> Matrix:
        return self.formula.linearised(at, self.columns, len(self.z))[1] * self.roots[:, None]

    @cached_property
    def size(self) -> float:
        return float(np.linalg.norm(self.z * self.roots))


class Attempt:
    """Some values of the parameters, and how good they are."""

    def __init__(self, surface: Surface, at: Vector) -> None:
        self.surface, self.at = surface, at
        self.misses = surface.misses(at)
        self.squares = float(np.nan_to_num(self.misses @ self.misses, nan=np.inf, posinf=np.inf))

    @cached_property
    def factored(self) -> tuple[Matrix, Matrix, Vector]:
        """Q and R of the Jacobian, once its columns were divided by the third."""
        jacobian = self.surface.jacobian(self.at)
        scales = np.maximum(np.abs(jacobian).max(axis=0), 1e-300)
        return *factoring.qr(jacobian / scales), scales

    @cached_property
    def loose(self) -> list[int]:
        """The parameters that can change, alone or together, without moving the curve."""
        _, r, scales = self.factored
        _, sizes, directions = np.linalg.svd(r)
        tied = np.abs(directions[sizes <= 1e-10 * sizes[0]]).max(axis=0, initial=0) > 1e-3
        idle = (self.at != 0) & (scales * np.maximum(np.abs(self.at), 1) < 1e-14 * np.abs(self.surface.z).max())
        return np.flatnonzero(tied | idle & (np.abs(self.at) > 1e-8)).tolist()

    @cached_property
    def offset(self) -> float:
        """Bates and Watts's measure: the distance still to go, in standard errors. Rounding error does not count."""
        noise = np.sqrt(self.squares / len(self.misses)) + 1e-10 * self.surface.size
        return float(np.linalg.norm(self.misses @ self.factored[0]) / noise)

    @property
    def converged(self) -> bool:
        return bool(np.isfinite(self.squares) and not self.loose and self.offset < 1e-4)

    def polished(self) -> "Attempt":
        """By Gauss-Newton steps, which go on gaining digits after the sum of squares has stopped showing it."""
        best = self
        for _ in range(12):
            if not np.isfinite(best.squares) or best.loose or best.offset < 1e-8:
                break
            q, r, scales = best.factored
            new = Attempt(self.surface, best.at - np.linalg.solve(r, best.misses @ q) / scales)
            if not (new.squares <= best.squares * (1 + 1e-9) + (1e-15 * self.surface.size) ** 2):
                break
            if new.offset >= best.offset:
                break
            best = new
        return best


def descend(surface: Surface, start: Vector, way: int = 0, fixed: int | None = None, effort: int = 1_000) -> Attempt:
    """One run of SciPy's trust region. Each `way` shapes the region differently, and so takes another path."""
    free = np.arange(len(start)) != fixed
    units = np.where(start == 0, 1, np.abs(start))[free]

    def whole(part: Vector) -> Vector:
        at = start.copy()
        at[free] = part * units
        return at

    def misses(part: Vector) -> Vector:
        # A wall in place of NaN, from which the solver steps back.
        return np.fmax(np.fmin(surface.misses(whole(part)) / surface.size, 1e100), -1e100)

    def jacobian(part: Vector) -> Matrix:
        return surface.jacobian(whole(part))[:, free] * (units / surface.size)

    if not free.any():
        return Attempt(surface, start)
    method, scale = WAYS[way]
    limits = {"ftol": 1e-14, "xtol": 1e-14, "gtol": 1e-15, "max_nfev": effort}
    try:
        found = scipy.optimize.least_squares(
            misses, start[free] / units, jacobian, method=method, x_scale=scale, **limits
        )
    except (ValueError, np.linalg.LinAlgError):
        return Attempt(surface, start)
    return Attempt(surface, whole(found.x))


WAYS = (("lm", "jac"), ("trf", 1.0), ("lm", 1.0), ("trf", "jac"))


def settle(surface: Surface, starts: Iterable[Vector], effort: int = 1_000) -> Attempt:
    """The best attempt from these starts. It may not have converged.

    A long table is searched on a sample, and all its rows are read only for the last few steps.
    """
    sample, starts = surface.sample(), list(starts)
    attempts: list[Attempt] = []
    for way in range(len(WAYS)):
        attempts += [descend(sample, start, way, effort=effort).polished() for start in starts]
        # A minimum does not count if a run that never arrived went clearly lower.
        best = min(attempts, key=lambda each: each.squares * (1 if each.converged else 1 + 1e-6))
        if best.converged:
            break
    if sample is surface:
        return best
    if (whole := Attempt(surface, best.at).polished()).converged:
        return whole
    return descend(surface, best.at if best.converged else starts[0], effort=60).polished()
