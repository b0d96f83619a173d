"""What a chapter owes a reader who has only its page."""

import json
import re

import nbformat
import pytest
from book_pages import code_cells
from mechanism import count
from nbformat.v4 import new_code_cell, new_markdown_cell

from website.driver import ROOT
from website.numbered import mentions, shown

PATHS = sorted(ROOT.glob("chapters/*.ipynb"))
CHAPTERS = [path for path in PATHS if re.match(r"\d|gafo", path.name)]
ESSAYS = ("14_conclusions", "20_since_1998")  # They set no exercises.


def markdown(path):
    """A chapter's prose, with the sentences that its cells compute."""
    cells = nbformat.read(path, as_version=4).cells
    outputs = [output.get("data", {}) for cell in cells for output in cell.get("outputs", [])]
    written = [cell.source for cell in cells if cell.cell_type == "markdown"]
    return "\n".join(written + [data.get("text/markdown", "") for data in outputs])


@pytest.fixture(scope="module")
def everything_shown():
    return set().union(*(shown(markdown(path)) for path in PATHS))


@pytest.mark.parametrize("path", CHAPTERS, ids=lambda path: path.stem)
def test_whatever_is_cited_by_number_is_shown(path, everything_shown):
    cited = {name for name, _, _ in mentions(" ".join(markdown(path).split()))}
    # A bare number, as in "Equation 3", is the paper's, and is explained where it is used.
    assert {name for name in cited if re.search(r"\d[.A-Z]", name)} - everything_shown == set()


@pytest.mark.parametrize(
    "path", [p for p in CHAPTERS if p.stem not in ESSAYS], ids=lambda p: p.stem
)
def test_three_exercises_check_themselves(path):
    assert (
        sum(bool(re.search(r"(?m)^exercise\(", c)) for c in code_cells(f"chapters/{path.stem}"))
        >= 3
    )


def test_a_list_of_numbers_is_read_one_by_one():
    text = "Equations 2.7, 2.8 and 3.10 give Figure 2A and 4 more, as GAFO Table 8."
    assert [(name, text[start:end]) for name, start, end in mentions(text)] == [
        ("Equation 2.7", "Equations 2.7"),
        ("Equation 2.8", "2.8"),
        ("Equation 3.10", "3.10"),
        ("Figure 2A", "Figure 2A"),
        ("GAFO Table 8", "GAFO Table 8"),
    ]


def test_the_measure_of_mechanism_counts_only_what_is_seen():
    cells = [
        new_markdown_cell("# Two words\n\n$$ x = y $$"),
        new_code_cell("import numpy\nx = 1"),
        new_code_cell("def draw():\n    return Chart()", metadata={"tags": ["hide-input"]}),
        new_code_cell("draw()"),
        new_code_cell("# Why.\ny = 2\n\nprint(y)"),
        new_markdown_cell("#### Solution"),
        new_code_cell("z = 3"),
    ]
    assert count(json.dumps({"cells": cells}).encode()) == (3, 5, 2)
