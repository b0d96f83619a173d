"""Find a place beside each curve for its name. Matplotlib and the page both draw it there."""

import math
import re
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from eatheory.book.palette import Line

MOST = 8  # More names than this leave no room for curves on a phone.
TALL = 16  # A name's height, in pixels.
GRID = 4  # Between the places that are tried.
NEAR = 9  # Any further from its curve, a name needs a pointer.


class Lines(Protocol):
    """As much of a chart as decides where its names go."""

    x: NDArray[np.float64]
    curves: list[tuple[Line, NDArray[np.float64]]]
    ylim: tuple[float, float]
    log: bool
    logx: bool


class Label(NamedTuple):
    """A curve's name, with its centre in the chart's own units."""

    text: str
    colour: str
    x: float
    y: float
    pointer: list[list[float]]  # From the name to its curve. Empty if it is plain which that is.


def place_labels(chart: Lines, width: float, height: float) -> list[Label]:
    """A label for each curve that has a point, clear of the rest on axes of this many pixels."""
    height = max(height, TALL)  # A name that is taller than its axes still needs a place.
    across = _Axis(chart.x.min(), chart.x.max(), chart.logx, width)
    up = _Axis(*chart.ylim, chart.log, height)
    covered = np.array(
        [
            _covered(across.pixel(chart.x), up.pixel(y), line.dashes is not None, width, height)
            for line, y in chart.curves
        ]
    )
    rows = np.arange(TALL / 2, height - TALL / 2 + 1, GRID / 2)
    labels: list[Label] = []
    taken: list[tuple[float, float, float]] = []
    for own, (line, _) in enumerate(chart.curves):
        if np.isinf(covered[own]).all():
            continue
        span = min(int(_length(line.label) / GRID) + 3, covered.shape[-1])
        windows = sliding_window_view(covered, span, axis=-1)
        columns = (np.arange(windows.shape[-2]) + (span - 1) / 2)[:, None] * GRID
        # For each curve and each place, the gap above or below the name. It is negative on a hit.
        low, high = windows[:, 0].min(-1)[..., None], windows[:, 1].max(-1)[..., None]
        gaps = np.minimum(np.maximum(low - rows, rows - high) - TALL / 2, height)
        gap = gaps[own]
        rival = np.delete(gaps, own, 0).min(0, initial=height)
        doubtful = (gap > NEAR) | (rival < gap + 4)
        cost = abs(gap - 2) + 25 * doubtful + 400 * (gaps < 1).sum(0) - np.minimum(rival, 30) / 3
        # A liking for one spot, and for above, keeps a name from hopping as a slider moves.
        cost += 8 * abs(columns / width - 0.7) + 1.5 * (rows < low[own])
        for x, y, half in taken:
            stacked = abs(columns - x) < half + span * GRID / 2
            apart = abs(rows - y)
            # A pointer from just beyond another name would run through it.
            cost += stacked * (1e4 * (apart < TALL) + 60 * (doubtful & (apart < 3 * TALL)))
        column, row = np.unravel_index(cost.round(3).argmin(), cost.shape)
        x, y = float(columns[column, 0]), float(rows[row])
        taken.append((x, y, span * GRID / 2))
        ends = _pointer(covered[own], x, y) if doubtful[column, row] else []
        pointer = [[across.value(a), up.value(b)] for a, b in ends]
        labels.append(
            Label(line.label, _legible(line.colour), across.value(x), up.value(y), pointer)
        )
    return labels


class _Axis:
    def __init__(self, low: float, high: float, log: bool, pixels: float) -> None:
        self.log = log
        self.low, high = map(float, np.log10([low, high]) if log else (low, high))
        self.scale = pixels / (high - self.low or 1)

    def pixel(self, values: Any) -> Any:
        # Rounded, so that round-off cannot tip the choice between two places.
        return np.round(((np.log10(values) if self.log else values) - self.low) * self.scale, 2)

    def value(self, pixel: float) -> float:
        value = self.low + pixel / self.scale
        return float(f"{10**value if self.log else value:.9g}")


def _covered(x: Any, y: Any, joined: bool, width: float, height: float) -> NDArray[np.float64]:
    """The lowest and the highest pixel that a curve covers in each column of the grid."""
    if joined and len(x) > 1:
        between = np.linspace(0, 1, int(abs(np.diff(x)).max()) + 2)[:, None]
        x, y = (np.append(v, v[:-1] + between * np.diff(v)) for v in (x, y))
    seen = (y >= -1) & (y <= height + 1)
    columns = np.round(x[seen] / GRID).astype(int)
    edges = np.full((2, round(width / GRID) + 1), [[np.inf], [-np.inf]])
    np.minimum.at(edges[0], columns, y[seen] - 3)  # With room for a marker.
    np.maximum.at(edges[1], columns, y[seen] + 3)
    return edges


def _pointer(covered: NDArray[np.float64], x: float, y: float) -> list[tuple[float, float]]:
    """The shortest line from the top or bottom of a name to its curve."""
    [columns] = np.nonzero(np.isfinite(covered[0]))
    heights = np.clip(y, covered[0, columns] + 3, covered[1, columns] - 3)
    nearest = np.hypot(columns * GRID - x, heights - y).argmin()
    edge = y + np.copysign(TALL / 2 - 1, heights[nearest] - y)
    return [(x, edge), (columns[nearest] * GRID, heights[nearest])]


def _length(text: str) -> float:
    """A little more than a name's width in pixels, in a 12-pixel font."""
    widths = {"iljtfrI .,:;()'-/": 4.7, "mwMW%=+<>×−→": 11.7}
    letters = re.sub(r"[${}_]", "", text)
    each = (next((w for kind, w in widths.items() if c in kind), 7.8) for c in letters)
    return math.fsum(each)  # Plain `sum` rounds differently from one Python to the next.


def _legible(colour: str) -> str:
    """A line's colour, darkened if need be to have enough contrast as text."""
    shades = np.array(list(bytes.fromhex(colour[1:]))) / 255
    luminance = shades**2.2 @ [0.2126, 0.7152, 0.0722]
    shades *= (0.15 / max(luminance, 0.15)) ** (1 / 2.2)
    return "#" + bytes(np.round(255 * shades).astype(np.uint8)).hex()
