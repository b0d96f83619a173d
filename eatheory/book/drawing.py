"""Draw charts with Matplotlib."""

from collections.abc import Sequence
from functools import partial
from math import ceil
from typing import Any

import matplotlib.style
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, PowerNorm
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, NullLocator, StrMethodFormatter

from eatheory._common.checks import Floats
from eatheory.book.fitting import inches, keep_fitted
from eatheory.book.lettering import SMALL, CurveNames, fit_bar_names, points
from eatheory.book.palette import GREY, GRID, INK, Line
from eatheory.book.picture import PIXELS_PER_INCH
from eatheory.book.plots import Curves, Shades, Sketch

# Starting from Matplotlib's defaults keeps a reader's own settings out of the book's figures.
STYLE: list[Any] = [
    "default",
    {
        "font.size": 10,
        "mathtext.fontset": "dejavusans",
        "text.color": INK,
        "axes.labelcolor": INK,
        "axes.edgecolor": GREY,
        "axes.titlesize": 10.5,
        "axes.titlelocation": "left",
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.axisbelow": True,
        "xtick.color": GREY,
        "ytick.color": GREY,
        "xtick.labelcolor": INK,
        "ytick.labelcolor": INK,
        "xtick.labelsize": 9,
        "ytick.labelsize": 9,
        "grid.color": GRID,
        "legend.fontsize": 9,
        "legend.frameon": False,
        "legend.handlelength": 3.2,
        "legend.columnspacing": 1.3,
        "lines.linewidth": 1.6,
        "lines.markersize": 4,
    },
]
HATCHES = ("", "////", "....", "xxxx")

# Margins in inches. Fixed ones draw twice as fast as Matplotlib's automatic layout.
LEFT, RIGHT, TOP, BOTTOM = 0.72, 0.14, 0.32, 0.58
LEGEND_ROW = 0.21


def draw_charts(charts: Sequence[Curves | Shades | Sketch], narrow: bool) -> Figure:
    """Lay charts out in a grid under one legend."""
    columns = 1 if narrow or len(charts) == 1 else 2
    rows = ceil(len(charts) / columns)
    if narrow:
        width, cell = 3.7, 3.0
    else:
        width, cell = (7.8, 3.2) if columns == 2 else (7.0, 3.8)
    needs = [c.height / PIXELS_PER_INCH + TOP if isinstance(c, Sketch) else cell for c in charts]
    cell = max(needs)
    labels = _keyed(charts)
    entry = 0.62 + 0.068 * max((len(label.replace("$", "")) for label in labels), default=0)
    legend_rows = ceil(len(labels) / max(int(width / entry), 1))
    height = rows * cell + legend_rows * LEGEND_ROW + 0.1

    with matplotlib.style.context(STYLE):
        figure = Figure(figsize=(width, height))
        handles: dict[str, Any] = {}
        for place, chart in enumerate(charts):
            row, column = divmod(place, columns)
            left, bottom = column * width / columns + LEFT, (rows - 1 - row) * cell + BOTTOM
            box = (left, bottom, width / columns - LEFT - RIGHT, cell - TOP - BOTTOM)
            if isinstance(chart, Sketch):  # It needs no margins for ticks.
                box = (left - LEFT, bottom - BOTTOM, width / columns, cell - TOP)
            axes = figure.add_axes(tuple(np.divide(box, [width, height] * 2)))
            if isinstance(chart, Sketch):
                chart.paint(axes)
                continue
            _draw_panel(axes, chart, np.array(box[2:]))
            drawn, names = axes.get_legend_handles_labels()
            handles |= dict(zip(names, drawn, strict=True))
        if labels:
            across = ceil(len(labels) / legend_rows)
            # Matplotlib fills a legend by columns, and people read it by rows.
            order = [label for start in range(across) for label in labels[start::across]]
            figure.legend(
                [handles[name] for name in order], order, loc="upper center", ncols=across
            )
    return figure


def _keyed(charts: Sequence[Curves | Shades | Sketch]) -> list[str]:
    """The names that the legend must give."""
    names = []
    for chart in charts:
        if isinstance(chart, Curves) and not chart.labelled:
            own = [line.label for line, _ in chart.curves]
            if own != [chart.ylabel]:  # A lone curve needs no key if its axis has its name.
                names += own
    return list(dict.fromkeys(names))


def draw_into(axes: Axes, chart: Curves | Shades) -> None:
    """Draw one chart, with its legend, into axes that someone else has made, in their type."""
    _draw_panel(axes, chart, inches(axes))
    axes.set_axisbelow(True)
    for axis in (axes.xaxis, axes.yaxis):
        ticks = axis.get_major_locator()
        if isinstance(ticks, MaxNLocator):
            ticks.set_params(nbins="auto")  # Larger type leaves room for fewer.
    if isinstance(chart, Curves) and not chart.labelled:
        # Dashes do not grow with the type, so the book's length of line shows them at any size.
        axes.legend(handlelength=3.2 * SMALL / points("legend.fontsize"))


def _draw_panel(axes: Axes, chart: Curves | Shades, room: Floats) -> None:
    if isinstance(chart, Curves):
        _draw_chart(axes, chart)
        if chart.labelled:
            keep_fitted(axes, room, CurveNames(axes, chart).fit)
        elif chart.names:
            keep_fitted(axes, room, partial(fit_bar_names, axes))
    else:
        _draw_heatmap(axes, chart)
    axes.set(xlabel=chart.xlabel, ylabel=chart.ylabel)
    if chart.title:
        axes.set_title(chart.title, y=1)  # Saying where spares Matplotlib a slow search.


def _draw_heatmap(axes: Axes, heatmap: Shades) -> None:
    colours = LinearSegmentedColormap.from_list("", heatmap.colours)
    scale = PowerNorm(heatmap.gamma, heatmap.bottom, heatmap.top)
    image = axes.imshow(heatmap.matrix, colours, scale, aspect="auto", interpolation="none")
    axes.set_box_aspect(1)
    axes.set_anchor((0.25, 0.5))  # To leave room for the key.
    axes.spines[:].set_visible(True)
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10], integer=True))
    beside = axes.inset_axes((1.03, 0, 0.04, 1))
    extend = "max" if heatmap.capped else "neither"
    key = axes.figure.colorbar(image, beside, ticks=MaxNLocator(4), extend=extend)
    key.ax.tick_params(labelsize=points("ytick.labelsize") * 8 / SMALL, length=2, pad=1)


def _draw_chart(axes: Axes, chart: Curves) -> None:
    for place, (line, y) in enumerate(chart.curves):
        if chart.names and line.dashes is not None:
            _draw_bars(axes, chart, place)
        else:
            axes.plot(chart.x, y, **_look(line, y, place))
    for line, (low, high) in chart.bands:
        outline = np.append(chart.x, chart.x[::-1]), np.append(low, high[::-1])
        axes.fill(*outline, color=line.colour, alpha=0.18, linewidth=0)
    if chart.shade_below is not None:
        axes.axvspan(chart.x.min(), chart.shade_below, color=GREY, alpha=0.12, linewidth=0)

    low, high = chart.ylim
    if chart.log:
        axes.set_yscale("log")
        axes.yaxis.set_minor_locator(NullLocator())
        axes.set_ylim(low, high)
    else:
        margin = 0.03 * (high - low)  # So that a curve along the edge is seen whole.
        axes.set_ylim(low if chart.names and low == 0 else low - margin, high + margin)
        axes.yaxis.set_major_locator(MaxNLocator(7, steps=[1, 2, 5, 10]))
    if chart.names:
        axes.set_xticks(chart.x, chart.names)
    elif chart.logx:
        axes.set_xscale("log")
        axes.xaxis.set_major_formatter(StrMethodFormatter("{x:g}"))
        axes.tick_params(axis="x", which="minor", labelbottom=False)
    else:
        whole = bool(np.all(chart.x % 1 == 0))
        axes.xaxis.set_major_locator(MaxNLocator(7, steps=[1, 2, 5, 10], integer=whole))
    axes.margins(x=0.02)
    axes.grid(True, axis="y")


def _look(line: Line, y: Any, place: int) -> dict[str, Any]:
    look: dict[str, Any] = {"label": line.label, "color": line.colour, "marker": line.marker}
    if line.dashes is None:
        size = 5.5 if np.isfinite(y).sum() <= 40 else 3.5
        return look | {"linestyle": "none", "mfc": "white", "markersize": size, "zorder": 3}
    # A few markers identify a line. Staggering them keeps apart lines that coincide.
    every = 1 if len(y) <= 12 else len(y) // 5
    return look | {"dashes": line.dashes, "markevery": (place % every, every)}


def _draw_bars(axes: Axes, chart: Curves, place: int) -> None:
    line, y = chart.curves[place]
    bars = sum(other.dashes is not None for other, _ in chart.curves)
    width = 0.8 / bars
    centres = chart.x + (place - (bars - 1) / 2) * width
    hatch = HATCHES[place % len(HATCHES)]
    axes.bar(centres, y, width, label=line.label, color=line.colour, hatch=hatch, edgecolor="white")
