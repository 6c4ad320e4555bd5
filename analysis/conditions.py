"""Filters to choose from, so that nobody has to type one."""

import numpy as np
import pandas as pd

from unbend.analysis.language.tree import Constant, Name, Node, as_node, call
from unbend.analysis.rows import Rows, date_text
from unbend.analysis.table import Table

_MOST = 40
_WORDS = {"==": "is", "!=": "is not", ">=": "is at least", "<=": "is at most"}


def conditions(table: Table, name: str) -> dict[str, str]:
    """From each filter's text to its wording: the commonest levels of text, and round deciles of numbers."""
    rows = Rows(table.frame)
    column, operators = rows[name], list(_WORDS)
    if isinstance(column, pd.Categorical):
        values, operators = sorted(column.value_counts().nlargest(_MOST).index), operators[:2]
    elif len(values := np.unique(column[~np.isnan(column)]).tolist()) > 12:
        deciles = np.nanquantile(column, np.linspace(0.1, 0.9, 9), method="nearest")
        digits = 1 - int(np.floor(np.log10(np.ptp(deciles) or np.ptp(values))))
        values, operators = np.unique(np.round(deciles, digits)).tolist(), operators[2:]
    nodes: list[Node] = [
        Constant(date_text(each)) if rows.is_date(name) else Constant(each) if isinstance(each, str) else as_node(each)
        for each in values
    ]
    labels = [each if rows.is_text(name) else str(node) for each, node in zip(values, nodes, strict=True)]
    return {
        str(call(operator, Name(name), node)): f"{_WORDS[operator]} {label}"
        for operator in operators
        for node, label in zip(nodes, labels, strict=True)
    }
