"""The values that a function can take, and the message when some rows fall outside."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from unbend.analysis.arrays import Index, Mask, Vector
from unbend.analysis.words import count, row_list

MAX_LAMBDA = 20
LAMBDA_RANGE = f"λ must be from −{MAX_LAMBDA} to {MAX_LAMBDA}. Useful ones lie from −2 to 2."


@dataclass(frozen=True)
class Domain:
    needs: str
    outside: Callable[[Vector], Mask]

    def fault(self, values: Vector, numbers: Index, name: object, user: str) -> str | None:
        """For example: `price` has 3 zeros (rows 4, 9 and 17), and `log` needs positive values."""
        bad = self.outside(values)
        if not bad.any():
            return None
        found = values[bad]
        kind = "zero" if not found.any() else "negative value" if (found < 0).all() else None
        has = count(len(found), kind) if kind else f"{count(len(found), 'value')} out of range"
        return f"`{name}` has {has} ({row_list(numbers[bad])}), and {user} needs {self.needs}."

    def culprits(self, values: Vector, numbers: Index) -> tuple[int, ...]:
        return tuple(numbers[self.outside(values)][:100].tolist())


ANY = Domain("numbers", lambda x: np.zeros(1, bool))
POSITIVE = Domain("positive values", lambda x: x <= 0)
NOT_NEGATIVE = Domain("values of zero or more", lambda x: x < 0)
ABOVE_MINUS_ONE = Domain("values above −1", lambda x: x <= -1)
PROPORTION = Domain("values strictly between 0 and 1", lambda x: (x <= 0) | (x >= 1))
