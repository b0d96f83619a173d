"""Bring a course's folder up to date, with every grade and mark as it was, and refuse a later one.

Version 1 had no file `version.json`. Its fingerprints left out checks.py, it kept no history of
marks, and its graded notebooks ran beside the hidden checks. Version 2 needs no change. It did not
name its package, and its programs know nothing of grades by hand or of students who have left.
"""

import hashlib
from pathlib import Path
from typing import Any

from nbformat import NotebookNode
from packaging.version import Version

from assignments import course, notebooks
from assignments.course import CourseError, notebook_path
from assignments.grading.history import History
from assignments.grading.records import Record, Records, teachers_files
from assignments.notebooks import kind_of, name_of
from eatheory import __version__

VERSION = 3
_STAMP = {"version": VERSION, "package": __version__}


def stamp(root: Path) -> None:
    """Say that a folder is of this version, and that no older package may work on it."""
    course.save_json(root / "version.json", _STAMP)


def run(root: Path) -> None:
    """Upgrade a course, if it needs it. An interrupted upgrade goes on where it stopped."""
    found: dict[str, Any] = {"version": 1, "package": "0.1.0"}
    found |= course.load_json(root / "version.json")
    if found == _STAMP:
        return
    if found["version"] > VERSION or Version(found["package"]) > Version(__version__):
        raise CourseError(
            f"{root} was used with eatheory {found['package']}, and this is {__version__}. "
            "Update this clone."
        )
    with course.locked(root), course.gradebook(root) as book:
        for assignment in course.select(root, None):
            for path in (root / "records" / assignment).glob("*.json"):
                if "doubts" not in (old := course.load_json(path)):
                    _upgrade(Records(root, assignment), book, path.stem, Record(**old))
        stamp(root)


def _upgrade(records: Records, book: Any, student: str, record: Record) -> None:
    root, assignment = records.root, records.assignment
    path = notebook_path(root, "autograded", assignment, student)
    holds = False
    if path.exists():
        notebook = notebooks.read(path)
        found = book.find_submission_notebook(assignment, assignment, student)
        scores = {grade.name: grade.auto_score for grade in found.grades}
        History(root, assignment, student).move_to(notebooks.tasks(notebook), scores, book, found)
        holds = _holds(records, book, student, record, notebook)
        _make_safe(notebook)
        notebooks.write(notebook, path)
    if holds or not record.graded:
        record.fingerprint = records.fingerprint(student)
    if any("ran out of time" in note for note in record.notes):
        record.outran = course.load_config(root).Execute.timeout
    records.put(student, record)


def _holds(records: Records, book: Any, student: str, record: Record, ran: NotebookNode) -> bool:
    """Whether the work, the checks and checks.py are all as they were when it was graded."""
    root, assignment = records.root, records.assignment
    cells = book.find_notebook(assignment, assignment).source_cells
    digest = hashlib.sha256(" ".join(sorted(cell.checksum for cell in cells)).encode())
    for name, content in course.contents(records.folder(student)).items():
        digest.update(ascii(name.name).encode() + content)
    then, now = (
        {name_of(cell): cell.source for cell in each.cells if kind_of(cell) == "check"}
        for each in (ran, records.source)
    )
    used = course.contents(root / "autograded" / student / assignment)
    name = Path("checks.py")
    same_file = used.get(name) == teachers_files(root, assignment).get(name)
    return digest.hexdigest() == record.fingerprint and then == now and same_file


def _make_safe(notebook: NotebookNode) -> None:
    """Drop the outputs that may quote a hidden check or hold HTML, and defuse students' prose."""
    notebooks.defuse_prose(notebook)
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            data = output.get("data", {})
            for kind in data.keys() - {"text/plain", "image/png"}:
                del data[kind]
        if cell.cell_type == "code":
            cell.outputs = [out for out in cell.outputs if "HIDDEN TESTS" not in str(out)]
