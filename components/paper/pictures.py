"""The page's panels as images, from a scene or from a fit alone."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, cast

from unbend.analysis.errors import UnbendError
from unbend.analysis.exports.data import selection_of
from unbend.analysis.fit import Fit
from unbend.components.explore import fit_panel, profile_panel
from unbend.components.explore.panels import FIGURES
from unbend.scene.scene import Scene
from unbend.scene.state import State
from unbend.scene.workspace import OPENED, Workspace
from unbend.server.store import Store


def scene_of(fit: Fit, **view: Any) -> Scene:
    """What the page would show for `fit`. `view` sets other keys of the state, such as `pins` or `colour`."""
    selection = selection_of(fit)
    state = State().changed(data=OPENED, model=fit.spec, where=selection.where, **view).with_out(selection.left_out)
    # An opened table is never looked for in a store, and making one would write to the user's folder.
    scene = Scene(state, Workspace(cast(Store, None), selection.table), "")
    # These are cached properties, so nothing is fitted again.
    vars(scene).update(fit=fit, spec=fit.spec)
    return scene


def titles(scene: Scene) -> dict[str, str]:
    fourth, _ = profile_panel.heading(scene)
    return dict(zip(FIGURES, ("Fit", "Residuals", "Normal Q-Q", fourth), strict=True))


def picture(scene: Scene, panels: Iterable[str], form: str, dpi: int = 300) -> bytes:
    """Several panels are lettered, for a caption to refer to. One is left without a title."""
    from unbend.components.paper.drawing import image

    panels, named, figures = list(panels), titles(scene), []
    for letter, name in zip("abcd", panels, strict=False):
        for figure in FIGURES[name](scene, scene.fit):
            caption = f"({letter}) {named[name]}{': ' * bool(figure.caption)}" if len(panels) > 1 else ""
            figures.append(replace(figure, caption=caption + figure.caption))
    if not figures:
        raise UnbendError("This panel is hidden until the simulator's answer is revealed.")
    colours = fit_panel.grouping(scene, "colour") if panels != ["profile"] else None
    return image(figures, form, colours.labels if colours else (), dpi)


def caption(scene: Scene) -> str:
    """For the four panels together."""
    fit, along = scene.fit, fit_panel.along_of(scene)
    if along == fit_panel.FITTED:
        first = "Observed against fitted values"
    else:
        first = "The data and the fit" + ("" if fit.solution.absent else ", with 95% confidence and prediction bands")
        if len(fit.predictors) > 1:
            first += ". The other predictors are held at typical values, and the points are adjusted for them"
    parts = [
        f"(a) {first}.",
        "Rings mark the rows that were left out." if scene.state.out and along != fit_panel.FITTED else "",
        "(b) The residuals, which should form a flat, even band.",
        "(c) Their normal Q-Q plot: the points should lie in the shaded envelope.",
        f"(d) {titles(scene)['profile']}.",
    ]
    if profile_panel.subject_of(scene) not in (profile_panel.METHOD, profile_panel.DRAWS):
        parts.append("Its 95% interval is shaded, and a dot marks the value in use.")
    if len(scene.shown) < len(fit.y):
        parts.append(f"{len(scene.shown):,} of the {len(fit.y):,} rows are drawn, with the extremes.")
    return " ".join(filter(None, parts))
