"""What the user must know of the rows and the fit, above the panels."""

import numpy as np
from dash import html

from unbend.analysis.views.leaving import largest_shift, same_units
from unbend.analysis.words import count, figure, listing, row_list
from unbend.components import widgets as w
from unbend.components.explore.labels import lambda_text
from unbend.scene.scene import Scene
from unbend.scene.state import State

# More rows than this are no stray mistakes, and want a model that can take them.
_FEW = 20
_RANGE_ADVICE = " Transform y (the fit is then a median), use a link (it is a mean), or fit a curve:"


def notices(scene: Scene) -> w.Children:
    checks = {check.code for check in scene.fit.checks}
    found = [left_out(scene, _changes(scene))] if scene.state.out else []
    for finding in scene.fit.findings:
        if finding.code not in checks:
            advice = _RANGE_ADVICE if finding.code == "out_of_range" and len(finding.ways_out) > 1 else ""
            found.append(
                w.note(finding.message + advice, *w.ways_out(finding.ways_out, str(scene.spec)), kind="notice")
            )
    used = (None, *scene.spec.required(scene.columns))
    if unsettled := [notice for notice in scene.table.notices if notice.choices and notice.column in used]:
        found.append(
            w.note(unsettled[0].message, w.button("See the Data tab", "set", "tab", "data", kind="chip"), kind="notice")
        )
    # With nothing to report, the equation keeps the line, so that the panels do not jump when something is.
    return found or _equation(scene)


def left_out(scene: Scene, changes: str = "") -> w.Children:
    if not (out := scene.state.out):
        return None
    text = f"{count(len(out), 'row')} left out ({listing(out)}).{changes}"
    return w.note(text, w.button("Put back", "put_back", value=scene.state["out"], kind="chip"), kind="notice out")


def without_rows(state: State, rows: tuple[int, ...]) -> w.Children:
    """A button to reach `state` without the few rows that stand in its way."""
    if not 0 < len(rows) <= _FEW:
        return None
    wanted = state.with_out([*state.out, *rows])
    return w.button(f"Leave out {row_list(rows)}", "go", value=wanted, kind="chip")


def without_zeros(scene: Scene) -> w.Children:
    return without_rows(scene.state, tuple(scene.fit.rows.numbers[scene.fit.y <= 0][: _FEW + 1].tolist()))


def _equation(scene: Scene) -> w.Children:
    found = scene.equations
    dates = [f", with {name} in days since 1970" for name in scene.fit.predictors if scene.fit.rows.is_date(name)]
    return html.P(found.fitted + "".join(dates), className="equation settled", title=found.fitted)


def _changes(scene: Scene) -> str:
    if not (before := scene.with_all_rows):
        return ""
    fit, whole = scene.fit, scene.at(scene.state.changed(out=""))
    same = same_units(fit, before) - ({"(Intercept)"} if fit.spec.terms else set())
    old, new = (
        {row["term"]: row for row in each.coefficients if row["estimate"] is not None} for each in (before, fit)
    )
    if terms := [term for term in new if term in same and term in old]:
        term = max(terms, key=lambda t: abs(new[t]["estimate"] - old[t]["estimate"]) / (old[t]["std_error"] or 1))
        changes = [
            f"the coefficient of `{term}` from {figure(old[term]['estimate'], 3)} to {figure(new[term]['estimate'], 3)}"
        ]
    else:
        with np.errstate(all="ignore"):
            changes = [f"the fitted `{fit.response.name}` by up to {figure(largest_shift(fit, before), 3)}"]
    if scene.twin and scene.twin.peak and whole.twin and whole.twin.peak:
        changes.append(
            f"the best λ from {lambda_text(whole.twin.peak.estimate)} to {lambda_text(scene.twin.peak.estimate)}"
        )
    return f" That moves {listing(changes)}."
