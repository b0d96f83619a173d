"""How a figure reaches its reader: as a PNG in a notebook, and as SVGs on the site."""

import base64
import html
import io
import json
import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from eatheory.book.downloads import as_csv, building_site, download
from eatheory.book.plots import as_text

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

PIXELS_PER_INCH = 96
SIDE_BY_SIDE = 2  # A slide draws up to so many panels afresh, to fill it with large lettering.
ONLY_PANEL = "panel 1"  # For want of a title. pandas would drop the rows of an empty one.
# What pandas or a spreadsheet would take for a number, a date, a truth value or a missing value.
NOT_READ_AS_TEXT = re.compile(
    r"""(?=.*\d)[\W\de]+
    | \s*(true|false|inf|infinity|nan?|none|null|<na>|n/a|1\.\#(ind|qnan)|\#n/?a.*)\s*""",
    re.IGNORECASE | re.VERBOSE,
)


class Point(NamedTuple):
    """One plotted number: a row of a figure's CSV file."""

    panel: str
    series: str
    x_label: str
    x: float | str
    y_label: str
    y: float


class Picture(ABC):
    """Something that draws itself when it is a cell's last expression."""

    def draw(self, narrow: bool = False, *, ax: "Axes | None" = None) -> "Figure":
        """Draw with Matplotlib. No window opens, and no setting changes.

        Parameters
        ----------
        narrow : bool
            Lay the figure out for a phone.
        ax : matplotlib.axes.Axes, optional
            Draw into these axes, in their own style, and not into a new figure. Several panels
            take a list or an array, with axes for each. Type has the sizes in Matplotlib's
            settings, such as ``font.size``, but the words inside a diagram grow with its axes.

        Returns
        -------
        matplotlib.figure.Figure
        """
        try:
            from matplotlib.axes import Axes
        except ModuleNotFoundError as error:
            raise ModuleNotFoundError(
                "drawing needs Matplotlib, which comes with the extra eatheory[notebooks], or by"
                " `pip install matplotlib`. numbers() works without it.",
                name="matplotlib",
            ) from error
        if not isinstance(narrow, bool | np.bool_):
            raise TypeError(f"narrow must be True or False, got {narrow!r}. Give axes as ax=")
        if ax is None:
            return self._figure(narrow)
        panels = self._panels()
        given = np.ravel(np.array(ax, dtype=object))
        if not all(isinstance(axes, Axes) for axes in given):
            raise TypeError(f"ax must be Matplotlib's axes, got {ax!r}")
        if len(given) != len(panels):
            advice = " To draw one alone, use .charts[0].draw(ax=ax)"
            raise ValueError(
                f"ax must hold axes for each of the {len(panels)} panel(s), got {len(given)}."
                + (advice if len(panels) > 1 else "")
            )
        for panel, axes in zip(panels, given, strict=True):
            panel.paint(axes)
        figure: Figure = given[0].figure.figure  # The whole figure, if the axes are in a subfigure.
        return figure

    @abstractmethod
    def _figure(self, narrow: bool) -> "Figure":
        """A new figure in the book's style."""

    @abstractmethod
    def to_dict(self) -> dict[str, Any]:
        """What ``plot.js`` needs, to draw it in a page."""

    def to_json(self) -> str:
        """What ``plot.js`` needs, as JSON."""
        return json.dumps(self.to_dict(), separators=(",", ":"))

    def _panels(self) -> Sequence[Any]:
        """The parts that each ``paint`` one pair of axes."""
        return [self]

    def numbers(self) -> Iterator[Point]:
        """The numbers plotted, as named rows for ``pandas.DataFrame``. A diagram has none."""
        return iter(())

    def to_csv(self, settings: Mapping[str, Any] | None = None) -> str:
        """The numbers plotted, to 12 digits, as CSV. Empty for a diagram.

        A label that would not be read back as text, such as ``010``, gets an apostrophe in front.

        Parameters
        ----------
        settings : mapping, optional
            Further columns, each with its heading and the one value that it has in every row.
        """
        settings = settings or {}
        rows = [[*point, *settings.values()] for point in self.numbers()]
        if not rows:
            return ""
        rows.insert(0, [*Point._fields, *settings])
        return as_csv([_for_csv(v) if isinstance(v, str) else v for v in row] for row in rows)

    def fingerprint(self) -> str:
        """Text that changes when any plotted value does by 0.1%, and not with round-off."""
        from eatheory.book.fingerprint import describe  # A page never needs it.

        return describe(self._panels())

    def bundle(self) -> tuple[dict[str, Any], dict[str, Any]]:
        """A notebook output and its metadata: the image, and the text that nbval compares."""
        figure = self.draw()  # First, since it says what to install.
        from PIL import Image

        # A palette of colours takes a third of the space in git, and twice the pixels stay sharp.
        image = Image.open(io.BytesIO(_save(figure, "png", dpi=2 * PIXELS_PER_INCH)))
        packed = io.BytesIO()
        image.convert("RGB").quantize(128, Image.Quantize.MAXCOVERAGE).save(packed, "png")
        data = {"image/png": base64.b64encode(packed.getvalue()).decode()}
        metadata = {"image/png": {"width": image.width // 2}, "needs_background": "light"}
        return data | {"text/plain": self.fingerprint()}, metadata

    def _ipython_display_(self) -> None:
        from IPython.display import publish_display_data

        if not building_site():
            publish_display_data(*self.bundle())
            return
        for narrow in (False, True):  # The site's stylesheet shows the one that fits.
            svg = _save(self.draw(narrow), "svg", transparent=True, metadata={"Date": None})
            publish_display_data({"image/svg+xml": _shrink(svg.decode())})
        if len(self._panels()) <= SIDE_BY_SIDE:
            described = html.escape(self.to_json(), quote=False)
            publish_display_data({"text/html": f"<template data-picture>{described}</template>"})
        numbers = self.to_csv()
        if numbers:
            download("", numbers)


def _for_csv(label: str) -> str:
    plain = as_text(label)
    return f"'{plain}" if NOT_READ_AS_TEXT.fullmatch(plain) else plain


def _shrink(svg: str) -> str:
    """Drop indentation, and decimals far finer than a pixel."""
    return re.sub(r"(?<![\w.])([1-9]\d*\.\d\d)\d+", r"\1", " ".join(svg.split()))


def _save(figure: "Figure", kind: str, **options: Any) -> bytes:
    import matplotlib

    file = io.BytesIO()
    with matplotlib.rc_context({"svg.hashsalt": "eatheory"}):  # Or each build renames the files.
        figure.savefig(file, format=kind, **options)
    return file.getvalue()
