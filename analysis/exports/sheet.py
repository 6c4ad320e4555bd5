"""The prediction as spreadsheet formulas. The inputs lie along row 2 from A2, so that the row can be filled down."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar

from unbend.analysis.exports.outputs import outputs
from unbend.analysis.fit import Fit
from unbend.analysis.language.tree import Call, Node, is_call, names, walk
from unbend.analysis.meaning.printer import ATOM, SUM, Printed, Printer
from unbend.analysis.meaning.slopes import levels_of
from unbend.analysis.meaning.variables import Unwritable, dummy, unwrapped
from unbend.analysis.steps.factor import Factor
from unbend.analysis.steps.operators import COMPARISONS
from unbend.analysis.typical import typical

# Excel's limits, for a formula and for a piece of text in one.
LONGEST = 8_192
_LONGEST_TEXT = 120
# A spreadsheet's number for 1970-01-01.
EPOCH = 25_569


@dataclass(frozen=True)
class Input:
    """`example` is a typical value: for a date, its number in a spreadsheet. `levels` are the choices for text."""

    name: str
    cell: str
    example: float | str
    levels: tuple[str, ...] = ()
    is_date: bool = False


@dataclass(frozen=True)
class Formula:
    """`key` is the column of `Fit.predict` that it gives. It refers to the inputs' cells alone."""

    key: str
    label: str
    text: str


@dataclass(frozen=True)
class Sheet:
    """`notes` say what has no formula, and why."""

    inputs: tuple[Input, ...]
    formulas: tuple[Formula, ...]
    notes: tuple[str, ...]


def spreadsheet_formula(fit: Fit) -> Sheet:
    try:
        trees, notes = outputs(fit)
        checks = list(_level_checks(fit))
    except Unwritable as reason:
        return Sheet((), (), (f"{reason} Use a script instead.",))
    used = names(*(tree for _, tree in trees.values()))
    columns = dict.fromkeys(name for name in (*fit.predictors, *used) if name in fit.rows.names)
    inputs = tuple(_input(fit, name, place) for place, name in enumerate(columns))
    printer, required = _Spreadsheet(inputs), fit.spec.required(fit.rows.names)
    formulas, long = [], []
    for key, (label, tree) in trees.items():
        # An empty cell would count as zero, and a misspelt level as the reference.
        needed = [each for each in inputs if each.name in required and each.name in names(tree)]
        guards = [f"ISNUMBER({each.cell})" if not each.levels else f'{each.cell}<>""' for each in needed]
        guards += ["+".join(map(printer, dummies)) + ">0" for dummies in checks]
        text = f"=IF(AND({','.join(guards)}),{printer(tree)},NA())" if guards else f"={printer(tree)}"
        if len(text) > LONGEST:
            long.append(label.lower())
        else:
            formulas.append(Formula(key, label, text))
    if long:
        notes.append(f"Too long for Excel's {LONGEST:,} characters: {', '.join(long)}. Use a script instead.")
    return Sheet(inputs, tuple(formulas), tuple(notes))


def _input(fit: Fit, name: str, place: int) -> Input:
    from xlsxwriter.utility import xl_col_to_name

    cell, example = f"{xl_col_to_name(place)}2", typical(fit.rows, name)
    if isinstance(example, str):
        return Input(name, cell, example, Factor.learn(fit.rows[name]).levels)
    return Input(name, cell, example + EPOCH * fit.rows.is_date(name), is_date=fit.rows.is_date(name))


def _level_checks(fit: Fit) -> Iterator[list[Node]]:
    """For each variable that can meet a level it does not know, the dummies of those that it does."""
    for feature in fit.variables.values():
        if isinstance(feature.step, Factor) and not is_call(unwrapped(feature).node, "other"):
            yield [dummy(feature, level) for level in levels_of(feature, fit)]


class _Spreadsheet(Printer):
    """For Excel, LibreOffice and Google Sheets alike. No formula needs to be entered as an array."""

    symbols: ClassVar = {symbol: symbol for symbol in "+*/^"} | {"==": "=", "!=": "<>"}
    forms: ClassVar = {
        **{name: f"{name.upper()}({{}})" for name in ("exp", "sqrt", "abs", "sin", "cos", "atan", "sign", "log10")},
        "I": "({})",
        "log": "LN({})",
        "log2": "LOG({},2)",
        "log1p": "LN(1+({}))",
        "logit": "LN(1/(1/({})-1))",
        "pnorm": "NORMSDIST({})",
        "pos": "MAX({},0)",
        # An error for a negative value, which no value of the response could give.
        "checked": "(SQRT({})^2)",
        "sum": "SUMPRODUCT({})",
        "!": "NOT({})",
    }

    def __init__(self, inputs: tuple[Input, ...]) -> None:
        self.inputs = {each.name: each for each in inputs}

    def name(self, name: str) -> str:
        if name not in self.inputs:
            return "PI()"
        return f"({self.inputs[name].cell}-{EPOCH})" if self.inputs[name].is_date else self.inputs[name].cell

    def number(self, value: float) -> str:
        return super().number(value).upper()

    def text(self, value: str) -> str:
        pieces = (value[start : start + _LONGEST_TEXT] for start in range(0, len(value) or 1, _LONGEST_TEXT))
        text = "&".join('"' + piece.replace('"', '""') + '"' for piece in pieces)
        return "".join(f'"&CHAR({ord(each)})&"' if each < " " else each for each in text)

    def render(self, node: Node) -> Printed:
        match node:
            case Call("c", values):
                return "{" + ",".join(map(self, values)) + "}", ATOM
            case Call("pos", (inner,)) if any(is_call(each, "c") for each in walk(inner)):
                # MAX would give one number for the whole array.
                return f"(({self(inner)}+ABS({self(inner)}))/2)", ATOM
            case Call("-", (Call() as inner,)):
                # A spreadsheet reads -x^2 as (-x)^2.
                return f"-({self(inner)})", SUM
            case Call("fill" | "is.na", (inner, *rest)):
                empty = "+".join(f'({self.inputs[name].cell}="")' for name in names(inner) if name in self.inputs)
                return (f"IF({empty},{self(rest[0])},{self(inner)})" if rest else f"({empty}>0)"), ATOM
            case Call("&" | "|" as joint, parts):
                return f"{'AND' if joint == '&' else 'OR'}({','.join(map(self, parts))})", ATOM
            case Call(test, (left, right)) if test in COMPARISONS:
                return self._comparison(test, left, right), ATOM
        return super().render(node)

    def _comparison(self, test: str, left: Node, right: Node) -> str:
        """`=` would ignore the case of text."""
        text = any(isinstance(getattr(each, "value", 0), str) for side in (left, right) for each in walk(side))
        if text and test in ("==", "!="):
            same = f"EXACT({self(left)},{self(right)})"
            return same if test == "==" else f"NOT({same})"
        return f"({self(left, SUM)}{self.symbols.get(test, test)}{self(right, SUM)})"
