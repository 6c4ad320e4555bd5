"""The Export dialog: files to download, and below them one piece of text to read and copy."""

from collections.abc import Callable
from functools import partial

from dash import html

from unbend.analysis import exports
from unbend.analysis.errors import UnbendError
from unbend.analysis.fit import Fit
from unbend.analysis.words import listing
from unbend.components import widgets as w
from unbend.components.paper.files import FORMS
from unbend.components.paper.pictures import titles
from unbend.scene.scene import Scene


def dialog(scene: Scene) -> w.Children:
    return html.Div([_report(scene), _tables(), _figures(scene), _texts(scene)], className="export")


def _download(label: str, key: str, name: str = "", kind: str = "chip") -> html.Button:
    """`name` tells a screen reader which of several like buttons this is."""
    return w.button(label, kind=kind, data_download="export", data_arg=key, aria_label=name or None)


def _offer(title: str, files: dict[str, str]) -> html.Div:
    """`files` are by their buttons' labels."""
    buttons = [_download(label, key, f"{title} as {label}") for label, key in files.items()]
    return html.Div([html.Span(title), *buttons], className="handout")


def _copy(text: str, name: str) -> html.Button:
    return w.button("Copy", kind="chip", data_local="copy", data_copy=text, aria_label=f"Copy {name}")


def _report(scene: Scene) -> w.Children:
    pinned = ["the pinned models"] if scene.state.pins else []
    parts = ["the verdict", "figures", "coefficients", "checks", *pinned, "methods"]
    return w.card(
        "Report",
        w.note(f"One file with {listing(parts, len(parts))}. It opens in any browser, and prints to PDF."),
        _download("Download the report", "report.html", kind="primary"),
    )


def _tables() -> w.Children:
    forms = {"Word": "coefficients.docx", "LaTeX": "coefficients.tex", "CSV": "coefficients.csv"}
    return w.card(
        "Tables",
        _offer("Coefficients", forms),
        _offer("Data", {"CSV": "data.csv"}),
        w.note("The data come with their transformed columns, fitted values and residuals."),
    )


def _figures(scene: Scene) -> w.Children:
    offers = [
        _offer(title, {form.upper(): f"{name}.{form}" for form in FORMS})
        for name, title in (titles(scene) | {"panels": "All four"}).items()
    ]
    return w.card("Figures", html.Div(offers))


def _texts(scene: Scene) -> w.Children:
    """Only the one that shows is made."""
    chosen = scene.state.choice("export", _TEXTS)
    tabs = w.segments("Text", {key: title for key, (title, _) in _TEXTS.items()}, chosen, "set", "export", kind="tabs")
    try:
        shown = scene.memo(("export", chosen, scene.spec), lambda: _TEXTS[chosen][1](scene.fit))
    except UnbendError as error:
        shown = [w.note(str(error), kind="notice")]
    return html.Section([tabs, *shown], className="card texts")


def _bar(note: str, *buttons: w.Children) -> html.Div:
    return html.Div([w.note(note), *buttons], className="handout")


def _script(write: Callable[[Fit, str], str], key: str, fit: Fit) -> list[w.Children]:
    text = write(fit, "data.csv")
    note = "It repeats this fit without Unbend. It reads `data.csv`, which is in the download."
    bar = _bar(note, _copy(text, "the script"), _download("Download with the data", key))
    return [bar, html.Pre(text, className="script", tabIndex=0)]


def _formula(fit: Fit) -> list[w.Children]:
    sheet = exports.spreadsheet_formula(fit)
    notes = [w.note(note, kind="" if sheet.formulas else "notice") for note in sheet.notes]
    if not sheet.formulas:
        return notes
    cells = [html.Li([html.B(each.cell), " ", each.name, html.Small(_expected(each))]) for each in sheet.inputs]
    formulas = [
        html.Div(
            [html.Span(each.label), html.Code(each.text, tabIndex=0), _copy(each.text, each.label)], className="formula"
        )
        for each in sheet.formulas
    ]
    how = (
        "Put the inputs in these cells, paste a formula beside them, and fill down." if cells else "It needs no inputs."
    )
    bar = _bar(how, _download("Download a workbook", "formula.xlsx"))
    return [bar, html.Ul(cells, className="inputs"), *formulas, *notes]


def _expected(cell: exports.Input) -> str:
    return f" ({listing(cell.levels, 4)})" if cell.levels else " (a date)" if cell.is_date else ""


def _methods(fit: Fit) -> list[w.Children]:
    text = exports.methods_paragraph(fit)
    bar = _bar("For a thesis or a paper.", _copy(text, "the paragraph"), _download("Download as text", "methods.txt"))
    return [bar, html.Blockquote(text)]


_TEXTS: dict[str, tuple[str, Callable[[Fit], list[w.Children]]]] = {
    "python": ("Python", partial(_script, exports.python_script, "python.zip")),
    "r": ("R", partial(_script, exports.r_script, "r.zip")),
    "formula": ("Spreadsheet", _formula),
    "methods": ("Methods", _methods),
}
