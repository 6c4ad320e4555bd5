"""The fourth panel: the log-likelihood of λ or of a predictor's power, or else the method's own guide."""

from collections.abc import Callable
from typing import Any

import numpy as np

from unbend.analysis import tuning
from unbend.analysis.fit import Fit
from unbend.analysis.language.edits import Shape
from unbend.analysis.language.tree import Call, Node, walk
from unbend.analysis.methods.base import Guide
from unbend.analysis.profile import CUT, LIMIT, Peak
from unbend.analysis.words import fixed
from unbend.components import figure as fig
from unbend.components import simulator
from unbend.components.explore.labels import lambda_text
from unbend.scene.scene import Scene, fit_bytes
from unbend.scene.simulated import is_secret, truth_of

LAMBDA, METHOD, DRAWS = "lambda", "method", "draws"


def subjects(scene: Scene) -> dict[str, str]:
    """What the panel can show. The first is the default: a method with a choice of its own comes before λ."""
    own = {METHOD: "The method's own curve"} if scene.spec.method_name != "ols" or not scene.twin else {}
    powers = {shape.column: f"Power of {shape.column}" for shape in powered(scene).values()}
    own |= {LAMBDA: "Log-likelihood of λ"} if scene.twin else {}
    own |= {f"power:{name}": label for name, label in powers.items()}
    return own | ({DRAWS: "Many draws"} if truth_of(scene.state) else {})


def subject_of(scene: Scene) -> str:
    return scene.state.choice("fourth", subjects(scene))


def powered(scene: Scene) -> dict[Node, Shape]:
    """The variables with a Box-Tidwell power."""
    return {node: shape for node in scene.spec.variables if (shape := Shape.of(node)) and shape.bend == "power"}


def power_of(scene: Scene, variable: Node) -> tuple[Callable[[Any], Any], Peak, float]:
    """The log-likelihood of the variable's power, its peak, and the power in use."""
    node = next(each for each in walk(variable) if isinstance(each, Call) and each.function == "power")
    value = next(row["lambda"] for row in scene.fit.steps if row["term"] == str(node))
    rest = scene.spec.swapped(node, node.args[0])
    curve, peak = scene.memo(
        ("power", rest, powered(scene)[variable].column),
        lambda: tuning.power_profile(scene.fit, node),
        lambda _: fit_bytes(scene.fit),
    )
    return curve, peak, value


def reach(scene: Scene) -> tuple[float, float]:
    """The slider's range: −2 to 2 unless the user chose another, or the best λ lies outside."""
    # In a challenge, a wider range would give the answer away.
    peak = None if is_secret(scene.state) else scene.twin and scene.twin.peak
    wide = (
        min(max(2, np.ceil(abs(peak.estimate) + 0.2)), LIMIT)
        if peak and None not in (peak.conf_low, peak.conf_high)
        else 2
    )
    low = scene.state.number("from", -wide, -LIMIT, LIMIT - 0.1)
    return low, scene.state.number("to", max(wide, low + 0.1), low + 0.1, LIMIT)


def heading(scene: Scene) -> tuple[str, str]:
    """The title, and one line on how to read the panel."""
    subject = subject_of(scene)
    if subject == DRAWS:
        return simulator.draws_heading(scene)
    if subject == METHOD:
        guide = _guide(scene, scene.fit)
        return guide.title, guide.reading
    if subject == LAMBDA:
        assert scene.twin and scene.twin.peak
        return "Log-likelihood of λ", _reading(scene.twin.peak, scene.dial.value, "λ")
    _, peak, value = power_of(scene, _variable(scene, subject))
    return f"Log-likelihood of the {subjects(scene)[subject].replace('Power', 'power', 1)}", _reading(
        peak, value, "The power"
    )


def figures(scene: Scene, fit: Fit) -> list[fig.Figure]:
    subject = subject_of(scene)
    if is_secret(scene.state):
        return []
    if subject == DRAWS:
        return [simulator.draws_figure(scene)]
    if subject == METHOD:
        return [_from_guide(_guide(scene, fit), "penalty" if fit.solution.penalty is not None else "")]
    if subject != LAMBDA:
        curve, peak, value = power_of(scene, _variable(scene, subject))
        grid = np.linspace(min(-3, peak.estimate), max(3, peak.estimate), 31)
        values = scene.memo(("power curve", peak), lambda: curve(grid))
        return [_likelihood("Power", grid, values, peak, value, "power")]
    assert scene.twin and scene.twin.peak
    profile, peak, (low, high) = scene.twin.profile, scene.twin.peak, reach(scene)
    assert profile
    # With more points near the top, which a close fit makes sharp.
    near = peak.estimate + np.outer([-1, 1], np.geomspace(0.002, 0.2, 12)).ravel()
    grid = np.union1d(np.linspace(low, high, 81), np.clip([*near, peak.estimate], low, high))
    values = scene.memo(("profile", scene.without_lambda, low, high), lambda: profile.sketch(grid))
    now = fit.response.family.lambda_ if fit.response.family else scene.dial.value
    return [_likelihood("λ", grid, values, peak, now, "lambda")]


def _likelihood(name: str, grid: Any, values: Any, peak: Peak, now: Any, action: str) -> fig.Figure:
    values = np.where(values > -1e299, values, np.nan)
    top = np.nanmax([*values, peak.log_lik if grid[0] <= peak.estimate <= grid[-1] else -np.inf])
    y_axis = fig.axis("Log-likelihood", values, top - 3 * CUT, top, pad=0.08)
    layers = [
        fig.boxes(*peak.interval, y_axis.low, y_axis.high, "fit", 0.12),
        fig.rule(y=peak.log_lik - CUT, label="95% cut"),
        fig.rule(x=peak.estimate, label=f"best {lambda_text(peak.estimate)}"),
        fig.line(grid, values, "ink"),
        *([] if now is None else [fig.marker(now, np.interp(now, grid, values))]),
    ]
    return fig.Figure(
        f"Profile log-likelihood of {name}", fig.axis(name, grid, pad=0.02), y_axis, layers, on_click=action
    )


def _reading(peak: Peak, value: float | None, name: str) -> str:
    if peak.conf_low is None or peak.conf_high is None:
        return "The curve has no clear peak: the data do not pin it down."
    places = int(np.clip(np.ceil(-np.log10(peak.conf_high - peak.conf_low + 1e-12)) + 1, 2, 6))
    interval = f"{fixed(peak.conf_low, places)} to {fixed(peak.conf_high, places)}"
    now = (
        "Click to set it."
        if value is None
        else f"{name} is {'inside' if peak.holds(value) else 'outside'}; click to move it."
    )
    return f"Aim for the 95% interval, {interval}. {now}"


def _variable(scene: Scene, subject: str) -> Node:
    return next(node for node, shape in powered(scene).items() if subject == f"power:{shape.column}")


def _guide(scene: Scene, fit: Fit) -> Guide:
    guide = scene.memo(("guide", fit.spec), fit.solution.guide)
    assert guide
    return guide


def _from_guide(guide: Guide, action: str) -> fig.Figure:
    place: Callable[[Any], Any] = np.log10 if guide.log_x else np.asarray
    x = place(guide.x)
    x_axis = fig.axis(guide.x_label, x, pad=0.03, kind="log" if guide.log_x else "number")
    y_axis = fig.axis(guide.y_label, guide.y, *([] if guide.cut is None else [guide.cut]), also=guide.band or ())
    layers = [fig.band(x, *guide.band, "muted")] if guide.band else []
    layers += [fig.line(x, guide.x, "muted", dashed=True, width=1)] if guide.diagonal else []
    layers += [fig.rule(x=place(at), label=label, high=bool(action)) for label, at in guide.rules.items()]
    layers += [] if guide.cut is None else [fig.rule(y=guide.cut)]
    layers += [fig.line(x, guide.y, "ink"), *([fig.marker(place(guide.mark[0]), guide.mark[1])] if guide.mark else [])]
    return fig.Figure(guide.title, x_axis, y_axis, layers, on_click=action)
