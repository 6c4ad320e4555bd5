"""One figure on matplotlib's axes, with the marks and colours that the page gives it."""

import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib import dates, ticker
from matplotlib.axes import Axes

from unbend.analysis.meaning.phrases import one_line
from unbend.analysis.words import figure as number
from unbend.components.figure import Axis, Figure, Layer, series

_DASHES = (0, (3, 3))
_MOST_LEVELS = 20


@cache
def colour(name: str) -> str:
    """From the page's style sheet, where the light theme comes first."""
    sheet = (Path(__file__).parents[2] / "assets" / "base.css").read_text("utf-8")
    return re.findall(rf"--{name}: *(#\w+)", sheet)[0]


def shortened(text: str, most: float) -> str:
    text = one_line(text)
    return text if len(text) <= most else f"{text[: int(most) - 1]}…"


def draw(axes: Axes, figure: Figure, letters: tuple[float, float]) -> None:
    """`letters` is how many fit across the figure and up it."""
    across, up = _axis(axes.xaxis, figure.x, letters[0]), _axis(axes.yaxis, figure.y, letters[1])
    axes.set(xlim=_ends(figure.x) + across, ylim=_ends(figure.y) + up)
    axes.set_title(shortened(figure.caption, letters[0]))
    for layer in figure.layers:
        shifts = ((layer.x, across), (layer.y, up), (layer.x2, across), (layer.y2, up))
        places = [None if values is None else _finite(values) + shift for values, shift in shifts]
        _MARKS[layer.kind](axes, layer, *places)
    if figure.bare:
        axes.set_axis_off()


def _finite(values: Any) -> Any:
    """An infinite limit runs off the figure. Matplotlib would leave a gap."""
    return np.clip(np.ravel(np.asarray(values, float)), -1e300, 1e300)


def _ends(axis: Axis) -> Any:
    return np.array([np.ravel(axis.low)[0], np.ravel(axis.high)[0]], float)


def _axis(drawn: Any, axis: Axis, letters: float) -> float:
    """Labels the axis, and gives the shift to add to its coordinates."""
    ends, shift, label = _ends(axis), float(np.ravel(axis.shift)[0]), shortened(axis.label, letters)
    if np.ptp(ends) < 1e-9 * abs(shift):
        # Adding it would round the differences away.
        label, shift = f"{label} {'−' if shift > 0 else '+'} {number(abs(shift))}", 0.0
    drawn.set_label_text(label)
    horizontal = drawn.axis_name == "x"
    if axis.levels:
        places = range(0, len(axis.levels), -(-len(axis.levels) // _MOST_LEVELS))
        names = [shortened(axis.levels[place], 18) for place in places]
        crowded = horizontal and (max(map(len, names)) + 1) * len(names) > letters
        slant = {"rotation": 45, "ha": "right", "rotation_mode": "anchor"} if crowded else {}
        drawn.set_ticks(places, names, **slant)
        drawn.grid(False)
    elif axis.kind == "date":
        drawn.set_major_locator(locator := dates.AutoDateLocator(minticks=3, maxticks=7))
        drawn.set_major_formatter(dates.ConciseDateFormatter(locator))
    elif axis.kind == "log":
        drawn.set_major_locator(ticker.MaxNLocator(5, integer=True))
        drawn.set_major_formatter(lambda at, _: number(10.0**at, 2))
    else:
        size = np.abs(ends + shift).max()
        grouped = 1e4 <= size < 1e9 and np.ptp(ends) > 10
        most = min(letters // (len(f"{size:,.0f}") + 4), 7) if grouped and horizontal else 7
        drawn.set_major_locator(ticker.MaxNLocator(int(max(most, 3)), steps=[1, 2, 5, 10]))
        if grouped:
            drawn.set_major_formatter(lambda at, _: number(at))
    return shift


def _points(axes: Axes, layer: Layer, x: Any, y: Any, *_: Any) -> None:
    size, opacity = (22, 0.9) if len(x) < 60 else (13, 0.72) if len(x) < 500 else (5, 0.5)
    groups = layer.style["groups"]
    inks = colour(layer.colour) if groups is None else [colour(series(group)) for group in groups]
    if layer.style["hollow"]:
        axes.scatter(x, y, 26, facecolors="none", edgecolors=inks, linewidths=1, zorder=2)
    else:
        axes.scatter(x, y, size, color=inks, alpha=opacity, linewidths=0, zorder=2)


def _line(axes: Axes, layer: Layer, x: Any, y: Any, *_: Any) -> None:
    dashes = _DASHES if layer.style["dashed"] else "-"
    axes.plot(x, _near(axes, y), c=colour(layer.colour), lw=0.75 * layer.style["width"], ls=dashes, zorder=3)


def _band(axes: Axes, layer: Layer, x: Any, low: Any, _: Any, high: Any) -> None:
    paint = {"color": colour(layer.colour), "alpha": layer.style["opacity"], "lw": 0}
    axes.fill_between(x, _near(axes, low), _near(axes, high), **paint)


def _near(axes: Axes, y: Any) -> Any:
    """A renderer overflows on a curve that flies far off."""
    low, high = axes.get_ylim()
    return np.clip(y, low - 10 * (high - low), high + 10 * (high - low))


def _boxes(axes: Axes, layer: Layer, left: Any, bottom: Any, right: Any, top: Any) -> None:
    paint = {"color": colour(layer.colour), "alpha": layer.style["opacity"], "lw": 0}
    axes.bar(left, top - bottom, right - left, bottom, align="edge", **paint)


def _rule(axes: Axes, layer: Layer, x: Any, y: Any, *_: Any) -> None:
    pen: dict[str, Any] = {"c": colour(layer.colour), "lw": 0.7, "ls": _DASHES if layer.style["dashed"] else "-"}
    if x is None:
        axes.axhline(y[0], **pen)
        _label(axes, layer, axes.get_xlim()[1], y[0], -7)
    else:
        # Each label is a line above the last, since the rules may stand close together.
        height = 7 + 10 * sum(each.get_gid() == "upright" for each in axes.lines)
        axes.axvline(x[0], gid="upright", **pen)
        _label(axes, layer, x[0], axes.get_ylim()[0], height)


def _marker(axes: Axes, layer: Layer, x: Any, y: Any, *_: Any) -> None:
    axes.plot(x, y, "o", c=colour(layer.colour), ms=7, mec=colour("surface"), zorder=4)
    _label(axes, layer, x[0], y[0], 0)


def _label(axes: Axes, layer: Layer, x: float, y: float, rise: float) -> None:
    low, high = axes.get_xlim()
    side, align = (-4, "right") if x > low + 0.7 * (high - low) else (4, "left")
    if text := shortened(layer.style["label"], 30):
        place: dict[str, Any] = {"textcoords": "offset points", "ha": align, "va": "center", "in_layout": False}
        backing = {"fc": colour("surface"), "alpha": 0.7, "lw": 0, "pad": 0.5}
        axes.annotate(text, (x, y), (side, rise), color=colour(layer.colour), size="small", bbox=backing, **place)


_MARKS: dict[str, Callable[..., None]] = {
    "points": _points,
    "line": _line,
    "band": _band,
    "boxes": _boxes,
    "rule": _rule,
    "marker": _marker,
}
