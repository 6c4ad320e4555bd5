"""How the table was read: each of the reader's guesses, open to change."""

from dash import html

from unbend.analysis.examples import EXAMPLES
from unbend.analysis.table import Guess
from unbend.components import widgets as w
from unbend.components.data.grid import preview
from unbend.components.data.paging import Page
from unbend.components.data.source import overrides_of, why_fixed
from unbend.scene.scene import Scene

_TITLES = {
    "sheet": "Sheet",
    "separator": "Separator",
    "header": "Column names",
    "footer": "Totals or notes",
    "decimal": "Decimal mark",
    "missing": "Marks for a gap",
    "encoding": "Encoding",
    "multiline": "Quotes",
    "labels": "Coded values",
    "decimals": "Decimal mark",
    "dates": "Order of dates",
    "merge": "Spellings",
}
# The reader offers only the usual values of these, and takes others.
_TYPED = {
    "separator": "or another sign",
    "header": "or a row's number",
    "footer": "or a number of rows",
    "encoding": "or its name",
}


def reading(scene: Scene) -> w.Children:
    fixed = why_fixed(scene)
    if example := EXAMPLES.get(scene.state["data"]):
        facts = [w.labelled("Source", html.Span(example.source)), w.labelled("Licence", html.Span(example.licence))]
        return [html.Div(facts, className="guesses"), w.note(fixed)]
    guesses = [guess for guess in scene.table.guesses if guess.keyword in _TITLES]
    guesses.sort(key=lambda guess: (guess.column is not None, list(_TITLES).index(guess.keyword)))
    page = Page.of(scene.state, "guesses_page", 40, len(guesses))
    lines = [_line(guess, bool(fixed)) for guess in guesses[page.part]]
    undo = w.button("Undo my changes", "reread_afresh") if overrides_of(scene) and not fixed else None
    turner = page.turner("guesses")
    words = "If a guess is wrong, change it, and the file is read again." if guesses else "Nothing had to be guessed."
    return [
        w.note(fixed or f"{words} Each column's type is under Columns."),
        html.Div(lines, className="guesses") if lines else None,
        html.Div([undo, turner], className="bar") if undo or turner else None,
        html.H3("The first rows"),
        preview(scene),
    ]


def _line(guess: Guess, fixed: bool) -> html.Div:
    title = _TITLES[guess.keyword] + (f" in {guess.column}" if guess.column else "")
    if not guess.options:
        marks = ", ".join(guess.value)
        box = w.field(title, marks, "reread_typed", guess.keyword, placeholder="None. List some, as in NA, -99")
        return w.labelled(title, html.Span(marks or "none") if fixed else box)
    options = {w.json(guess.overrides(each)): label for each, label in zip(guess.options, guess.labels, strict=True)}
    chosen = w.json(guess.overrides(guess.value))
    if fixed:
        return w.labelled(title, html.Span(options[chosen]))
    hint = _TYPED.get(guess.keyword)
    other = hint and w.field(f"{title}, typed", "", "reread_typed", guess.keyword, placeholder=hint)
    return w.labelled(title, w.select(title, options, chosen, "reread"), other)
