"""Predictions for an uploaded table. The state's key `new` holds its id."""

from dataclasses import replace
from typing import NamedTuple

import pandas as pd
from dash import html

from unbend.analysis.errors import UnbendError
from unbend.analysis.meaning.phrases import code
from unbend.analysis.table import Table
from unbend.analysis.words import MISSING, cell, count, listing
from unbend.components import widgets as w
from unbend.components.predict.measures import measures, stated
from unbend.scene.scene import Scene
from unbend.scene.workspace import table_bytes

_ROWS, _COLUMNS = 40, 6


class Predicted(NamedTuple):
    table: Table
    results: pd.DataFrame


def predicted(scene: Scene) -> Predicted:
    store, id = scene.workspace.store, scene.state["new"]
    # The cache is shared between browsers, so the store is asked each time whether this one may read the table.
    store.entry(id, scene.owner)

    def make() -> Predicted:
        table = store.table(id, scene.owner)
        # `temp` stands for `Temp`, unless the file has that too.
        wanted = {name.casefold(): name for name in scene.fit.predictors if name not in table.frame}
        frame = table.frame.rename(columns={name: wanted.pop(name.casefold(), name) for name in table.frame})
        return Predicted(table, scene.fit.predict(replace(table, frame=frame)))

    return scene.memo(("predicted", scene.spec, id), make, lambda made: table_bytes(made.table) + 8 * made.results.size)


def many(scene: Scene) -> w.Children:
    chosen = bool(scene.state["new"])
    tools = [w.button("Upload other rows" if chosen else "Upload rows", data_upload="predict_rows")]
    if not chosen:
        needed = listing([*map(code, scene.fit.predictors)], 12)
        shown = [w.note(f"Upload a table with {needed or 'any columns'}, and get a prediction for each of its rows.")]
    else:
        tools.append(w.button("Remove", "set", "new", kind="quiet"))
        try:
            shown = _results(scene, predicted(scene))
            tools.insert(0, w.button("Download CSV", kind="primary", data_download="predictions"))
        except UnbendError as error:
            shown = [w.note(str(error), kind="notice")]
    parts = [shown[0], html.Div(tools, className="row wrap"), *shown[1:]]
    return w.card("Predict many rows", *parts, kind="many filled" if len(shown) > 1 else "many")


def _results(scene: Scene, found: Predicted) -> list[w.Children]:
    (table, results), every = found, measures(scene.fit)
    about = f"{count(len(results), 'row')} from {table.name}."
    about += f" The first {_ROWS} are shown, and the download has them all." * (len(results) > _ROWS)
    warnings = {
        "Outside the data, so the model may not hold: {}.": results["extrapolated"].sum(),
        "No prediction, because of a gap or a value that the model cannot reach: {}.": (
            results[every[0].keys[0]].isna().sum()
        ),
    }
    names = scene.fit.predictors[:_COLUMNS]
    known = [each for each in every if results[each.keys[0]].notna().any()]
    rows = [
        [
            f"{place + 1}",
            *(cell(table.frame[name].iat[place]) for name in names),
            *(stated(scene.fit, each, row) or MISSING for each in known),
            html.Span("extrapolated", className="state bad") if row["extrapolated"] else "",
        ]
        for place, row in enumerate(results.head(_ROWS).to_dict("records"))
    ]
    return [
        html.P(about),
        *(w.note(text.format(count(int(rows), "row")), kind="notice") for text, rows in warnings.items() if rows),
        w.table(["Row", *names, *(each.title for each in known), ""], rows),
    ]
