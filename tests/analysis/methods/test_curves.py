import numpy as np
import pandas as pd
import pytest

import unbend
from unbend.analysis.methods.curves.formula import SLOPES, Formula
from unbend.analysis.methods.curves.named import CURVES, tree
from unbend.analysis.rows import Rows

pytestmark = pytest.mark.filterwarnings("error")
CARS = unbend.example("mtcars")
X = np.linspace(0.2, 10, 30)
NOISE = np.random.default_rng(0).normal(size=30)
SHAPES = {
    "exponential": [np.exp(0.4 * X), np.exp(-X)],
    "power": [X**2.5, X**-0.7],
    "logistic": [1 / (1 + np.exp(4 - X)), 1 / (1 + np.exp(3 * (X - 7)))],
    "gompertz": [np.exp(-np.exp(3 - X)), np.exp(-np.exp((X - 6) / 2))],
    "michaelis_menten": [X / (0.3 + X), X / (12 + X)],
    "asymptotic": [1 - np.exp(-X), 5 + np.exp(-0.3 * X)],
    "wood": [X**0.5 * np.exp(-0.2 * X), X**6 * np.exp(-2 * X)],
}


def column(fit, key):
    return [row[key] for row in fit.coefficients]


def test_a_weighted_formula_agrees_with_nls():
    fit = unbend.fit(CARS, "mpg ~ a * wt^b * hp^c using curve(a=1, b=0, c=0, weights=cyl)")
    got = [*column(fit, "estimate"), *column(fit, "std_error"), fit.summary["deviance"], fit.summary["aic"]]
    assert got == pytest.approx(
        [122.606, -0.5308392, -0.2563712, 26.72891, 0.08435961, 0.05778952, 695.9223, 140.4524], rel=1e-5
    )


def test_a_straight_curve_is_least_squares_with_parameters_in_the_order_given():
    curve = unbend.fit(CARS, "log(mpg) ~ lambda * wt + name using curve(name=0, lambda=0)")
    line = unbend.fit(CARS, "log(mpg) ~ wt")
    assert column(curve, "term") == ["name", "lambda"]
    pd.testing.assert_frame_equal(curve.predict({"wt": [1, 3, 9]}), line.predict({"wt": [1, 3, 9]}))
    guide, place = curve.solution.guide(), line.coefficients[1]
    t = (guide.x - place["estimate"]) / place["std_error"]
    assert guide.y == pytest.approx(line.summary["log_lik"] - 16 * np.log1p(t**2 / 30))


@pytest.mark.parametrize("text", [*(f"{f}(a * x)" for f in SLOPES if f.isidentifier()), "-a / (x + a)^a", "x^a"])
def test_derivatives(text):
    rows = Rows({"x": np.array([0.3, 0.9])})
    formula = Formula.learn(tree(text), ("a",), rows)
    low, high = (formula.value([0.7 + step], formula.columns(rows)) for step in (-1e-6, 1e-6))
    assert formula.linearised(np.array([0.7]), formula.columns(rows), 2)[1][:, 0] == pytest.approx((high - low) / 2e-6)


@pytest.mark.parametrize("name", CURVES)
@pytest.mark.parametrize("shape", [0, 1])
def test_a_named_curve_finds_its_start_in_any_units(name, shape):
    truth = SHAPES[name][shape]
    y = truth + NOISE * np.ptp(truth) / 50
    changes = [(X, 1), (X * 1e-7, -1e12), (X * 1e6, 1e-9)]
    changes += [(X + 2000, 1), (X + 1.7e9, 1)] * (name in ("exponential", "logistic", "gompertz", "asymptotic"))
    fits = [(unbend.fit(pd.DataFrame({"b": x, "y": y * k}), f"y ~ b using curve({name})"), k) for x, k in changes]
    deviances = [fit.summary["deviance"] / k**2 for fit, k in fits]
    assert deviances == pytest.approx([deviances[0]] * len(fits), rel=1e-5)
    assert deviances[0] < ((y - truth) ** 2).sum()
    assert all(all(column(fit, "std_error")) for fit, _ in fits)


def test_the_origin_moves_only_when_it_must():
    frame = pd.DataFrame(
        {"year": np.arange(2001, 2031), "slow": np.exp(X / 10) + NOISE / 50, "fast": np.exp(X) + NOISE}
    )
    slow, fast = (unbend.fit(frame, f"{y} ~ year using curve(exponential)") for y in ("slow", "fast"))
    assert str(slow.solution.formula) == "a * exp(b * year)"
    assert str(fast.solution.formula) == "a * exp(b * (year - 2015))"
    assert fast.findings[0].code == "curve_recentred"


def test_a_long_table_is_fitted_on_every_row():
    x, noise = np.random.default_rng(0).random((2, 30_000))
    frame = pd.DataFrame({"x": x, "rare": np.arange(30_000) == 17, "y": 2 * x + noise}).astype(float)
    curve = unbend.fit(frame, "y ~ a + exp(b) * x + c * rare using curve(a=0, b=0, c=0)")
    assert curve.solution.fitted == pytest.approx(unbend.fit(frame, "y ~ x + rare").solution.fitted)
    assert "without refitting" in curve.solution.guide().reading


def test_a_hard_start():
    """NIST's BoxBOD, from its first start, against the certified values."""
    frame = pd.DataFrame({"x": [1, 2, 3, 5, 7, 10], "y": [109, 149, 149, 191, 213, 224]})
    fit = unbend.fit(frame, "y ~ a * (1 - exp(-b * x)) using curve(a=1, b=1)")
    assert column(fit, "estimate") == pytest.approx([213.80940889, 0.54723748542], rel=1e-8)
    assert column(fit, "std_error") == pytest.approx([12.354515176, 0.10455993237], rel=1e-8)


@pytest.mark.parametrize(
    ("right", "words"),
    [
        ("a * b * x + c using curve(a=1, b=1, c=1)", "did not converge: the data do not settle `a` and `b`"),
        ("x using curve(logistic)", "did not converge"),
        ("a * log(x - b) using curve(a=1, b=1)", "At the starting values.* rows 1, 2 and 3"),
        ("a * x using curve(a=1, b=1)", "does not use `b`"),
        ("poly(a * x, 2) using curve(a=1)", "`poly` is not a function of a parameter"),
        ("x using curve", "either a name"),
        ("x using curve(woods)", "Did you mean `wood`"),
        ("x + u using curve(power)", "one predictor"),
        ("u using curve(power)", "negative values"),
    ],
)
def test_refusals(right, words):
    with pytest.raises(unbend.UnbendError, match=words):
        unbend.fit(pd.DataFrame({"x": X, "u": NOISE, "y": 5 + np.exp(X)}), f"y ~ {right}")
