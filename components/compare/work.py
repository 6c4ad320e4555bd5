"""Slow work whose failure is shown in place, so that the controls that could mend it stay within reach."""

from collections.abc import Callable, Hashable, Iterable
from typing import TypeVar

from unbend.analysis.comparing.progress import Progress
from unbend.analysis.errors import UnbendError
from unbend.analysis.fit import Fit
from unbend.scene.scene import Scene

Made = TypeVar("Made")


class _Cancelled(Exception):
    """No UnbendError, which a search would take for one model's failure and carry on."""


def attempt(
    scene: Scene, key: Hashable, work: Callable[[Progress], Made], fits: Callable[[Made], Iterable[Fit | None]]
) -> Made | UnbendError:
    """The result, kept for the next request, or why there is none. `fits` are those that it holds in memory."""

    def progress(done: float) -> None:
        try:
            scene.progress(done)
        except UnbendError as error:
            raise _Cancelled(str(error)) from None

    def size(made: Made) -> int:
        return sum(8 * len(fit.y) * (len(fit.solution.names) + 8) for fit in fits(made) if fit)

    try:
        return scene.memo(key, lambda: work(progress), size)
    except UnbendError as error:
        return error
    except _Cancelled as cancelled:
        raise UnbendError(str(cancelled)) from None
