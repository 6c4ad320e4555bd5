"""What may follow `using`. A new method is one file and one line here.

Each takes a `Problem`, then the options of the model text, and gives a `Solution`.
"""

from collections.abc import Callable

from unbend.analysis.methods.base import Solution
from unbend.analysis.methods.curves.curve import Curve
from unbend.analysis.methods.links.binomial import BinomialModel, QuasiBinomialModel
from unbend.analysis.methods.links.glm import GammaModel, GaussianModel, PoissonModel
from unbend.analysis.methods.links.negbin import NegativeBinomialModel
from unbend.analysis.methods.ols import LeastSquares
from unbend.analysis.methods.penalised.net import ElasticNet, lasso, ridge
from unbend.analysis.methods.robust import Huber

METHODS: dict[str, Callable[..., Solution]] = {
    "ols": LeastSquares,
    "robust": Huber,
    "ridge": ridge,
    "lasso": lasso,
    "elasticnet": ElasticNet,
    "gaussian": GaussianModel,
    "gamma": GammaModel,
    "binomial": BinomialModel,
    "quasibinomial": QuasiBinomialModel,
    "poisson": PoissonModel,
    "negbin": NegativeBinomialModel,
    "curve": Curve,
}
