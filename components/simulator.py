"""The simulator's controls, and the picture of λ over many draws."""

from dataclasses import replace

import numpy as np
from dash import html

from unbend.analysis import simulation
from unbend.analysis.simulation import FORMS, Truth
from unbend.components import figure as fig
from unbend.components import widgets as w
from unbend.components.explore.labels import lambda_text
from unbend.scene.scene import Scene
from unbend.scene.simulated import NOISE, OUTLIERS, SIZES, is_secret, truth_of

DRAWS = 200


def controls(scene: Scene) -> w.Children:
    if not (truth := truth_of(scene.state)):
        return None
    powers, noises = np.linspace(-2, 2, 41).round(1).tolist(), np.linspace(*NOISE, 30).round(2).tolist()
    power = w.slider("truth-slider", "True λ", powers, [*map(lambda_text, powers)], truth.lambda_, "simulate", "truth")
    noise = w.slider(
        "noise-slider", "Noise", noises, [f"{each:.0%}" for each in noises], truth.noise, "simulate", "noise"
    )
    sizes = {str(size): f"{size:,} rows" for size in sorted({*SIZES, truth.size})}
    outliers = {
        str(count): f"{count or 'No'} outlier{'s' * (count != 1)}" for count in sorted({*OUTLIERS, truth.outliers})
    }
    challenge = bool(scene.state["challenge"])
    return html.Section(
        [
            html.H2("The truth"),
            w.labelled(
                "Form",
                w.select("True form", {key: form.title for key, form in FORMS.items()}, truth.form, "simulate", "form"),
            ),
            None
            if challenge
            else w.labelled("True λ", w.live("truth-slider", lambda_text(truth.lambda_), "readout"), power),
            w.labelled("Noise", w.live("noise-slider", f"{truth.noise:.0%}", "readout"), noise),
            html.Div(
                [
                    w.select("Sample size", sizes, str(truth.size), "simulate", "size"),
                    w.select("Outliers", outliers, str(truth.outliers), "simulate", "outliers"),
                ],
                className="row even",
            ),
            html.Div(
                [
                    w.button("Draw again", "draw"),
                    None
                    if is_secret(scene.state)
                    else w.toggle("Many draws", scene.state["fourth"] == "draws", "many_draws"),
                    w.toggle("Challenge", challenge, "challenge", title="Hide the true λ until you have guessed it"),
                ],
                className="row even",
            ),
            _outcome(scene, truth) if challenge and not is_secret(scene.state) else None,
        ],
        className="truth",
    )


def question() -> w.Children:
    """In the place of the profile, during a challenge."""
    text = "The true λ is hidden. Drag λ until the residuals form a flat, even band, and then commit to it."
    return [
        html.Header(html.H2("Guess λ")),
        html.Div([html.P(text), w.button("This is my guess", "guess", kind="primary")], className="question"),
    ]


def draws_heading(scene: Scene) -> tuple[str, str]:
    truth, peaks = _draws(scene)
    held, spread = np.mean([peak.holds(truth.lambda_) for peak in peaks]), np.std([peak.estimate for peak in peaks])
    return (
        f"Best λ in {len(peaks)} draws",
        f"It varies by ±{spread:.2f}. The 95% interval held the truth in {held:.0%} of draws.",
    )


def draws_figure(scene: Scene) -> fig.Figure:
    truth, peaks = _draws(scene)
    counts, edges = np.histogram([peak.estimate for peak in peaks], 24)
    layers = [
        fig.boxes(edges[:-1], edges[1:], 0, counts, "fit", 0.4),
        fig.rule(x=truth.lambda_, label="truth", colour="good", dashed=False, high=True),
    ]
    y_axis = fig.Axis("Draws", 0, counts.max() * 1.25)
    return fig.Figure("The estimate of λ over many draws", fig.axis("Best λ", edges, truth.lambda_), y_axis, layers)


def _draws(scene: Scene) -> tuple[Truth, list[simulation.Peak]]:
    truth = truth_of(scene.state)
    assert truth
    return truth, scene.workspace.cache.get(
        replace(truth, seed=0), lambda: simulation.estimates(truth, DRAWS, scene.progress)
    )


def _outcome(scene: Scene, truth: Truth) -> w.Children:
    guess, peak = scene.state.number("guess", 1), scene.twin and scene.twin.peak
    text = f"You guessed {lambda_text(guess)}, and the truth is {lambda_text(truth.lambda_)}."
    if peak:
        text += " Your guess is inside the 95% interval." if peak.holds(guess) else " The data rule your guess out."
    return w.note(text + " Draw again for another.", kind="notice")
