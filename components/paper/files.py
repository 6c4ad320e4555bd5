"""Every file that a fit can be taken away as. The Export dialog and `unbend export` offer the same ones."""

import re
from collections.abc import Callable
from functools import partial

from unbend.analysis import exports
from unbend.analysis.errors import UnbendError, near_miss
from unbend.components.explore.panels import FIGURES
from unbend.components.paper.pictures import picture
from unbend.components.paper.report import report_of
from unbend.scene.scene import Scene

PICTURES = {name: [name] for name in FIGURES} | {"panels": list(FIGURES)}
FORMS = ("svg", "png")

FILES: dict[str, Callable[[Scene], bytes]] = {
    "report.html": lambda scene: report_of(scene).encode(),
    "methods.txt": lambda scene: f"{exports.methods_paragraph(scene.fit)}\n".encode(),
    "python.zip": lambda scene: exports.script_bundle(scene.fit, "python"),
    "r.zip": lambda scene: exports.script_bundle(scene.fit, "r"),
    "formula.xlsx": lambda scene: exports.workbook(scene.fit),
    "coefficients.docx": lambda scene: exports.coefficient_table(scene.fit, "word"),
    "coefficients.tex": lambda scene: exports.coefficient_table(scene.fit, "latex"),
    "coefficients.csv": lambda scene: exports.coefficient_table(scene.fit, "csv"),
    "data.csv": lambda scene: exports.augmented_csv(scene.fit),
    **{
        f"{name}.{form}": partial(picture, panels=panels, form=form)
        for name, panels in PICTURES.items()
        for form in FORMS
    },
}


def file(scene: Scene, key: str) -> tuple[str, bytes]:
    """Its name and its bytes. The name starts with the table's, as letters and digits."""
    if key not in FILES:
        guess = near_miss(key, FILES)
        advice = f"Did you mean `{guess}`?" if guess else f"Choose from {', '.join(FILES)}."
        raise UnbendError(f"There is no export called `{key}`. {advice}")
    stem = "-".join(re.findall(r"\w+", scene.table.name.lower()))[:50].strip("-")
    return f"{stem or 'table'}-{key}", FILES[key](scene)
