"""One predictor at each degree from 1 up."""

import numpy as np
from dash import html

from unbend.analysis.comparing.reshaping import own_variables
from unbend.analysis.comparing.sweep import Sweep, sweep
from unbend.analysis.errors import UnbendError
from unbend.analysis.views.overlay import predictors_of
from unbend.analysis.words import figure, fixed, p_value
from unbend.components import figure as fig
from unbend.components import widgets as w
from unbend.components.compare import charts, leaderboard, parts
from unbend.components.compare.parts import Row
from unbend.components.compare.work import attempt
from unbend.scene.scene import Scene

_USUAL, _HIGHEST = 6, 12
_MEANINGS = {
    "Training RMSE": "The typical error on the rows that were fitted. It falls with the degree, so it cannot choose.",
    "Cross-validated RMSE": leaderboard.MEANINGS["RMSE"],
    "AIC": leaderboard.MEANINGS["AIC"],
    "BIC": leaderboard.MEANINGS["BIC"],
    "Test": "Of this degree against the one below: F for least squares, and the likelihood ratio χ² with a link.",
    "p-value": "Under 0.05, this degree fits better than the one below by more than chance would give.",
}


def tools(scene: Scene) -> list[w.Children]:
    if not (names := _numeric(scene)):
        return []
    degrees = map(str, range(2, _HIGHEST + 1))
    return [
        w.labelled("Predictor", w.select("Predictor", names, scene.state.choice("along", names), "set", "along")),
        w.labelled("Up to degree", w.select("Up to degree", degrees, str(_highest(scene)), "set", "degrees")),
    ]


def view(scene: Scene) -> list[w.Children]:
    names, state, highest = _numeric(scene), scene.state, _highest(scene)
    along = state.choice("along", names) if names else None
    found = attempt(
        scene,
        ("sweep", scene.spec, along, highest),
        lambda progress: sweep(
            scene.table,
            scene.spec,
            along,
            highest,
            state["where"],
            exclude=state.out,
            progress=progress,
            memo=scene.memo,
        ),
        lambda made: made.fits.values(),
    )
    if isinstance(found, UnbendError):
        return parts.notices([str(found)])
    rows, fits = found.to_dict()["degrees"], {degree - 1: fit for degree, fit in found.fits.items()}
    messages = [each.message for each in found.comparison.findings]
    messages += [f"Degree {row['degree']} cannot be fitted. {row['error']}" for row in rows if row["error"]]
    if not fits:
        return parts.notices(messages)
    best = found.fits[found.degree or min(found.fits)]
    use = w.button(f"Use degree {found.degree}", "open_model", value=best.spec, kind="primary")
    keys = html.Div(["Degree", *(parts.key(place + 1, place) for place in fits)], className="keys")
    return [
        parts.lead(w.prose(found.verdict), use if found.degree and best.spec != scene.spec else None),
        html.Div(
            [charts.curves_card(scene, fits, found.predictor, best, keys), _errors(found, rows)], className="halves"
        ),
        _table(scene, found, [row for row in rows if not row["error"]]),
        *parts.notices(messages),
    ]


def _numeric(scene: Scene) -> list[str]:
    return [name for name in predictors_of([scene.fit]) if own_variables(scene.fit, name)]


def _highest(scene: Scene) -> int:
    return int(scene.state.number("degrees", _USUAL, 2, _HIGHEST))


def _errors(found: Sweep, rows: list[Row]) -> w.Children:
    training, cv, error = (
        np.array([row[name] for row in rows], float) for name in ("rmse_original", "cv_rmse", "cv_rmse_se")
    )
    # One wild degree would flatten all the others.
    log = np.fmax.reduce(cv) > 8 * np.fmin.reduce(cv)
    training, cv, low, high = (np.log10(each) if log else each for each in (training, cv, cv - error, cv + error))
    # A perfect fit has no place on a log axis.
    floor = np.fmin.reduce(cv) - 1.5 if log else 0
    x, training = np.arange(len(rows)), np.where(training < floor, np.nan, training)
    layers = [
        fig.line(x.repeat(3), np.column_stack([low, high, low * np.nan]).ravel(), "trend", width=1),
        fig.line(x, training, "muted"),
        fig.line(x, cv, "trend"),
    ]
    layers += [fig.points(x, training, colour="muted"), fig.points(x, cv, colour="trend")]
    layers += [fig.rule(x=found.degree - 1, label="enough")] if found.degree else []
    label, kind = ("RMSE, log scale", "log") if log else ("RMSE", "number")
    y = fig.axis(label, training, cv, also=[low, high], pad=0.12, kind=kind)
    degrees = fig.categories("Degree", [str(row["degree"]) for row in rows])
    return parts.card(
        "Error by degree",
        "A higher degree tends to fit its own rows better. Once the error on unseen rows stops falling, it fits noise.",
        w.plot(fig.Figure("Training and cross-validated error by degree", degrees, y, layers), kind="tall"),
        w.legend({"Training rows": "muted", "Unseen rows (cross-validated), ± one standard error": "trend"}),
    )


def _table(scene: Scene, found: Sweep, rows: list[Row]) -> w.Children:
    decimals = parts.decimals_for(rows, "cv_rmse")

    def cells(row: Row) -> list[w.Children]:
        degree, test = row["degree"], found.tests.get(row["degree"])
        tags = [parts.tag("enough", kind="good")] if degree == found.degree else []
        tags += [parts.tag("current")] if row["model"] == str(scene.spec) else []
        use = w.button("Use", "open_model", value=row["model"], title=f"Open in Explore: {row['model']}")
        return [
            html.Div([parts.key(degree, degree - 1), *tags], className="row"),
            fixed(row["rmse_original"], decimals),
            parts.with_error(row, "cv_rmse", decimals),
            fixed(row["aic_original"]),
            fixed(row["bic_original"]),
            f"{'F' if test.kind == 'F' else 'χ²'} = {fixed(test.statistic, 2)}" if test else figure(None),
            p_value(row["p_value"]),
            html.Div([use, parts.pin(scene, row["model"])], className="row actions"),
        ]

    table = w.table(["Degree", *parts.headings(_MEANINGS), ""], map(cells, rows), "degrees")
    reading = "Each degree is tested against the one below. The rest of the model stays as it is."
    return parts.card("Degree by degree", reading, table, parts.glossary(_MEANINGS))
