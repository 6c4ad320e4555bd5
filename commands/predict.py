"""The command that predicts y for new rows, or finds the x that gives a y."""

import csv
import sys
from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any

import pandas as pd

from unbend.analysis.arrays import plain
from unbend.analysis.errors import UnbendError
from unbend.analysis.exports.data import safe_csv, selection_of
from unbend.analysis.fit import Fit
from unbend.analysis.reading import read
from unbend.analysis.reverse import Reverse, reverse
from unbend.analysis.rows import date_text
from unbend.analysis.table import Table
from unbend.analysis.typical import typical
from unbend.analysis.words import figure, listing
from unbend.commands.line import CommandLine
from unbend.commands.terminal import show, show_json, warn
from unbend.components.paper.blocks import Block, Grid, Paragraph


def predict(line: CommandLine) -> None:
    line.add_model()
    line.add_argument("new", metavar="NEW", nargs="?", help="a file of rows to predict")
    about = "values to predict at, such as x=1,2,5; repeat it for other columns, or they are held at typical values"
    line.add_argument("--at", metavar="COLUMN=VALUES", action="append", default=[], help=about)
    line.add_argument("--reverse", metavar="Y", type=float, help="find the x that gives this y, with one predictor")
    line.add_json()
    line.add_argument("--csv", action="store_true", help="print CSV with every digit, in place of text")
    args = line.parse()
    if bool(args.new) + bool(args.at) + (args.reverse is not None) != 1:
        line.error("give one of NEW, --at and --reverse")
    if args.csv and (args.json or args.reverse is not None):
        line.error("--csv goes with neither --json nor --reverse")
    fit = line.fit()
    warn(notice.message for notice in selection_of(fit).table.notices)
    if args.reverse is not None:
        found = reverse(fit, args.reverse)
        return show_json(found.to_dict()) if args.json else show(_crossings(found))
    new = read(args.new) if args.new else _typed(fit, args.at)
    warn(f"In {args.new}: {notice}" for notice in new.notices)
    answers = fit.predict(new)
    inputs = new.frame[list(fit.predictors)].rename(columns=lambda name: name + " (given)" * (name in answers))
    if args.csv:
        sys.stdout.buffer.write(safe_csv(inputs.join(answers)))
    elif args.json:
        dates = dict.fromkeys(inputs.select_dtypes("datetime"), "str")
        show_json(plain(inputs.astype(dates).join(answers).to_dict("records")))
    else:
        show(_table(fit, inputs, answers))
    return None


def _typed(fit: Fit, settings: Sequence[str]) -> Table:
    """Every combination of the values."""
    values: dict[str, list[Any]] = {}
    for setting in settings:
        # A name, like a level, may hold an equals sign.
        name = max((each for each in fit.predictors if setting.startswith(f"{each}=")), key=len, default=None)
        if name is None or setting == f"{name}=":
            known = listing([f"`{each}`" for each in fit.predictors], 20) or "none"
            raise UnbendError(f"`--at {setting}` needs a predictor, then =, then values. The predictors are {known}.")
        texts = next(csv.reader([setting[len(name) + 1 :].replace("\n", " ")], skipinitialspace=True))
        values.setdefault(name, []).extend(_value(fit, name, text) for text in texts)
    for name in fit.predictors:
        usual = typical(fit.rows, name)
        values.setdefault(name, [pd.Timestamp(usual, unit="D") if fit.rows.is_date(name) else usual])
    return Table(pd.DataFrame(product(*values.values()), columns=list(values)))


def _value(fit: Fit, name: str, text: str) -> Any:
    is_date = fit.rows.is_date(name)
    try:
        return text if fit.rows.is_text(name) else pd.to_datetime(text, format="ISO8601") if is_date else float(text)
    except ValueError:
        wanted = "a date such as 2024-12-31" if is_date else "a number"
        raise UnbendError(f"`{name}` needs {wanted}, not `{text}`.") from None


def _table(fit: Fit, inputs: pd.DataFrame, answers: pd.DataFrame) -> Iterator[Block]:
    def interval(kind: str) -> list[str]:
        ends = zip(answers[f"{kind}_low"], answers[f"{kind}_high"], strict=True)
        return [f"{figure(low)} to {figure(high)}" if pd.notna(low) else figure(None) for low, high in ends]

    levels, name = fit.response.levels, fit.response.name
    titles = {"mean": "Probability"} if levels else {"median": "Median", "mean": "Mean"}
    limits = {"conf": "95% confidence", "pred": "95% prediction"}
    columns = [
        *([title, *map(_cell, values)] for title, values in inputs.items()),
        *([title, *map(figure, answers[key])] for key, title in titles.items() if answers[key].notna().any()),
        *([title, *interval(key)] for key, title in limits.items() if answers[f"{key}_low"].notna().any()),
        ["", *("extrapolated" * beyond for beyond in answers["extrapolated"])],
    ]
    header, *rows = zip(*columns, strict=True)
    yield Grid(header, rows, words=0)
    units = f"The chance that `{name}` is “{levels[1]}”." if levels else f"In the units of `{name}`."
    both = " The confidence interval is for the fitted curve, and the prediction interval for one new row."
    yield Paragraph(units + both * (limits["pred"] in header))


def _cell(value: Any) -> str:
    if pd.isna(value):
        return figure(None)
    return f"{value:.10g}" if isinstance(value, float) else str(value).removesuffix(" 00:00:00")


def _crossings(found: Reverse) -> Iterator[Block]:
    (name,) = found.fit.predictors
    text: Any = date_text if found.fit.rows.is_date(name) else figure
    yield Paragraph(found.message)
    if found.band and found.crossings:
        rows = [["open" if x is None else text(x) for x in (each.x, each.low, each.high)] for each in found.crossings]
        yield Grid([name, "Lower 95%", "Upper 95%"], rows, words=0)
        yield Paragraph(f"The limits are where the {found.band} band meets that value.")
