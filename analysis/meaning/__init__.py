"""What a fit says, in words and in the user's own units."""

from unbend.analysis.meaning.equation import Equations, equations
from unbend.analysis.meaning.kinds import kind_of_response
from unbend.analysis.meaning.phrases import Effect
from unbend.analysis.meaning.rescaling import standardised, unscaled
from unbend.analysis.meaning.sentences import effects, headline

__all__ = ["Effect", "Equations", "effects", "equations", "headline", "kind_of_response", "standardised", "unscaled"]
