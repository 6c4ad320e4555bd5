"""How long work tells its caller how far it is."""

from collections.abc import Callable

# Takes the share that is done, from 0 to 1. It may raise, which cancels the work.
Progress = Callable[[float], None]


def unwatched(done: float) -> None:
    pass


def part(progress: Progress, start: float, end: float) -> Progress:
    """For a stage that covers `start` to `end` of the whole."""
    return lambda done: progress(start + done * (end - start))
