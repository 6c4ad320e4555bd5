"""The method: least squares, a link, a curve or a penalty, and its options."""

import numpy as np
from dash import html

from unbend.analysis.language.tree import Name, call
from unbend.analysis.methods.curves.named import CURVES
from unbend.analysis.words import figure
from unbend.components import widgets as w
from unbend.components.controls import is_open, more, number_text
from unbend.scene.scene import Scene

TYPED = "typed"
# Each key is what follows `using`.
METHODS = {
    "Lines": {"ols": "Least squares", "ols(se=hc3)": "Least squares, HC3 errors", "robust": "Robust (Huber)"},
    "Links, which model the mean": {
        "gaussian(log)": "Gaussian, log link",
        "gamma(log)": "Gamma, log link: positive y",
        "gamma(inverse)": "Gamma, inverse link",
        "poisson(log)": "Poisson: counts",
        "negbin(log)": "Negative binomial: counts",
        "binomial(logit)": "Logistic: yes or no",
        "binomial(probit)": "Probit: yes or no",
        "quasibinomial(logit)": "Quasi-binomial: proportions",
    },
    "Curves in one predictor": {f"curve({name})": curve.title for name, curve in CURVES.items()}
    | {TYPED: "My own formula"},
    "Penalties, for many predictors": {"ridge": "Ridge", "lasso": "Lasso", "elasticnet": "Elastic net"},
}
_KEYS = [key for group in METHODS.values() for key in group]


def method(scene: Scene) -> w.Children:
    solution, key = scene.fit.solution, _key(scene)
    options = METHODS if key in _KEYS else {key: key, **METHODS}
    weighs = scene.spec.weights is not None or not (solution.path or scene.spec.is_curve or key == "robust")
    chooser = w.select("Method", options, key, "method")
    return html.Section(
        [
            html.H2("Method"),
            html.Div([chooser, more(scene, "method", "Weights") if weighs else None], className="row"),
            _weights(scene) if weighs and (is_open(scene, "method") or scene.spec.weights) else None,
            *(_penalty(scene) if solution.path else []),
            w.note("The model text holds the formula, and a starting value for each parameter.")
            if key == TYPED
            else None,
        ]
    )


def _key(scene: Scene) -> str:
    spec, solution = scene.spec, scene.fit.solution
    if spec.is_curve:
        return TYPED if spec.parameters else f"curve({spec.method and spec.method.args[0]})"
    if spec.method_name == "ols":
        return "ols(se=hc3)" if getattr(solution, "hc3", False) else "ols"
    return spec.method_name if spec.method_name in _KEYS else f"{spec.method_name}({solution.link})"


def _weights(scene: Scene) -> w.Children:
    numeric = [Name(name) for name, kind in scene.table.frame.dtypes.items() if kind.kind in "fi"]
    forms = [each for name in numeric for each in (name, call("/", 1, name), call("/", 1, call("^", name, 2)))]
    current = str(scene.spec.weights or "")
    options = {"": "Equal"} | {text: text for text in filter(None, [current, *map(str, forms)])}
    return html.Div(w.labelled("Weights", w.select("Weights", options, current, "weights")), className="options")


def _penalty(scene: Scene) -> list[w.Children]:
    path, penalty = scene.fit.solution.path, scene.fit.solution.penalty
    assert path and penalty is not None and scene.spec.method
    stops = np.linspace(np.log10(path.penalties.min()), np.log10(path.penalties.max()), 81)
    at = float(np.log10(max(penalty, path.penalties.min())))
    shade = (float(np.log10(path.best)), float(np.log10(path.one_se)))
    labels = [figure(10**stop, 3) for stop in stops]
    mix = str(dict(scene.spec.method.keywords).get("alpha", 0.5))
    mixes = {each: each for each in sorted({mix, *map(number_text, (0.1, 0.25, 0.5, 0.75, 0.9))})}
    return [
        html.Div(["Penalty = ", w.live("penalty-slider", figure(penalty, 3))], className="readout"),
        w.slider("penalty-slider", "Penalty", stops.tolist(), labels, at, "penalty", shade=shade),
        html.Div(
            [
                w.button("Best", "penalty", title="The lowest cross-validated error"),
                w.button(
                    "Simplest as good",
                    "penalty",
                    value=shade[1],
                    title="The largest within one standard error of the best",
                ),
            ],
            className="row even",
        ),
        w.labelled("Lasso share", w.select("Lasso share", mixes, mix, "mix"))
        if scene.spec.method_name == "elasticnet"
        else None,
    ]
