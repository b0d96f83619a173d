"""List the book's questions and editable cells, for the page of a reader's progress."""

import json
from typing import Any

from bs4 import BeautifulSoup, Tag
from sphinx.application import Sphinx

from website.gathered import gather

Json = dict[str, Any]


def setup(app: Sphinx) -> None:
    """Connect the list to Sphinx."""
    gather(app, "progress.json", _chapters)


def _chapters(page: str, body: str) -> list[Json]:
    """Only a notebook has cells."""
    return [listed(page, body)] if 'id="ea-cells"' in body else []


def listed(page: str, body: str) -> Json:
    """A built page's ``title``, and its ``cells`` and ``questions`` in order."""
    # A question is stored under its words, so even their spaces must be as a browser has them.
    soup = BeautifulSoup(body, "html.parser", preserve_whitespace_tags={"form"})
    for part in soup.select(".headerlink"):
        part.decompose()
    boxes = {box["id"]: box for box in soup.find_all("div", id=True)}
    cells = []
    for number, cell in enumerate(json.loads(soup.select("#ea-cells")[0].get_text())):
        box = boxes.get(f"cell-{number}")
        if box and box.find(class_="cell_input") and not cell["obstacle"]:
            heading = _heading(box).get_text()
            cells.append({"code": cell["code"], "anchor": box["id"], "heading": heading})
    questions = [_question(form) for form in soup.select(".ea-question")]
    title = soup.select("h1")[0].get_text()
    return {"page": page, "title": title, "cells": cells, "questions": questions}


def _heading(part: Tag) -> Tag:
    return part.find_all_previous(["h1", "h2", "h3"], limit=1)[0]


def _question(form: Tag) -> Json:
    rules = json.loads(str(form["data-rules"]))
    heading = _heading(form)
    return {key: rules[key] for key in ("kind", "answer") if key in rules} | {
        "words": form.get_text(),
        "label": form.select("legend, span")[0].get_text(),
        "options": [option.get_text() for option in form.select("fieldset label")],
        "anchor": heading.find_parents("section", limit=1)[0]["id"],
        "heading": heading.get_text(),
    }
