"""Unbend: for the moment when a straight line does not fit."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from unbend.analysis.errors import UnbendError
from unbend.launch import explore

if TYPE_CHECKING:
    from unbend.api import Fit, Table, compare, example, fit, read, report, step, suggest

__all__ = ["Fit", "Table", "UnbendError", "compare", "example", "explore", "fit", "read", "report", "step", "suggest"]


def __getattr__(name: str) -> Any:
    """The statistics load on first use, so that the command can open its port and the browser meanwhile."""
    if name in __all__:
        return getattr(import_module("unbend.api"), name)
    raise AttributeError(f"module 'unbend' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
