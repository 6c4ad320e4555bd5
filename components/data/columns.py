"""Each column at a glance, with its type open to change."""

import numpy as np
from dash import html

from unbend.analysis.reading.frames import type_of
from unbend.analysis.reading.overrides import TYPES
from unbend.analysis.reading.report import shortened
from unbend.analysis.rows import Rows, date_text
from unbend.analysis.views.overview import Overview, overview
from unbend.analysis.words import MISSING, count, figure
from unbend.components import figure as fig
from unbend.components import widgets as w
from unbend.components.data.paging import Page
from unbend.components.data.source import why_fixed
from unbend.scene.scene import Scene

_HEADER = ("Column", "Type", "Shape", "Range or levels", "Gaps", "Skew")


def columns(scene: Scene) -> w.Children:
    page = Page.of(scene.state, "columns_page", 25, len(scene.columns))
    names, fixed = list(scene.columns)[page.part], why_fixed(scene)
    table = scene.table
    found = scene.workspace.cache.get(
        (table, "overviews", page.number), lambda: [overview(Rows(table.frame)[name]) for name in names]
    )
    rows = [_row(scene, name, each, bool(fixed)) for name, each in zip(names, found, strict=True)]
    return [
        page.turner("columns"),
        w.table(_HEADER, rows, kind="overview"),
        w.note(f"Skew is 0 for a symmetric shape. Above 1 the right tail is long, and a log often helps. {fixed}"),
    ]


def bars(name: str, found: Overview) -> fig.Figure:
    """A histogram, or the commonest levels."""
    left, inset = np.arange(len(found.counts)), 0.1 if found.levels else 0
    top = max(found.counts.max(initial=0), 1)
    # A lone value in a long tail is what the eye should catch.
    heights = np.where(found.counts > 0, np.maximum(found.counts / top, 0.04), 0)
    layer = fig.boxes(left + inset, left + 1 - inset, 0, heights, "muted" if found.levels else "fit")
    across = fig.Axis("", 0, max(len(left), 8 if found.levels else 1))
    return fig.Figure(f"The distribution of {name}", across, fig.Axis("", 0, 1), [layer], bare=True)


def extent(found: Overview, kind: str) -> str:
    if found.levels:
        more = ", …" * (found.distinct > 4)
        return f"{count(found.distinct, 'level')}: {', '.join(map(shortened, found.levels[:4]))}{more}"
    if found.low is None or found.high is None:
        return "no values"
    low, high = (date_text(end) if kind == "date" else _number(end) for end in (found.low, found.high))
    return f"always {low}" if found.low == found.high else f"{low} to {high}"


def _number(value: float) -> str:
    """Four digits take no comma, since they may be a year."""
    return figure(value, 6).replace(",", "" if abs(value) < 10_000 else ",")


def _row(scene: Scene, name: str, found: Overview, fixed: bool) -> list[w.Children]:
    frame = scene.table.frame
    kind = type_of(frame[name].dtype)
    options = {w.json({"types": {name: each}}): label for each, label in TYPES.items()}
    chooser = w.select(f"Type of {name}", options, w.json({"types": {name: kind}}), "reread")
    share = found.gaps / len(frame)
    percent = "under 1%" if share < 0.01 else "over 99%" if 0.99 < share < 1 else f"{share:.0%}"
    skew = MISSING if np.isnan(found.skew) or kind == "date" else f"{found.skew:z.1f}".replace("-", "−")
    return [
        name,
        kind if fixed else chooser,
        w.plot(bars(name, found)),
        extent(found, kind),
        f"{found.gaps:,} ({percent})" if found.gaps else html.Small("none"),
        skew,
    ]
