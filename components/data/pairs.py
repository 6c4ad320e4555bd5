"""The pairs plot: scatters above the diagonal, histograms on it, and correlations below."""

from dash import html

from unbend.analysis.reading.frames import type_of
from unbend.analysis.reading.report import shortened
from unbend.analysis.rows import Rows
from unbend.analysis.views import sample
from unbend.analysis.views.overview import overview
from unbend.analysis.views.relations import relation
from unbend.analysis.words import MISSING
from unbend.components import figure as fig
from unbend.components import widgets as w
from unbend.components.data.columns import bars, extent
from unbend.scene.scene import Scene

USUAL, MOST = 5, 8


def pairs(scene: Scene, rows: Rows, strongest: list[str]) -> list[w.Children]:
    """Of the columns that the state key `pairs` lists, or else of the first of `strongest`."""
    usable = [name for name, dtype in scene.table.frame.dtypes.items() if type_of(dtype) != "text"]
    asked = dict.fromkeys(name for name in scene.state.json("pairs", []) if name in usable)
    names = list(asked)[:MOST] or strongest[:USUAL]
    chips: list[w.Children] = [_chip(name, names) for name in names]
    if len(names) < MOST and (others := {name: name for name in usable if name not in names}):
        chips.append(w.menu("+ Add a column", others, "add_pair", w.json(names)))
    cells = scene.memo(("pairs", *names), lambda: _cells(rows, names))
    return [
        html.Div(chips, className="row wrap"),
        html.Div(html.Div(cells, className="pairs", style={"--across": len(names)}), className="scroller"),
    ]


def _chip(name: str, names: list[str]) -> html.Button:
    rest, title = w.json([each for each in names if each != name]), f"Remove {name}"
    return w.button(
        f"{shortened(name)} ×",
        "set",
        "pairs",
        rest,
        kind="chip",
        title=title,
        aria_label=title,
        disabled=len(names) < 3,
    )


def _cells(rows: Rows, names: list[str]) -> list[html.Div]:
    shown = sample.shown(len(rows), [rows[name] for name in names])

    def scatter(across: str, up: str) -> html.Div:
        x, y = rows[across][shown], rows[up][shown]
        layers = [fig.points(x, y, rows.numbers[shown])]
        figure = fig.Figure(f"{up} against {across}", fig.axis("", x), fig.axis("", y), layers, bare=True)
        return html.Div(w.plot(figure))

    return [
        scatter(across, up) if i < j else _correlation(rows, across, up) if i > j else _histogram(rows, up)
        for i, up in enumerate(names)
        for j, across in enumerate(names)
    ]


def _histogram(rows: Rows, name: str) -> html.Div:
    found = overview(rows[name])
    span = extent(found, "date" if rows.is_date(name) else "number")
    return html.Div([html.B(name), html.Small(span), w.plot(bars(name, found))], className="own", title=name)


def _correlation(rows: Rows, across: str, up: str) -> html.Div:
    found = relation(rows[across], rows[up])
    text = f"{found.correlation:z.2f}".replace("-", "−") if found else MISSING
    strength = {"--strength": f"{found.r_squared:.2f}" if found else "0"}
    return html.Div(text, className="correlation", style=strength, title=f"The correlation of {up} and {across}")
