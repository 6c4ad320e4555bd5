"""What each download button gives."""

from collections.abc import Callable

from unbend.callbacks.predict import predictions_download
from unbend.callbacks.share import project_download
from unbend.components.paper.files import file
from unbend.scene.scene import Scene

# From the scene and the button's `data_arg` to a file's name and its bytes.
DOWNLOADS: dict[str, Callable[[Scene, str], tuple[str, bytes]]] = {
    "export": file,
    "predictions": predictions_download,
    "project": project_download,
}
