"""Turn what a cell shows into messages for ``outputs.js``."""

import io
import json
from collections.abc import Callable
from pprint import pformat
from typing import Any

from eatheory._common.charted import Charted
from eatheory.book.picture import Picture
from eatheory.book.sliders import Explorer

# An endless loop that prints must not freeze the page, or the reader could not press Stop.
MOST_CHARACTERS, MOST_WRITES, MOST_DISPLAYS = 200_000, 10_000, 50
ENOUGH = "\n… That is too much output, so the rest is not shown.\n"


class Screen(io.TextIOBase):
    """Where a cell prints and displays. Everything is sent at once, if there is a ``send``."""

    def __init__(self, send: Callable[[str], Any] | None = None) -> None:
        self._send = send or (lambda message: None)
        self._room = 1.0
        self.pictures: list[Any] = []  # Each chart and widget that was shown.

    def write(self, text: str) -> int:
        """Show some printed text."""
        cost = max(len(text) / MOST_CHARACTERS, 1 / MOST_WRITES)
        self._show({"text": text[:MOST_CHARACTERS]}, cost)
        return len(text)

    def display(self, *values: Any) -> None:
        """Show values as a notebook would."""
        for value in values:
            if self._room <= 0:
                return
            if isinstance(value, Explorer):
                self._show(value.to_dict() | {"place": len(self.pictures)})
                self.pictures.append(value)
            elif isinstance(value, Picture):
                self._show({"chart": value.to_json()})
                self.pictures.append(value)
            elif isinstance(value, Charted):
                self.write(f"{value}\n")
                self.display(value.chart())
            elif hasattr(type(value), "_repr_markdown_"):
                self._show({"markdown": value._repr_markdown_()[:MOST_CHARACTERS]})
            elif value is not None:
                self.write(pformat(value, compact=True, sort_dicts=False) + "\n")

    def report(self, news: dict[str, Any]) -> None:
        """Tell of an error, or of which cell is running, however much has been shown before."""
        self._send(json.dumps(news))

    def _show(self, output: dict[str, Any], cost: float = 1 / MOST_DISPLAYS) -> None:
        if self._room > 0:
            self._room -= cost
            self._send(json.dumps(output))
            if self._room <= 0:
                self._send(json.dumps({"text": ENOUGH}))
