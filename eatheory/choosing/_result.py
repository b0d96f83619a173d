"""How a result shows itself: a few sentences, a table and a chart."""

import textwrap
from abc import abstractmethod

from eatheory._common.charted import Charted


class Result(Charted):
    """It prints as sentences and a table."""

    @abstractmethod
    def _sentences(self) -> list[str]: ...

    @abstractmethod
    def _table(self) -> list[list[str]]:
        """The headings, and then the rows."""

    def __repr__(self) -> str:
        rows = self._table()
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
        return "\n".join([textwrap.fill(" ".join(self._sentences()), 80), "", *lines])
