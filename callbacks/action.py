"""What an action is."""

import math
from collections.abc import Callable

from unbend.analysis.errors import UnbendError
from unbend.analysis.language.arguments import number
from unbend.analysis.language.parser import parse_expression
from unbend.scene.scene import Scene
from unbend.scene.state import State

# From the scene, the control's argument and its value to the next state. If it raises, the state stays.
Action = Callable[[Scene, str, str], State]


def typed_number(text: str) -> float:
    """As a user types one: `0.5`, `0,5` or `1/3`."""
    try:
        value = number(
            parse_expression(text.replace(",", ".") if text.count(",") == 1 and text[-4:-3] != "," else text)
        )
    except UnbendError:
        value = None
    if value is None or not math.isfinite(value):
        raise UnbendError(f"“{text[:40]}” is not a number. Type one such as 0.5 or 1/3.")
    return value
