"""Diagrams of strings, drawn small enough to read on a phone.

Matplotlib is imported only to draw, so that a chapter's imports also run in the browser.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from eatheory.book.palette import GREY, INK, PARENTS
from eatheory.book.picture import Picture
from eatheory.book.scenes import Scene, mating
from eatheory.hyperplane import FREE

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

CELL = 0.33  # Inches to a unit. A unit is one allele's width, and y runs down the page.
ROW = 1.2
PITCH = 1.6  # From one step of a flow chart to the next.


@dataclass(frozen=True)
class Diagram(Picture):
    """A drawing that is the same on every screen."""

    across: tuple[float, float]
    down: tuple[float, float]
    marks: Callable[["Axes"], None]

    def paint(self, axes: "Axes") -> None:
        """Draw into Matplotlib's axes."""
        axes.set(xlim=self.across, ylim=self.down[::-1])
        axes.set_axis_off()
        self.marks(axes)

    def _figure(self, narrow: bool) -> "Figure":
        import matplotlib.style
        from matplotlib.figure import Figure

        from eatheory.book.drawing import STYLE

        width, height = ((end - start) * CELL for start, end in (self.across, self.down))
        with matplotlib.style.context(STYLE):
            figure = Figure(figsize=(width, height))
            self.paint(figure.add_axes((0, 0, 1, 1)))
        return figure


def hyperplane(pattern: str, nested: bool = False) -> Diagram:
    """A pattern with its defining positions and its lengths marked.

    Parameters
    ----------
    pattern : str
        Such as ``"#A##B#"``.
    nested : bool
        Also mark the inner defining lengths L₂, L₃ and so on.
    """
    places = [i for i, symbol in enumerate(pattern) if symbol not in FREE]
    ends = places[:0:-1] if nested else places[-1:]
    bottom = 1.5 + ROW * len(ends)

    def marks(axes: "Axes") -> None:
        _pattern(axes, pattern, places)
        for level, end in enumerate(ends, 1):
            _span(axes, places[0], end, 0.3 + ROW * level, f"$L_{level}$ = {end - places[0]}")
        _span(axes, -0.5, len(pattern) - 0.5, bottom, f"$L$ = {len(pattern)}")

    return Diagram((-1.5, len(pattern) + 0.5), (-1.6, bottom + 0.6), marks)


def recombination(target: str | None, parents: Sequence[str], mask: str | None = None) -> Scene:
    """``scenes.mating`` for two parents and a mask."""
    return mating(parents, mask, target=target)


def mutation(target: str, parents: Sequence[str], children: Sequence[str]) -> Scene:
    """``scenes.mating`` for two parents and their mutated copies."""
    changes = [
        {i: new for i, (old, new) in enumerate(zip(*pair, strict=True)) if old != new}
        for pair in zip(parents, children, strict=True)
    ]
    return mating(parents, target=target, mutated=changes)


def loop(
    first: Sequence[str], repeated: Sequence[str], again: str, stress: Sequence[str]
) -> Diagram:
    """A flow chart: the ``first`` steps, then the ``repeated`` ones with a way back."""
    steps = [*first, *repeated]
    top, bottom = len(first) * PITCH, (len(steps) - 1) * PITCH

    def marks(axes: "Axes") -> None:
        from matplotlib.patches import FancyBboxPatch

        for row, step in enumerate(steps):
            fill = PARENTS[1] if step in stress else PARENTS[0] if step in repeated else "white"
            box = (-4.6, row * PITCH - 0.25), 9.2, 0.5
            axes.add_patch(FancyBboxPatch(*box, "round,pad=0.25", facecolor=fill, edgecolor=GREY))
            _text(axes, 0, row * PITCH, step, weight="bold" if step in stress else "normal")
            if row:
                _arrow(axes, (0, (row - 1) * PITCH + 0.5), (0, row * PITCH - 0.5))
        axes.plot([4.85, 5.9, 5.9], [bottom, bottom, top], color=INK, linewidth=1)
        _arrow(axes, (5.9, top), (4.85, top))
        _text(axes, 6.2, (top + bottom) / 2, again, ha="left", size=10)

    return Diagram((-5.2, 9.4), (-0.8, bottom + 0.8), marks)


def _pattern(axes: "Axes", pattern: str, places: Sequence[int]) -> None:
    from matplotlib.patches import Rectangle

    _text(axes, -0.75, 0, f"$H_{len(places)}$", ha="right", size=10)
    for x, symbol in enumerate(pattern):
        key = x in places
        edge: dict[str, Any] = (
            {"edgecolor": INK, "zorder": 1.5} if key else {"edgecolor": "#bbbbbb"}
        )
        axes.add_patch(Rectangle((x - 0.5, -0.5), 1, 1, facecolor="white", **edge))
        look = {"weight": "bold"} if key else {"color": "#666666"}
        _text(axes, x, 0.03, symbol.replace(".", "·"), **look)
    for number, x in enumerate(places, 1):
        _text(axes, x, -1, f"$d_{number}$")


def _span(axes: "Axes", start: float, end: float, y: float, label: str) -> None:
    x, ticks = [start] * 3 + [end] * 3, [y - 0.2, y + 0.2, y, y, y - 0.2, y + 0.2]
    axes.plot(x, ticks, color=INK, linewidth=1)
    _text(axes, (start + end) / 2, y - 0.4, label, size=10)


def _arrow(axes: "Axes", start: tuple[float, float], end: tuple[float, float]) -> None:
    from matplotlib.patches import FancyArrowPatch

    look: dict[str, Any] = {"arrowstyle": "-|>", "mutation_scale": 10, "shrinkA": 0, "shrinkB": 0}
    axes.add_patch(FancyArrowPatch(start, end, color=INK, **look))


def _text(axes: "Axes", x: float, y: float, text: str, **look: Any) -> None:
    axes.text(x, y, text, {"ha": "center", "va": "center", "size": 11}, **look)
