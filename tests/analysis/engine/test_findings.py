import numpy as np
import pandas as pd
import pytest

import unbend

CHECKS = {"curvature", "nonconstant_variance", "non_normal", "influential"}


def found(data, model):
    return {finding.code: finding for finding in unbend.fit(data, model).findings}


def line(rows, seed=0):
    rng = np.random.default_rng(seed)
    x, noise = rng.uniform(0, 10, rows), rng.normal(size=rows)
    return pd.DataFrame({"x": x, "noise": noise, "y": 1 + 2 * x + noise})


@pytest.mark.parametrize("rows", [12, 60])
def test_a_sound_line_is_seldom_faulted(rows):
    assert np.mean([bool(found(line(rows, seed), "y ~ x")) for seed in range(150)]) < 0.14


@pytest.mark.parametrize(
    ("code", "fault"),
    [
        ("curvature", lambda d: (d.x - 5) ** 2 / 4),
        ("nonconstant_variance", lambda d: d.noise * d.x / 3),
        ("non_normal", lambda d: np.exp(d.noise)),
    ],
)
def test_a_fault_counts_by_its_size(code, fault):
    short, long = line(300), line(100_000)
    assert code in found(short.assign(y=short.y + fault(short)), "y ~ x")
    assert not CHECKS & found(long.assign(y=long.y + fault(long) / 30), "y ~ x").keys()


def test_an_influential_row_is_named():
    data = line(30)
    data.loc[7, ["x", "y"]] = 40, 20
    assert found(data, "y ~ x")["influential"].message.startswith("Row 8 pulls")


@pytest.mark.parametrize(("model", "power"), [("y ~ x", 1), ("boxcox(y) ~ x", 3), ("y ~ power(x)", 1 / 3)])
def test_a_perfect_fit_has_no_residual_tests(data, model, power):
    assert found(data.assign(y=data.x**power), model).keys() == {"perfect_fit"}


@pytest.mark.parametrize(
    ("model", "code", "way_out"),
    [
        ("y ~ x + constant + lone", "aliased", "y ~ x"),
        ("y ~ x", "out_of_range", "log(y) ~ x"),
        ("y ~ x + x^2", "power_ignored", "y ~ x + I(x^2)"),
        ("boxcox(year) ~ x", "lambda_unidentified", "year ~ x"),
        ("y ~ power(year)", "lambda_unidentified", "y ~ year"),
    ],
)
def test_a_finding_offers_models_that_fit(data, model, code, way_out):
    data = data.assign(constant=0.1, lone="a", year=2000 + data.w)
    ways = found(data, model)[code].ways_out
    assert ways[0] == way_out
    for way in ways:
        unbend.fit(data, way)


def test_a_fitted_value_with_no_back_transform(data):
    assert "14" in found(data, "1/y ~ x")["back_transform_undefined"].message
