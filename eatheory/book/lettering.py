"""Write the names of curves and of bars with Matplotlib, in type of any size."""

from itertools import pairwise
from typing import Literal

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.font_manager import FontProperties
from matplotlib.lines import Line2D
from matplotlib.text import Text

from eatheory._common.checks import Floats
from eatheory.book.labels import Label, place_labels
from eatheory.book.plots import Curves

SMALL = 9  # The book's ticks and names, in points. `labels.py` measures names at this size.


def points(setting: Literal["legend.fontsize", "ytick.labelsize"]) -> float:
    """One of Matplotlib's font sizes, which it may hold as a word such as "medium"."""
    return FontProperties(size=matplotlib.rcParams[setting]).get_size_in_points()


class CurveNames:
    """A name beside each curve. They stand in for a legend, so they take its size."""

    def __init__(self, axes: Axes, chart: Curves) -> None:
        self.axes = axes
        self.chart = chart
        self.size = points("legend.fontsize")
        self.labels: list[Label] = []
        self.drawn: list[tuple[Text, Line2D]] = []  # Each name, and its pointer.
        # The names are placed for the whole range of x, which curves with gaps may not fill.
        axes.update_datalim([(x, chart.ylim[1]) for x in chart.x], updatey=False)
        axes.autoscale(axis="x")

    def fit(self, room: Floats) -> None:
        """Place the names on axes of so many inches. One that the caller has moved stays put."""
        # Larger names on these axes fall just as the book's would on smaller ones.
        width, height = room * (SMALL / self.size)
        # An inch is 96 pixels, of which the margins inside the axes take a few.
        labels = place_labels(self.chart, 92 * width, 90 * height)
        self.drawn = self.drawn or [self._add(label) for label in labels]
        for old, new, (name, pointer) in zip(
            self.labels or labels, labels, self.drawn, strict=True
        ):
            if name.get_position() == (old.x, old.y):
                name.set_position((new.x, new.y))
                pointer.set(data=np.reshape(new.pointer, (-1, 2)).T, visible=bool(new.pointer))
        self.labels = labels

    def _add(self, label: Label) -> tuple[Text, Line2D]:
        look = {"color": label.colour, "size": self.size, "ha": "center", "va": "center"}
        name = self.axes.text(label.x, label.y, label.text, look, in_layout=False)
        [pointer] = self.axes.plot([], [], color=label.colour, linewidth=0.6)
        return name, pointer


def fit_bar_names(axes: Axes, room: Floats) -> None:
    """If the names are long, or would touch, they stand on end in smaller type."""
    names = axes.get_xticklabels()
    if not names or names[0].get_rotation():  # They are hidden, or have been turned already.
        return
    size = names[0].get_fontproperties().get_size_in_points()
    gap = 0.1 * size * axes.figure.dpi / 72  # On each side, in pixels.
    boxes = [name.get_window_extent().padded(gap) for name in names]
    long = sum(len(name.get_text()) for name in names) > 30
    if long or any(a.overlaps(b) for a, b in pairwise(boxes)):
        pitch = 72 * room[0] / np.ptp(axes.get_xlim())  # From bar to bar, in points.
        axes.tick_params(axis="x", labelsize=min(size * 7 / SMALL, pitch), labelrotation=90)
