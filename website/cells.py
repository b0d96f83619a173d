"""Give each page its cells' code, and the reason for each that cannot run in a browser."""

import ast
import json
import re
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.transforms.post_transforms import SphinxPostTransform

from eatheory.book.exercises.widget import STATIC
from eatheory.book.needs import needed

RECORDER = (Path(__file__).parent / "recorder.py").read_text(encoding="utf-8")
RECORD = re.compile(r"<template data-record>(.*)</template>")
PRESENT = {"eatheory", "numpy", "tabulate", "threadpoolctl", *sys.stdlib_module_names}
NAMES = {"scipy": "SciPy", "matplotlib": "Matplotlib"}
LONGEST = 5  # Seconds here. A browser takes several times as long, and a phone longer still.
SLOW = "It would take too long in a browser."


def setup(app: Sphinx) -> None:
    """Connect the cells to Sphinx."""
    app.connect("config-inited", _serve_scripts)
    app.add_post_transform(Cells)
    app.add_css_file("cells.css")
    app.add_css_file("exercise.css")
    app.add_js_file("cells.js", type="module")


def _serve_scripts(app: Sphinx, config: Config) -> None:
    config.html_static_path = [*config.html_static_path, str(STATIC)]


def recorded(notebook: dict[str, Any]) -> dict[str, Any]:
    """The notebook with a hidden cell that starts the recorder, and one that shows its record."""

    def hidden(name: str, tag: str, code: str) -> dict[str, Any]:
        unrun: dict[str, Any] = {"cell_type": "code", "execution_count": None, "outputs": []}
        return unrun | {"id": name, "source": code, "metadata": {"tags": [tag]}}

    start = hidden("recorder", "remove-cell", f"exec({RECORDER + 'install()'!r}, {{}})")
    end = hidden("record", "remove-input", "_recorder.publish()")
    return notebook | {"cells": [start, *notebook["cells"], end]}


def obstacle(cells: Sequence[dict[str, Any]], record: Sequence[dict[str, Any]]) -> str:
    """Why the last of some cells cannot run in a browser. Empty if it can.

    Parameters
    ----------
    cells : sequence of dict
        Code cells, as a notebook stores them.
    record : sequence of dict
        What ``recorder.py`` noted of each.
    """
    trees = [ast.parse("".join(cell["source"])) for cell in cells]
    statements = [*needed(trees), *((len(cells) - 1, node) for node in trees[-1].body)]
    noted = [record[cell][str(node.lineno)] for cell, node in statements]
    if missing := sorted({name for note in noted for name in note["imports"]} - PRESENT):
        return f"It needs {' and '.join(NAMES.get(m, m) for m in missing)}, which the page lacks."
    # A tag stands for the cell's work, and not for the functions and imports beside it.
    working = {n for n, node in statements if any(isinstance(c, ast.Call) for c in _run(node))}
    tagged = any("slow" in cells[n]["metadata"].get("tags", []) for n in working)
    return SLOW if tagged or sum(note["seconds"] for note in noted) > LONGEST else ""


def _run(statement: ast.stmt) -> list[ast.AST]:
    return [] if isinstance(statement, ast.FunctionDef) else list(ast.walk(statement))


class Cells(SphinxPostTransform):
    """Number the cells of a page, and put what ``cells.js`` needs where the record was."""

    default_priority = 101  # After the notebook's outputs are chosen, and its downloads linked.
    formats = ("html",)

    def run(self, **kwargs: Any) -> None:
        """Rewrite the page."""
        if not self.document["source"].endswith(".ipynb"):
            return
        *boxes, last = [
            box
            for box in self.document.findall(nodes.container)
            if box.get("nb_element") == "cell_code"
        ]
        record = json.loads(RECORD.findall(last.astext())[0])
        every = json.loads(Path(self.document["source"]).read_text(encoding="utf-8"))["cells"]
        places = [place for place, cell in enumerate(every, 1) if cell["cell_type"] == "code"]
        code = [every[place - 1] for place in places]
        for box in boxes:
            box["ids"].append(f"cell-{places.index(box['cell_index'])}")
            _join_prediction(box)
        cells = [
            {"code": "".join(cell["source"]), "obstacle": obstacle(code[: number + 1], record)}
            for number, cell in enumerate(code)
        ]
        data = json.dumps(cells, ensure_ascii=False).replace("<", r"\u003c")
        script = f'<script type="application/json" id="ea-cells">{data}</script>'
        last.parent.remove(last)  # It may have fallen inside a fold.
        self.document += nodes.raw("", script, format="html")


def _join_prediction(cell: nodes.container) -> None:
    """Move a prediction's options into the box that asks for it."""
    before = cell.previous_sibling()
    if "&quot;prediction&quot;" in cell.astext() and isinstance(before, nodes.admonition):
        cell.parent.remove(cell)
        before += cell
