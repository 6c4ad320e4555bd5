"""Columns that span the same space as the design's, and are far better conditioned.

Powers and products are formed from centred atoms wherever the lower terms that this brings in are earlier in the
model. That is the difference between 13 digits and none for a raw polynomial of degree ten.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import product
from typing import Self

import numpy as np

from unbend.analysis.arrays import Matrix, Vector
from unbend.analysis.design.columns import Atom, Monomial

# Variation below this share of a column's size is rounding error.
_CONSTANT = 1e-14


@dataclass(frozen=True, eq=False)
class Centring:
    """The centred columns are the design's times `mix`, which is upper triangular."""

    monomials: list[Monomial]
    frames: list[dict[Atom, tuple[float, float]]]
    shifts: Vector
    mix: Matrix

    @classmethod
    def learn(cls, monomials: list[Monomial], atoms: Mapping[Atom, Vector]) -> Self:
        """Dummies, which are booleans, stay as they are."""
        places = {atom: _place(values) for atom, values in atoms.items() if values.dtype != bool}
        mix, shifts = np.zeros((len(monomials),) * 2), np.zeros(len(monomials))
        # The columns that add up to each product.
        earlier: dict[Monomial, list[int]] = {}
        frames = []
        for column, monomial in enumerate(monomials):
            frame = {atom: places[atom] for atom, _ in monomial if atom in places}
            expansion = _expand(monomial, frame) if math.prod(power + 1 for _, power in monomial) <= 4096 else None
            if expansion is None or not all(each in earlier or each == monomial for each in expansion):
                frame = {atom: (0.0, abs(centre) + spread) for atom, (centre, spread) in frame.items()}
                sizes = (np.float64(frame[atom][1]) ** -power for atom, power in monomial if atom in frame)
                expansion = {monomial: float(math.prod(sizes))}
                if frozenset() in earlier:
                    shifts[column] = _multiply(monomial, frame, atoms, np.empty(len(next(iter(atoms.values()))))).mean()
                    mix[earlier[frozenset()], column] = -shifts[column]
            for each, weight in expansion.items():
                mix[column if each == monomial else earlier[each], column] += weight
            earlier.setdefault(monomial, [column])
            if frozenset() not in earlier and (dummies := _all_levels(monomial, atoms)) and dummies <= earlier.keys():
                earlier[frozenset()] = [earlier[each][0] for each in dummies]
            frames.append(frame)
        return cls(monomials, frames, shifts, mix)

    @property
    def noise(self) -> Vector:
        """The rounding error of each column, whose values are near 1. Centring a time stamp magnifies it."""
        far = [max((abs(centre) / spread for centre, spread in frame.values()), default=0) for frame in self.frames]
        return 1e-13 + 4e-16 * np.array(far)

    def apply(self, atoms: Mapping[Atom, Vector], rows: int) -> Matrix:
        matrix = np.empty((rows, len(self.monomials)), order="F")
        for column, monomial in enumerate(self.monomials):
            _multiply(monomial, self.frames[column], atoms, matrix[:, column])
            if self.shifts[column]:
                matrix[:, column] -= self.shifts[column]
        return matrix


def raw(monomials: list[Monomial], atoms: Mapping[Atom, Vector], rows: int) -> Matrix:
    """The design's own columns."""
    return Centring(monomials, [{}] * len(monomials), np.zeros(len(monomials)), np.empty(0)).apply(atoms, rows)


def _all_levels(monomial: Monomial, atoms: Mapping[Atom, Vector]) -> set[Monomial]:
    """For a factor's last dummy, all of its dummies: they add up to one, and so stand in for an intercept."""
    if len(monomial) != 1:
        return set()
    (((node, level), _),) = monomial
    is_last = atoms[node, level].dtype == bool and (node, level + 1) not in atoms
    return {frozenset({((node, each), 1)}) for each in range(level + 1)} if is_last else set()


def _place(values: Vector) -> tuple[float, float]:
    """A centre and a spread. A constant gets a spread so wide that its rounding error vanishes."""
    low, high = float(values.min()), float(values.max())
    if high - low <= _CONSTANT * max(abs(low), abs(high)):
        return low, abs(low) or 1.0
    return float(values.mean()), (high - low) / 2


def _expand(monomial: Monomial, frame: dict[Atom, tuple[float, float]]) -> dict[Monomial, float]:
    """The product of ((atom − centre) / spread)^power, by the binomial theorem."""
    choices = []
    for atom, power in monomial:
        if atom not in frame:
            choices.append([(atom, power, 1.0)])
            continue
        centre, spread = map(np.float64, frame[atom])
        choices.append(
            [(atom, k, math.comb(power, k) * (-centre / spread) ** (power - k) / spread**k) for k in range(power + 1)]
        )
    return {
        frozenset((atom, k) for atom, k, _ in parts if k): math.prod(weight for _, _, weight in parts)
        for parts in product(*choices)
    }


def _multiply(
    monomial: Monomial, frame: dict[Atom, tuple[float, float]], atoms: Mapping[Atom, Vector], out: Vector
) -> Vector:
    if len(monomial) == 1 and (only := next(iter(monomial)))[1] == 1 and only[0] in frame:
        centre, spread = frame[only[0]]
        return np.divide(np.subtract(atoms[only[0]], centre, out=out), spread, out=out)
    out[:] = 1
    for atom, power in monomial:
        values = (atoms[atom] - frame[atom][0]) / frame[atom][1] if atom in frame else atoms[atom]
        for _ in range(power):
            out *= values
    return out
