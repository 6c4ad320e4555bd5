"""The Predict tab: one typed row, a table of rows, and the reverse question."""

from dash import html

from unbend.components import widgets as w
from unbend.components.predict.answer import answer
from unbend.components.predict.backwards import backwards
from unbend.components.predict.form import form
from unbend.components.predict.many import many
from unbend.scene.scene import Scene


def tab(scene: Scene) -> w.Children:
    model = [html.Span("Predicting with"), html.Code(str(scene.spec)), w.button("Change", "set", "tab", kind="chip")]
    cards = [form(scene), answer(scene), backwards(scene), many(scene)]
    return html.Div([html.Div(model, className="using"), *cards], className="predict")
