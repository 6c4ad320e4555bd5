"""How the panels name their axes."""

from typing import Any

from unbend.analysis.fit import Fit
from unbend.analysis.rows import Rows
from unbend.components import figure as fig

FAMILIES = {"boxcox": "Box-Cox", "yeojohnson": "Yeo-Johnson"}
POWERS = {-2.0: "1/y²", -1.0: "1/y", -0.5: "1/√y", 0.0: "log", 1 / 3: "∛y", 0.5: "√y", 1.0: "y", 2.0: "y²"}


def response_label(fit: Fit, original: bool) -> str:
    """Without the value of λ, which a drag changes."""
    response = fit.response
    if response.levels:
        return f"Chance that {response.name} is {response.levels[1]}"
    if original or not response.chain:
        return response.name
    family = FAMILIES.get(getattr(response.node, "function", ""))
    return f"{family} of {response.name}" if family else str(response.node).replace("`", "")


def column_axis(rows: Rows, name: str, levels: list[str], *values: Any) -> fig.Axis:
    return (
        fig.categories(name, levels)
        if levels
        else fig.axis(name, *values, kind="date" if rows.is_date(name) else "number")
    )


def lambda_text(value: float | None) -> str:
    return "–" if value is None else f"{round(value, 2) + 0.0:.2f}".replace("-", "−")
