import json

import numpy as np
import pandas as pd
import pytest

import unbend
from unbend.analysis.examples import EXAMPLES


def table(n=600, seed=0):
    rng = np.random.default_rng(seed)
    a, b, c = rng.uniform(1, 10, (3, n))
    e, group = rng.normal(size=n), rng.random(n) < 0.5
    event = rng.random(n) < 1 / (1 + np.exp(4 - 3 * np.log(a)))
    responses = {
        "line": 20 + 3 * a - b + 2 * e,
        "grows": np.exp(0.3 * a + 0.2 * e),
        "mixed": np.exp(0.8 * np.log(a) + 0.1 * b - 0.04 * (c - 5) ** 2 + 0.15 * e),
        "product": a**2 * b**0.5 / c * np.exp(0.1 * e),
        "crossed": np.exp((1 + group) * np.log(a) + 0.2 * e),
        "wave": np.sin(1.2 * a) + 0.2 * e,
        "zeros": np.maximum(0.5 * a - 1 + 0.7 * e, 0) ** 2,
        "signed": np.exp(0.4 * a) + 3 * e,
        "counts": rng.poisson(np.exp(0.3 * a - 1)),
        "clumps": rng.negative_binomial(2, 2 / (2 + np.exp(0.3 * a))),
        "waits": rng.gamma(1.5, np.exp(0.3 * a)),
        "share": 1 / (1 + np.exp(3 - 0.6 * a + 0.5 * e)),
        "eighths": rng.binomial(8, 1 / (1 + np.exp(4 - 0.8 * a))) / 8,
        "event": event * 1,
        "answer": np.where(event, "yes", "no"),
        "wild": 5 + 2 * a + e + 60 * (rng.random(n) < 0.03),
        "exact": 3 * np.log(a),
    }
    gappy = np.where(rng.random(n) < 0.02, np.nan, a)
    return pd.DataFrame({"a": a, "b": b, "c": c, "g": np.where(group, "u", "v"), "gappy": gappy, **responses})


TABLE = unbend.read(table())


def advice(data, model, **options):
    result = json.loads(json.dumps(unbend.suggest(data, model, **options).to_dict(), allow_nan=False))
    models = [each["model"] for each in result["suggestions"]]
    assert 1 <= len(models) == len(set(models)) <= 4
    assert all(each["reason"].endswith(".") and "{" not in each["reason"] for each in result["suggestions"])
    return result["verdict"], models[0]


@pytest.mark.parametrize(
    ("given", "best"),
    [
        ("grows ~ a", "log(grows) ~ a"),
        ("mixed ~ a + b + c + g", "log(mixed) ~ log(a) + b + poly(c, 2) + g"),
        ("product ~ a + b + c", "log(product) ~ log(a) + log(b) + log(c)"),
        ("crossed ~ a * g", "log(crossed) ~ log(a) * g"),
        ("wave ~ a", "wave ~ ns(a, df=12)"),
        ("zeros ~ a", "sqrt(zeros) ~ a"),
        ("log(zeros) ~ a", "sqrt(zeros) ~ a"),
        ("signed ~ a", "signed ~ a using gaussian(log)"),
        ("counts ~ a", "counts ~ a using poisson(log)"),
        ("clumps ~ a using poisson(log)", "clumps ~ a using negbin(log)"),
        ("waits ~ a", "waits ~ a using gamma(log)"),
        ("share ~ a", "logit(share) ~ a"),
        ("eighths ~ a", "eighths ~ a using quasibinomial(logit)"),
        ("event ~ a + b", "event ~ log(a) + b using binomial(logit)"),
        ("answer ~ a", "answer ~ log(a) using binomial(logit)"),
        ("exact ~ a", "exact ~ log(a)"),
        ("1/grows ~ log(a)", "log(grows) ~ a"),
        ("boxcox(grows) ~ a", "log(grows) ~ a"),
        ("log(line) ~ a + b", "line ~ a + b"),
        ("log10(grows) ~ a + I(a^2)", "log10(grows) ~ a"),
        ("grows ~ scale(impute(gappy))", "log(grows) ~ scale(impute(gappy))"),
        ("grows ~ a using ols(se=hc3)", "log(grows) ~ a using ols(se=hc3)"),
        ("grows ~ a + b using lasso(0.1)", "log(grows) ~ a + b using lasso"),
        ("grows ~ a using curve(exponential)", "log(grows) ~ a"),
    ],
)
def test_it_finds_the_true_form(given, best):
    assert advice(TABLE, given) == ("change", best)


@pytest.mark.parametrize(
    "model",
    [
        "line ~ a + b + c + g",
        "log10(grows) ~ a",
        "counts ~ a using poisson(log)",
        "wild ~ a using robust",
        "signed ~ a using curve(exponential)",
        "exact ~ log(a)",
    ],
)
def test_it_leaves_a_sound_model_alone(model):
    assert advice(TABLE, model) == ("keep", model)


def test_chance_bends_among_several_predictors_rarely_fool_it():
    verdicts = [advice(table(60, seed), "line ~ a + b + c")[0] for seed in range(20)]
    assert verdicts.count("keep") >= 18


def test_a_long_table_gets_the_log_and_not_a_power_near_it():
    rng = np.random.default_rng(0)
    x = rng.uniform(1, 10, 200_000)
    data = pd.DataFrame({"x": x, "y": (1 + 0.01 * (0.3 * x + 0.3 * rng.normal(size=len(x)))) ** 100})
    assert not unbend.fit(data, "boxcox(y) ~ x").peak.holds(0)
    assert advice(data, "y ~ x") == ("change", "log(y) ~ x")
    data.loc[123_456, "y"] = 0
    assert not advice(data, "y ~ x")[1].startswith("log(")


def test_the_one_bend_in_a_wide_model_is_found():
    rng = np.random.default_rng(0)
    data = pd.DataFrame(rng.uniform(1, 10, (500, 30))).add_prefix("x")
    data["y"] = data.sum(axis=1) - data.x25 + 8 / data.x25 + 0.3 * rng.normal(size=500)
    assert advice(data, "y ~ .")[1] == "y ~ " + " + ".join(data.columns[:-1]).replace("x25", "I(1/x25)")


@pytest.mark.parametrize("rows", [2, 3, 4])
def test_a_few_rows_are_left_alone(rows):
    assert advice(table().head(rows), "grows ~ a")[0] == "keep"


def test_the_filter_and_left_out_rows_apply():
    (first, *_) = unbend.suggest(TABLE, "grows ~ a", where="g == 'u'", exclude=range(1, 101)).suggestions
    assert len(first.fit.y) == (TABLE.frame.g[100:] == "u").sum()
    assert "log of `grows`" in first.reason and "evens out the spread" in first.reason


@pytest.mark.parametrize("key", EXAMPLES)
def test_the_examples(key):
    textbook = {
        "salary": "log(salary) ~ years",
        "savings": EXAMPLES["savings"].model,
        "trees": "log(Volume) ~ log(Girth) + log(Height)",
        "cars": "sqrt(dist) ~ speed",
        "sales": "sales ~ poly(advertising, 2)",
        "fuel": "mpg ~ poly(speed, 4)",
        "parabola": "y ~ poly(x, 2)",
    }
    _, best = advice(unbend.example(key), EXAMPLES[key].model)
    assert best == textbook.get(key, best)
