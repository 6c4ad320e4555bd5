"""The table that ranks the models."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from dash import html

from unbend.analysis.checks import Check
from unbend.analysis.words import MISSING, fixed
from unbend.components import widgets as w
from unbend.components.compare import parts
from unbend.components.compare.lineup import Contender, Lineup
from unbend.components.compare.parts import Row
from unbend.scene.scene import Scene

MEANINGS = {
    "RMSE": "The typical error in predicting rows that the model did not learn from, in the response's own units, "
    "± its standard error. Large misses count extra. Lower is better.",
    "MAE": "The average size of those errors. A few large misses sway it less than the RMSE. Lower is better.",
    "Coverage": "How often the 95% prediction interval held the true value. Near 95% is right.",
    "AIC": "Misfit plus a charge for each parameter. It is corrected for any transformation (by its Jacobian), "
    "so y and log y compare fairly. Lower is better, and a gap under 2 means little.",
    "BIC": "Like AIC with a heavier charge, so it favours simpler models. Lower is better.",
    "R²": "The share of the variation that is explained, in the response's own units. It flatters complex models.",
    "Concordance": "How closely fitted and observed values agree, by Lin's measure. 1 is perfect.",
    "Shape": "✓ if the residuals show no bend that matters, and ▲ if the model misses the shape.",
    "Spread": "✓ if the residuals are about as wide everywhere. If not, the intervals mislead.",
    "Normality": "✓ if the residuals are close to normal. If not, the prediction limits are off.",
    "Influence": "✓ if no single row decides the fit.",
}
_CHECKS = ("Shape", "Spread", "Normality", "Influence")
_LIKELIHOODS = {"mass": "probability", "density": "density"}


@dataclass(frozen=True)
class Column:
    """`best` picks the value to stress."""

    title: str
    name: str
    best: Callable[..., Any] | None = None
    decimals: int = 1

    def cell(self, row: Row, rows: list[Row]) -> html.Td:
        value = row[self.name]
        if f"{self.name}_se" in row:
            text: w.Children = parts.with_error(row, self.name, parts.decimals_for(rows, self.name))
        elif self.title == "Coverage":
            text = MISSING if value is None else f"{value:.0%}"
        else:
            text = fixed(value, self.decimals)
        if self.title in ("AIC", "BIC") and len({each["likelihood"] for each in rows} - {None}) > 1:
            # A probability and a density are not ranked against each other.
            return html.Td([text, html.Small(f" {_LIKELIHOODS.get(row['likelihood'], '')}")])
        known = [each[self.name] for each in rows if each[self.name] is not None]
        return html.Td(text, className="best" if self.best and len(known) > 1 and value == self.best(known) else "")


def leaderboard(scene: Scene, lineup: Lineup) -> w.Children:
    groups = _groups(lineup)
    columns = [column for group in groups.values() for column in group]
    rows = {each.place: each.entry.to_dict() for each in lineup.contenders if each.entry.fit}
    spans = {title: len(group) for title, group in groups.items()} | {"Assumptions": len(_CHECKS)}
    above = [html.Th(html.Span(title), colSpan=span) for title, span in spans.items()]
    titles = [html.Abbr(title, title=MEANINGS[title]) for title in (*(each.title for each in columns), *_CHECKS)]
    head = [
        html.Tr([html.Th(), *above], className="groups"),
        html.Tr([html.Th("Model, by cross-validated RMSE"), *map(html.Th, titles)]),
    ]
    body = []
    for each in lineup.ranked:
        if fit := each.entry.fit:
            cells = [column.cell(rows[each.place], list(rows.values())) for column in columns]
            cells += map(_check, fit.checks)
        else:
            reason = each.entry.error or ""
            cells = [html.Td(w.prose(reason), colSpan=len(titles), className="reason")]
        body.append(html.Tr([html.Td(_name(scene, lineup, each)), *cells]))
    table = html.Div(html.Table([html.Thead(head), html.Tbody(body)], className="leaderboard"), className="scroller")
    return parts.card("Leaderboard", _reading(lineup), table, parts.glossary(MEANINGS))


def _groups(lineup: Lineup) -> dict[str, list[Column]]:
    def errors(prefix: str) -> list[Column]:
        rmse, mae = Column("RMSE", f"{prefix}_rmse", min), Column("MAE", f"{prefix}_mae", min)
        return [rmse, mae, Column("Coverage", f"{prefix}_coverage")]

    return {
        "Cross-validated": errors("cv"),
        **({} if lineup.comparison.test_rows is None else {"On the test set": errors("test")}),
        "Fit and simplicity": [Column("AIC", "aic_original", min), Column("BIC", "bic_original", min)],
        "On the fitted rows": [
            Column("R²", "r_squared_original", max, 3),
            Column("Concordance", "concordance", max, 3),
        ],
    }


def _reading(lineup: Lineup) -> str:
    comparison, fit = lineup.comparison, lineup.ranked[0].entry.fit
    if fit is None:
        return "These models cannot be fitted to the same rows. Unpin the one at fault."
    tested = comparison.test_rows
    test = "" if tested is None else f" The test set has {len(tested):,} other rows, and no step learns from them."
    return (
        f"All on the same {len(fit.y):,} rows and in the units of `{fit.response.name}`. Cross-validation predicts "
        f"each of {comparison.folds} parts of them from the rest.{test} Click a model to open it."
    )


def _name(scene: Scene, lineup: Lineup, each: Contender) -> html.Div:
    entry, tags = each.entry, []
    if entry.tied and sum(bool(other.entry.rank) for other in lineup.contenders) > 1:
        alone = sum(other.entry.tied for other in lineup.contenders) == 1
        tied = parts.tag("tied", "Its gap to the lowest RMSE may be chance, or is too small to matter")
        tags.append(parts.tag("predicts best", kind="good") if alone else tied)
    if each.current:
        tags.append(parts.tag("current", "The model that is open in Explore"))
    elif each.text not in scene.state.pins:
        tags.append(parts.tag("straight line", "Shown until another model is pinned"))
    name = html.Div([parts.opener(each.text), *tags])
    return html.Div([each.key, name, parts.pin(scene, each.text)], className="contender")


def _check(check: Check) -> html.Td:
    """Only a fault is spelt out, so that faults catch the eye."""
    words = check.short if check.state == "bad" else ""
    said = w.attributes(title=check.message.replace("`", ""), aria_label=f"{check.title}: {check.short}")
    return html.Td(html.Span(words, className=f"state {check.state}", role="img", **said), className="check")
