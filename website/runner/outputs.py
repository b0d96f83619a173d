"""Turn what a cell shows into messages for ``outputs.js``."""

import io
import json
from collections.abc import Callable
from pprint import pformat
from typing import Any

from eatheory.book import portable
from eatheory.book.charts import Drawable
from eatheory.book.picture import Picture
from eatheory.book.sliders import Explorer

# An endless loop that prints must not freeze the page, or the reader could not press Stop.
MOST_CHARACTERS, MOST_WRITES, MOST_DISPLAYS = 200_000, 10_000, 50
ENOUGH = "\n… That is too much output, so the rest is not shown.\n"


class Screen(io.TextIOBase):
    """Where a cell prints and displays. Everything is sent to the page at once."""

    def __init__(self, send: Callable[[str], Any]) -> None:
        self._send, self._room = send, 1.0

    def write(self, text: str) -> int:
        """Show some printed text."""
        cost = max(len(text) / MOST_CHARACTERS, 1 / MOST_WRITES)
        self._show({"text": text[:MOST_CHARACTERS]}, cost)
        return len(text)

    def display(self, *values: Any) -> None:
        """Show values as a notebook would."""
        for value in values:
            if isinstance(value, Explorer):
                self._show(value.to_dict() | {"program": portable.pack(value.function)})
            elif isinstance(value, Drawable):
                self._show({"chart": value.to_json()})
            elif isinstance(value, Picture):
                self.write("Only Matplotlib can draw this diagram, and the page lacks it.\n")
            elif hasattr(type(value), "_repr_markdown_"):
                self._show({"markdown": value._repr_markdown_()[:MOST_CHARACTERS]})
            elif value is not None:
                self.write(pformat(value, compact=True, sort_dicts=False) + "\n")

    def _show(self, output: dict[str, Any], cost: float = 1 / MOST_DISPLAYS) -> None:
        if self._room > 0:
            self._room -= cost
            self._send(json.dumps(output))
            if self._room <= 0:
                self._send(json.dumps({"text": ENOUGH}))
