"""Controls other than the plain slider: steps through time, a switch, and a set of options."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from eatheory.book.controls import Control, Slider
from eatheory.book.picture import Picture
from eatheory.book.plots import as_html


@dataclass(frozen=True, kw_only=True)
class Stepper(Slider):
    """A whole number, such as the generation, with buttons to go back, play and go forward.

    Parameters
    ----------
    label : str
    low, high : int
        Its range.
    value : int, optional
        Where it starts. By default, at ``low``.
    step : int
        How far one step goes.
    still : int, optional
        The step that print shows. By default, the one at which it starts.
    autoplay : bool
        Play when first seen, unless the reader's system asks for reduced motion.
    pace : float
        Seconds from one step to the next while it plays.

    Examples
    --------
    >>> generation = Stepper("generation", 0, 3, still=2)
    >>> generation.stops, generation.start, generation.printed
    ([0, 1, 2, 3], 0, 2)
    """

    value: Any = None
    still: int | None = None
    autoplay: bool = False
    pace: float = 0.25

    def __post_init__(self) -> None:
        if self.value is None:
            object.__setattr__(self, "value", self.low)
        super().__post_init__()
        if not self.whole or self.at_most or not self.pace > 0:
            raise ValueError(f"a stepper needs whole numbers, a pace and no at_most, got {self}")
        if self.printed not in self.stops:
            raise ValueError(f"still must be one of the steps of {self.label!r}, got {self.still}")

    @property
    def printed(self) -> float:
        """The stop that print shows."""
        return self.start if self.still is None else self.still

    def to_dict(self) -> dict[str, Any]:
        """What ``controls.js`` needs."""
        return super().to_dict() | {"kind": "stepper", "autoplay": self.autoplay, "pace": self.pace}


@dataclass(frozen=True)
class Switch(Control):
    """True or False.

    Parameters
    ----------
    label : str
        What it turns on.
    value : bool
        Whether it starts on.
    """

    label: str
    value: bool = True

    def __post_init__(self) -> None:
        if not isinstance(self.value, bool):
            raise TypeError(f"switch {self.label!r} must start True or False, got {self.value!r}")

    @property
    def stops(self) -> list[bool]:
        """Off, and on."""
        return [False, True]

    def to_dict(self) -> dict[str, Any]:
        """What ``controls.js`` needs."""
        return super().to_dict() | {"kind": "switch"}


class Options(Control):
    """One of a few values. The reader sees its name, and the function gets the value itself.

    Parameters
    ----------
    label : str
    values : mapping or iterable
        From each name to its value. Or only the values, such as operators, named as they print.
    value : optional
        The value at which it starts, or that value's name. By default, the first.

    Examples
    --------
    >>> Options("peaks", {"one": 1, "two": 2}, value=2).start
    'two'
    """

    def __init__(
        self, label: str, values: Mapping[str, Any] | Iterable[Any], *, value: Any = ...
    ) -> None:
        pairs = list(values.items() if isinstance(values, Mapping) else ((v, v) for v in values))
        self.label = label
        self.values = {str(name): option for name, option in pairs}
        if len(self.values) < max(len(pairs), 2):
            raise ValueError(f"options {label!r} need two or more values with different names")
        starts = [
            name
            for name, option in self.values.items()
            if value is ... or value is option or repr(value) in (repr(name), repr(option))
        ]
        if not starts:
            raise ValueError(f"options {label!r} must start at one of {self.stops}, got {value!r}")
        self.value = starts[0]

    @property
    def stops(self) -> list[str]:
        """The names. They stand for the values in a setting, which travels as JSON."""
        return list(self.values)

    def to_dict(self) -> dict[str, Any]:
        """What ``controls.js`` needs."""
        return super().to_dict() | {"kind": "options", "names": list(map(as_html, self.values))}


@dataclass(frozen=True)
class ByName:
    """A function, made to take the names of its options in place of their values."""

    function: Callable[..., Picture]
    options: Mapping[str, Mapping[str, Any]]

    def __call__(self, **setting: Any) -> Picture:
        """The picture at a setting."""
        chosen = {name: values[setting[name]] for name, values in self.options.items()}
        return self.function(**setting | chosen)
