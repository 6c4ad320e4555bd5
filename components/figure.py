"""A figure as plain data: two axes and some layers. The page paints it, and exports draw it.

Any array may have a first axis with one row for each frame of a drag. A NaN breaks a line or a band.
A colour is a name in the style sheet: ink, muted, point, fit, trend, or `series(i)`.
"""

from base64 import b64encode
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np

# A coordinate travels as 16 bits, with this many steps across its axis.
STEPS = 2**14
_GAP = -(2**15)


@dataclass(frozen=True)
class Axis:
    """Ticks read `shift` more than the coordinates. On a log axis the coordinates are log10, and dates are days."""

    label: str
    low: Any
    high: Any
    kind: Literal["number", "date", "log"] = "number"
    levels: Sequence[str] = ()
    shift: Any = 0.0


@dataclass(frozen=True)
class Layer:
    kind: Literal["points", "line", "band", "boxes", "rule", "marker"]
    colour: str
    x: Any = None
    y: Any = None
    x2: Any = None
    y2: Any = None
    style: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Figure:
    """`title` is for screen readers and exports. A click sends its x value to the action named `on_click`."""

    title: str
    x: Axis
    y: Axis
    layers: Sequence[Layer]
    caption: str = ""
    on_click: str = ""
    bare: bool = False

    def encoded(self) -> dict[str, Any]:
        axes = {"x": self.x, "y": self.y, "x2": self.x, "y2": self.y}
        layers = [
            {"kind": layer.kind, "colour": layer.colour}
            | {
                key: _shares(values, along)
                for key, along in axes.items()
                if (values := getattr(layer, key)) is not None
            }
            | {key: _whole(value) if isinstance(value, np.ndarray) else value for key, value in layer.style.items()}
            for layer in self.layers
        ]
        x, y = _encoded_axis(self.x), _encoded_axis(self.y)
        return {"x": x, "y": y, "layers": layers, "caption": self.caption, "click": self.on_click, "bare": self.bare}


def axis(label: str, *values: Any, also: Sequence[Any] = (), pad: float = 0.05, **options: Any) -> Axis:
    """Wide enough for `values`, and for `also` as far as a quarter more."""
    low, high = _extent(values)
    if also:
        more_low, more_high = _extent(also)
        room = (high - low) / 4
        low, high = np.fmax(np.fmin(low, more_low), low - room), np.fmin(np.fmax(high, more_high), high + room)
    low, high = np.nan_to_num(low), np.nan_to_num(high)
    margin = np.where(high - low > 1e-13 * np.abs(high), (high - low) * pad, np.where(high == 0, 1, np.abs(high) / 10))
    return Axis(label, low - margin, high + margin, **options)


def categories(label: str, levels: Sequence[str]) -> Axis:
    """Level i is at i."""
    return Axis(label, -0.55, len(levels) - 0.45, levels=levels)


def series(place: int) -> str:
    return f"series-{place % 9}"


def points(x: Any, y: Any, rows: Any = None, groups: Any = None, colour: str = "point", hollow: bool = False) -> Layer:
    """With `rows`, their numbers in the table, they can be hovered and selected. `groups` colours them as series."""
    return Layer("points", colour, x, y, style={"rows": rows, "groups": groups, "hollow": hollow})


def line(x: Any, y: Any, colour: str = "fit", dashed: bool = False, width: float = 2) -> Layer:
    return Layer("line", colour, x, y, style={"dashed": dashed, "width": width})


def band(x: Any, low: Any, high: Any, colour: str = "fit", opacity: float = 0.18) -> Layer:
    return Layer("band", colour, x, low, y2=high, style={"opacity": opacity})


def boxes(left: Any, right: Any, bottom: Any, top: Any, colour: str = "point", opacity: float = 0.75) -> Layer:
    return Layer("boxes", colour, left, bottom, right, top, {"opacity": opacity})


def rule(
    *, x: Any = None, y: Any = None, label: str = "", colour: str = "muted", dashed: bool = True, high: bool = False
) -> Layer:
    """A line right across the figure. An upright one has its label at the foot, unless it is `high`."""
    return Layer("rule", colour, x, y, style={"label": label, "dashed": dashed, "high": high})


def marker(x: Any, y: Any, label: str = "", colour: str = "fit") -> Layer:
    return Layer("marker", colour, x, y, style={"label": label})


def _extent(values: Sequence[Any]) -> tuple[Any, Any]:
    low: Any = np.nan
    high: Any = np.nan
    for each in values:
        each = np.atleast_1d(np.asarray(each, float))
        each = np.where(np.isfinite(each), each, np.nan)
        low = np.fmin(low, np.fmin.reduce(each, axis=-1, keepdims=True, initial=np.nan))
        high = np.fmax(high, np.fmax.reduce(each, axis=-1, keepdims=True, initial=np.nan))
    return low, high


def _encoded_axis(axis: Axis) -> dict[str, Any]:
    low, high = (np.ravel(end + axis.shift).tolist() for end in np.broadcast_arrays(axis.low, axis.high))
    return {"label": axis.label, "low": low, "high": high, "kind": axis.kind, "levels": list(axis.levels)}


def _shares(values: Any, along: Axis) -> dict[str, Any]:
    with np.errstate(all="ignore"):
        steps = np.atleast_1d((np.asarray(values, float) - along.low) * (STEPS / (along.high - along.low)))
    np.minimum(np.maximum(steps, _GAP + 1, out=steps), -_GAP - 1, out=steps)
    steps[np.isnan(steps)] = _GAP
    return {"count": steps.shape[-1], "int16": b64encode(np.rint(steps).astype("<i2").tobytes()).decode()}


def _whole(values: Any) -> dict[str, Any]:
    return {"count": len(values), "int32": b64encode(values.astype("<i4").tobytes()).decode()}
