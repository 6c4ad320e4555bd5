"""Column names that a model text can refer to."""

import unicodedata
from collections import Counter

from unbend.analysis.reading.report import Report, listed

ROW_NAME = "row_name"


def tidied(name: str) -> str:
    """On one line and as it would be typed. A model text quotes names with backticks, so none may hold one."""
    return " ".join(unicodedata.normalize("NFC", name).replace("`", "'").split())


def unique(names: list[str], report: Report) -> list[str]:
    """An empty name becomes `column_3`, and a second `y` becomes `y_2`. The first of each name keeps it."""
    names = [tidied(name) for name in names]
    taken, repeats = set(names), Counter[str]()
    result, renamed = [], []
    for position, name in enumerate(names, 1):
        stem = new = name or f"column_{position}"
        if not name or repeats[name]:
            while new in taken:
                repeats[stem] = max(repeats[stem], 1) + 1
                new = f"{stem}_{repeats[stem]}"
            renamed.append(new)
        repeats[stem] = max(repeats[stem], 1)
        taken.add(new)
        result.append(new)
    if renamed and any(names):
        report.notice(f"Columns with no name, or with the name of an earlier one, are now called {listed(renamed)}.")
    return result
