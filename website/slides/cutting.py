"""Divide a notebook into slides, by the slide type that Jupyter keeps for each cell."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from bs4 import BeautifulSoup
from bs4.filter import SoupStrainer

from website.slides import parts

# A slide's own few words. As a comment they are hidden wherever the chapter is read.
WORDS = re.compile(r"<!--\s*slide\s(.*?)-->", flags=re.S | re.I)
NOTES = re.compile(r"^\**Notes:\**", flags=re.M | re.I)
TITLE = re.compile(r"<h[1-6]>(.*?)</h[1-6]>")
SHOWN = ("slide", "subslide", "fragment", "-", "notes")


@dataclass
class Slide:
    """One slide, as pieces of HTML."""

    title: str = ""
    body: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def add(self, shown: str, later: bool) -> None:
        """Put something on the slide, at once or at a later click. A first heading is the title."""
        if not self.title and (heading := TITLE.search(shown)):
            self.title = heading[1]
            shown = shown.replace(heading[0], "", 1)
        if shown.strip():
            self.body.append(f'<div class="ea-part{" fragment" if later else ""}">{shown}</div>')


def cut(cells: list[dict[str, Any]], page: str, folder: Path) -> list[Slide]:
    """The slides of a notebook's cells. Their outputs are taken from its page of the site."""
    written = [cell for cell in cells if cell["cell_type"] == "markdown"]
    for cell in written:
        _check("".join(cell["source"]), _type(cell))
    if not any(_type(cell) in SHOWN for cell in cells):
        return []
    boxes = BeautifulSoup(page, "html.parser", parse_only=SoupStrainer(id=re.compile("^cell-")))
    chapter = parts.Chapter("\n\n".join("".join(cell["source"]) for cell in written), folder)
    slides: list[Slide] = []
    number = -1  # The page counts only the cells of code.
    for cell in cells:
        number += cell["cell_type"] == "code"
        kind = _type(cell)
        if kind not in SHOWN:
            continue
        if cell["cell_type"] == "code":
            shown = parts.output(boxes.select_one(f"#cell-{number}"))
            pieces = [("", shown) if kind == "notes" else (shown, "")]
        else:
            pieces = [
                (parts.markdown(words, chapter), parts.markdown(notes, chapter))
                for words, notes in _words_and_notes("".join(cell["source"]), kind)
            ]
        for place, (shown, notes) in enumerate(pieces):
            if place or kind in ("slide", "subslide") or not slides:
                slides.append(Slide())
            slides[-1].add(shown, later=kind == "fragment" and not place)
            slides[-1].notes.append(notes)
    return slides


def _type(cell: dict[str, Any]) -> str:
    return str(cell["metadata"].get("slideshow", {}).get("slide_type"))


def _check(source: str, kind: str) -> None:
    """Refuse a slip that would silently lose a slide, or spoil the chapter's own page."""
    where = f"the cell that begins {source[:40]!r}"
    rest = WORDS.sub("", source)
    if re.search(r"<!--\s*slide\s", rest, flags=re.I) or "<!--" in "".join(WORDS.findall(source)):
        raise ValueError(f"{where} has a slide comment with no --> at its end")
    if rest == source:
        return
    if rest.count("-->") > rest.count("<!--"):
        raise ValueError(f"{where} has --> inside a slide comment, which ends it. Write → there")
    if kind not in (*SHOWN, "skip"):
        raise ValueError(f"{where} has a slide comment, so give it a Slide Type, or else Skip")


def _words_and_notes(source: str, kind: str) -> list[tuple[str, str]]:
    """What a cell of Markdown shows, and what is said meanwhile, for each slide that it is on."""
    prose = WORDS.sub("", source)
    pieces = []
    for comment in WORDS.findall(source):
        words, *notes = NOTES.split(comment, maxsplit=1)
        pieces.append((words, notes[0] if notes else prose))
    return pieces or [("", prose) if kind == "notes" else (prose, "")]
