"""The functions that a term may call. A new step is one file and one line here."""

from unbend.analysis.steps.base import Step
from unbend.analysis.steps.factor import Factor
from unbend.analysis.steps.functions import FUNCTIONS
from unbend.analysis.steps.poly import Poly

STEPS: dict[str, type[Step]] = {
    **FUNCTIONS,
    "factor": Factor,
    "poly": Poly,
}
