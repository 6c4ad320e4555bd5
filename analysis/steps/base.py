"""What every step is: it learns from some rows, and then applies to any."""

from dataclasses import asdict, dataclass
from typing import Any, ClassVar, Self

from unbend.analysis.domains import ANY, LAMBDA_RANGE, MAX_LAMBDA, Domain


class Unfit(Exception):
    """A step cannot learn from or apply to these values. In the message, `{x}` stands for its first column."""


@dataclass(frozen=True, eq=False)
class Step:
    """The fields are what was learnt.

    The signature of `learn` is the step's form in the model text. An argument annotated `Vector` is a column of
    numbers, one annotated `Column` may also be text, and the rest are options (see `language.arguments`).
    `learn` sees no gaps. `apply` takes the same columns, and gives a column or a matrix. A gap gives a gap.
    """

    domain: ClassVar[Domain] = ANY

    @classmethod
    def learn(cls, *args: Any, **options: Any) -> Self:
        raise NotImplementedError

    def apply(self, *columns: Any) -> Any:
        raise NotImplementedError

    def learnt(self) -> dict[str, Any]:
        """For the `steps` table. A step that learnt nothing has no row there."""
        return {key.rstrip("_"): value for key, value in asdict(self).items()}

    def suffixes(self, width: int) -> list[str]:
        """What follows the term in the name of each column of a matrix."""
        return [str(column + 1) for column in range(width)] if width > 1 else [""]


def check_lambda(lambda_: float) -> None:
    if abs(lambda_) > MAX_LAMBDA:
        raise Unfit(LAMBDA_RANGE)
