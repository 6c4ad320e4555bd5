"""The jobs that `everything.py` times: each through the API, the command line and the page, and in R if R has it."""

from collections.abc import Callable
from dataclasses import dataclass

import unbend
from unbend.components.details import TABS as DETAILS
from unbend.components.paper.files import file
from unbend.components.paper.pictures import scene_of

EXPORTS = (
    "report.html",
    "python.zip",
    "r.zip",
    "formula.xlsx",
    "coefficients.docx",
    "data.csv",
    "panels.svg",
    "panels.png",
)


@dataclass(frozen=True)
class Job:
    """`command` follows `unbend VERB DATA`, with the verb first. In `r`, the table is `d`."""

    name: str
    api: Callable | None = None
    command: tuple[str, ...] = ()
    state: dict | None = None
    r: str = ""
    download: str = ""


def fitting(name, model, r=""):
    return Job(name, lambda table: unbend.fit(table, model).to_dict(points=False), ("fit", model), {"model": model}, r)


def jobs(predictors):
    rest = " + ".join(predictors[2:])
    every = f"x1 + x2 + {rest}"
    line, logged = f"y ~ {every}", f"log(y) ~ {every}"

    def lm(formula):
        return f"summary(lm({formula}, d))"

    def step(name, term, r=""):
        return fitting(name, f"y ~ {term} + x2 + {rest}", r and lm(f"y ~ {r} + x2 + {rest}"))

    def link(y, method, family):
        return fitting(method, f"{y} ~ {every} using {method}", f"summary(glm({y} ~ {every}, {family}, d))")

    def penalty(name, alpha):
        return fitting(
            name, f"{line} using {name}", f"glmnet::cv.glmnet(model.matrix({line}, d)[, -1], d$y, alpha = {alpha})"
        )

    models = [line, logged, f"log(y) ~ ns(x1, df=4) + x2 + {rest}"]
    folds = "f <- sample(rep_len(1:10, nrow(d))); for (k in 1:10) predict(lm({}, d[f != k, ]), d[f == k, ])"
    return [
        fitting("least squares", line, lm(line)),
        fitting(
            "Box-Cox",
            f"boxcox(y) ~ {every}",
            f"p <- car::powerTransform({line}, d); {lm(f'car::bcPower(y, p$lambda) ~ {every}')}",
        ),
        fitting("Yeo-Johnson", f"yeojohnson(y) ~ {every}"),
        step("scale", "scale(x1)", "scale(x1)"),
        step("poly", "poly(x1, 5)", "poly(x1, 5)"),
        step("ns", "ns(x1, df=5)", "splines::ns(x1, df = 5)"),
        step("bs", "bs(x1, df=5)", "splines::bs(x1, df = 5)"),
        step("interaction", "x1 * g", "x1 * g"),
        step("other", "x1 + other(g, 0.05)"),
        step("impute", "impute(x1)"),
        step("boxcox(x)", "boxcox(x1)"),
        step("power(x)", "power(x1)"),
        fitting("pca", f"y ~ pca({', '.join(predictors)}, k=2)", lm(f"y ~ prcomp(d[1:{len(predictors)}])$x[, 1:2]")),
        fitting("HC3", f"{line} using ols(se=hc3)", f"sandwich::vcovHC(lm({line}, d))"),
        fitting("weights", f"{line} using ols(weights=1/x1)", f"summary(lm({line}, d, weights = 1 / x1))"),
        fitting("robust", f"{line} using robust", f"summary(MASS::rlm({line}, d))"),
        link("y", "gaussian(log)", "gaussian('log')"),
        link("y", "gamma(log)", "Gamma('log')"),
        link("k", "poisson(log)", "poisson"),
        link("b", "binomial(logit)", "binomial"),
        fitting("negbin(log)", f"k ~ {every} using negbin(log)", f"summary(MASS::glm.nb(k ~ {every}, d))"),
        *(penalty(*each) for each in (("ridge", 0), ("lasso", 1), ("elasticnet", 0.5))),
        fitting("curve", "y ~ x1 using curve(power)", "summary(nls(y ~ a * x1^b, d, list(a = 2, b = 1)))"),
        Job(
            "compare 3 models",
            lambda table: unbend.compare(table, models).to_dict(),
            ("compare", *models),
            {"model": line, "pins": models, "tab": "compare"},
            "; ".join(folds.format(each.replace("ns(", "splines::ns(")) for each in models),
        ),
        Job("degrees", state={"model": logged, "tab": "compare", "compare": "degrees"}),
        Job(
            "stepwise",
            lambda table: unbend.step(table, logged).to_dict(points=False),
            ("step", logged),
            {"model": logged, "tab": "compare", "compare": "stepwise"},
            f"step(lm({logged}, d), trace = 0)" if len(predictors) < 20 else "",
        ),
        Job(
            "suggest",
            lambda table: unbend.suggest(table, line).to_dict(),
            ("suggest", line),
            {"model": line, "dialog": "suggest"},
        ),
        Job(
            "predict",
            lambda table: unbend.fit(table, logged).predict(table),
            (),
            {"model": logged, "tab": "predict"},
            f"predict(lm({logged}, d), d, interval = 'prediction')",
        ),
        *(
            Job(f"details: {key}", state={"model": logged, "details": key})
            for key in DETAILS
            if key not in ("classification", "paths")
        ),
        *(Job(f"data: {key}", state={"tab": "data", "view": key}) for key in ("rows", "columns", "relations")),
        *(
            Job(
                key,
                lambda table, key=key: file(scene_of(unbend.fit(table, logged)), key),
                ("export", logged, key),
                download=key,
                state={"model": logged},
            )
            for key in EXPORTS
        ),
    ]
