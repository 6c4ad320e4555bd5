"""The coefficient table, for Word, LaTeX and spreadsheets."""

import io
import re
import zipfile
from collections.abc import Mapping
from html import escape
from typing import Literal

import numpy as np
import pandas as pd

from unbend.analysis.errors import UnbendError
from unbend.analysis.exports.data import safe_csv
from unbend.analysis.fit import Fit
from unbend.analysis.meaning.phrases import one_line
from unbend.analysis.words import figure, p_value

Cells = list[list[str]]


def coefficient_table(fit: Fit, form: Literal["word", "latex", "csv"]) -> bytes:
    """A .docx, a .tex or a .csv file. The CSV has every digit, and the others are rounded for reading."""
    if form == "csv":
        return safe_csv(pd.DataFrame(fit.coefficients))
    if form not in ("word", "latex"):
        raise UnbendError(f"There is no table form `{form}`. Choose word, latex or csv.")
    summary = fit.summary
    fitness = "" if summary["r_squared"] is None else f", R² = {summary['r_squared']:.3f}"
    caption = one_line(f"Coefficients of {fit.spec} (n = {summary['nobs']:,}{fitness}).")
    return (_word if form == "word" else _latex)(caption, table_cells(fit))


def table_cells(fit: Fit) -> Cells:
    """The header, then the rows. A column that the method cannot fill is left out."""
    titles = {
        "estimate": "Estimate",
        "std_error": "Std. error",
        "statistic": "z" if np.isinf(fit.solution.df_tests) else "t",
        "p_value": "p",
        "conf_low": "Lower 95%",
        "conf_high": "Upper 95%",
    }
    keys = [key for key in titles if any(row[key] is not None for row in fit.coefficients)]
    return [["Term", *(titles[key] for key in keys)]] + [
        [one_line(row["term"]), *((p_value if key == "p_value" else figure)(row[key]) for key in keys)]
        for row in fit.coefficients
    ]


_TEX = {mark: f"\\{mark}" for mark in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "`": r"\textasciigrave{}",
    '"': r"\texttt{\char34}",
    # After the end of a row, these two would be read as its options.
    "[": "{[}",
    "*": "{*}",
    "−": "$-$",
    "–": "--",
    "²": "$^2$",
    "∞": r"$\infty$",
}


def _latex(caption: str, cells: Cells) -> bytes:
    def tex(text: str) -> str:
        return text.translate(str.maketrans(_TEX))

    def number(text: str) -> str:
        return re.sub(r"e\+?(-?)0*(\d+)$", r"$\\times 10^{\1\2}$", tex(text))

    header, *body = (" & ".join([tex(term), *map(number, rest)]) + r" \\" for term, *rest in cells)
    lines = [
        r"% Needs \usepackage{booktabs}",
        r"\begin{table}",
        r"\centering",
        rf"\caption{{{tex(caption)}}}",
        rf"\begin{{tabular}}{{l{'r' * (len(cells[0]) - 1)}}}",
        *(r"\toprule", header, r"\midrule", *body, r"\bottomrule"),
        r"\end{tabular}",
        r"\end{table}",
    ]
    return "\n".join([*lines, ""]).encode()


_SCHEMAS = "http://schemas.openxmlformats.org"
_PACKAGE = {
    "[Content_Types].xml": f'<Types xmlns="{_SCHEMAS}/package/2006/content-types">'
    '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
    '<Override PartName="/word/document.xml" '
    'ContentType="application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml"/></Types>',
    "_rels/.rels": f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships"><Relationship Id="rId1" '
    f'Type="{_SCHEMAS}/officeDocument/2006/relationships/officeDocument" Target="word/document.xml"/></Relationships>',
}


def _word(caption: str, cells: Cells) -> bytes:
    """Ruled as journals rule it: above and below the header, and at the foot."""
    widths = [9000 - 1100 * (len(cells[0]) - 1)] + [1100] * (len(cells[0]) - 1)

    def paragraph(text: str, right: bool = False, bold: bool = False) -> str:
        style = f'<w:rPr>{"<w:b/>" * bold}<w:sz w:val="20"/></w:rPr>'
        place = f'<w:pPr><w:spacing w:before="40" w:after="40"/><w:jc w:val="{"right" if right else "left"}"/></w:pPr>'
        return f'<w:p>{place}<w:r>{style}<w:t xml:space="preserve">{escape(text)}</w:t></w:r></w:p>'

    def row(texts: list[str], head: bool) -> str:
        rule = '<w:tcBorders><w:bottom w:val="single" w:sz="4"/></w:tcBorders>' * head
        boxes = (
            f'<w:tc><w:tcPr><w:tcW w:w="{width}" w:type="dxa"/>{rule}</w:tcPr>{paragraph(text, place > 0, head)}</w:tc>'
            for place, (text, width) in enumerate(zip(texts, widths, strict=True))
        )
        return f"<w:tr>{'<w:trPr><w:tblHeader/></w:trPr>' * head}{''.join(boxes)}</w:tr>"

    rules = '<w:tblBorders><w:top w:val="single" w:sz="8"/><w:bottom w:val="single" w:sz="8"/></w:tblBorders>'
    grid = "".join(f'<w:gridCol w:w="{width}"/>' for width in widths)
    rows = "".join(row(texts, place == 0) for place, texts in enumerate(cells))
    table = (
        f'<w:tbl><w:tblPr><w:tblW w:w="9000" w:type="dxa"/>{rules}</w:tblPr><w:tblGrid>{grid}</w:tblGrid>{rows}</w:tbl>'
    )
    body = f"<w:body>{paragraph(caption)}{table}<w:p/></w:body>"
    parts = _PACKAGE | {
        "word/document.xml": f'<w:document xmlns:w="{_SCHEMAS}/wordprocessingml/2006/main">{body}</w:document>'
    }
    return zipped({name: f'<?xml version="1.0" encoding="UTF-8"?>{text}' for name, text in parts.items()})


def zipped(files: Mapping[str, str | bytes]) -> bytes:
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return out.getvalue()
