"""A fit as HTML that needs nothing else: the whole report, and a short form for a notebook."""

from base64 import b64encode
from collections.abc import Iterable, Sequence
from datetime import date
from html import escape
from importlib.metadata import version
from pathlib import Path
from string import Template

from unbend.analysis.advice.suggestion import Advice
from unbend.analysis.comparing.comparison import Comparison
from unbend.analysis.exports import methods_paragraph
from unbend.analysis.fit import Fit
from unbend.components.compare.lineup import lineup
from unbend.components.explore.panels import FIGURES
from unbend.components.paper import pictures, rivals, sections
from unbend.components.paper.blocks import Block, Bullets, Grid, Heading, Paragraph, Verbatim
from unbend.components.widgets import prose
from unbend.scene.scene import Scene

_FOLDER = Path(__file__).parent


def report(fit: Fit, against: Sequence[str] = ()) -> str:
    """One HTML file's text. The models in `against` are compared with this one."""
    return report_of(pictures.scene_of(fit, pins=list(against)))


def report_of(scene: Scene) -> str:
    fit = scene.fit
    comparison = rivals.leaderboard(lineup(scene).comparison) if scene.state.pins else ()
    body = [
        _html([Verbatim(str(fit.spec)), *sections.verdict(fit), *sections.measures(fit), *sections.findings(fit)]),
        _figure(scene, "svg+xml", pictures.picture(scene, FIGURES, "svg")),
        _html([*sections.coefficients(fit), *sections.equation(fit), *sections.effects(fit), *sections.checks(fit)]),
        _html([*comparison, *sections.rows(fit), *sections.reading(scene.table), Heading("Methods")]),
        f"<p>{escape(methods_paragraph(fit))}</p>",
    ]
    return Template(_read("report.html")).substitute(
        title=escape(f"A model of {fit.response.name}"),
        source=escape(f"{scene.table.name} · {date.today()} · Unbend {version('unbend')}"),
        style=_read("report.css"),
        body="\n".join(body),
    )


def notebook_html(result: Fit | Comparison | Advice) -> str:
    if isinstance(result, Fit):
        body = _brief(result)
    else:
        body = _html(rivals.advice(result) if isinstance(result, Advice) else rivals.leaderboard(result))
    return f'<div class="unbend"><style>{_read("report.css")}</style>{body}</div>'


def _brief(fit: Fit) -> str:
    scene = pictures.scene_of(fit)
    blocks = [
        Verbatim(str(fit.spec)),
        *sections.verdict(fit),
        *sections.measures(fit),
        *sections.coefficients(fit),
        *sections.findings(fit),
        *(sections.rows(fit) if len(fit.y) < len(scene.table.frame) else ()),
    ]
    return _html(blocks) + _figure(scene, "png", pictures.picture(scene, FIGURES, "png", dpi=130))


def _read(name: str) -> str:
    return (_FOLDER / name).read_text("utf-8")


def _figure(scene: Scene, kind: str, content: bytes) -> str:
    described = escape(", ".join(pictures.titles(scene).values()))
    image = f'<img alt="{described}" src="data:image/{kind};base64,{b64encode(content).decode()}">'
    return f"<figure>{image}<figcaption>{escape(pictures.caption(scene))}</figcaption></figure>"


def _html(blocks: Iterable[Block]) -> str:
    return "\n".join(map(_block, blocks))


def _block(block: Block) -> str:
    match block:
        case Heading(text):
            return f"<h2>{_text(text)}</h2>"
        case Paragraph(text, kind):
            return f'<p class="{kind}">{_prose(text)}</p>'
        case Verbatim(text):
            return f"<pre>{_text(text)}</pre>"
        case Bullets(items):
            return f"<ul>{''.join(f'<li>{_prose(item)}</li>' for item in items)}</ul>"
        case Grid(header, rows, words):
            body = "".join(_row("td", row, words) for row in rows)
            return f'<div class="grid"><table><thead>{_row("th", header, words)}</thead>{body}</table></div>'


def _row(tag: str, cells: Sequence[str], words: int) -> str:
    kinds = ["words"] * words + ["number"] * (len(cells) - words)
    boxes = (f'<{tag} class="{kind}">{_text(cell)}</{tag}>' for kind, cell in zip(kinds, cells, strict=True))
    return f"<tr>{''.join(boxes)}</tr>"


def _prose(text: str) -> str:
    return "".join(
        _text(part) if isinstance(part, str) else f"<code>{_text(part.children)}</code>" for part in prose(text)
    )


def _text(text: str) -> str:
    """A notebook would set what stands between two dollar signs as mathematics, unless an element parts them."""
    return escape(text).replace("$", "<span>$</span>")
