"""The ways to model a response: a transformation or a link, and what each costs to explain."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from unbend.analysis.arrays import Vector, count_distinct
from unbend.analysis.language.edits import bare
from unbend.analysis.language.spec import Spec
from unbend.analysis.language.tree import Call, Name, Node, call, is_call
from unbend.analysis.transformations.peeling import family_options, unwrap
from unbend.analysis.transformations.simple import Affine

Kind = Literal["binary", "pair", "count", "share", "positive", "zeros", "signed"]

# Whole numbers that never come near zero, such as salaries, behave as measurements.
_LEAST_COUNT = 30


@dataclass(frozen=True)
class Scale:
    """`effort` is in units of AIC: what the scale must gain to be worth explaining. `words` name it, with `{x}`."""

    response: Node
    method: Call | None
    effort: float
    words: str
    meaning: str = ""

    @property
    def multiplies(self) -> bool:
        return self.meaning == PERCENT

    def applied_to(self, spec: Spec) -> Spec:
        return replace(spec, response=self.response, method=self.method)


PERCENT = "effects are then percentages"
_ODDS = "predictions stay between 0 and 1"

# A name, as `_name` gives it: its effort, its words and what it means for the user.
_SCALES = {
    "": (0, "using {x} as it is", "effects are then in its own units"),
    "log": (3, "taking the log of {x}", PERCENT),
    "sqrt": (4, "taking the square root of {x}", ""),
    "1/": (4.5, "taking the reciprocal of {x}", ""),
    "logit": (5, "taking the log-odds of {x} as a proportion", _ODDS),
    "log1p": (5, "taking the log of 1 + {x}", "unlike a plain log, it allows zeros"),
    "cube root": (6.5, "taking the cube root of {x}", ""),
    "square": (7, "squaring {x}", ""),
    "boxcox": (8, "raising {x} to the power that fits best", ""),
    "yeojohnson": (8, "bending {x} by a Yeo-Johnson power", "unlike a log, it allows zeros and negatives"),
    "gamma(log)": (8, "giving {x} a gamma model (its spread grows with its mean)", PERCENT),
    "gaussian(log)": (7, "giving {x} a log link (a curved mean with an even spread)", PERCENT),
    "poisson(log)": (4, "treating {x} as a Poisson count", PERCENT),
    "negbin(log)": (5, "treating {x} as a count with extra spread (negative binomial)", PERCENT),
    "binomial(logit)": (0, "using a logistic model for the chance of {x}", _ODDS),
    "binomial(probit)": (5, "using a probit model for the chance of {x}", _ODDS),
    "quasibinomial(logit)": (3, "treating {x} as a proportion, with a logit link", _ODDS),
}
_OFFERED: dict[Kind, tuple[str, ...]] = {
    "binary": ("binomial(logit)", "binomial(probit)"),
    "pair": ("",),
    "count": ("", "log", "log1p", "sqrt", "cube root", "1/", "square", "poisson(log)", "negbin(log)", "gamma(log)"),
    "share": ("", "logit", "log", "sqrt", "1/", "square", "boxcox", "quasibinomial(logit)", "gaussian(log)"),
    "positive": ("", "log", "sqrt", "1/", "cube root", "square", "boxcox", "gamma(log)", "gaussian(log)"),
    "zeros": ("", "log1p", "sqrt", "cube root", "yeojohnson", "gaussian(log)"),
    "signed": ("", "yeojohnson", "gaussian(log)"),
}
_POWERS: dict[float, str] = {1: "", 0: "log", 0.5: "sqrt", -1: "1/", 2: "square"}
LINKED = ("gaussian", "gamma", "binomial", "quasibinomial", "poisson", "negbin")


def kind_of(y: Vector) -> Kind:
    low, high = y.min(), y.max()
    if count_distinct(y, 3) < 3:
        return "binary" if (low, high) == (0, 1) else "pair"
    if low < 0:
        return "signed"
    if low < _LEAST_COUNT and (y == np.round(y)).all():
        return "count"
    return "share" if high <= 1 else "positive" if low > 0 else "zeros"


def scales_for(spec: Spec, y: Vector) -> list[Scale]:
    """The model's own comes first, and stands for any other spelling of it, as `log10` does for `log`."""
    outcome, own, kind = unwrap(spec.response)[0], _name(spec), kind_of(y)
    unfit = {"log", "1/", "boxcox", "logit"} if y.min() == 0 else {"log1p"}
    unfit |= {"logit"} if y.max() == 1 else {"quasibinomial(logit)"} if y.min() > 0 else set()
    unfit |= {"gaussian(log)"} if np.median(y) <= 0 else set()
    kept = None if spec.method_name in LINKED else spec.method
    if kept is None and spec.weights is not None:
        kept = call("ols", weights=spec.weights)
    found = [Scale(spec.response, spec.method, *_SCALES.get(own, (8, "", "")))]
    for name in _OFFERED[kind]:
        family, _, link = name.rstrip(")").partition("(")
        # A link would throw away the method that the user chose.
        if name == own or name in unfit or (link and kept and kind != "binary"):
            continue
        method = Call(family, (Name(link),), (("weights", spec.weights),) if spec.weights else ()) if link else kept
        found.append(Scale(outcome if link else _transformed(name, outcome), method, *_SCALES[name]))
    return found


def _transformed(name: str, y: Node) -> Node:
    match name:
        case "":
            return y
        case "1/":
            return call("/", 1, bare(y))
        case "square":
            return call("^", bare(y), 2)
        case "cube root":
            return call("^", bare(y), call("/", 1, 3))
    return call(name, bare(y))


def _name(spec: Spec) -> str:
    """Of the model's own scale. One that is not in the table gets a name that is not, either."""
    _, links = unwrap(spec.response)
    if spec.method and spec.method_name in LINKED:
        usual = {"gaussian": "identity", "binomial": "logit", "quasibinomial": "logit"}.get(spec.method_name, "log")
        link = next(iter(spec.method.args), dict(spec.method.keywords).get("link", usual))
        if (name := f"{spec.method_name}({str(link).strip(chr(34))})") != "gaussian(identity)":
            return name
    bends = [(node, each) for node, _, each in links if not isinstance(each, Affine)]
    if len(bends) != 1:
        return "several" if bends else ""
    node, each = bends[0]
    assert isinstance(node, Call)
    power = family_options(node)[1] if is_call(node, "boxcox") else getattr(each, "power", None)
    if power is not None:
        return "cube root" if abs(power - 1 / 3) < 0.01 else _POWERS.get(power, "power")
    return "log" if is_call(node, "log10", "log2") else node.function
