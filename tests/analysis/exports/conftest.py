"""One table and one list of models, which every kind of export must reproduce."""

import numpy as np
import pandas as pd
import pytest

import unbend
from unbend.analysis.language.tree import Name
from unbend.analysis.table import Table

HOSTILE = ["=1+1", "<b>x</b>", 'a"); quit("', "back`tick", "back\\slash", "line\nbreak", "température 😀", "if"]
ODD = [str(Name(name)) for name in HOSTILE]

MODELS = [
    "y ~ 1",
    "y ~ x + g",
    "y ~ 0 + g + x",
    'y ~ factor(x > 4) + I(factor(k)) + I(g == "a") + scale(ns(w))',
    "yeojohnson(y, 0.3) ~ u + is.na(gappy)",
    "log(y) ~ log(x) * g + w",
    "log10(y) ~ log2(x) + sqrt(w) + exp(u) + logit(p) + log1p(n)",
    "log1p(n) ~ x + atan(u) + abs(u) + sin(pi * u) + cos(w)",
    "sqrt(y) ~ poly(x, 3) + factor(k)",
    "1/y ~ poly(x, 2, raw=TRUE) + I(w^2) + I(-u^2) + I(x > 5 & u < 0.5)",
    "y^2 ~ bs(x, df=5)",
    "I(y * 0.425 + 3) ~ ns(x, df=4) + ordered",
    "logit(p) ~ center(x) * scale(w) + minmax(u)",
    "boxcox(y) ~ meannorm(x) + unitnorm(w) + robustscale(u)",
    "boxcox(y, 0) ~ scale(boxcox(x)) + yeojohnson(u)",
    "boxcox(n, 0.5, shift=2) ~ power(x) + power(w, 0)",
    "yeojohnson(s) ~ pca(x, w, u, k=2) + other(rare, 0.2)",
    "log(y) ~ impute(gappy) + impute(gappy_text) + other(k, 0.33)",
    'y ~ gappy + day + I(day > "2024-03-01")',
    "y ~ x + I(2 * x) + poly(scale(w), 2):g + I((u > 0) + (x > 5))",
    "y ~ bs(tied, df=5, degree=2) + ns(year, df=2) + poly(w, 8)",
    "log(y / w) ~ x using ols(se=hc3)",
    "log(y) ~ x + g using ols(weights=1/w)",
    "log(y) ~ x + g using robust",
    "y ~ poly(x, 2) using robust(2, weights=w)",
    "log(y) ~ x + w + u + g using lasso(0.03)",
    "y ~ x using ridge",
    "y ~ x + w + u using elasticnet(0.2, alpha=0.3, weights=w)",
    "y ~ 0 + x + w using ridge(0.5)",
    "y ~ x + g using gaussian(log)",
    "y ~ log(x) using gamma(log, weights=w)",
    "y ~ x using gamma(inverse)",
    "answer ~ x + g using binomial(logit)",
    "answer ~ u using binomial(probit)",
    "answer ~ u using binomial(cloglog)",
    "p ~ x using quasibinomial(logit)",
    "n ~ x + factor(k) using poisson(log)",
    "n ~ x using poisson(sqrt)",
    "n ~ x using negbin(log)",
    "y ~ x using curve(exponential)",
    "log(y) ~ a * x^b + c * scale(w) using curve(a=1, b=0.5, c=0.1, weights=w)",
    f"log({ODD[0]}) ~ {' + '.join(ODD[1:])} + levels",
]
CASES = [(model, None, ()) for model in MODELS] + [
    ("log(y) ~ poly(x, 2) + g", 'g != "b" & x > 1.5', (3, 4, 90)),
    ("y ~ x + ordered", '!(gappy %in% c(1, 2)) & ordered != "low" | day >= "2024-04-01"', (1,)),
    ("y ~ x", f'gappy_text != "a" & scale({ODD[2]}) < 1 & levels != "=1+1"', ()),
]


def table() -> Table:
    random, size = np.random.default_rng(5), 120
    x, w, u = random.uniform(1, 10, size), random.uniform(1, 3, size), random.normal(size=size)
    g = random.choice(["b", "a", "C"], size)
    y = np.exp(1 + 0.2 * x + 0.2 * w + 0.3 * (g == "b") + random.normal(0, 0.15, size))
    frame = pd.DataFrame({"y": y, "x": x, "w": w, "u": u, "g": g, "s": y - 12, "k": random.integers(1, 4, size) * 4})
    frame["n"] = random.negative_binomial(3, 3 / (3 + y))
    frame["p"] = 1 / (1 + np.exp(1 - 0.2 * x + random.normal(0, 0.3, size)))
    frame["answer"] = np.where(random.random(size) < frame["p"], "yes", "no")
    frame["rare"] = random.choice(list("abcd"), size, p=[0.5, 0.3, 0.1, 0.1])
    frame["ordered"] = pd.Categorical(random.choice(["low", "mid", "high"], size), ["low", "mid", "high"])
    frame["gappy"] = np.where(np.arange(size) % 7 == 2, np.nan, random.integers(0, 9, size))
    frame["gappy_text"] = pd.Series(random.choice(["a", "b", "NA"], size)).mask(np.arange(size) % 9 == 1)
    frame["day"] = pd.Timestamp("2024-01-01") + pd.to_timedelta(random.permutation(size), "D")
    frame["year"], frame["tied"] = 2000 + random.integers(0, 20, size), np.maximum(u, -0.3)
    frame["levels"] = np.resize([*HOSTILE, "'=quoted", "=1+1 "], size)
    for name in HOSTILE:
        frame[name] = y * random.uniform(1, 2, size)
    return Table(frame)


@pytest.fixture(scope="session")
def fits():
    data = table()
    return [unbend.fit(data, *case) for case in CASES]


@pytest.fixture(scope="session")
def hostile(fits):
    return fits[len(MODELS) - 1]


def pytest_generate_tests(metafunc):
    if "case" in metafunc.fixturenames:
        metafunc.parametrize("case", range(len(CASES)), ids=[ascii(model) for model, _, _ in CASES])
