"""Why something could not be done. The page behind it stays as it was."""

from dash import html

from unbend.analysis.errors import UnbendError
from unbend.analysis.selection import FilterError
from unbend.components import widgets as w
from unbend.components.explore.notices import without_rows
from unbend.scene.state import State


def message(error: UnbendError, tried: State, model: str) -> w.Children:
    """`tried` is the state that failed, and `model` the text of the one that stays."""
    text = tried["where" if isinstance(error, FilterError) else "model"]
    parts: list[w.Children] = [html.P(w.prose(str(error)))]
    if error.span and text:
        start, end = error.span
        before, after = text[max(start - 50, 0) : start], text[end : end + 50]
        parts.append(html.Pre([before, html.Mark(text[start:end][:200] or " "), after]))
    if error.ways_out or error.rows:
        parts.append(
            html.Div([*w.ways_out(error.ways_out, model), without_rows(tried, error.rows)], className="row wrap")
        )
    return parts
