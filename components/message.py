"""Why something could not be done. The page behind it stays as it was."""

from dash import html

from unbend.analysis.errors import UnbendError
from unbend.components import widgets as w


def message(error: UnbendError, text: str, model: str) -> w.Children:
    """`text` is the model or filter that the error's span points into."""
    parts: list[w.Children] = [html.P(w.prose(str(error)))]
    if error.span and text:
        start, end = error.span
        before, after = text[max(start - 50, 0) : start], text[end : end + 50]
        parts.append(html.Pre([before, html.Mark(text[start:end][:200] or " "), after]))
    if error.ways_out:
        parts.append(html.Div(w.ways_out(error.ways_out, model), className="row wrap"))
    return parts
