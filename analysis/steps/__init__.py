"""The functions that a term may call. A new step is one file and one line here."""

from unbend.analysis.steps.base import Step
from unbend.analysis.steps.factor import Factor
from unbend.analysis.steps.functions import FUNCTIONS
from unbend.analysis.steps.impute import Impute
from unbend.analysis.steps.normalise import BoxCoxStep, YeoJohnsonStep
from unbend.analysis.steps.other import Other
from unbend.analysis.steps.pca import Pca
from unbend.analysis.steps.poly import Poly
from unbend.analysis.steps.power import BoxTidwell
from unbend.analysis.steps.rescale import RESCALINGS
from unbend.analysis.steps.splines import BSpline, NaturalSpline

STEPS: dict[str, type[Step]] = {
    **FUNCTIONS,
    **RESCALINGS,
    "factor": Factor,
    "other": Other,
    "impute": Impute,
    "poly": Poly,
    "bs": BSpline,
    "ns": NaturalSpline,
    "boxcox": BoxCoxStep,
    "yeojohnson": YeoJohnsonStep,
    "power": BoxTidwell,
    "pca": Pca,
}
