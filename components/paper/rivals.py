"""What there is to say about several models: a comparison, a stepwise path, and advice."""

from collections.abc import Iterator
from typing import Any

from unbend.analysis.advice.suggestion import Advice
from unbend.analysis.comparing.comparison import Comparison
from unbend.analysis.comparing.stepwise import Stepwise
from unbend.analysis.words import figure, fixed
from unbend.components.paper.blocks import Block, Grid, Heading, Paragraph, Verbatim, listed
from unbend.components.paper.sections import p_clause


def leaderboard(comparison: Comparison) -> Iterator[Block]:
    fitted = [entry.to_dict() for entry in comparison.entries if entry.fit]
    fitted.sort(key=lambda row: row["rank"] or len(comparison.entries) + 1)
    yield Heading("Comparison")
    yield Paragraph(comparison.verdict)
    if fitted:
        tested = "" if comparison.test_rows is None else f" The test is on {len(comparison.test_rows):,} other rows."
        cells = [_standing(row, bool(tested)) for row in fitted]
        yield Grid(list(cells[0]), [list(row.values()) for row in cells], words=2)
        yield Paragraph(
            f"Best first, on the same {fitted[0]['nobs']:,} rows and in the response's own units. CV is "
            f"{comparison.folds}-fold cross-validation, ± one standard error. Coverage is the share of unseen rows "
            f"inside the 95% prediction interval.{tested}",
            "note",
        )
    nested = [
        f"`{test.larger}` against `{test.smaller}`: {test.kind} = {figure(test.statistic)} on {figure(test.df)}"
        f"{f' and {figure(test.df_residual)}' * (test.kind == 'F')} degrees of freedom, {p_clause(test.p_value)}."
        for test in comparison.tests
    ]
    unfitted = [f"`{entry.model}` is not ranked. {entry.error}" for entry in comparison.entries if entry.error]
    yield from listed("Nested models", nested)
    yield from listed("About the comparison", unfitted + [finding.message for finding in comparison.findings])


def _standing(row: dict[str, Any], tested: bool) -> dict[str, str]:
    return {
        "Model": row["model"],
        "Fails": _failed(row["checks"]),
        "CV RMSE": f"{figure(row['cv_rmse'])} ± {figure(row['cv_rmse_se'], 2)}",
        **({"Test RMSE": figure(row["test_rmse"])} if tested else {}),
        "AIC": fixed(row["aic_original"], 1),
        "BIC": fixed(row["bic_original"], 1),
        "R²": fixed(row["r_squared_original"], 3),
        "Coverage": figure(None) if row["cv_coverage"] is None else f"{row['cv_coverage']:.0%}",
    }


def _failed(checks: list[dict[str, Any]]) -> str:
    return ", ".join(check["title"].lower() for check in checks if check["state"] == "bad") or "none"


def path(result: Stepwise) -> Iterator[Block]:
    moves = [[f"{move.action} {move.term or ''}", fixed(move.value, 2)] for move in result.path]
    yield Heading("Path")
    yield Grid(["Move", result.criterion.upper()], moves)


def advice(found: Advice) -> Iterator[Block]:
    yield Heading("Keep the model as it is" if found.verdict == "keep" else "Change the model")
    if found.verdict == "change" and found.given:
        yield Paragraph(f"As it is: {_figures(found.given.summary)}.")
    for place, each in enumerate(found.to_dict()["suggestions"], 1):
        yield Verbatim(f"{place}. {each['model']}")
        yield Paragraph(f"{each['reason']} {_figures(each)}; checks failed: {_failed(each['checks'])}.")


def _figures(summary: dict[str, Any]) -> str:
    return f"RMSE {figure(summary['rmse_original'])}, AIC {fixed(summary['aic_original'], 1)}"
