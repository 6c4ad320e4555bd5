"""Figures as an SVG or a PNG, at the size of a printed page's text. Importing this loads matplotlib."""

import warnings
from collections.abc import Sequence
from io import BytesIO
from threading import Lock
from typing import Any

import matplotlib.figure
import matplotlib.style
from matplotlib.font_manager import fontManager
from matplotlib.lines import Line2D

from unbend.components.figure import Figure, series
from unbend.components.paper.marks import colour, draw, shortened

# Each gives the letters that those before it lack.
_FONTS = ("Arial", "Liberation Sans", "DejaVu Sans", "Noto Sans CJK JP", "Microsoft YaHei", "Arial Unicode MS")
_LETTERS_PER_INCH = 14
# Matplotlib's settings belong to the whole process.
_TURN = Lock()


def image(figures: Sequence[Figure], form: str, legend: Sequence[str] = (), dpi: int = 300) -> bytes:
    """`form` is svg or png. Several figures make a grid. `legend` names the series, in order."""
    columns = min(len(figures), 2 if len(figures) <= 8 else 3)
    rows = -(-len(figures) // columns)
    width, height = (5.5, 3.8) if columns == 1 else (6.8 / columns, 5.4 / columns)
    letters = (_LETTERS_PER_INCH * (width - 0.6), _LETTERS_PER_INCH * (height - 0.4))
    out = BytesIO()
    with _TURN, matplotlib.style.context(["default", _style()]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        sheet = matplotlib.figure.Figure((width * columns, height * rows + 0.3 * bool(legend)), layout="constrained")
        for place, figure in enumerate(figures, 1):
            draw(sheet.add_subplot(rows, columns, place), figure, letters)
        sheet.align_ylabels()
        if legend:
            keys = [Line2D([], [], ls="", marker="o", ms=5, c=colour(series(place))) for place in range(len(legend))]
            labels = [shortened(label, 22) for label in legend]
            sheet.legend(keys, labels, loc="outside lower center", ncols=columns + 2, frameon=False, handletextpad=0)
        # Without a date, the same figure is the same file.
        sheet.savefig(out, format=form, dpi=dpi, metadata={"Date": None})
    return out.getvalue()


def _style() -> dict[str, Any]:
    installed = {font.name for font in fontManager.ttflist}
    return {
        "font.family": [*(name for name in _FONTS if name in installed), "sans-serif"],
        "font.sans-serif": ["Helvetica", "Arial", "DejaVu Sans"],
        "font.size": 9,
        "text.parse_math": False,
        "svg.fonttype": "none",
        "svg.hashsalt": "unbend",
        "figure.constrained_layout.h_pad": 0.07,
        "figure.constrained_layout.w_pad": 0.07,
        "axes.axisbelow": True,
        "axes.formatter.limits": (-4, 7),
        "axes.formatter.offset_threshold": 6,
        "axes.grid": True,
        "axes.linewidth": 0.6,
        "axes.spines.right": False,
        "axes.spines.top": False,
        "axes.titlelocation": "left",
        "axes.titlesize": "medium",
        "axes.titleweight": "bold",
        "grid.color": colour("grid"),
        "grid.linewidth": 0.6,
        **dict.fromkeys(("xtick.labelsize", "ytick.labelsize", "legend.fontsize"), 8),
        **dict.fromkeys(("xtick.major.width", "ytick.major.width"), 0.6),
        **dict.fromkeys(("text.color", "axes.labelcolor"), colour("ink")),
        **dict.fromkeys(("axes.edgecolor", "xtick.color", "ytick.color"), colour("muted")),
    }
