"""Draw a scene with Matplotlib."""

import re
from collections.abc import Iterable
from functools import partial
from typing import Any

import matplotlib.style
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.text import Text

from eatheory._common.checks import Floats
from eatheory.book.drawing import STYLE
from eatheory.book.fitting import inches, keep_fitted
from eatheory.book.picture import PIXELS_PER_INCH
from eatheory.book.plots import Sketch
from eatheory.book.scenes.shapes import Cells, Disc, Outline, Shape, Words

CODES = {"M": [Path.MOVETO], "L": [Path.LINETO], "Q": [Path.CURVE3] * 2, "C": [Path.CURVE4] * 3}
ALIGN = {"start": "left", "middle": "center", "end": "right"}
HALO = {"boxstyle": "round,pad=0.12", "facecolor": "white", "linewidth": 0, "alpha": 0.9}


def draw_alone(scene: Sketch, zoom: float) -> Figure:
    """A figure that holds one scene under its title."""
    width, height = np.multiply([scene.width, scene.height], zoom / PIXELS_PER_INCH)
    heading = 0.3 if scene.title else 0
    with matplotlib.style.context(STYLE):
        figure = Figure(figsize=(width, height + heading))
        scene.paint(figure.add_axes((0, 0, 1, height / (height + heading))))
    return figure


def paint(axes: Axes, scene: Sketch, shapes: Iterable[Shape]) -> None:
    """Fill the axes with the shapes. Words must fit among them, so they grow with the axes."""
    room = inches(axes)
    sizes: dict[Text | PathPatch, float] = {}  # Of type and of lines, in the scene's units.
    axes.set(xlim=(0, scene.width), ylim=(scene.height, 0), aspect="equal", anchor="N")
    axes.set(xticks=[], yticks=[])
    axes.set_axis_off()
    axes.set_title(scene.title, y=1)

    def patch(path: Path, fill: str | None, stroke: str | None, width: float, **look: Any) -> None:
        look |= {"facecolor": fill or "none", "edgecolor": stroke or "none", "joinstyle": "round"}
        # Unlike add_patch, this does not search each curve for its extent.
        outline = PathPatch(path, capstyle="round", **look)
        axes.add_artist(outline)
        sizes[outline] = width

    for shape in shapes:
        match shape:
            case Outline():
                dashes = (0, (2, 2.5)) if shape.dashed else "solid"
                patch(_path(shape), shape.fill, shape.stroke, shape.width, linestyle=dashes)
            case Disc():
                x, y, radius = shape.at
                patch(Path.circle((x, y), radius), shape.fill, shape.stroke, shape.width)
            case Cells():
                for digit, colour in enumerate(shape.colours):
                    runs = _runs(shape, digit)
                    if runs:
                        patch(Path.make_compound_path_from_polys(np.array(runs)), colour, None, 0)
                if shape.gap:
                    patch(_rules(shape), None, "white", shape.gap, snap=False)
            case Words():
                x, y = shape.at
                font = {"weight": "bold" if shape.bold else "normal"}
                look = {"color": shape.colour, "ha": ALIGN[shape.anchor], "zorder": 1}
                words = axes.text(x, y, shape.text, font | look, bbox=HALO if shape.halo else None)
                sizes[words] = shape.size
    keep_fitted(axes, room, partial(_scale, scene, sizes))


def _scale(scene: Sketch, sizes: dict[Text | PathPatch, float], room: Floats) -> None:
    unit = min(72 * room / [scene.width, scene.height])  # In points.
    for part, size in sizes.items():
        if isinstance(part, Text):
            part.set_fontsize(size * unit)
        else:
            part.set_linewidth(size * unit)


def _path(shape: Outline) -> Path:
    codes = [code for step in shape.steps.rstrip("Z") for code in CODES[step]]
    if shape.steps.endswith("Z"):
        return Path([*shape.points, shape.points[0]], [*codes, Path.CLOSEPOLY])
    return Path(shape.points, codes)


def _runs(grid: Cells, digit: int) -> list[Any]:
    """A rectangle for each run of one colour, which keeps the file small."""
    spans = [
        (row, *run.span())
        for row, digits in enumerate(grid.rows)
        for run in re.finditer(f"{digit}+", digits)
    ]
    corners = [[(a, y), (b, y), (b, y + 1), (a, y + 1)] for y, a, b in spans]
    return [_place(grid, four) for four in corners]


def _rules(grid: Cells) -> Path:
    rows, columns = len(grid.rows), len(grid.rows[0])
    ends = [[(0, y), (columns, y)] for y in range(rows + 1)]
    ends += [[(x, 0), (x, rows)] for x in range(columns + 1)]
    return Path(_place(grid, np.reshape(ends, (-1, 2))), [Path.MOVETO, Path.LINETO] * len(ends))


def _place(grid: Cells, corners: Any) -> Any:
    """From columns and rows to the scene's units."""
    return grid.at[:2] + grid.at[2:] / (len(grid.rows[0]), len(grid.rows)) * corners
