"""How the result of an audit, a probe or a contest shows itself in a notebook."""

from abc import ABC, abstractmethod
from typing import Any


class Charted(ABC):
    """A result that prints as text. As a cell's last expression, it also draws its chart."""

    @abstractmethod
    def chart(self) -> Any:
        """A picture of the result."""

    def _ipython_display_(self) -> None:
        from IPython.display import display

        print(self)
        display(self.chart())
