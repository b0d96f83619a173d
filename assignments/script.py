"""Turn an assignment's script into an nbgrader source notebook.

A script is a list of cells, each opened by a line ``# %% KIND``:

========  ===================================================================================
text      Markdown, written as comments. A heading ``### Task 1.2: … (3 points)`` opens a task.
given     Code that the student runs and may not change.
answer    A function whose body lies between ``# BEGIN SOLUTION`` and ``# END SOLUTION``.
check     The task's check, which carries its points.
written   The marking guide of a written answer, which carries the task's points.
========  ===================================================================================

Wherever ``drawn.NAME`` appears, the notebook has that number from `assignments.draws`.
"""

import re
from pathlib import Path

from nbformat import NotebookNode

from assignments import authoring, draws, notebooks
from assignments.notebooks import as_notebook, plain_cell
from eatheory import version

HERE = Path(__file__).parent
_KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
_REMEDY = (
    "Install the package in this week's folder, as its README.md says, and restart the kernel. "
    "On the course's site, reload the page while you hold Shift."
)


def build(assignment: str, seed: str) -> NotebookNode:
    """The notebook with its solutions, hidden checks and marking guides."""
    script = (HERE / "sources" / f"{assignment}.py").read_text(encoding="utf-8")
    # In a notebook the numbers are written out.
    script = re.sub(r"^drawn = .*\n\n?", "", script, flags=re.M)
    drawn = draws.numbers(assignment, seed)
    script = re.sub(r"\bdrawn\.(\w+)", lambda match: str(getattr(drawn, match[1])), script)
    return _notebook(assignment, script)


def example(assignment: str, number: int) -> NotebookNode:
    """The small notebook from which a teacher's own week starts."""
    script = (HERE / "sources" / "example.py").read_text(encoding="utf-8")
    return _notebook(assignment, re.sub(r"(Week |Task |check_)7", rf"\g<1>{number}", script))


def _notebook(assignment: str, script: str) -> NotebookNode:
    # The checks are a file beside the notebook.
    script = re.sub(r"from assignments import checks.*", "import checks", script)
    script = script.replace("# %% given\n", f"# %% given\n{version.guard(_REMEDY)}\n\n", 1)
    _, *parts = re.split(r"^# %% (\w+)\n", script, flags=re.M)
    cells = []
    task = ""
    points = 0
    for index, (kind, source) in enumerate(zip(parts[::2], parts[1::2], strict=True)):
        if kind in ("text", "written"):
            source = re.sub(r"^# ?", "", source, flags=re.M)
        if heading := authoring.HEADING.search(source):
            task = heading[1].replace(".", "-")
            points = int(heading[2])
        label = f"{assignment}-{index}" if kind in ("text", "given") else task
        cells.append(_cell(kind, f"{kind}-{label}", source.strip(), points))

    total = notebooks.points(cells)
    rules = (HERE / "files" / "rules.md").read_text(encoding="utf-8")
    cells[0]["source"] += f"\n\n**Points.** {total:g}.\n\n{rules.strip()}"
    notebook = {"nbformat": 4, "nbformat_minor": 5, "metadata": {"kernelspec": _KERNEL}}
    return as_notebook(notebook | {"cells": cells})


def _cell(kind: str, name: str, source: str, points: int) -> NotebookNode:
    if kind == "written":
        source = f"BEGIN SOLUTION\n\n{source}\n\nEND SOLUTION"
    cell = plain_cell("markdown" if kind in ("text", "written") else "code", name, source)
    authoring.label(cell, kind, name, points)
    return cell
