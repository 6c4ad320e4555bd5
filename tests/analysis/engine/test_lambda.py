import numpy as np
import pandas as pd
import pytest
from pytest import approx

import unbend
from unbend.analysis.profile import CUT, Peak, climb
from unbend.analysis.solving import profile_of
from unbend.analysis.tuning import power_profile


@pytest.mark.parametrize("unit", [1, 1e-100, 1e100])
def test_lambda_and_its_interval_in_any_unit(data, unit):
    peak = unbend.fit(data.assign(y=data.y * unit), "boxcox(y) ~ x + w").peak
    assert [peak.estimate, *peak.interval] == approx([0.274629351, 0.208703114, 0.33878954], abs=1e-6)
    assert peak.log_lik == approx(-11.802497 - len(data) * np.log(unit))


@pytest.mark.parametrize(
    ("model", "expected"),
    [("boxcox(y) ~ x + w using ols(weights=1/x)", 0.2583287), ("yeojohnson(y - 8) ~ x + w", 0.6805074)],
)
def test_lambda_with_weights_and_across_zero(data, model, expected):
    assert unbend.fit(data, model).peak.estimate == approx(expected, abs=1e-5)


@pytest.mark.parametrize(("estimate", "width", "suggested"), [(0.6, 0.5, 1), (0.4, 0.2, 1 / 3), (0.712, 0.1, 0.71)])
def test_the_suggested_lambda(estimate, width, suggested):
    assert Peak(estimate, estimate - width, estimate + width, 0).suggested == suggested


@pytest.mark.parametrize("rows", [300, 40_000])
def test_the_shortcut_finds_what_a_full_search_does(rows):
    rng = np.random.default_rng(0)
    x = rng.uniform(1, 9, rows)
    fit = unbend.fit(pd.DataFrame({"x": x, "y": (x + 4 + rng.normal(0, 0.5, rows)) ** 3}), "boxcox(y) ~ x")
    assert vars(fit.peak) == approx(vars(climb(profile_of(fit.solution.problem))), abs=1e-6)


@pytest.mark.parametrize(
    ("model", "expected"),
    [
        ("y ~ power(x) + w", [2.68078632]),
        ("y ~ power(x) + w using ols(weights=1/x)", [2.52308239]),
        ("y ~ power(x) + w using robust", [2.68078632]),
        ("y ~ power(x) * h", [2.26130296]),
        ("y ~ power(x) + w using gamma(log)", [0.540257186]),
        ("y ~ power(x) + power(w)", [2.27234689, 2.25917542]),
        ("boxcox(y) ~ power(x) + w", [0.890620796, 0.221207898]),
    ],
)
def test_powers_make_the_whole_model_most_likely(data, model, expected):
    fit = unbend.fit(data, model)
    found = [row["lambda"] for row in fit.steps] + ([fit.peak.estimate] if fit.peak else [])
    assert found == approx(expected, abs=1e-5)


@pytest.mark.parametrize("rest", ["+ w", "* h", "+ w using gamma(log)"])
def test_a_fixed_power_has_the_same_profile(data, rest):
    free, fixed = (unbend.fit(data, f"sqrt(y) ~ {term} {rest}") for term in ("power(x)", "power(x, 0)"))
    curve, peak = power_profile(fixed, fixed.spec.variables[0])
    assert peak.estimate == approx(free.steps[0]["lambda"], abs=1e-5)
    heights = [fixed.log_lik_original, free.log_lik_original, peak.log_lik - CUT]
    assert curve(np.array([0, peak.estimate, peak.conf_high])) == approx(heights)
    assert free.parameters == fixed.parameters + 1
