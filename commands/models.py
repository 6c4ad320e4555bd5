"""The commands that fit models and print what they found."""

from collections.abc import Iterable
from typing import Any

from unbend import api
from unbend.analysis.errors import UnbendError
from unbend.analysis.exports.data import selection_of
from unbend.analysis.fit import Fit
from unbend.analysis.table import Table
from unbend.commands.line import CommandLine
from unbend.commands.terminal import show, show_json
from unbend.components.paper import rivals, sections
from unbend.components.paper.blocks import Block, Verbatim


def fit(line: CommandLine) -> None:
    line.add_model()
    line.add_json()
    line.add_argument("--no-points", action="store_true", help="leave the table of rows out of the JSON")
    args = line.parse()
    result = line.fit()
    table = selection_of(result).table
    if args.json:
        _show_json(result.to_dict(points=not args.no_points), table)
    else:
        show([*_summary(result), *sections.reading(table)])


def compare(line: CommandLine) -> None:
    line.add_model(many=True)
    line.add_json()
    line.add_argument("--folds", metavar="N", type=int, default=10, help="of the cross-validation (default: 10)")
    line.add_argument("--seed", metavar="N", type=int, default=0, help="for dealing the rows (default: 0)")
    about = "also test on a share of the rows, such as 0.2, or on a second file"
    line.add_argument("--holdout", metavar="SHARE|FILE", type=_share_or_file, help=about)
    args = line.parse()
    table = line.table()
    result = api.compare(table, args.model, args.where, args.folds, args.seed, args.exclude, args.holdout)
    _answer(line, table, result, rivals.leaderboard(result))


def step(line: CommandLine) -> None:
    line.add_model()
    line.add_json()
    line.add_argument("--criterion", choices=("aic", "bic"), default="aic", help="default: aic")
    line.add_argument("--scope", metavar="TERMS", help="more terms that may be added, such as '.' or '.^2'")
    args = line.parse()
    table = line.table()
    try:
        result = api.step(table, args.model, args.criterion, args.where, args.exclude, args.scope)
    except UnbendError as error:
        # The span may lie in the model, in the scope, or in the two joined.
        error.span = None if args.scope else error.span
        raise
    _answer(line, table, result, [*rivals.path(result), *_summary(result)])


def suggest(line: CommandLine) -> None:
    line.add_model()
    line.add_json()
    args = line.parse()
    table = line.table()
    result = api.suggest(table, args.model, args.where, args.exclude)
    _answer(line, table, result, rivals.advice(result))


def _summary(result: Fit) -> list[Block]:
    parts = (sections.verdict, sections.measures, sections.coefficients, sections.equation)
    more = (sections.effects, sections.checks, sections.findings, sections.rows)
    return [Verbatim(str(result.spec)), *(block for part in (*parts, *more) for block in part(result))]


def _answer(line: CommandLine, table: Table, result: Any, blocks: Iterable[Block]) -> None:
    if line.args.json:
        _show_json(result.to_dict(), table)
    else:
        show([*blocks, *sections.reading(table)])


def _show_json(result: dict[str, Any], table: Table) -> None:
    show_json(result | {"notices": [notice.message for notice in table.notices]})


def _share_or_file(text: str) -> float | str:
    try:
        return float(text)
    except ValueError:
        return text
