"""What hovering over a point says of its row."""

from unbend.analysis.first_model import name_column
from unbend.analysis.words import cell
from unbend.scene.scene import Scene


def tooltip(scene: Scene, row: int) -> list[str]:
    """A title, then a line for each of the first columns in use."""
    frame, title = scene.table.frame, f"Row {row:,}"
    if not 1 <= row <= len(frame):
        return [title]
    if label := scene.memo("name column", lambda: name_column(scene.table)):
        title += f": {cell(frame[label].iat[row - 1])}"
    used = [*scene.spec.response_columns, scene.state["colour"], *scene.spec.predictors(scene.columns)]
    lines = [f"{name}: {cell(frame[name].iat[row - 1])}" for name in dict.fromkeys(used) if name in scene.columns]
    return [title, *lines[:7], *(["Left out of the fit"] if row in scene.state.out else [])]
