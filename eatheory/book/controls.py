"""A widget's controls, their settings, and the answer to one setting.

A control is a list of stops and a starting value. A new kind needs a subclass, a row of
ipywidgets in ``widget.py``, and a row of HTML in the site's ``controls.js``.
"""

import json
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from dataclasses import KW_ONLY, dataclass
from fractions import Fraction
from functools import cached_property
from itertools import product
from typing import Any

from eatheory._common import checks, limits
from eatheory.book.picture import Picture
from eatheory.book.plots import as_html

Setting = dict[str, Any]  # A value for each of the function's arguments.

STORED_STOPS = 200  # Of each control, so that a fine one cannot make a page heavy.


class Control(ABC):
    """What sets one argument of a widget's function."""

    label: str
    value: Any
    at_most: str | None = None

    @property
    @abstractmethod
    def stops(self) -> list[Any]:
        """The values that it steps through, in order."""

    @property
    def start(self) -> Any:
        """The stop at which it starts."""
        return self.value

    @property
    def printed(self) -> Any:
        """The stop that print shows."""
        return self.start

    def to_dict(self) -> dict[str, Any]:
        """What ``controls.js`` needs. The ``kind`` that a subclass adds picks its row there."""
        return {
            "label": as_html(self.label),
            "stops": self.stops,
            "start": self.start,
            "printed": self.printed,
            "atMost": self.at_most,
        }


@dataclass(frozen=True)
class Slider(Control):
    """A number, which can be dragged from stop to stop, or typed.

    Parameters
    ----------
    label : str
        Its name and symbol, such as ``"homogeneity $P_{eq}$"``.
    low, high : float
        Its range.
    value : float
        Where it starts.
    step : float
        The distance between its stops. If this and ``low`` are ints, so are its values.
        Otherwise a typed value may lie between stops, except in a grid.
    at_most : str, optional
        The argument of another slider, which this one cannot pass.

    Examples
    --------
    >>> Slider("rate $μ$", 0, 0.3, value=0.1, step=0.1).stops
    [0.0, 0.1, 0.2, 0.3]
    """

    label: str
    low: float
    high: float
    _: KW_ONLY
    value: float
    step: float = 1
    at_most: str | None = None

    def __post_init__(self) -> None:
        checks.finite(f"slider {self.label!r}", [self.low, self.high, self.value, self.step])
        if not (self.step > 0 and self.low < self.high):
            raise ValueError(f"slider {self.label!r} needs low < high and step > 0, got {self}")
        limits.limit("stops on a slider", int((self.high - self.low) / self.step), 10**5)
        if not {round(self.value, 12), round(self.high, 12)} <= set(self.stops):
            raise ValueError(f"value and high must be whole steps from low, in range: {self}")

    @cached_property
    def stops(self) -> list[float]:
        """The values that it steps through, in order."""
        steps = round((self.high - self.low) / self.step)
        return [round(self.low + i * self.step, 12) for i in range(steps + 1)]

    @property
    def start(self) -> float:
        """The stop at which it starts."""
        return self.stops[self.stop_at(self.value)]

    @property
    def whole(self) -> bool:
        """Whether its values are ints."""
        return isinstance(self.stops[0], int)

    def stop_at(self, value: float) -> int:
        """The number of the stop nearest to a value."""
        return round((value - self.low) / self.step)

    def read(self, text: str) -> float:
        """The value that a reader typed.

        Examples
        --------
        >>> rate = Slider("rate", 0, 1, value=0, step=0.1)
        >>> rate.read("1/8"), rate.read("0,125")
        (0.125, 0.125)
        """
        try:
            above, *below = (Fraction(part) for part in text.replace(",", ".").split("/", 1))
            value = float(above / below[0] if below else above)
        except (ValueError, ArithmeticError):
            value = float("nan")
        if not self.stops[0] <= value <= self.stops[-1]:
            raise ValueError(f"Type a number from {self.low:g} to {self.high:g}.")
        return self.stops[self.stop_at(value)] if self.whole else value

    def to_dict(self) -> dict[str, Any]:
        """What ``controls.js`` needs."""
        return super().to_dict() | {"kind": "slider", "whole": self.whole}


@dataclass(frozen=True)
class Controlled:
    """A function, and a control for each argument that is to vary."""

    function: Callable[..., Picture]
    controls: Mapping[str, Control]
    grid: bool
    name: str = ""  # For its address on the site.

    def __post_init__(self) -> None:
        for name, control in self.controls.items():
            if control.at_most is None:
                continue
            other = self.controls.get(control.at_most)
            if other is None or other.at_most:
                raise ValueError(f"{name}'s at_most must name a slider that has none of its own")
            reached = {stop for stop in other.stops if stop < control.stops[-1]}
            if control.start > other.start or not reached <= set(control.stops):
                raise ValueError(
                    f"{name} must start at or below {control.at_most}, and share its stops"
                )

    @property
    def start(self) -> Setting:
        """The setting at which the widget starts."""
        return {name: control.start for name, control in self.controls.items()}

    def still(self) -> Picture:
        """The picture for print, and for wherever the widget cannot run."""
        return self.function(**{name: control.printed for name, control in self.controls.items()})

    def to_dict(self) -> dict[str, Any]:
        """What ``explorer.js`` needs to show the widget at its start."""
        controls = [{"name": name} | control.to_dict() for name, control in self.controls.items()]
        return {"controls": controls, "still": self.function(**self.start).to_json()}

    def to_csv(self, setting: Setting) -> str:
        """The numbers plotted at a setting, with a further column for each control."""
        columns = {f"setting: {c.label}": setting[name] for name, c in self.controls.items()}
        return self.function(**setting).to_csv(columns)

    def settle(self, wanted: Setting) -> Setting:
        """A setting, after each control has been held to its ``at_most``."""
        return {
            name: min(wanted[name], wanted[c.at_most]) if c.at_most else wanted[name]
            for name, c in self.controls.items()
        }

    def stored(self) -> list[Setting]:
        """The settings that need no Python on the site: all, or all one move from the start."""
        settled = map(self.settle, self._every() if self.grid else self._first_moves())
        return list({tuple(setting.values()): setting for setting in settled}.values())

    def _every(self) -> Iterator[Setting]:
        for values in product(*(control.stops for control in self.controls.values())):
            yield dict(zip(self.controls, values, strict=True))

    def _first_moves(self) -> Iterator[Setting]:
        for name, control in self.controls.items():
            first = max(control.stops.index(control.start) - STORED_STOPS // 2, 0)
            for value in control.stops[first : first + STORED_STOPS]:
                yield self.start | {name: value}


def answer(function: Callable[..., Picture], values: Mapping[str, Any]) -> str:
    """The picture as JSON, or the reason why a model refuses these values."""
    try:
        return function(**values).to_json()
    except (ValueError, ArithmeticError) as refusal:
        return json.dumps({"refused": str(refusal)})
