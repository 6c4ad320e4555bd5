import json
import os
import shutil
import subprocess
from itertools import combinations

import numpy as np
import pandas as pd
import pytest

import unbend
from unbend.analysis.comparing.submodels import Projections, Refits


def table(seed, n=80):
    rng = np.random.default_rng(seed)
    data = pd.DataFrame(rng.normal(size=(n, 5)) + rng.normal(size=(n, 1)), columns=list("abcde"))
    data = data.assign(f=rng.choice(list("uvw"), n), s=data.a + data.b, w=rng.uniform(1, 3, n))
    signal = 0.5 * data.a + 0.3 * data.c * data.d + 0.4 * (data.f == "u") * data.b
    return data.assign(y=signal + rng.normal(size=n), k=(signal + rng.logistic(size=n) > 0) * 1)


# Our model and options, and the same job in R.
JOBS = [
    ("y ~ a + b + c + d + e + f", {}, "step(lm(y ~ a + b + c + d + e + f, D), direction='both'"),
    ("y ~ (a + b + c + d + f)^2", {}, "step(lm(y ~ (a + b + c + d + f)^2, D), direction='both'"),
    ("y ~ a + b + s + c * d", {}, "step(lm(y ~ a + b + s + c * d, D), direction='both'"),
    ("y ~ f * b + a + e - 1", {}, "step(lm(y ~ f * b + a + e - 1, D), direction='both'"),
    ("y ~ a + c * d using ols(weights=w)", {"criterion": "bic"}, "step(lm(y ~ a + c * d, D, weights=w), k=log(80)"),
    ("y ~ 1", {"scope": "(a + b + c + d + f)^2"}, "step(lm(y ~ 1, D), ~ (a + b + c + d + f)^2"),
    ("k ~ a + b + c * d using binomial", {}, "step(glm(k ~ a + b + c * d, binomial, D), direction='both'"),
]


@pytest.mark.skipif(not (shutil.which("Rscript") or os.environ.get("CI")), reason="R is not installed")
def test_the_same_terms_in_the_same_order_as_r(tmp_path):
    script, ours = [], []
    for seed in range(4):
        table(seed).to_csv(tmp_path / f"{seed}.csv", index=False, float_format="%.17g")
        script.append(f"D <- read.csv('{seed}.csv')")
        for model, options, job in JOBS:
            script.append(f"m <- {job}, trace=0); cat(names(coef(m)), nrow(m$anova), '\\n')")
            chosen = unbend.step(table(seed), model, **options)
            ours.append([*chosen.solution.names, str(len(chosen.path))])
    (tmp_path / "step.R").write_text("\n".join(script))
    printed = subprocess.run(["Rscript", "step.R"], cwd=tmp_path, capture_output=True, text=True, check=True).stdout
    assert ours == [line.split() for line in printed.splitlines()]


def test_mtcars():
    chosen = unbend.step(unbend.example("mtcars"), "mpg ~ cyl + disp + hp + drat + wt + qsec + vs + am + gear + carb")
    result = json.loads(json.dumps(chosen.to_dict(), allow_nan=False))
    assert result["model"] == "mpg ~ wt + qsec + am"
    assert [move["term"] for move in result["path"]] == [None, "cyl", "vs", "carb", "gear", "drat", "disp", "hp"]
    assert result["path"][-1]["value"] == pytest.approx(result["summary"]["aic_original"])
    assert result["findings"][0]["code"] == "selected"
    assert isinstance(chosen, unbend.Fit)


@pytest.mark.parametrize("model", ["y ~ a + b + s + f", "exp(y) ~ poly(a, 2) + a + f + c using ols(weights=w)"])
def test_projections_agree_with_refits(model):
    largest = unbend.fit(table(0), model)
    quick, slow = Projections(largest), Refits(largest)
    for chosen in (each for size in range(5) for each in combinations(range(4), size)):
        assert np.allclose([*quick.around(chosen, range(4))], [*slow.around(chosen, range(4))])


def test_the_chosen_model_keeps_the_rows_of_the_largest():
    data = table(0)
    data.loc[:9, "e"] = np.nan
    assert unbend.step(data, "y ~ a + e", "bic", exclude=[80]).summary["nobs"] == 69


@pytest.mark.parametrize(
    ("model", "criterion", "words"),
    [
        ("y ~ a", "cp", "`aic` or `bic`"),
        ("y ~ a using robust", "aic", "no likelihood"),
        ("s ~ a + b", "aic", "every point"),
    ],
)
def test_refusals(model, criterion, words):
    with pytest.raises(unbend.UnbendError, match=words):
        unbend.step(table(0), model, criterion)
