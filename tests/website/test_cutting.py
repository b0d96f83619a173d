"""From a notebook to its slides, and what each chapter's deck says."""

import json
import re

import pytest
from book_pages import DECKS
from bs4 import BeautifulSoup

from eatheory.book import Choice, Number, exercise
from website import staleness
from website.driver import ROOT
from website.slides.cutting import WORDS, cut


def cell(kind, source="", cell_type="markdown"):
    metadata = {} if kind is None else {"slideshow": {"slide_type": kind}}
    return {"cell_type": cell_type, "source": source, "metadata": metadata}


def words(pieces):
    return BeautifulSoup(" ".join(pieces), "html.parser").get_text().split()


def told(cells, page=""):
    return [
        (slide.title, words(slide.body), words(slide.notes)) for slide in cut(cells, page, ROOT)
    ]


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
    assert ["fragment" in part for part in cut(cells, "", ROOT)[0].body] == [False, False, True]
    assert cut(cells[4:7], "", ROOT) == []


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
    [(_, shown, _)] = told([chapter, cell("slide", "As in Equation 2.1′:\nEquation 2.1 ")])
    assert "".join(shown) == r"AsinEquation2.1′:\[x<1\tag{2.1}\]"
    with pytest.raises(ValueError, match=r"asks for Equation 2\.2"):
        cut([chapter, cell("slide", "Equation 2.2")], "", ROOT)


@pytest.mark.parametrize(
    ("kind", "source", "reason"),
    [
        (None, "<!-- slide\nwords", "no --> at its end"),
        ("slide", "<!-- Slide\none\n\n<!-- slide\ntwo\n-->", "no --> at its end"),
        ("slide", "<!-- slide\nparent --> child\n-->", "--> inside"),
        ("", "<!-- slide\nwords\n-->", "give it a Slide Type"),
        ("slide", "![a picture](none.png)", "none.png must be a file"),
    ],
)
def test_a_slip_that_would_lose_words_is_refused(kind, source, reason):
    with pytest.raises(ValueError, match=reason):
        cut([cell(kind, source)], "", ROOT)


def test_a_picture_goes_into_the_deck_itself(tmp_path):
    (tmp_path / "my own.png").write_bytes(b"abc")
    [slide] = cut([cell("slide", "![mine](<my own.png>)")], "", tmp_path)
    assert 'src="data:image/png;base64,YWJj"' in slide.body[0]


def test_an_exercise_shows_each_question_and_no_dead_control():
    forms = exercise(Number("Many?", 3), Choice("Even?", False)).to_html()
    page = f'<div id="cell-0"><div class="cell_output">{forms}</div></div>'
    [slide] = cut([cell("slide", cell_type="code")], page, ROOT)
    shown = BeautifulSoup(slide.body[0], "html.parser")
    assert list(shown.stripped_strings) == ["Many?", "Even?", "Yes", "No"]
    assert [option.text for option in shown.select(".ea-right")] == ["No"]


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
