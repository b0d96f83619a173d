"""What the tests of the course share: students' notebooks, and the teacher's commands."""

import csv
import io
import json
import os
import re
import shutil
import zipfile
from pathlib import Path

from assignments import notebooks
from assignments.cli import main
from assignments.course import notebook_path

REPOSITORY = Path(__file__).parent.parent
AWKWARD = """é 'a' "b" $(c) $d `e` [f] 50%41?#;"""
WEEK = "week4_waiting"
CODE_POINTS = 19
BOOK = "https://example.org/book/"


def copied(course, folder):
    """A copy of a course. Its wheels are most of its size and never change, so they are linked."""

    def copy(source, target):
        (os.link if source.endswith(".whl") else shutil.copy)(source, target)

    return shutil.copytree(course, folder, copy_function=copy)


def edit_source(root, change, week=WEEK):
    source = notebooks.source(root, week)
    change(source)
    notebooks.write(source, notebook_path(root, "source", week))


def work(root, week=WEEK, solved=True, written=None):
    """The hand-out as a student would fill it in."""
    notebook = notebooks.read(notebook_path(root, "release", week))
    for each, full in zip(notebook.cells, notebooks.source(root, week).cells, strict=True):
        if solved and notebooks.kind_of(each) == "answer":
            each.source = re.sub(r" *# (BEGIN|END) SOLUTION\n?", "", full.source)
        if written and notebooks.kind_of(each) == "written":
            each.source = written
    return notebook


def cell(notebook, name):
    return next(each for each in notebook.cells if each.id == name)


def changed(notebook, name, old, new):
    assert old in cell(notebook, name).source
    cell(notebook, name).source = cell(notebook, name).source.replace(old, new)
    return notebook


def with_body(notebook, code):
    """The notebook, with a line of code at the start of its answer to task 4.3."""
    return changed(notebook, "answer-4-3", "    outside =", f"    {code}\n    outside =")


def transposed(notebook):
    return changed(notebook, "answer-4-2", "return matrix", "return matrix.T")


def added(notebook, source, before=None, kind="code"):
    """The notebook with a new cell, above the one named or else at the end."""
    at = notebook.cells.index(cell(notebook, before)) if before else len(notebook.cells)
    notebook.cells.insert(at, notebooks.plain_cell(kind, f"new{len(notebook.cells)}", source))
    return notebook


def stripped(notebook):
    for each in notebook.cells:
        each.metadata = {}
        del each["id"]
    return notebook | {"metadata": {}, "nbformat_minor": 2}


def encoded(content):
    return content if isinstance(content, bytes) else json.dumps(content).encode()


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, encoded(data))
    return content.getvalue()


def hand_in(root, student, content, week=WEEK, name=None):
    path = root / "submitted" / student / week / (name or f"{week}.ipynb")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(encoded(content))
    return path


def run(*arguments):
    return main([str(argument) for argument in arguments])


def table(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def grades(root, week=WEEK):
    """Each student's row of a new report."""
    assert run("report", root) in (0, 1)
    return {row["student"]: row for row in table(root / "grades.csv") if row["assignment"] == week}


def standing(root, student="ann"):
    row = grades(root)[student]
    return row["status"], row["total"]


def page(root, student, week=WEEK):
    return root / "feedback" / student / week / f"{week}.html"
