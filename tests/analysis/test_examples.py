import re
import runpy

import numpy as np
import pandas as pd
import pytest
from scipy import special, stats

from unbend.analysis.errors import UnbendError
from unbend.analysis.examples import EXAMPLES, FOLDER, load


def residuals(x, y, degree=1):
    return y - np.polynomial.Polynomial.fit(x, y, degree)(x)


def p_of_degree(frame, degree):
    x, y = frame.to_numpy(float).T
    without, with_it = ((residuals(x, y, d) ** 2).sum() for d in (degree - 1, degree))
    df = len(x) - degree - 1
    return stats.f.sf((without - with_it) / (with_it / df), 1, df)


def test_every_table_is_in_the_index_and_salary_comes_first():
    assert {path.stem for path in FOLDER.glob("*.csv")} == set(EXAMPLES)
    assert next(iter(EXAMPLES)) == "salary"


@pytest.mark.parametrize("key", EXAMPLES)
def test_an_example_is_complete_and_its_model_names_its_columns(key):
    example, frame = EXAMPLES[key], load(key).frame
    assert frame.notna().all(axis=None)
    assert {str(dtype) for dtype in frame.dtypes} <= {"int64", "float64", "str"}
    assert set(re.findall(r"[A-Za-z]\w*", example.model.split(" using ")[0])) - {"poly"} <= set(frame)
    assert ("simulated" in example.title) == example.source.startswith("Simulated")


def test_an_unknown_example_lists_the_known_ones():
    with pytest.raises(UnbendError, match="salary, gala"):
        load("../pyproject")


def test_the_script_draws_the_simulated_tables():
    seeds = runpy.run_path(str(FOLDER / "simulate.py"))["SEEDS"]
    assert {draw.__name__ for draw in seeds} == {key for key, e in EXAMPLES.items() if "simulated" in e.title}
    for draw, seed in seeds.items():
        pd.testing.assert_frame_equal(draw(np.random.default_rng(seed)), load(draw.__name__).frame)


def test_a_log_closes_the_funnel_of_salaries():
    years, salary = load("salary").frame.to_numpy().T
    raw, logged = (stats.pearsonr(years, residuals(years, y) ** 2).pvalue for y in (salary, np.log(salary)))
    assert raw < 0.001 and logged > 0.2
    first, *_, last = (part.std() for part in np.split(residuals(years, salary), 5))
    assert last > 2.5 * first


def test_the_interval_for_the_power_of_salaries_holds_the_log_and_not_the_line():
    years, salary = load("salary").frame.to_numpy().T
    powers = np.linspace(-2, 2, 201)
    rss = np.array([(residuals(years, special.boxcox(salary / stats.gmean(salary), p)) ** 2).sum() for p in powers])
    inside = powers[len(years) * np.log(rss / rss.min()) < stats.chi2.ppf(0.95, 1)]
    assert -0.5 < inside.min() < 0 < inside.max() < 0.5


@pytest.mark.parametrize(("key", "needed", "idle"), [("sales", 2, [3, 4]), ("fuel", 4, [3, 5, 6])])
def test_f_tests_find_the_true_degree(key, needed, idle):
    assert p_of_degree(load(key).frame, needed) < 1e-6
    assert min(p_of_degree(load(key).frame, degree) for degree in idle) > 0.1


def test_a_line_predicts_negative_milk_fat():
    milk = load("milk").frame
    late = milk[milk.week >= 10]
    assert milk.fat.between(0, 1, inclusive="neither").all()
    assert (late.fat - residuals(late.week, late.fat)).min() < 0


def test_a_line_earns_a_high_r_squared_on_the_parabola():
    assert load("parabola").frame.corr().loc["x", "y"] ** 2 > 0.95
