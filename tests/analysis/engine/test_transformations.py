import numpy as np
import pytest
import scipy
from numpy.testing import assert_allclose

import unbend
from unbend.analysis.transformations import TRANSFORMATIONS
from unbend.analysis.transformations.families import Family, YeoJohnson
from unbend.analysis.transformations.simple import Affine, Power

SHARES = np.array([0.05, 0.3, 0.5, 0.9])
FAMILIES = [each for each in TRANSFORMATIONS.values() if isinstance(each, Family)]
LAMBDAS = (-2, 0, 0.5, 2)
CASES = [
    *((each, SHARES) for each in (*TRANSFORMATIONS.values(), Affine(-3, 2), Power(-1), Power(3))),
    *((family.at(power).anchored(SHARES), SHARES) for family in FAMILIES for power in LAMBDAS),
    *((YeoJohnson(power).anchored(y), y) for power in LAMBDAS for y in (SHARES - 0.4, -9 * SHARES)),
]


@pytest.mark.parametrize(("transformation", "y"), CASES, ids=lambda each: type(each).__name__)
def test_every_transformation_has_its_inverse_and_jacobian(transformation, y):
    z = transformation.forward(y)
    assert not transformation.domain.outside(y).any()
    assert transformation.reachable(z).all()
    assert_allclose(transformation.inverse(z), y)
    slope = (transformation.forward(y + 1e-6) - transformation.forward(y - 1e-6)) / 2e-6
    assert transformation.log_jacobian(y) == pytest.approx(np.log(np.abs(slope)).sum(), abs=1e-6)


@pytest.mark.parametrize("power", LAMBDAS)
@pytest.mark.parametrize("learnt_from", [SHARES, -SHARES, SHARES - 0.4])
def test_yeo_johnson_and_its_offset_make_the_textbook_value(power, learnt_from):
    family, y = YeoJohnson(power).anchored(learnt_from), np.array([-3.0, -0.2, 0, 0.4, 5])
    assert_allclose(family.forward(y) + family.offset, scipy.stats.yeojohnson(y, power), atol=1e-12)


@pytest.mark.parametrize(
    "responses",
    [
        ("y", "I(y * 0.4 + 3)", "boxcox(y, 1)", "-y"),
        ("log(y)", "log10(y)", "log2(y / 7)", "boxcox(y, 0)"),
        ("1/y", "y^-1", "I(100 / y)", "boxcox(y, -1)"),
        ("sqrt(y + 1)", "boxcox(y, 0.5, shift=1)", "yeojohnson(y, 0.5)"),
    ],
)
def test_spellings_of_one_response_agree_in_original_units(data, responses):
    first, *others = (unbend.fit(data, f"{response} ~ x + w") for response in responses)
    for fit in others:
        assert fit.aic_original == pytest.approx(first.aic_original)
        assert_allclose(fit.predict(data[2:5]).astype(float), first.predict(data[2:5]).astype(float))


@pytest.mark.parametrize(("response", "unit"), [("boxcox(y, -2)", 1e9), ("yeojohnson(y, 4)", -1e12)])
def test_a_strong_power_of_large_values_keeps_its_digits(data, response, unit):
    fit = unbend.fit(data.assign(y=data.y * unit), f"{response} ~ x")
    assert fit.summary["r_squared"] == pytest.approx(unbend.fit(data, "y^-2 ~ x").summary["r_squared"])
