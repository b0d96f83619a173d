"""Charts as plain data. Matplotlib draws them when the book is built, and ``plot.js`` later."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from eatheory._common import checks, labels
from eatheory._common.checks import Floats
from eatheory.book.labels import MOST
from eatheory.book.palette import Key, Line, line_for
from eatheory.book.picture import ONLY_PANEL, Picture, Point
from eatheory.book.plots import Curves, Shades, Sketch
from eatheory.recombination import NPoint, Uniform

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

ROUND_OFF = 1e-9


class _OnAxes(Picture):
    """What a chart and a heatmap share: ``drawing.py`` draws both."""

    def _figure(self: Any, narrow: bool) -> "Figure":
        return Panels([self]).draw(narrow)

    def paint(self: Any, axes: "Axes") -> None:
        """Draw into Matplotlib's axes, with a legend of its own."""
        from eatheory.book.drawing import draw_into

        draw_into(axes, self)


class Chart(Curves, _OnAxes):
    """Curves over a common horizontal axis. As a cell's last expression, it draws itself.

    Parameters
    ----------
    x : array_like
        Numbers, or names for a chart of bars.
    curves : mapping
        From an operator, a :class:`Line` or a name to one value for each x. A single value is a
        level line, and NaN leaves a gap. So does a value that no axis can hold, such as infinity,
        and the title then says so. An operator brings its own colour and dashes.
    xlabel, ylabel, title : str
        Text, in which a symbol may be written as ``$P_{eq}$``.
    ylim : pair of float, optional
        The vertical range. It grows if a value lies outside it. By default it covers 0 and
        every value.
    zoom : bool
        Let the default range leave out 0.
    log, logx : bool
        Whether the vertical axis, or the horizontal one, is logarithmic.
    bands : mapping, optional
        From some of the curves' keys to a pair of lower and upper values, to shade between.
    shade_below : float, optional
        Shade the part of the chart to the left of this x.
    labelled : bool
        Write each curve's name beside it, in place of a legend. For up to eight curves.

    Examples
    --------
    >>> Chart([0, 1, 2], {"square": [0, 1, 4], "level": 2}, "x", "y").ylim
    (0.0, 4.0)
    """

    def __init__(
        self,
        x: Iterable[Any],
        curves: Mapping[Key, ArrayLike],
        xlabel: str,
        ylabel: str,
        title: str = "",
        *,
        ylim: tuple[float, float] | None = None,
        zoom: bool = False,
        log: bool = False,
        logx: bool = False,
        bands: Mapping[Key, Any] | None = None,
        shade_below: float | None = None,
        labelled: bool = False,
    ) -> None:
        places = list(x)
        if not places or not curves:
            raise ValueError("a chart needs at least one x and one curve")
        self.names = [str(name) for name in places] if isinstance(places[0], str) else []
        self.x = checks.finite("x", range(len(places)) if self.names else places)
        self.xlabel = xlabel
        self.ylabel = ylabel
        self.title = title
        self.log = log
        self.logx = logx
        self.shade_below = shade_below
        if labelled and (self.names or len(curves) > MOST):
            raise ValueError(f"labelled=True is for up to {MOST} curves, and not for bars")
        self.labelled = labelled
        self.curves = []
        self.bands = []
        left_out = 0

        def in_order(name: str, values: Any) -> Any:
            """A pandas Series goes by its labels, if x has them too, or is them."""
            if hasattr(x, "iloc"):
                return labels.like(name, values, x)
            same = set(labels.of(values) or ()) == set(places)
            return labels.align(name, values, [places]) if same else values

        # Names, and operators of one's own, have no look of their own, so they take turns.
        plain = [key for key in curves if not isinstance(key, Line | NPoint | Uniform | None)]
        for key, values in curves.items():
            line = line_for(key, plain.index(key) if key in plain else 0)
            y = np.array(in_order(f"curve {line.label!r}", values), dtype=float)
            if y.ndim and y.shape != self.x.shape:
                raise ValueError(
                    f"curve {line.label!r} has shape {y.shape}, but x has {len(places)}"
                )
            y = np.broadcast_to(y, self.x.shape)
            undrawable = np.isinf(y) | (log & (y <= 0))
            left_out += int(undrawable.sum())
            self.curves.append((line, np.where(undrawable, np.nan, y)))
            if bands and key in bands:
                name = f"band of {line.label!r}"
                edges = checks.finite(name, [in_order(name, edge) for edge in bands[key]])
                self.bands.append((line, np.broadcast_to(edges, (2, len(places)))))
        self.ylim = self._extent(zoom) if ylim is None else self._widened(*ylim)
        if left_out:
            self.title = f"{title} ({left_out} off the scale)".strip()

    def _values(self) -> Floats:
        """All that the vertical axis must hold."""
        values = np.concatenate([y[~np.isnan(y)] for _, y in self.curves + self.bands])
        return values[values > 0] if self.log else values

    def _widened(self, low: float, high: float) -> tuple[float, float]:
        """A range as it was given, but for each end that a value passes by more than round-off."""
        values = self._values()
        least, most = values.min(initial=low), values.max(initial=high)
        if self.log:  # Such an axis is drawn with no margin.
            low = least / 2 if least < low * (1 - ROUND_OFF) else low
            high = most * 2 if most > high * (1 + ROUND_OFF) else high
        elif most - least > (high - low) * (1 + ROUND_OFF):
            low, high = least, most
        return float(low), float(high)

    def _extent(self, zoom: bool) -> tuple[float, float]:
        values = self._values()
        if self.log:
            low, high = (values.min(), values.max()) if values.size else (1, 1)
            return float(low / 2), float(high * 2)
        values = values if zoom and values.size else np.append(values, 0)
        low, high = values.min(), values.max()
        if high - low > ROUND_OFF * abs(high):
            return float(low), float(high)
        # The curves are level, and zooming in on them would show only round-off.
        return float(min(low, 0)), float(high if high > 0 else 1)

    def numbers(self) -> Iterator[Point]:
        """Each plotted value, and each edge of a band."""
        series = [(line.label, y) for line, y in self.curves]
        for line, (low, high) in self.bands:
            series += [(f"{line.label}, band low", low), (f"{line.label}, band high", high)]
        places: list[Any] = self.names or self.x.tolist()
        panel = self.title or ONLY_PANEL
        names = _told_apart([name for name, _ in series], "series")
        for name, (_, values) in zip(names, series, strict=True):
            drawn = np.flatnonzero(~np.isnan(values)).tolist()
            # A path or a scatter may come to one x twice, and then x cannot say which point it is.
            repeats = len({places[i] for i in drawn}) < len(drawn)
            for i in drawn:
                own = f"{name}, point {i + 1}" if repeats else name
                yield Point(panel, own, self.xlabel, places[i], self.ylabel, float(values[i]))


class Heatmap(Shades, _OnAxes):
    """A matrix as an image, with row 0 at the top and a stronger colour for a larger entry.

    Parameters
    ----------
    matrix : array_like, shape (rows, columns)
    xlabel, ylabel, title : str
        What the columns and the rows are, and a heading.
    top : float, optional
        The value that gets the strongest colour. By default it is the largest entry. If there
        are larger ones, the key ends in an arrow.
    gamma : float
        Below 1, this brings out small entries.
    """

    def __init__(
        self,
        matrix: ArrayLike,
        xlabel: str,
        ylabel: str,
        title: str = "",
        *,
        top: float | None = None,
        gamma: float = 1.0,
    ) -> None:
        self.matrix = checks.finite("matrix", np.array(matrix, dtype=float))
        if self.matrix.ndim != 2:
            raise ValueError(f"matrix must have rows and columns, got shape {self.matrix.shape}")
        self.xlabel = xlabel
        self.ylabel = ylabel
        self.title = title
        self.gamma = gamma
        self.top = float(self.matrix.max()) if top is None else top

    def numbers(self) -> Iterator[Point]:
        """Each entry. A row of the matrix is a series."""
        panel = self.title or ONLY_PANEL
        for (row, column), value in np.ndenumerate(self.matrix):
            yield Point(panel, f"{self.ylabel} {row}", self.xlabel, column, "entry", float(value))


class Drawing(Sketch, Picture):
    """What :class:`Panels` needs to know of a ``Scene``."""


class Panels(Picture):
    """Several charts under one legend: two to a row, or one on a phone.

    Parameters
    ----------
    charts : iterable of Chart, Heatmap or Scene
    """

    def __init__(self, charts: Iterable[Chart | Heatmap | Drawing]) -> None:
        self.charts = list(charts)

    def _panels(self) -> Sequence[Any]:
        return self.charts

    def _figure(self, narrow: bool) -> "Figure":
        from eatheory.book.drawing import draw_charts

        return draw_charts(self.charts, narrow)

    def to_dict(self) -> dict[str, Any]:
        """What ``plot.js`` needs."""
        return {"kind": "panels", "panels": [chart.to_dict() for chart in self.charts]}

    def numbers(self) -> Iterator[Point]:
        """The numbers of each panel in turn."""
        names = _told_apart([chart.title for chart in self.charts], "panel")
        for name, chart in zip(names, self.charts, strict=True):
            yield from (Point(name, *point[1:]) for point in chart.numbers())


def _told_apart(names: Sequence[str], kind: str) -> list[str]:
    """Number each name that is empty or shared.

    Examples
    --------
    >>> _told_apart(["a", "", "b", "b"], "panel")
    ['a', 'panel 2', 'panel 3: b', 'panel 4: b']
    """
    uses = Counter(names)
    return [
        name if name and uses[name] == 1 else f"{kind} {place}: {name}".removesuffix(": ")
        for place, name in enumerate(names, 1)
    ]
