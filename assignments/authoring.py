"""Give a teacher's new cells the metadata that nbgrader needs, or say what is wrong with them.

A teacher types plain cells. What a cell is for is read from its text, and its points from the
heading above it. A cell that already has a name keeps it, since the marks are filed under it.
"""

import copy
import itertools
import re
from dataclasses import dataclass, field
from pathlib import Path

from nbformat import NotebookNode

from assignments import notebooks, reading
from assignments.course import CourseError, notebook_path
from assignments.notebooks import first_line, kind_of

HEADING = re.compile(r"#+ Task (\d+\.\d+)\b.*\((\d+(?:[.,]\d+)?) points?\)")
_EXAMPLE = "### Task 7.4: A title (3 points)"


@dataclass
class _Section:
    """The cells under one heading. Only a task's has a number and points."""

    number: str = ""
    points: float = 0
    cells: list[NotebookNode] = field(default_factory=list)


def prepare(root: Path, assignment: str) -> None:
    """Label the source's new cells, and bring its points and its links up to date."""
    source = notebooks.source(root, assignment)
    before = copy.deepcopy(source)
    path = notebook_path(root, "source", assignment)
    released = notebook_path(root, "release", assignment)
    earlier = _sections(notebooks.read(released)) if released.exists() else []
    try:
        label_all(source, {section.number: section.points for section in earlier})
    except CourseError as error:
        raise CourseError(f"{path}: {error}") from None
    for cell in source.cells:
        if kind_of(cell) == "text":
            cell.source = reading.linked(cell.source, reading.address(root))
    if source != before:
        top = source.cells[0]
        total = notebooks.points(source.cells)
        top.source = re.sub(r"(?<=\*\*Points\.\*\* )\d+(\.\d+)?", f"{total:g}", top.source)
        source.nbformat_minor = 5  # Earlier ones have no cell ids.
        notebooks.write(source, path)


def label_all(source: NotebookNode, released: dict[str, float]) -> None:
    """Label the cells. `released` has each task's points, by the heading that students last got."""
    for cell in source.cells:
        for marker in ("SOLUTION", "HIDDEN TESTS"):
            if cell.source.count(f"BEGIN {marker}") != cell.source.count(f"END {marker}"):
                raise _fault(source, cell, f"needs a line END {marker} after each BEGIN {marker}")
    names = _forget_copies(source)
    sections = _sections(source)
    numbers = [section.number for section in sections if section.number]
    for section in sections:
        if numbers.count(section.number) > 1:
            raise CourseError(f"Two tasks are numbered {section.number}. Give one another number.")
        new = [(cell, kind) for cell in section.cells if (kind := _new_kind(cell))]
        for cell, kind in new:
            if not section.number:
                raise _fault(source, cell, f"needs a text cell above it, headed like {_EXAMPLE}")
            stem = f"{kind}-{section.number.replace('.', '-')}"
            choices = itertools.chain([stem], (f"{stem}-{n}" for n in itertools.count(2)))
            name = next(choice for choice in choices if choice not in names)
            names.add(name)
            label(cell, kind, name, section.points)
        carriers = [cell for cell in section.cells if kind_of(cell) in ("check", "written")]
        if section.number and not carriers:
            raise CourseError(
                f"Nothing carries the points of Task {section.number}. Below it, add a code cell "
                "that ends in checks.run(…), or a text cell with a marking guide between the lines "
                "BEGIN SOLUTION and END SOLUTION."
            )
        if len(carriers) > 1 and any(kind != "answer" for _, kind in new):
            raise _fault(source, carriers[-1], f"needs a heading of its own, like {_EXAMPLE}")
        if section.number and len(carriers) == 1:
            _follow_heading(carriers[0], section.points, released.get(section.number))


def label(cell: NotebookNode, kind: str, name: str, points: float) -> None:
    """Tell nbgrader that a cell is of a kind that `assignments.script` lists."""
    graded = kind in ("check", "written")
    solution = kind in ("answer", "written")
    cell.metadata["nbgrader"] = {
        "schema_version": 3,
        "grade_id": name,
        "grade": graded,
        "solution": solution,
        "locked": not solution,
        "task": False,
    } | ({"points": points} if graded else {})


def _follow_heading(cell: NotebookNode, points: float, released: float | None) -> None:
    """A heading that changes sets the points. Otherwise those from nbgrader's own panel stand."""
    last = cell.metadata.get("heading_points", released)
    if points not in (last, cell.metadata.nbgrader.get("points")):
        cell.metadata.nbgrader.points = cell.metadata["heading_points"] = points


def _forget_copies(source: NotebookNode) -> set[str]:
    """Take the name from each pasted copy of a cell, and return the names that are in use."""
    names: set[str] = set()
    ids: set[str] = set()
    # Pasting gives a cell a new id. So of two with one name, the original has that name as its id.
    for cell in sorted(source.cells, key=lambda cell: cell.get("id") != _name(cell)):
        if _name(cell) in names:
            del cell.metadata["nbgrader"]
        elif _name(cell):
            names.add(_name(cell))
        if "id" not in cell or cell.id in ids:
            choices = (f"cell-{n}" for n in itertools.count(1))
            taken = {each.get("id") for each in source.cells}
            cell["id"] = next(choice for choice in choices if choice not in taken)
        ids.add(cell.id)
    return names


def _name(cell: NotebookNode) -> str:
    return str(cell.metadata.get("nbgrader", {}).get("grade_id", ""))


def _new_kind(cell: NotebookNode) -> str | None:
    """What a cell is for, if its text says so and its metadata does not."""
    if kind_of(cell) not in ("text", "given"):
        return None
    if "BEGIN SOLUTION" in cell.source:
        return "answer" if cell.cell_type == "code" else "written"
    is_check = "checks.run(" in cell.source or "BEGIN HIDDEN TESTS" in cell.source
    return "check" if is_check and cell.cell_type == "code" else None


def _sections(notebook: NotebookNode) -> list[_Section]:
    sections = [_Section()]
    for cell in notebook.cells:
        headings = re.findall(r"^##+ .*", cell.source, flags=re.M)
        if headings and kind_of(cell) == "text" and "BEGIN SOLUTION" not in cell.source:
            if tasks := [match for line in headings if (match := HEADING.match(line))]:
                sections.append(_Section(tasks[-1][1], float(tasks[-1][2].replace(",", "."))))
            else:
                sections.append(_Section())
        sections[-1].cells.append(cell)
    return sections


def _fault(source: NotebookNode, cell: NotebookNode, remedy: str) -> CourseError:
    place = next(n for n, each in enumerate(source.cells, 1) if each is cell)
    return CourseError(f"Cell {place}, which starts {first_line(cell)!r}, {remedy}.")
