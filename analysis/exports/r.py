"""An R script that repeats a fit."""

from collections.abc import Iterator

from unbend.analysis.exports.plan import GUARD, Plan, Source, comment
from unbend.analysis.exports.r_notation import R
from unbend.analysis.fit import Fit
from unbend.analysis.meaning.arithmetic import curve
from unbend.analysis.methods.links.glm import Linked
from unbend.analysis.methods.ols import LeastSquares
from unbend.analysis.methods.penalised.net import ElasticNet
from unbend.analysis.methods.robust import Huber

_LIMITS = """\
x <- model.matrix(delete.response(terms(model)), new, xlev = model$xlevels)[, colnames(covariance), drop = FALSE]
error <- sqrt(rowSums(x %*% covariance * x))
critical <- qt(0.975, nrow(data) - ncol(x))
z <- drop(x %*% coef(model)[colnames(x)])
confidence <- z + critical * error %o% c(lwr = -1, upr = 1)
prediction <- z + critical * sqrt(error^2 + {variance}) %o% c(lwr = -1, upr = 1)"""


def r_script(fit: Fit, data_file: str = "data.csv") -> str:
    """It leaves `data`, `model` and `predictions`."""
    plan = Plan(fit)
    r = R(plan)
    fitting, predicting = _model(plan, r)
    constants = [] if plan.lambda_ is None else [f"lambda <- {r.number(plan.lambda_)}{plan.lambda_remark()}"]
    sections = [
        plan.heading(),
        list(_reading(plan, r, data_file)),
        [*r.definitions, *constants],
        fitting,
        ["# Predictions in the response's own units. Put your own rows in `new`.", "new <- head(data)", *predicting],
    ]
    return "\n\n".join("\n".join(lines) for lines in sections if lines) + "\n"


def _reading(plan: Plan, r: R, data_file: str) -> Iterator[str]:
    sources = plan.sources
    if any(each.text for each in sources):
        yield 'invisible(Sys.setlocale("LC_COLLATE", "C"))  # the same order of levels on every computer'
    yield f'raw <- read.csv({r.text(data_file)}, colClasses = "character", na.strings = "",'
    yield '                check.names = FALSE, blank.lines.skip = FALSE, encoding = "UTF-8")'
    yield "data <- data.frame("
    for each in sources:
        yield f"  {each.alias} = {_column(each, r)},{each.remark}"
    yield "  row.names = seq_len(nrow(raw))\n)"
    if plan.selection.left_out:
        yield f"data <- data[-{r.vector(plan.selection.left_out)}, , drop = FALSE]  # rows left out"
    if plan.condition:
        yield f"data <- subset(data, {r(plan.condition)})  # {comment(plan.selection.where or '')}"
    yield f"data <- data[complete.cases(data[{r.vector(plan.required)}]), , drop = FALSE]"
    if any(each.order for each in sources):
        yield "data <- droplevels(data)"


def _column(source: Source, r: R) -> str:
    raw = f"raw${source.name}" if source.alias == source.name else f"raw[[{source.place + 1}]]"
    if source.date:
        return f'as.numeric(as.POSIXct({raw}, tz = "UTC")) / 86400'
    if not source.text:
        return f"as.numeric({raw})"
    raw = f'sub({r.text(GUARD)}, "", {raw}, perl = TRUE)' if source.guarded else raw
    return f"factor({raw}, levels = {r.vector(source.order)})" if source.order else raw


def _model(plan: Plan, r: R) -> tuple[list[str], list[str]]:
    """The lines that fit, and those that predict."""
    solution = plan.fit.solution
    right = r(curve(plan.fit)) if plan.fit.spec.is_curve else r.terms()
    formula = f"{r.side(plan.response)} ~ {right}"
    given = f"{formula}, data = data" + (f", weights = {r(plan.weights)}" if plan.weights else "")
    summary, residuals = "print(summary(model))", "residuals(model)"
    if isinstance(solution, ElasticNet):
        return _penalised(plan, r, solution, formula)
    if isinstance(solution, Linked):
        return [f"model <- {_linked(solution, given)}", summary], _linked_predictions(plan, r, solution)
    if not isinstance(solution, LeastSquares):
        start = ", ".join(f"{name} = {r.number(value)}" for name, value in plan.start.items())
        fitting = [f"model <- nls({given},", f"             start = list({start}),"]
        fitting += ["             control = nls.control(scaleOffset = 1, nDcentral = TRUE))", summary]
        return fitting, ["z <- predict(model, new)", *_predictions(plan, r, residuals)]
    per_weight = f" / with(new, {r(plan.weights)})" if plan.weights else ""
    if isinstance(solution, Huber):
        return _robust(plan, r, solution, given, per_weight)
    if solution.hc3:
        fitting = [f"model <- lm({given})", 'covariance <- sandwich::vcovHC(model, type = "HC3")']
        fitting += ["print(cbind(estimate = na.omit(coef(model)), std_error = sqrt(diag(covariance))))"]
        return fitting, [_LIMITS.format(variance=f"sigma(model)^2{per_weight}"), *_predictions(plan, r, residuals, 2)]
    weights = f", weights = with(new, {r(plan.weights)})" if plan.weights else ""
    return [f"model <- lm({given})", summary], [
        "z <- predict(model, new)",
        'confidence <- predict(model, new, interval = "confidence")',
        f'prediction <- predict(model, new, interval = "prediction"{weights})',
        *_predictions(plan, r, residuals, 2),
    ]


def _robust(plan: Plan, r: R, solution: Huber, given: str, per_weight: str) -> tuple[list[str], list[str]]:
    options = f"k = {r.number(solution.k)}, maxit = 2000, acc = 1e-10"
    fitting = [f"model <- MASS::rlm({given}, {options})"]
    if not solution.design.kept.all():
        fitting.insert(0, "# rlm refuses aliased columns: take out the terms that have no coefficient in Unbend.")
    fitting += ["print(summary(model))", "covariance <- vcov(model)"]
    errors = "(model.response(model.frame(model)) - fitted(model))"
    return fitting, [_LIMITS.format(variance=f"model$s^2{per_weight}"), *_predictions(plan, r, errors, 2)]


def _penalised(plan: Plan, r: R, solution: ElasticNet, formula: str) -> tuple[list[str], list[str]]:
    intercept = plan.fit.spec.intercept
    columns = "[, -1, drop = FALSE]" * intercept
    design = f"model.matrix(shape, rows, xlev = .getXlevels(shape, frame)){columns}"
    if len(solution.names) - intercept < 2:
        design = f"cbind({design}, 0)  # glmnet wants two columns"
    options = f"alpha = {r.number(solution.alpha)}, lambda = {r.number(float(solution.penalty))}, thresh = 1e-18"
    options += ", intercept = FALSE" * (not intercept) + (
        f", weights = with(data, {r(plan.weights)})" if plan.weights else ""
    )
    fitting = [
        f"frame <- model.frame({formula}, data)",
        "shape <- delete.response(terms(frame))",
        f"design <- function(rows) {design}",
        "y <- as.numeric(model.response(frame))",
        f"model <- glmnet::glmnet(design(data), y, maxit = 1e7,\n                        {options})",
        "print(coef(model))",
    ]
    errors = "(y - drop(predict(model, design(data))))"
    return fitting, ["z <- drop(predict(model, design(new)))", *_predictions(plan, r, errors)]


def _linked(solution: Linked, given: str) -> str:
    control = "control = glm.control(1e-12, 200)"
    if solution.link in ("identity", "inverse", "sqrt") or solution.family == "gaussian":
        # R's own start can fall outside the range of these links.
        start = solution.estimates.copy()
        start[~solution.design.kept] = 0
        control = f"start = c({', '.join(f'{each:.8g}' for each in start)}), {control}"
    if solution.family == "negbin":
        return f"MASS::glm.nb({given}, link = {solution.link}, {control})"
    family = "Gamma" if solution.family == "gamma" else solution.family
    return f'glm({given}, family = {family}(link = "{solution.link}"),\n             {control})'


def _linked_predictions(plan: Plan, r: R, solution: Linked) -> list[str]:
    critical = "qt(0.975, df.residual(model))" if solution.estimates_dispersion else "qnorm(0.975)"
    signs = "lwr = 1, upr = -1" if solution.link == "inverse" else "lwr = -1, upr = 1"
    return [
        "linear <- predict(model, new, se.fit = TRUE)",
        "z <- family(model)$linkinv(linear$fit)",
        f"confidence <- family(model)$linkinv(linear$fit + {critical} * linear$se.fit %o% c({signs}))",
        *_predictions(plan, r, 'residuals(model, "response")', 1, median=False),
    ]


def _predictions(plan: Plan, r: R, errors: str, intervals: int = 0, median: bool = True) -> Iterator[str]:
    """From `z`, and as many of `confidence` and `prediction` as there are `intervals`."""
    back = "back({})" if plan.back else "{}"
    if plan.back:
        yield f"back <- function(z) {r(plan.back)}"
    columns = {"median": back.format("z")} if median else {}
    columns["mean"] = back.format("z")
    if not plan.fit.response.is_linear:
        yield "# The back-transformed fit is a median. Duan's smearing adds each residual in turn to give the mean."
        weight = r(plan.weights) if plan.weights else ""
        yield f"errors <- {errors}" + (weight and f" * sqrt(with(data, {weight}))")
        columns["mean"] = "sapply(z, function(each) mean(back(each + errors)))"
        if weight:
            columns["mean"] = f"mapply(function(each, w) mean(back(each + errors / sqrt(w))), z, with(new, {weight}))"
    ends = ("upr", "lwr") if plan.falls else ("lwr", "upr")
    for name in ("confidence", "prediction")[:intervals]:
        columns |= {
            f"{name[:4]}_{side}": back.format(f'{name}[, "{end}"]')
            for side, end in zip(("low", "high"), ends, strict=True)
        }
    yield "predictions <- data.frame(\n" + ",\n".join(f"  {name} = {value}" for name, value in columns.items()) + "\n)"
    yield "print(predictions)"
