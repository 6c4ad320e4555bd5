"""The rarer options of a predictor, and those that change all of them."""

from dash import html

from unbend.analysis.language.edits import Shape
from unbend.analysis.language.tree import is_call
from unbend.components import widgets as w
from unbend.components.controls import number_text
from unbend.scene.scene import Scene

BENDS = {
    "": "None",
    "log": "Natural log",
    "log10": "Log, base 10",
    "log2": "Log, base 2",
    "log1p": "log(1 + x)",
    "sqrt": "Square root",
    "inverse": "Reciprocal",
    "power": "Best-fitting power (Box-Tidwell)",
    "boxcox": "Most normal (Box-Cox)",
    "yeojohnson": "Most normal (Yeo-Johnson)",
    "factor": "Treat as categories",
}
BASES = {"poly": "Polynomial, orthogonal", "raw": "Polynomial, raw", "ns": "Natural spline", "bs": "B-spline"}
RESCALINGS = {
    "": "None",
    "center": "Centre",
    "scale": "Standardise",
    "minmax": "Min-max, 0 to 1",
    "meannorm": "Mean normalisation",
    "unitnorm": "Unit norm",
    "robustscale": "Robust: median, IQR",
}
POOLING = {
    "": "Keep them",
    "0.01": "Pool under 1%",
    "0.02": "Pool under 2%",
    "0.05": "Pool under 5%",
    "0.1": "Pool under 10%",
}


def is_numeric(scene: Scene, shape: Shape) -> bool:
    return not scene.fit.rows.is_text(shape.column) and shape.bend not in ("factor", "other")


def options(scene: Scene, shape: Shape, key: str) -> w.Children:
    name, rows = shape.column, []
    if not scene.fit.rows.is_text(name):
        rows.append(
            w.labelled(
                "Transform", w.select(f"Transform {name}", BENDS, shape.bend.replace("other", "factor"), "bend", key)
            )
        )
    if is_numeric(scene, shape):
        rows += [
            w.labelled("Curve", w.select(f"Curve in {name}", BASES, shape.basis, "basis", key)),
            w.labelled("Rescale", w.select(f"Rescale {name}", RESCALINGS, shape.rescale, "rescale", key)),
            w.labelled(
                "Units",
                html.Span("×"),
                w.field(f"Multiply {name} by", number_text(shape.times), "times", key),
                html.Span("+"),
                w.field(f"Add to {name}", number_text(shape.plus), "plus", key),
            ),
        ]
    else:
        share = number_text(shape.option or 0.05) if shape.bend == "other" else ""
        rows.append(
            w.labelled("Rare levels", w.select(f"Rare levels of {name}", {share: share} | POOLING, share, "pool", key))
        )
    filling = {
        "": "Leave those rows out",
        "1": "Fill with the median" if is_numeric(scene, shape) else "Fill with the commonest",
    }
    rows.append(w.labelled("Gaps", w.select(f"Gaps in {name}", filling, "1" if shape.impute else "", "impute", key)))
    return html.Div(rows, className="options")


def for_all(scene: Scene) -> w.Children:
    used = {shape.rescale for node in scene.spec.variables if (shape := Shape.of(node)) and is_numeric(scene, shape)}
    current = used.pop() if len(used) == 1 else "mixed" if used else ""
    rescalings = RESCALINGS | ({"mixed": "Mixed"} if current == "mixed" else {})
    pca = any(is_call(node, "pca") for node in scene.spec.variables)
    buttons = [
        w.button("Add all columns", "add_all", title="All but ids, names and constants"),
        w.toggle("Intercept", scene.spec.intercept, "intercept"),
        w.toggle("PCA", pca, "pca", title="Replace the numeric predictors by their principal components"),
    ]
    chooser = w.labelled("Rescale all", w.select("Rescale all predictors", rescalings, current, "rescale_all"))
    return html.Div([chooser, html.Div(buttons, className="row wrap")], className="options")
