"""Describe a widget once: a function that returns a picture, and a control for each argument."""

from collections.abc import Callable
from inspect import signature
from math import prod

from eatheory._common import limits
from eatheory.book.choices import ByName, Options
from eatheory.book.controls import Control, Controlled, Slider
from eatheory.book.picture import Picture

__all__ = ["Explorer", "Slider", "explore"]

SMALL_GRID = 150
MAX_GRID = 2_000


class Explorer(Controlled):
    """A function and its controls. As a cell's last expression, it shows them live."""

    def _ipython_display_(self) -> None:
        from eatheory.book.widget import show

        show(self)


def explore(
    function: Callable[..., Picture], *, grid: bool = False, **controls: Control
) -> Explorer:
    """Put a function under sliders, in a notebook and on the site.

    Parameters
    ----------
    function : callable
        Returns a :class:`Chart`, a :class:`Heatmap`, a :class:`Scene` or :class:`Panels`. On the
        site it runs in the browser, so it must be written with ``def`` and use only NumPy,
        ``eatheory`` and the notebook's own functions and values.
    grid : bool
        For a slow function: compute every setting when the site is built, instead. That is done
        anyway for up to 150 settings, unless a slider takes values between its stops.
    **controls : Slider, Stepper, Switch or Options
        One for each of the function's arguments that is to vary.

    Returns
    -------
    Explorer
    """
    signature(function).bind(**controls)
    settings = prod(len(c.stops) for c in controls.values())
    between = any(isinstance(c, Slider) and not c.whole for c in controls.values())
    # So few pictures weigh far less than the Python that would draw them.
    grid = grid or (settings <= SMALL_GRID and not between)
    if grid:
        limits.limit("settings in a grid", settings, MAX_GRID)
    title = getattr(function, "__name__", "")
    options = {name: c.values for name, c in controls.items() if isinstance(c, Options)}
    if options:
        function = ByName(function, options)
    return Explorer(function, controls, grid, title)
