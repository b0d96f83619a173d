"""The book's exercises, for the tests. They are found, never listed."""

import re
from functools import cache
from typing import NamedTuple

import nbformat
from book_pages import PAGES, code_cells, value_of

from website.driver import ROOT

ASKS = re.compile(r"^(exercise|predict)\(", flags=re.M)
WITH_EXERCISES = [name for name in PAGES if any(map(ASKS.search, code_cells(name)))]


class Asked(NamedTuple):
    cell: int
    part: int
    question: object


def notebook(name):
    return nbformat.read(ROOT / f"{name}.ipynb", as_version=4).cells


@cache
def questions(name):
    codes = code_cells(name)
    return [
        Asked(cell, part, question)
        for cell, code in enumerate(codes)
        if ASKS.search(code)
        for part, question in enumerate(value_of(codes[: cell + 1]).questions)
    ]


def defining(name, function, cells):
    """The first of some cells that defines a function."""
    codes = code_cells(name)
    found = [cell for cell in cells if f"def {function}(" in codes[cell]]
    assert found, f"{name} has no cell that defines {function}"
    return found[0]


def starter_and_solution(name, asked):
    """The numbers of the cell that the reader completes, and of the one that solves it."""
    function, below = asked.question.name, range(asked.cell, len(code_cells(name)))
    starter = defining(name, function, reversed(range(asked.cell)))
    return starter, defining(name, f"{function}_solution", below)
