import numpy as np
import pandas as pd
import pytest
from pytest import approx

import unbend


def column(table, key):
    return [row[key] for row in table]


@pytest.mark.parametrize(
    ("model", "terms", "estimates"),
    [
        ("y ~ x + g", "1|x|gb|gc", [-8.1745255, 2.91211865, 3.18545762, -1.51446823]),
        ("y ~ x * h", "1|x|hlo|x:hlo", [-2.12507317, 1.93473171, -9.41327199, 1.66792052]),
        ("y ~ g:x", "1|ga:x|gb:x|gc:x", [-6.99028073, 2.61743512, 3.21312412, 2.65054851]),
        ("y ~ 0 + g + h", "ga|gb|gc|hlo", [11.4976471, 16.6564706, 10.8970588, 7.60588235]),
        (
            "y ~ g:h",
            "1|ga:hhi|gb:hhi|gc:hhi|ga:hlo|gb:hlo|gc:hlo",
            [20.95, -5.41666667, -7.9, -12.5, -7.9, 5.71666667, None],
        ),
        ("y ~ h/x", "1|hlo|hhi:x|hlo:x", [-2.12507317, -9.41327199, 1.93473171, 3.60265222]),
        ("y ~ poly(x, 2)", "1|poly(x, 2)1|poly(x, 2)2", [16.9714286, 54.5459068, 19.7871859]),
        ("y ~ x + I(2 * x) + w", "1|x|I(2 * x)|w", [-12.1455636, 2.23045213, None, 1.15523624]),
        ("y ~ I(x > 6) + scale(w)", "1|I(x > 6)TRUE|scale(w)", [9.74012364, 11.2486966, 11.1386731]),
        (
            "log(y) ~ ns(x, df=3)",
            "1|ns(x, df = 3)1|ns(x, df = 3)2|ns(x, df = 3)3",
            [1.01695567, 1.48015559, 3.61492559, 2.4595619],
        ),
    ],
)
def test_coefficients_are_those_of_r(data, model, terms, estimates):
    table = unbend.fit(data, model).coefficients
    assert column(table, "term") == ["(Intercept)" if term == "1" else term for term in terms.split("|")]
    assert column(table, "estimate") == approx(estimates)


def test_inference_and_diagnostics_are_those_of_r(data):
    result = unbend.fit(data, "log(y) ~ x + w + g").to_dict()
    summary = [result["summary"][key] for key in ("r_squared", "adj_r_squared", "sigma", "statistic", "aic", "bic")]
    assert summary == approx([0.982631335, 0.974911928, 0.150244551, 127.293635, -7.52912691, -3.69478293])
    assert column(result["coefficients"], "std_error")[:3] == approx([0.0996643645, 0.0104655815, 0.0110622149])
    assert column(result["coefficients"], "p_value")[:3] == approx([3.72283276e-05, 1.91248707e-07, 0.00121092912])
    assert column(result["tests"].values(), "statistic") == approx([7.54797553, 0.930267577])
    assert column(result["tests"].values(), "p_value") == approx([0.109612287, 0.307790911])
    assert column(result["vif"], "gvif") == approx([1.6695538, 1.8214867, 1.12854787])
    last = result["points"][-1]
    assert [last["hat"], last["std_resid"], last["cooks_d"]] == approx([0.510143784, -2.41242172, 1.21216135])


def test_predictions_are_in_original_units(data):
    row = unbend.fit(data, "log(y) ~ x + w + g").predict({"x": [10], "w": [9], "g": ["b"]}).iloc[0]
    assert list(row) == approx([13.7490261, 13.8464456, 11.6425052, 16.2366875, 9.41764434, 20.0725056, False])


def test_a_prediction_that_no_y_could_give_is_absent(data):
    assert unbend.fit(data, "sqrt(y) ~ x").predict({"x": [-50]}).drop(columns="extrapolated").isna().all(axis=None)


@pytest.mark.parametrize(
    "right", ["poly(x, 6, raw=T)", "x + I(x^2) + I(x^3)", "x * w * h", "0 + g + poly(x, 5, raw=T)"]
)
def test_the_fit_does_not_depend_on_the_origin(data, right):
    near, far = (unbend.fit(data.assign(x=data.x + origin), f"y ~ {right}") for origin in (0, 1e6))
    assert far.summary["deviance"] == approx(near.summary["deviance"], rel=1e-9)


def test_a_dummy_for_every_level_stands_in_for_the_intercept(data):
    fit = unbend.fit(data, "y ~ 0 + g + x + I(x^2) + x:w")
    matrix = np.column_stack([pd.get_dummies(data.g), data.x, data.x**2, data.x * data.w])
    assert column(fit.coefficients, "estimate") == approx(np.linalg.lstsq(matrix, data.y)[0])


def test_rounding_error_in_a_time_stamp_is_no_predictor(data):
    stamps = data.assign(x=1.7e9 + data.x / 70)
    assert unbend.fit(stamps, "y ~ x + I(x / 86400)").coefficients[2]["estimate"] is None


def test_a_date_counts_in_days(data):
    dated = data.assign(day=pd.Timestamp("1970-01-01") + pd.to_timedelta(data.w, "D"))
    by_day, by_number = unbend.fit(dated, "y ~ day", 'day > "1970-01-04"'), unbend.fit(dated, "y ~ w", "w > 3")
    assert column(by_day.coefficients, "estimate") == approx(column(by_number.coefficients, "estimate"))
    assert by_day.predict({"day": ["1970-01-11"]})["mean"][0] == approx(by_number.predict({"w": [10]})["mean"][0])


@pytest.mark.parametrize(
    ("where", "rows"),
    [
        ("x > 11 & g != 'b'", [12, 13]),
        ("x < 3 | !(w < 20)", [1, 2, 14]),
        ("g %in% c('a', 'c') & x <= 4", [1, 3, 4]),
        ("late", [12, 13, 14]),
        ("late == TRUE & !is.na(w)", [12, 13, 14]),
    ],
)
def test_filters(data, where, rows):
    assert unbend.fit(data.assign(late=data.x > 13), "y ~ x", where).rows.numbers.tolist() == rows


def test_only_gaps_in_used_columns_cost_rows(data):
    data.loc[[1, 4], "w"] = np.nan
    assert unbend.fit(data, "y ~ x").summary["nobs"] == 14
    fit = unbend.fit(data, "y ~ x + w", exclude=[5, 6])
    assert fit.summary["nobs"] == 11
    assert fit.findings[0].message == "1 row not used because of gaps in `w`: row 2."


@pytest.mark.filterwarnings("error")
def test_a_long_table_is_factored_as_a_short_one_is(data):
    model = "log(y) ~ poly(x, 4, raw=TRUE) + w * h + I(x - w)"
    short, long = (unbend.fit(table, model) for table in (data, pd.concat([data] * 1_000, ignore_index=True)))
    assert column(long.coefficients, "estimate") == approx(column(short.coefficients, "estimate"))
