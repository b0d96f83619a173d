"""Try an assignment before any student is judged by it: with its solutions, and left blank."""

import copy
import hashlib

from nbformat import NotebookNode

from assignments import course, notebooks
from assignments.course import CourseError, notebook_path
from assignments.grading import execution
from assignments.grading.records import Records, teachers_files
from assignments.grading.sandbox import Rules
from assignments.notebooks import first_line, kind_of, name_of
from eatheory import __version__


def require_sound(records: Records, blank: NotebookNode, rules: Rules) -> None:
    """Refuse an assignment in which right work would lose points, or no work would earn them."""
    path = records.root / "records" / "tried.json"
    edition = hashlib.sha256((records.edition + __version__).encode()).hexdigest()
    if course.load_json(path).get(records.assignment) == edition:
        return
    solved = copy.deepcopy(blank)
    answers = {name_of(c): c.source for c in records.source.cells if kind_of(c) == "answer"}
    for cell in solved.cells:
        if kind_of(cell) == "answer":
            cell.source = answers[name_of(cell)]
    files = teachers_files(records.root, records.assignment)
    wrong, _ = execution.run(solved, records.source, files, rules)
    unanswered, _ = execution.run(copy.deepcopy(blank), records.source, files, rules)

    faults = []
    for name, task in notebooks.tasks(solved).items():
        if task.written or not task.cell.metadata.nbgrader.points:
            continue
        if failure := wrong.get(name):
            part = "hidden" if failure.hidden else "visible"
            faults.append(
                f"{task.title}: your own solution fails the {part} part of its check "
                f"({failure.error}: {failure.message}). Mend the one or the other."
            )
        elif name not in unanswered:
            faults.append(
                f"{task.title}: its check passes with no answer. Put the solution between "
                "# BEGIN SOLUTION and # END SOLUTION, and end the check with checks.run(…)."
            )
    if faults:
        for place, cell in enumerate(solved.cells, 1):
            errors = [output for output in cell.get("outputs", []) if "ename" in output]
            if errors and kind_of(cell) != "check":
                said = f"{errors[0].ename}: {errors[0].evalue}"
                faults.append(f"Cell {place}, which starts {first_line(cell)!r}, fails ({said}).")
        source = notebook_path(records.root, "source", records.assignment)
        raise CourseError("\n".join([f"{source} would give wrong grades.", *faults]))
    course.save_entry(path, records.assignment, edition)
