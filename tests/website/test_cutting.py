"""From a notebook to its slides, and what each chapter's deck says."""

import json
import re

import pytest
from book_pages import DECKS
from bs4 import BeautifulSoup

from website import staleness
from website.driver import ROOT
from website.slides.cutting import WORDS, cut


def cell(kind, source="", cell_type="markdown"):
    metadata = {} if kind is None else {"slideshow": {"slide_type": kind}}
    return {"cell_type": cell_type, "source": source, "metadata": metadata}


def words(pieces):
    return BeautifulSoup(" ".join(pieces), "html.parser").get_text().split()


def told(cells, page=""):
    return [(slide.title, words(slide.body), words(slide.notes)) for slide in cut(cells, page)]


def test_each_of_jupyters_types_has_its_meaning():
    cells = [
        cell("slide", "## One\n\nfirst"),
        cell("-", "joined"),
        cell("fragment", "later"),
        cell("notes", "spoken"),
        cell("skip", "skipped"),
        cell(None, "unmarked"),
        cell("", "clicked"),  # JupyterLab writes this into any cell that its inspector shows.
        cell("subslide", "second"),
    ]
    assert told(cells) == [("One", ["first", "joined", "later"], ["spoken"]), ("", ["second"], [])]
    assert ["fragment" in part for part in cut(cells, "")[0].body] == [False, False, True]
    assert cut(cells[4:7], "") == []


def test_a_comment_takes_the_place_of_prose_which_is_then_spoken():
    source = "prose\n\n<!-- slide\n## A\nfew\n-->\n\n<!-- slide\n## B\nmore\nNotes: own\n-->"
    assert told([cell("slide", source)]) == [("A", ["few"], ["prose"]), ("B", ["more"], ["own"])]


def test_a_caption_can_title_the_output_above_it():
    page = "".join(
        f'<div id="cell-{n}"><details class="hide"><div class="cell_input"><pre>code</pre></div>'
        f'</details><div class="cell_output"><p>output{n}</p></div></div>'
        for n in range(3)
    )
    cells = [
        cell(None, cell_type="code"),
        cell("slide", cell_type="code"),
        cell("notes", "caption\n\n<!-- slide\n## Title\nline\n-->"),
        cell("notes", cell_type="code"),
    ]
    assert told(cells, page) == [("Title", ["output1", "line"], ["caption", "output2"])]


def test_an_equation_is_taken_from_the_chapter_or_refused():
    chapter = cell(None, "$$\nx < 1 \\tag{2.1}\n$$\n\n$$\ny \\tag{2.1′}\n$$")
    [(_, shown, _)] = told([chapter, cell("slide", "As in Equation 2.1′:\nEquation 2.1")])
    assert "".join(shown) == r"AsinEquation2.1′:\[x<1\tag{2.1}\]"
    with pytest.raises(ValueError, match=r"asks for Equation 2\.2"):
        cut([chapter, cell("slide", "Equation 2.2")], "")


def test_putting_a_figure_on_a_slide_does_not_run_its_chapter_again():
    def checksum(metadata):
        code = cell(None, "x = 1", "code") | {"metadata": metadata}
        return staleness.stamped({"cells": [code]})["cells"][-1]["source"]

    assert checksum({}) == checksum({"slideshow": {"slide_type": "slide"}}) != checksum({"a": 1})


def numbers(text):
    return {n for n in re.findall(r"\d+(?:[.,]\d+)*", text.replace("{,}", ",")) if len(n) > 1}


@pytest.mark.parametrize("name", DECKS)
def test_a_deck_has_no_number_that_its_chapter_lacks(name):
    cells = json.loads((ROOT / "chapters" / f"{name}.ipynb").read_bytes())["cells"]
    source = "\n".join("".join(cell["source"]) for cell in cells)
    chapter = [WORDS.sub("", source)]
    for output in (output for cell in cells for output in cell.get("outputs", [])):
        data = output.get("data", {})
        chapter.append(
            "".join(output.get("text") or data.get("text/markdown") or data["text/plain"])
        )
    assert numbers("\n".join(WORDS.findall(source))) - numbers("\n".join(chapter)) == set()
