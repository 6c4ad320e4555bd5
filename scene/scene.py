"""One request's view of the work: a state, and each result that it implies, made when first asked for."""

from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, Self, TypeVar

from propcache import cached_property

from unbend.analysis import meaning
from unbend.analysis.arrays import Index
from unbend.analysis.dial import Dial, dial_of, straight_line
from unbend.analysis.errors import UnbendError
from unbend.analysis.fit import Fit
from unbend.analysis.fitting import fit_rows, fit_selection
from unbend.analysis.language.spec import Spec
from unbend.analysis.selection import Selection, select
from unbend.analysis.table import Table
from unbend.analysis.views import sample
from unbend.scene.state import State
from unbend.scene.workspace import Workspace
from unbend.server.upload import Entry

Made = TypeVar("Made")


@dataclass(frozen=True, eq=False)
class Scene:
    """A long job calls `progress` with the share done. That raises if the user has cancelled."""

    state: State
    workspace: Workspace
    owner: str
    progress: Callable[[float], None] = lambda done: None

    def at(self, state: State) -> Self:
        return replace(self, state=self.workspace.completed(state, self.owner))

    def workable(self, state: State) -> State:
        """As much of `state` as can be fitted. A table that no first model suits opens on the Data tab."""
        for each in (state, state.changed(where="", out=""), state.changed(model="", where="", out="")):
            scene = self.at(each)
            with suppress(UnbendError):
                if scene.fit:
                    return scene.state
        return scene.state.changed(tab="data") if scene.table else state

    @cached_property
    def uploads(self) -> list[Entry]:
        return self.workspace.store.owned(self.owner)

    @cached_property
    def table(self) -> Table:
        return self.workspace.table(self.state, self.owner)

    @cached_property
    def columns(self) -> dict[str, None]:
        return dict.fromkeys(self.table.frame)

    @cached_property
    def spec(self) -> Spec:
        return self.resolved(self.state["model"])

    @cached_property
    def fit(self) -> Fit:
        return self.fitted(self.spec)

    def resolved(self, model: str) -> Spec:
        return Spec.parse(model).resolve(self.columns)

    def fitted(self, spec: Spec, selection: Selection | None = None) -> Fit:
        """On the rows that the state leaves to this model, unless `selection` names others."""
        chosen = selection or self._selection(spec, self.state.out)
        return self.workspace.cache.get((chosen, spec), lambda: fit_selection(spec, chosen), fit_bytes)

    def memo(self, key: Hashable, make: Callable[[], Made], size: Callable[[Made], int] = lambda _: 0) -> Made:
        """Keeps what was made from this table, filter and left-out rows. `key` holds all else that it depends on."""
        return self.workspace.cache.get((self.table, self.state["where"], self.state.out, key), make, size)

    @property
    def equations(self) -> meaning.Equations:
        return self.memo(("equations", self.spec), lambda: meaning.equations(self.fit))

    @cached_property
    def dial(self) -> Dial:
        return dial_of(self.fit)

    @cached_property
    def without_lambda(self) -> Spec:
        """What is the same at every stop of the slider."""
        return replace(self.spec, response=self.dial.response(1))

    @cached_property
    def twin(self) -> Fit | None:
        """The same model with a λ in its response, which the slider and the profile work on. None if it has no use."""
        if not self.fit.solution.has_profile:
            return None
        twin = self.fit if self.fit.response.family else self._beside(self.without_lambda)
        return twin if twin and twin.peak else None

    @cached_property
    def baseline(self) -> dict[str, Any] | None:
        """The summary of the straight line, if that is not the model itself."""
        spec = straight_line(self.fit)
        if spec.response == self.spec.response and spec.terms == self.spec.terms and not self.spec.method:
            return None

        def summarise() -> dict[str, Any]:
            with suppress(UnbendError):
                return fit_rows(spec, self.fit.rows).summary
            return {}

        return self.memo(("baseline", self.gapped(self.spec), spec), summarise) or None

    @cached_property
    def with_all_rows(self) -> Fit | None:
        """The model as it would be if no row were left out."""
        try:
            return self.fitted(self.spec, self._selection(self.spec, ())) if self.state.out else None
        except UnbendError:
            return None

    @cached_property
    def shown(self) -> Index:
        """The rows to draw, as places in the fit. They do not depend on λ, so a drag keeps the same points."""
        fit, twin = self.fit, self.twin
        if len(fit.y) <= sample.MOST:
            return sample.shown(len(fit.y))

        def choose() -> Index:
            fits = map(twin.at, (twin.peak.estimate, 1.0)) if twin and twin.peak and twin.solution.takes_many else [fit]
            numeric = [fit.rows[name] for name in fit.predictors if not fit.rows.is_text(name)][:5]
            return sample.shown(len(fit.y), [fit.y, *numeric, *(each.solution.residuals for each in fits)])

        return self.memo(("shown", self.without_lambda), choose)

    def gapped(self, spec: Spec) -> tuple[str, ...]:
        """The columns that cost this model rows. Models that agree in these share their rows."""
        frame, cache = self.table.frame, self.workspace.cache
        with_gaps = cache.get((self.table, "gaps"), lambda: {name for name in frame if frame[name].hasnans})
        return tuple(sorted(with_gaps.intersection(spec.required(self.columns))))

    def _selection(self, spec: Spec, out: tuple[int, ...]) -> Selection:
        key = (self.table, self.gapped(spec), self.state["where"], out)
        # With the columns and designs that its rows will come to hold.
        return self.workspace.selections.get(key, lambda: select(*key), lambda made: 400 * len(made.rows))

    def _beside(self, spec: Spec) -> Fit | None:
        try:
            return self.fitted(spec, self.fit.selection)
        except UnbendError:
            return None


def fit_bytes(fit: Fit) -> int:
    return 8 * len(fit.y) * (len(fit.solution.names) + 8)
