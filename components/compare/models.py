"""The pinned models and the current one, side by side."""

from dash import html

from unbend.analysis.views.overlay import predictors_of
from unbend.analysis.words import figure, p_value
from unbend.components import figure as fig
from unbend.components import widgets as w
from unbend.components.compare import charts, parts
from unbend.components.compare.leaderboard import leaderboard
from unbend.components.compare.lineup import Lineup, lineup
from unbend.scene.scene import Scene

_SHARES = {"0.1": "10% of the rows", "0.2": "20% of the rows", "0.3": "30% of the rows"}
_CLEAR = 0.05


def tools(scene: Scene) -> list[w.Children]:
    test, share = scene.state["test"], scene.state.number("test", 0)
    options = {"": "none"} | _SHARES | {each.id: each.name for each in scene.uploads if each.id != scene.state["data"]}
    options.setdefault(test, f"{figure(100 * share)}% of the rows" if share else "another table")
    title = "Test on a second file that has the same columns"
    return [
        w.labelled("Test set", w.select("Test set", options, test, "set", "test")),
        w.button("Upload a test set", title=title, data_upload="held_out"),
    ]


def view(scene: Scene) -> list[w.Children]:
    found = lineup(scene)
    fitted = [each for each in found.contenders if each.entry.fit]
    messages = [found.test_trouble, *(each.message for each in found.comparison.findings)]
    return [
        parts.lead(found.keyed(found.comparison.verdict) if len(fitted) > 1 else "Nothing to compare with yet."),
        _how_to_add() if len(fitted) < 2 or not scene.state.pins else None,
        *(html.P(found.keyed(message), className="note notice") for message in messages if message),
        leaderboard(scene, found),
        html.Div([_curves(scene, found), _residuals(found)], className="halves") if fitted else None,
        _nested(found) if len(fitted) > 1 else None,
    ]


def _how_to_add() -> w.Children:
    return w.note(
        "To add a model, build it in Explore and press Pin. Or let Unbend find some.",
        w.button("Go to Explore", "set", "tab", kind="chip"),
        w.button("Suggest models", "set", "dialog", "suggest", kind="chip"),
    )


def _curves(scene: Scene, found: Lineup) -> w.Children:
    fits = {each.place: each.entry.fit for each in found.contenders if each.entry.fit}
    best = fits[found.ranked[0].place]
    if not (names := predictors_of([best, *fits.values()])):
        return None
    along = scene.state.choice("along", names)
    chooser = [w.select("Draw the curves along", names, along, "set", "along", kind="quiet")] if names[1:] else []
    keys = [html.Span([each.key, each.text], title=each.text) for each in found.contenders if each.place in fits]
    return charts.curves_card(scene, fits, along, best, html.Div(keys, className="keys"), *chooser)


def _residuals(found: Lineup) -> w.Children:
    fits = [(each, each.entry.fit) for each in found.ranked if each.entry.fit]
    columns = [
        html.Div(
            [
                html.Div(html.Span([each.key, each.text], title=each.text), className="keys"),
                w.plot(charts.residuals(fit, fig.series(each.place)), kind="small"),
                w.plot(charts.qq(fit, fig.series(each.place)), kind="small"),
            ]
        )
        for each, fit in fits
    ]
    reading = "Aim for a flat, even band above, and for points along the line below." + charts.sampled(fits[0][1])
    return parts.card("Residuals", reading, html.Div(columns, className="multiples"))


def _nested(found: Lineup) -> w.Children:
    if not found.comparison.tests:
        return w.note("No model here is another with terms added, so there is no F or likelihood-ratio test.")
    rows = [
        [
            *(html.Div([found.of(model).key, parts.opener(model)], className="contender") for model in pair),
            f"F({figure(test.df)}, {figure(test.df_residual)}) = {figure(test.statistic)}"
            if test.kind == "F"
            else f"Likelihood ratio, χ²({figure(test.df)}) = {figure(test.statistic)}",
            p_value(test.p_value),
            "Yes: they improve the fit" if test.p_value < _CLEAR else "No clear gain",
        ]
        for test in found.comparison.tests
        for pair in [(test.smaller, test.larger)]
    ]
    reading = f"In each pair the larger model is the smaller with terms added. A p-value under {_CLEAR} favours it."
    return parts.card(
        "Are the extra terms worth having?",
        reading,
        w.table(["Smaller", "Larger", "Test", "p-value", "Answer"], rows, "text nested"),
    )
