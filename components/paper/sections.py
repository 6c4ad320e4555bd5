"""What there is to say about a fit, a section at a time."""

from collections.abc import Iterator

from unbend.analysis import meaning
from unbend.analysis.exports.coefficients import table_cells
from unbend.analysis.exports.data import selection_of
from unbend.analysis.fit import Fit
from unbend.analysis.meaning.phrases import code
from unbend.analysis.table import Table
from unbend.analysis.words import count, figure, fixed, listing, p_value
from unbend.components.paper.blocks import Block, Bullets, Grid, Heading, Paragraph, Verbatim, listed

_MARKS = {"good": "✓", "slight": "✓", "bad": "▲", "unknown": "?"}
_TESTS = {"breusch_pagan": "Breusch-Pagan (studentised)", "shapiro_wilk": "Shapiro-Wilk"}


def p_clause(value: float | None) -> str:
    text = p_value(value)
    return f"p {text}" if text.startswith("<") else f"p = {text}"


def verdict(fit: Fit) -> Iterator[Block]:
    failed = [check.message for check in fit.checks if check.state == "bad"]
    judged = [check.title.lower() for check in fit.checks if check.state != "unknown"]
    if failed:
        state, words = "bad", " ".join(failed)
    elif judged:
        state, words = "good", f"The model passes the checks of {listing(judged)}."
    else:
        state, words = "unknown", fit.checks[0].message
    yield Paragraph(f"{_MARKS[state]} {words}", state)
    yield Paragraph(meaning.headline(fit))


def measures(fit: Fit) -> Iterator[Block]:
    summary = fit.summary
    found = {
        "Rows": f"{summary['nobs']:,}",
        "R²": fixed(summary["r_squared"], 4),
        "Adjusted R²": fixed(summary["adj_r_squared"], 4),
        "AUC": fixed(summary["auc"], 3),
        "RMSE": figure(summary["rmse_original"]),
        "AIC": fixed(summary["aic_original"], 1),
        "BIC": fixed(summary["bic_original"], 1),
    }
    found = {title: text for title, text in found.items() if text != figure(None)}
    yield Grid(list(found), [list(found.values())], words=0)
    if fit.response.chain:
        name = code(fit.response.name)
        yield Paragraph(f"RMSE, AIC and BIC are on the scale of {name}, and R² on the scale that was fitted.", "note")


def coefficients(fit: Fit) -> Iterator[Block]:
    (header, *body), summary = table_cells(fit), fit.summary
    yield Heading("Coefficients")
    yield Grid(header, body)
    df, lines = figure(summary["df_residual"]), []
    if fit.solution.family == "gaussian" and summary["sigma"] is not None:
        lines.append(f"Residual standard error {figure(summary['sigma'])} on {df} degrees of freedom.")
    elif summary["deviance"] is not None:
        lines.append(f"Residual deviance {figure(summary['deviance'])} on {df} degrees of freedom.")
    if summary["statistic"] is not None:
        test = f"F = {figure(summary['statistic'])} on {figure(summary['df_model'])} and {df} degrees of freedom"
        lines.append(f"{test}, {p_clause(summary['p_value'])}.")
    if peak := fit.peak:
        ends = f"{figure(peak.conf_low, 3)} to {figure(peak.conf_high, 3)}"
        known = "" if None in (peak.conf_low, peak.conf_high) else f" (95% interval {ends})"
        lines.append(f"The best λ is {figure(peak.estimate, 3)}{known}; suggested: {figure(peak.suggested, 3)}.")
    if lines:
        yield Paragraph(" ".join(lines), "note")


def equation(fit: Fit) -> Iterator[Block]:
    found = meaning.equations(fit)
    yield Heading("Equation")
    yield from (Verbatim(text) for text in (found.fitted, found.original) if text)
    yield from (Paragraph(note, "note") for note in found.notes)


def effects(fit: Fit) -> list[Block]:
    return listed("What it means", [effect.sentence for effect in meaning.effects(fit)])


def checks(fit: Fit) -> Iterator[Block]:
    yield Heading("Checks")
    yield Bullets([f"{check.title} {_MARKS[check.state]} {check.message}" for check in fit.checks])
    results = {_TESTS[key]: test for key, test in fit.tests.items() if test.p_value >= 0}
    if lines := [f"{title} {figure(test.statistic)}, {p_clause(test.p_value)}." for title, test in results.items()]:
        yield Paragraph(" ".join(lines), "note")


def findings(fit: Fit) -> list[Block]:
    """Those that the checks and the account of the rows do not give."""
    told = {check.code for check in fit.checks} | {"rows_dropped"}
    return listed(
        "Take note",
        [
            each.message + (f" Try {' or '.join(f'`{way}`' for way in each.ways_out)}." if each.ways_out else "")
            for each in fit.findings
            if each.code not in told
        ],
    )


def rows(fit: Fit) -> list[Block]:
    selection = selection_of(fit)
    total, out = len(selection.table.frame), selection.left_out
    lines = [f"{'All' if len(fit.y) == total else f'{len(fit.y):,} of the'} {count(total, 'row')} were used."]
    if selection.where:
        lines.append(f"{count(selection.filtered, 'row')} did not pass the filter `{selection.where}`.")
    if out:
        lines.append(f"{count(len(out), 'row was', 'rows were')} left out by hand: {listing(out, 100)}.")
    return listed("Rows", lines + [each.message for each in fit.findings if each.code == "rows_dropped"])


def reading(table: Table) -> list[Block]:
    return listed("How the file was read", [notice.message for notice in table.notices])
