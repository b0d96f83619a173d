"""What an audit found."""

import textwrap
from dataclasses import dataclass
from typing import Any

from eatheory._common.charted import Charted


@dataclass(frozen=True, repr=False)
class Report(Charted):
    """What an audit found. It prints as a few sentences, and in a notebook it also draws a chart.

    Attributes
    ----------
    operator : Recombination, Flips, float or None
        The expected operator if it fits, or else the simplest that does. A mutation may be a rate.
        None if nothing fits, which need not be a fault.
    faults : list of str
        What is wrong, and where. Empty if nothing was found.
    calls : int
        How many times the function was called.
    resolution : float
        A chance that is out by this much is caught 19 times in 20. A small chance needs less.
    """

    operator: Any
    faults: list[str]
    calls: int
    resolution: float
    _verdict: str
    _printed: bool
    _axes: tuple[str, str]
    _curves: dict[str, Any]

    def __repr__(self) -> str:
        found = [f"- {fault}" for fault in self.faults] or ["No fault was found."]
        power = f"In {self.calls:,} calls, a chance out by {self.resolution:.2g} would show."
        lines = [self._verdict, *found, power]
        if self._printed:
            lines.append("What the function printed after its first call was left out.")
        return "\n".join(
            textwrap.fill(line, 88, subsequent_indent="  " * (line[0] == "-")) for line in lines
        )

    def chart(self) -> Any:
        """What was measured, beside the model."""
        from eatheory.book import Chart, dots

        (_, measured), (name, model) = self._curves.items()
        return Chart(range(len(model)), {name: model, dots("measured"): measured}, *self._axes)
