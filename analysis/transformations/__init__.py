"""The functions that a response may call. A new transformation is one class and one line here."""

from unbend.analysis.transformations.base import Transformation
from unbend.analysis.transformations.families import BoxCox, YeoJohnson
from unbend.analysis.transformations.simple import Exp, Log, Log1p, Logit, Power

TRANSFORMATIONS: dict[str, Transformation] = {
    "log": Log(),
    "log10": Log(10),
    "log2": Log(2),
    "log1p": Log1p(),
    "sqrt": Power(0.5),
    "exp": Exp(),
    "logit": Logit(),
    "boxcox": BoxCox(),
    "yeojohnson": YeoJohnson(),
}
