"""Keep words fitted to their axes. A caller's layout may resize those after they are drawn in."""

from collections.abc import Callable

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase

from eatheory._common.checks import Floats

Fit = Callable[[Floats], None]  # It is given the axes' width and height, in inches.


def inches(axes: Axes) -> Floats:
    """The width and height of some axes."""
    return np.asarray(np.divide(axes.get_window_extent().size, axes.figure.dpi))


def keep_fitted(axes: Axes, room: Floats, fit: Fit) -> None:
    """Call ``fit`` now, and again whenever the axes are about to be shown at another size."""
    fit(room)
    axes.add_artist(_Fitter(axes, room, fit))


class _Fitter(Artist):
    """Matplotlib asks this to draw itself after the layout, and before the rest of its axes."""

    zorder = -np.inf

    def __init__(self, axes: Axes, room: Floats, fit: Fit) -> None:
        super().__init__()
        self.set_in_layout(False)
        self._watched = axes
        self._room = room
        self._fit = fit

    def draw(self, renderer: RendererBase) -> None:
        room = inches(self._watched)
        if not np.allclose(room, self._room):
            self._room = room
            self._fit(room)
