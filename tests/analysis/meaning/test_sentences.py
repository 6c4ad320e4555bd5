"""Each number in a sentence is checked against the fit's own predictions."""

import re

import numpy as np
import pandas as pd
import pytest

import unbend
from unbend.analysis.language.spec import Spec
from unbend.analysis.meaning import effects, headline, kind_of_response, standardised, unscaled
from unbend.analysis.table import Table

random = np.random.default_rng(2)
DATA = pd.DataFrame({"x": random.uniform(1, 9, 151), "big": random.uniform(1000, 4000, 151)})
DATA["g"] = random.choice(["a", "b"], 151, p=[0.7, 0.3])
DATA["day"] = pd.Timestamp("2015-01-01") + pd.to_timedelta(random.integers(0, 3000, 151), "D")
DATA["y"] = np.exp(1 + 0.2 * DATA["x"] - DATA["big"] / 5000 + 0.3 * (DATA["g"] == "b") + random.normal(0, 0.1, 151))
DATA["hump"] = 30 - (DATA["x"] - 4) ** 2 + random.normal(size=151)
DATA["p"] = DATA["y"] / (DATA["y"] + 8)
DATA["yes"] = np.where(random.random(151) < DATA["p"], "yes", "no")
DATA["noise"] = random.normal(size=151)
TYPICAL = {"x": DATA["x"].median(), "big": DATA["big"].median(), "g": "a", "day": DATA["day"].median()}


def numbers(text):
    bare = re.sub(r"`.*?`|95%", "", text).replace("−", "-")
    return [float(each.replace(",", "")) for each in re.findall(r"-?\d+(?:,\d{3})*(?:\.\d+)?(?:e[-+]\d+)?", bare)]


def at(fit, name, values, column=None):
    column = column or ("mean" if fit.solution.link != "identity" else "median")
    return fit.predict(pd.DataFrame(TYPICAL | {name: values}))[column].to_numpy()


def sentence(fit, name):
    return next(each.sentence for each in effects(fit) if name in each.term)


CHANGES = {
    "units": lambda a, b: b - a,
    "percent": lambda a, b: 100 * (b / a - 1),
    "percent of y + 1": lambda a, b: 100 * ((b + 1) / (a + 1) - 1),
    "odds": lambda a, b: b / (1 - b) / (a / (1 - a)),
}
YEAR = [pd.Timestamp("2016-01-01"), pd.Timestamp("2016-01-01") + pd.Timedelta(days=365.25)]


@pytest.mark.parametrize(
    ("model", "name", "values", "change", "words"),
    [
        ("y ~ x + g", "x", [2, 3], "units", "For each extra unit of `x`, mean `y` is"),
        ("y ~ x + big", "big", [2000, 2100], "units", "For each extra 100 of `big`"),
        ("I(-2 * y + 1) ~ I(x / 3 + 4)", "x", [2, 3], "units", "mean `y`"),
        ("boxcox(y, 1) ~ poly(x, 1)", "x", [2, 3], "units", "mean `y`"),
        ("y ~ scale(x)", "x", [2, 2 + DATA["x"].std()], "units", "standard deviation"),
        ("y ~ minmax(x)", "x", [DATA["x"].min(), DATA["x"].max()], "units", "whole range"),
        ("y ~ log10(x)", "x", [2, 4], "units", "doubling"),
        ("y ~ scale(boxcox(x, 0))", "x", [3, 6], "units", "doubling"),
        ("y ~ x + day", "day", YEAR, "units", "year later"),
        ("y ~ x + g", "g", ["a", "b"], "units", "“b” rather than “a”"),
        ("y ~ I(x > 5)", "x", [1, 6], "units", "Where `x > 5`"),
        ("y ~ x using robust", "x", [2, 3], "units", "typical `y`"),
        ("y ~ x + big using ridge(1)", "x", [2, 3], "units", "higher, with"),
        ("log(y) ~ x", "x", [2, 3], "percent", "typical `y`"),
        ("log2(y * 3) ~ x + big", "big", [2000, 2100], "percent", "lower"),
        ("boxcox(y, 0) ~ x + g", "g", ["a", "b"], "percent", "typical `y`"),
        ("I(-log10(y)) ~ log2(x)", "x", [2, 2.02], "percent", "elasticity"),
        ("log1p(y) ~ x", "x", [2, 3], "percent of y + 1", "typical `y` + 1"),
        ("y ~ x using gamma(log)", "x", [2, 3], "percent", "mean `y`"),
        ("logit(p) ~ x", "x", [2, 3], "odds", "the odds of typical `p`"),
        ("yes ~ x using binomial(logit)", "x", [2, 3], "odds", "the odds that `yes` is “yes”"),
    ],
)
def test_a_stated_change_is_what_the_fit_predicts(model, name, values, change, words):
    fit = unbend.fit(DATA, model)
    text = sentence(fit, name)
    stated = re.search(r"(?:is|by) ([\d.,]+)%?( lower| higher| \()", text)
    size = numbers(stated[1])[0] * (-1 if stated[2] == " lower" else 1)
    assert words in text
    assert size == pytest.approx(CHANGES[change](*at(fit, name, values)), rel=6e-3)


def test_an_interval_is_the_coefficient_s():
    fit = unbend.fit(DATA, "log(y) ~ x + big")
    row = fit.coefficients[2]
    ends = [-100 * np.expm1(100 * row[key]) for key in ("conf_high", "conf_low")]
    assert numbers(sentence(fit, "big"))[2:] == pytest.approx(ends, rel=6e-3)
    assert re.search(r"lower to [\d.]+ higher", sentence(unbend.fit(DATA, "y ~ noise"), "noise"))


@pytest.mark.parametrize(
    "model",
    [
        "sqrt(y) ~ x + big",
        "boxcox(y, 0.3) ~ log(x)",
        "1/y ~ x + g",
        "log(y) ~ ns(x, df=2) + big",
        "y ~ log(x + 3)",
        "y ~ pca(x, big, k=2)",
        "y ~ x using gamma(inverse)",
        "yes ~ x using binomial(probit)",
        "y ~ x using curve(exponential)",
    ],
)
def test_where_no_coefficient_speaks_the_predictions_do(model):
    fit = unbend.fit(DATA, model)
    text = sentence(fit, "x")
    low, high, *stated = numbers(text)
    assert "For each" not in text
    expected = np.column_stack([at(fit, "x", [low, high], column) for column in (None, "conf_low", "conf_high")])
    assert stated == pytest.approx(expected.ravel(), rel=6e-3)


def test_an_interaction_is_told_for_each_level():
    fit = unbend.fit(DATA, "y ~ x * g")
    for level, clause in zip("ab", sentence(fit, "x").split(";"), strict=True):
        low, high, first, _, _, last, _, _ = numbers(clause)
        assert f"“{level}”" in clause
        assert [first, last] == pytest.approx(fit.predict({"x": [low, high], "g": level})["mean"].tolist(), rel=6e-3)


@pytest.mark.parametrize("model", ["hump ~ poly(x, 2)", "hump ~ x + I(x^2)"])
def test_a_quadratic_has_its_turning_point(model):
    c, b, a = np.polynomial.polynomial.polyfit(DATA["x"], DATA["hump"], 2)
    text = headline(unbend.fit(DATA, model))
    assert "peaks" in text
    assert numbers(text) == pytest.approx([c - b * b / (4 * a), -b / (2 * a)], rel=6e-3)


def test_the_intercept_follows_the_rescaling():
    plain, centred = (unbend.fit(DATA, f"log(y) ~ {x} + g") for x in ("x", "center(x)"))
    assert "outside the data" in sentence(plain, "Intercept")
    text = sentence(centred, "Intercept")
    assert text.startswith("At average `x`")
    assert "outside" not in text
    assert numbers(text)[1] == pytest.approx(np.exp(centred.coefficients[0]["estimate"]), rel=6e-3)
    assert "no particular row" in sentence(unbend.fit(DATA, "y ~ poly(x, 2)"), "Intercept")


def test_a_term_without_a_coefficient_says_so():
    assert "to zero" in sentence(unbend.fit(DATA, "y ~ x + noise using lasso(1)"), "noise")
    assert "cannot be told" in sentence(unbend.fit(DATA.assign(twin=DATA["x"] * 2), "y ~ x + twin"), "twin")


def test_the_headline_takes_the_main_effect():
    fit = unbend.fit(DATA, "boxcox(y) ~ noise + big + x")
    assert headline(fit).startswith("As `x`")
    assert re.fullmatch(
        r"For each extra unit of `x`, typical `y` is [\d.]+% higher, all else equal.", headline(fit.at(0))
    )
    assert "no clear link" in headline(unbend.fit(DATA, "y ~ noise"))


def test_separation_is_not_taken_for_no_link():
    assert "separation" in headline(unbend.fit(DATA, "I(x > 5) ~ x using binomial(logit)"))


def test_a_column_of_two_numbers_reads_as_two_groups():
    fit = unbend.fit(DATA.assign(dose=(DATA["g"] == "b") * 50), "y ~ dose")
    means = DATA.groupby("g")["y"].mean()
    assert numbers(sentence(fit, "dose"))[:3] == pytest.approx([50, 0, means["b"] - means["a"]], rel=6e-3)


def test_a_name_cannot_end_its_code_early():
    text = headline(unbend.fit(Table(DATA.rename(columns={"x": "a`b"})), "y ~ `a\\`b`"))
    assert "`a'b`" in text


def test_standardised_effects_are_those_of_standardised_columns():
    found = standardised(unbend.fit(DATA, "y ~ big + x"))
    scaled = unbend.fit(DATA[["y", "x", "big"]].apply(lambda each: each / each.std()), "y ~ x + big").coefficients[1:]
    for row, expected in zip(found, scaled, strict=True):
        assert row == pytest.approx({key: expected[key] for key in row})


@pytest.mark.parametrize(
    ("right", "bare"),
    [
        ("scale(x) * center(z) + minmax(log(w))", "x * z + log(w)"),
        ("I(x * 2) + I(z - 3) + I((w - 1)/4) + I(2 * scale(v))", "x + z + w + v"),
        ("scale(x/z) + I(2 * (x * z))", "I(x/z) + I(x * z)"),
        ("log(x + 1) + I(x^2) + I(1/x) + I(x * z) + I(x > 2)", None),
    ],
)
def test_unscaled(right, bare):
    assert str(unscaled(Spec.parse(f"y ~ {right}"))) == f"y ~ {bare or right}"


@pytest.mark.parametrize(
    ("values", "kind"),
    [
        ([0, 1, 1], "binary"),
        ([0, 0.4, 1], "proportion"),
        ([0, 3, 250], "count"),
        ([37580, 91200], "positive"),
        ([0.5, 7], "positive"),
        ([-1, 2], "any"),
    ],
)
def test_kind_of_response(values, kind):
    assert kind_of_response(np.array(values)) == kind
