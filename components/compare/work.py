"""Slow work whose failure is shown in place, so that the controls that could mend it stay within reach."""

from collections.abc import Callable, Hashable, Iterable
from typing import TypeVar

from unbend.analysis.comparing.progress import Progress
from unbend.analysis.errors import UnbendError
from unbend.analysis.fit import Fit
from unbend.scene.scene import Scene, fit_bytes

Made = TypeVar("Made")


def attempt(
    scene: Scene, key: Hashable, work: Callable[[Progress], Made], fits: Callable[[Made], Iterable[Fit | None]]
) -> Made | UnbendError:
    """The result, kept for the next request, or why there is none. `fits` are those that it holds in memory."""

    def size(made: Made) -> int:
        return sum(fit_bytes(fit) for fit in fits(made) if fit)

    try:
        return scene.memo(key, lambda: work(scene.progress), size)
    except UnbendError as error:
        return error
