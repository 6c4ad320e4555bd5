"""A Python script that repeats a fit."""

from collections.abc import Iterator

from unbend.analysis.exports.plan import GUARD, Plan, Source, comment
from unbend.analysis.exports.python_helpers import HELPERS
from unbend.analysis.exports.python_notation import Python
from unbend.analysis.fit import Fit
from unbend.analysis.language.tree import names
from unbend.analysis.meaning.arithmetic import curve
from unbend.analysis.methods.links.families import LINKS
from unbend.analysis.methods.links.glm import Linked
from unbend.analysis.methods.links.negbin import NegativeBinomialModel
from unbend.analysis.methods.ols import LeastSquares
from unbend.analysis.methods.penalised.net import ElasticNet
from unbend.analysis.methods.robust import Huber

Lines = list[str]
_LIMITS = """\
z = design(new) @ model.params
error = np.sqrt((design(new) @ model.cov_params() * design(new)).sum(axis=1))
critical = stats.t.ppf(0.975, model.df_resid)
confidence = [z - critical * error, z + critical * error]
margin = critical * np.sqrt(error**2 + {variance})
prediction = [z - margin, z + margin]"""


def python_script(fit: Fit, data_file: str = "data.csv") -> str:
    """It leaves `rows`, `coefficients`, `predictions` and, where statsmodels fits, `model`."""
    plan = Plan(fit)
    python = Python(plan)
    fitting, predicting = _model(plan, python)
    functions = ["\n".join(_right_side(plan, python))]
    functions += [f"def weight(rows):\n    return {python(plan.weights)}"] if plan.weights else []
    functions += (
        [f'def back(z):\n    """To the response\'s own units."""\n    return {python(plan.back)}'] if plan.back else []
    )
    constants = [] if plan.lambda_ is None else [f"lambda_ = {plan.lambda_!r}{plan.lambda_remark()}"]
    steps = [
        _reading(plan, python, data_file),
        [*constants, f"y = np.asarray({python(plan.response)}, float)", *fitting],
        ["# Predictions in the response's own units. Put your own rows in `new`.", "new = rows.head(6)", *predicting],
    ]
    definitions = [*(HELPERS[name].strip() for name in python.helpers), *functions]
    body = "\n\n\n".join([*definitions, "\n\n".join("\n".join(lines) for lines in steps)])
    scipy = ", ".join(name for name in ("interpolate", "optimize", "special", "stats") if f"{name}." in body)
    imports = ["import numpy as np", "import pandas as pd", *["import statsmodels.api as sm"] * ("= sm." in body)]
    return "\n".join([*plan.heading(), "", *imports, *[f"from scipy import {scipy}"] * bool(scipy), "", "", body, ""])


def _right_side(plan: Plan, python: Python) -> Iterator[str]:
    if plan.fit.spec.is_curve:
        yield f"def curve(rows, {', '.join(plan.start)}):\n    return {python(curve(plan.fit))}"
    else:
        yield from python.design(aliased=isinstance(plan.fit.solution, ElasticNet))


def _reading(plan: Plan, python: Python, data_file: str) -> Iterator[str]:
    options = 'dtype=str, keep_default_na=False, na_values=[""], skip_blank_lines=False'
    yield f"raw = pd.read_csv({python.text(data_file)}, {options})"
    yield "raw.index += 1"
    yield "rows = pd.DataFrame({"
    yield from (f'    "{each.alias}": {_column(each, python)},{each.remark}' for each in plan.sources)
    yield "})"
    if plan.selection.left_out:
        yield f"rows = rows.drop(index={[int(row) for row in plan.selection.left_out]})  # left out"
    if plan.condition:
        yield f"# The filter: {comment(plan.selection.where or '')}"
        test = python(plan.condition)
        if any(plan.selection.table.frame[name].hasnans for name in names(plan.condition) if name in plan.used):
            yield "# With nullable types, a comparison with a gap does not pass."
            yield f"rows = rows[rows.convert_dtypes(convert_integer=False).pipe(lambda rows: {test}).fillna(False)]"
        else:
            yield f"rows = rows[{test}]"
    yield f"rows = rows.dropna(subset=[{', '.join(map(python.text, plan.required))}])"


def _column(source: Source, python: Python) -> str:
    raw = f'raw["{source.name}"]' if source.alias == source.name else f"raw.iloc[:, {source.place}]"
    if source.date:
        return f"(pd.to_datetime({raw}) - pd.Timestamp(0)) / pd.Timedelta(days=1)"
    if not source.text:
        return f"{raw}.astype(float)"
    return f'{raw}.str.replace({python.text(GUARD)}, "", regex=True)' if source.guarded else raw


def _model(plan: Plan, python: Python) -> tuple[Lines, Lines]:
    """The lines that fit, and those that predict."""
    solution, weighted = plan.fit.solution, bool(plan.weights)
    shown = ["coefficients = model.params", "print(model.summary())"]
    errors = "y - design(rows) @ coefficients"
    if isinstance(solution, ElasticNet):
        python.helpers["elastic_net"] = None
        options = (
            f"penalty={float(solution.penalty)!r}, alpha={solution.alpha}, intercept={int(plan.fit.spec.intercept)}"
        )
        weights = "weight(rows)" if weighted else "np.ones(len(y))"
        fitting = [f"coefficients = elastic_net(design(rows), y, {weights}, {options})", "print(coefficients)"]
        return fitting, ["z = design(new) @ coefficients", *_predictions(plan, errors)]
    if isinstance(solution, Linked):
        return [*_linked(solution, weighted), *shown], [
            "linear = model.get_prediction(design(new))",
            "z, confidence = linear.predicted_mean, np.sort(linear.conf_int(), axis=1).T",
            *_predictions(plan, "y - model.fittedvalues", 1, median=False),
        ]
    if not isinstance(solution, LeastSquares):
        return _curve(plan), ["z = curve(new, *coefficients)", *_predictions(plan, "y - curve(rows, *coefficients)")]
    variance = "model.scale" + "**2" * isinstance(solution, Huber) + " / weight(new)" * weighted
    return [*_least_squares(solution, weighted), *shown], [
        _LIMITS.format(variance=variance),
        *_predictions(plan, errors, 2),
    ]


def _least_squares(solution: LeastSquares, weighted: bool) -> Lines:
    if isinstance(solution, Huber):
        given = "y * roots, design(rows).mul(roots, axis=0)" if weighted else "y, design(rows)"
        norm = f"M=sm.robust.norms.HuberT({solution.k})"
        fitting = f'model = sm.RLM({given}, {norm}).fit(maxiter=2000, tol=1e-10, conv="coefs")'
        return [*["roots = np.sqrt(weight(rows))"] * weighted, fitting]
    model = "WLS(y, design(rows), weights=weight(rows))" if weighted else "OLS(y, design(rows))"
    robust = ', cov_type="HC3", use_t=True' * solution.hc3
    return [f'model = sm.{model}.fit(method="qr"{robust})']


def _linked(solution: Linked, weighted: bool) -> Lines:
    options = f"sm.families.links.{LINKS[solution.link]}()"
    if isinstance(solution, NegativeBinomialModel):
        options += f", alpha=1 / {solution.theta!r}"
    name = "Binomial" if "binomial" in solution.family else solution.kind.statsmodels_name
    fitting = "tol=1e-12, maxiter=200" + ', scale="X2", use_t=True' * solution.estimates_dispersion
    return [
        f"family = sm.families.{name}({options})",
        f"model = sm.GLM(y, design(rows), family{', var_weights=weight(rows)' * weighted}).fit({fitting})",
    ]


def _curve(plan: Plan) -> Lines:
    sigma = ", sigma=weight(rows) ** -0.5" if plan.weights else ""
    return [
        f"start = {plan.start}".replace("'", '"'),
        "estimates, covariance = optimize.curve_fit(",
        f"    lambda _, *values: curve(rows, *values), None, y, list(start.values()){sigma}, xtol=1e-12, ftol=1e-12",
        ")",
        "coefficients = pd.Series(estimates, list(start))",
        'print(pd.DataFrame({"estimate": coefficients, "std_error": np.sqrt(covariance.diagonal())}))',
    ]


def _predictions(plan: Plan, errors: str, intervals: int = 0, median: bool = True) -> Iterator[str]:
    """From `z`, and as many of `confidence` and `prediction` as there are `intervals`."""
    back = "back({})" if plan.back else "{}"
    columns = {"median": back.format("z")} if median else {}
    columns["mean"] = back.format("z")
    if not plan.fit.response.is_linear:
        yield "# The back-transformed fit is a median. Duan's smearing adds each residual in turn to give the mean."
        yield f"errors = ({errors}) * np.sqrt(weight(rows))" if plan.weights else f"errors = {errors}"
        columns["mean"] = "[back(each + errors).mean() for each in z]"
        if plan.weights:
            columns["mean"] = "[back(each + errors / np.sqrt(w)).mean() for each, w in zip(z, weight(new))]"
    for name in ("confidence", "prediction")[:intervals]:
        for end, side in enumerate(("low", "high")):
            columns[f"{name[:4]}_{side}"] = back.format(f"{name}[{end ^ plan.falls}]")
    yield "predictions = pd.DataFrame({"
    yield from (f'    "{name}": {value},' for name, value in columns.items())
    yield "}, index=new.index)"
    yield "print(predictions)"
