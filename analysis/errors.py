"""The one error that users can mend."""

import difflib
from collections.abc import Iterable


class UnbendError(Exception):
    """Names the cause and a way out.

    `span` is the place of the fault in a model text or filter, where there is one.
    `ways_out` are model texts that would work instead; the page offers each as a button.
    `rows` are the numbers of the first rows at fault, if the model would work without them.
    """

    def __init__(
        self,
        message: str,
        *,
        span: tuple[int, int] | None = None,
        ways_out: tuple[str, ...] = (),
        rows: tuple[int, ...] = (),
    ) -> None:
        super().__init__(message)
        self.span = span
        self.ways_out = ways_out
        self.rows = rows


class Cancelled(Exception):
    """The user stopped a long job. It is no UnbendError, which a search would take for one model's failure."""


def near_miss(word: str, known: Iterable[str]) -> str | None:
    """The known word that `word` was probably meant to be."""
    by_fold = {each.casefold(): each for each in known}
    found = difflib.get_close_matches(word.casefold()[:200], by_fold, 1)
    return by_fold[found[0]] if found else None
