"""What a script must do, whatever its language."""

import keyword
import re
import unicodedata
from dataclasses import dataclass, replace
from functools import reduce

import pandas as pd
from propcache import cached_property

from unbend.analysis import features
from unbend.analysis.exports.data import FORMULA_START, selection_of
from unbend.analysis.fit import Fit
from unbend.analysis.language.parser import parse_expression
from unbend.analysis.language.tree import Call, Constant, Node, call, is_call, names, rewrite
from unbend.analysis.meaning.algebra import plus
from unbend.analysis.meaning.arithmetic import single, untransformed
from unbend.analysis.meaning.phrases import one_line
from unbend.analysis.meaning.scales import falls
from unbend.analysis.meaning.variables import dummy, expression
from unbend.analysis.rows import Rows
from unbend.analysis.steps.factor import Factor
from unbend.analysis.transformations.peeling import family_options

_R_WORDS = "if else repeat while function for next break in TRUE FALSE NULL Inf NaN NA T F"
_RESERVED = {*keyword.kwlist, *_R_WORDS.split(), "np", "rows", "special", "lambda_", "pi"}
# The apostrophe that the CSV put before text which a spreadsheet would run.
GUARD = f"^'(?={FORMULA_START})"


@dataclass(frozen=True)
class Source:
    """A column of the CSV, counted from 0. `order` holds its levels where they are not simply sorted."""

    name: str
    alias: str
    place: int
    text: bool
    date: bool
    guarded: bool
    order: tuple[str, ...]

    @property
    def remark(self) -> str:
        notes = [comment(self.name)] * (self.alias != self.name) + ["days since 1970"] * self.date
        return f"  # {', '.join(notes)}" if notes else ""


class Plan:
    """Each column goes by an alias of plain letters, so that no name in the table is ever read as code."""

    def __init__(self, fit: Fit) -> None:
        self.fit, self.selection = fit, selection_of(fit)
        self.table = Rows(self.selection.table.frame)
        spec = fit.spec
        used = names(spec.response, *filter(None, [spec.weights, self.condition]))
        self.used = [name for name in self.table.names if name in used or name in fit.predictors]
        self.aliases = _aliases([*self.used, *(fit.solution.names if spec.is_curve else ())])
        self.required = [self.aliases[name] for name in spec.required(self.table.names)]
        self.falls = falls(fit)
        self.lambda_ = float(family.lambda_) if (family := fit.response.family) else None

    @cached_property
    def condition(self) -> Node | None:
        where = (self.selection.where or "").strip()
        return rewrite(expression(features.learn(parse_expression(where), self.table)[0]), _any_of) if where else None

    @property
    def sources(self) -> list[Source]:
        return [self._source(name) for name in self.used]

    def _source(self, name: str) -> Source:
        column = self.table[name]
        levels = Factor.learn(column).levels if isinstance(column, pd.Categorical) else ()
        guarded = any(re.match(FORMULA_START, level) for level in levels)
        order = levels if list(levels) != sorted(levels) else ()
        place = list(self.table.names).index(name)
        return Source(name, self.aliases[name], place, bool(levels), self.table.is_date(name), guarded, order)

    @property
    def response(self) -> Node:
        """A family's λ is `lambda_()`."""
        response = self.fit.response
        if response.levels:
            return dummy(response.outcome, response.levels[1])
        if not (response.family and isinstance(response.node, Call)):
            return self._spelt(response.node)
        inner, _, shift = family_options(response.node)
        return call(response.node.function, plus(self._spelt(inner), shift), call("lambda_"))

    def _spelt(self, node: Node) -> Node:
        return expression(features.learn(node, self.fit.rows)[0])

    @property
    def back(self) -> Node | None:
        """The inverse of the response's transformation, of `z()`."""
        chain = self.fit.response.chain
        if family := self.fit.response.family:
            chain = (*chain[:-1], replace(family, anchor=0.0))
        return untransformed(single(call("z")), chain, "pos") if chain else None

    @property
    def weights(self) -> Node | None:
        weighting = self.fit.solution.problem.weighting
        return expression(weighting.feature) if weighting else None

    @property
    def start(self) -> dict[str, float]:
        """A curve's parameters, near their estimates."""
        solution = self.fit.solution
        return {self.aliases[a]: float(f"{b:.8g}") for a, b in zip(solution.names, solution.estimates, strict=True)}

    def heading(self) -> list[str]:
        return [
            f"# {comment(str(self.fit.spec))}",
            "# Written by Unbend, which it does not need. Long numbers are values that Unbend learnt from these rows.",
        ]

    def lambda_remark(self) -> str:
        return "  # the maximum of the profile likelihood" * self.fit.response.estimates_lambda


def comment(text: str) -> str:
    """One line of ASCII. Python would take `coding:` in one of the first lines as an order."""
    return (
        one_line(text)
        .encode("ascii", "backslashreplace")
        .decode()
        .replace("coding:", "coding :")
        .replace("coding=", "coding =")
    )


def _any_of(node: Node) -> Node | None:
    """`%in%` was learnt as a positive sum of tests."""
    match node:
        case Call(">", (Call("+", tests), Constant(0))) if all(is_call(each, "==") for each in tests):
            return reduce(lambda a, b: call("|", a, b), tests)
    return None


def _aliases(wanted: list[str]) -> dict[str, str]:
    def plain(name: str) -> bool:
        return bool(re.fullmatch(r"[A-Za-z]\w{0,60}", name, re.ASCII)) and name not in _RESERVED

    aliases = {name: name for name in wanted if plain(name)}
    for name in wanted:
        if name not in aliases:
            letters = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
            stem = "_".join(re.findall(r"[A-Za-z0-9]+", letters))[:40]
            stem = stem if plain(stem) else f"x_{stem}"
            tries = (stem, *(f"{stem}_{number}" for number in range(2, len(wanted) + 2)))
            aliases[name] = next(each for each in tries if each not in aliases.values())
    return aliases
