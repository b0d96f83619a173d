"""Make a course, and turn each source into the version that students get."""

import contextlib
import logging
import os
import re
import shutil
import sys
import sysconfig
import warnings
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from nbformat import NotebookNode
from nbgrader.api import Comment, Grade
from nbgrader.converters import GenerateAssignment
from nbgrader.converters.base import NbGraderException
from nbgrader.coursedir import CourseDirectory
from nbgrader.preprocessors import SaveCells

from assignments import authoring, course, draws, notebooks, reading, script, upgrade
from assignments.course import CourseError, notebook_path
from assignments.grading import trial
from assignments.grading.records import Records
from assignments.grading.sandbox import Rules
from eatheory.version import WHEEL


def create(root: Path, seed: str, book: str | None) -> None:
    """Write a course into a folder that is new or empty."""
    if not seed:
        raise CourseError("The seed is empty. Give any text, and a new one each term.")
    _require_free(root)
    # Building elsewhere means that a failure leaves no half-made course behind.
    with TemporaryDirectory() as scratch:
        draft = Path(scratch, "course").resolve()
        if book:
            reading.remember(draft, book)
        wheel = _build_wheel(Path(scratch))
        for assignment in draws.ASSIGNMENTS:
            path = notebook_path(draft, "source", assignment)
            notebooks.write(script.build(assignment, seed), path)
            _equip(path.parent, wheel, script.HERE / "checks.py")
        shutil.copy(script.HERE / "files" / course.CONFIG, draft)
        (draft / "seed.txt").write_text(seed, encoding="utf-8", errors="surrogateescape")
        (draft / "submitted").mkdir()
        upgrade.stamp(draft)
        # nbgrader runs alembic by name, and this environment may not have been activated.
        scripts = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
        with patch.dict(os.environ, PATH=scripts):
            for assignment in draws.ASSIGNMENTS:
                _generate(draft, assignment, "release")
        _require_free(root)
        shutil.copytree(draft, root, dirs_exist_ok=True)


def add(root: Path, name: str) -> Path:
    """Start a new week from the example, and return the path of its notebook."""
    if not (match := re.fullmatch(r"week(\d{1,2})(_[a-z0-9_]{1,30})?", name, flags=re.ASCII)):
        raise CourseError(f"{name!r} is not a name like week7_drift, in small letters.")
    weeks = course.select(root, None)
    if taken := [week for week in weeks if week.partition("_")[0] == f"week{match[1]}"]:
        raise CourseError(f"There is already {taken[0]}. Choose another number.")
    path = notebook_path(root, "source", name)
    with TemporaryDirectory() as scratch:
        # Students need the package with which the week is written, even in an earlier course.
        wheel = next(root.glob(f"source/*/{WHEEL}"), None) or _build_wheel(Path(scratch))
        notebooks.write(script.example(name, int(match[1])), path)
        # The students' site has one checks.py for all weeks, so this is the course's own.
        _equip(path.parent, wheel, root / "source" / weeks[0] / "checks.py")
    return path


def release(root: Path, assignment: str) -> bool:
    """Bring release/ up to date with source/, and say whether it changed. The old one is kept."""
    folder = root / "release" / assignment
    with _fresh(root, assignment) as fresh:
        # Only the teacher's own code runs, so this needs no sandbox, and works on any system.
        rules = Rules(course.load_config(root).Execute.timeout, confined=False)
        handed_out = notebooks.read(fresh / f"{assignment}.ipynb")
        trial.require_sound(Records(root, assignment), handed_out, rules)
        if _essence(fresh) == _essence(folder):
            return False
        if folder.exists():
            course.set_aside(folder, root / "replaced" / "release" / assignment)
        shutil.copytree(fresh, folder)
    return True


def blank(root: Path, assignment: str) -> tuple[NotebookNode, bool]:
    """The students' version of the source as it is now, and whether release/ holds just that."""
    with _fresh(root, assignment) as fresh:
        released = _essence(fresh) == _essence(root / "release" / assignment)
        return notebooks.read(fresh / f"{assignment}.ipynb"), released


def _essence(folder: Path) -> dict[Path, object]:
    """A hand-out's files. Of a notebook only the text counts, since saving it changes the rest."""
    return {
        name: notebooks.text(notebooks.read(folder / name)) if name.suffix == ".ipynb" else content
        for name, content in course.contents(folder).items()
    }


def _require_free(root: Path) -> None:
    if root.exists() and (not root.is_dir() or any(root.iterdir())):
        raise CourseError(f"{root} already exists and is not an empty folder. Choose another.")


def _equip(folder: Path, wheel: Path, checks: Path) -> None:
    """Put beside a week's notebook all that a student needs to run it."""
    for file in (wheel, checks, script.HERE / "files/README.md"):
        shutil.copy(file, folder)
    (folder / "requirements.txt").write_text(f"./{wheel.name}[notebooks]\n")


def _build_wheel(folder: Path) -> Path:
    pip = sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps"
    course.run("build the students' wheel", *pip, "--wheel-dir", folder, script.HERE.parent)
    return folder / WHEEL


@contextlib.contextmanager
def _fresh(root: Path, assignment: str) -> Iterator[Path]:
    """A new hand-out in a scratch folder, since nbgrader deletes its output when it fails."""
    with TemporaryDirectory(prefix=".release-", dir=root) as scratch:
        _generate(root, assignment, Path(scratch).name)
        yield Path(scratch, assignment)


class _SaveChangedCells(SaveCells):  # type: ignore[misc]
    """nbgrader refuses to add or remove a cell once work is graded. This does so, keeping marks."""

    def _create_notebook(self, nb: NotebookNode) -> None:
        book = self.gradebook
        place = self.notebook_id, self.assignment_id
        for notebook in book.find_assignment(self.assignment_id).notebooks:
            kinds = [
                (notebook.grade_cells, self.new_grade_cells, book.add_grade_cell, [Grade]),
                (notebook.task_cells, self.new_task_cells, book.add_task_cell, [Grade, Comment]),
                (
                    notebook.solution_cells,
                    self.new_solution_cells,
                    book.add_solution_cell,
                    [Comment],
                ),
                (notebook.source_cells, self.new_source_cells, book.add_source_cell, []),
            ]
            gone = [cell for old, new, *_ in kinds for cell in old if cell.name not in new]
            for cell in gone:
                grades = getattr(cell, "grades", [])
                comments = getattr(cell, "comments", [])
                if any(grade.manual_score is not None for grade in grades):
                    book.db.rollback()
                    raise CourseError(
                        f"{cell.name} has marks. Put it back, for 0 points if need be"
                    )
                for row in (*grades, *comments, cell):
                    book.db.delete(row)
            names = [{cell.name for cell in old} for old, *_ in kinds]
            book.db.commit()
            for known, (_, new, add, tables) in zip(names, kinds, strict=True):
                for name in new.keys() - known:
                    cell = add(name, *place, **new[name])
                    for submission in notebook.submissions:
                        book.db.add_all([row(cell=cell, notebook=submission) for row in tables])
                    book.db.commit()
        super()._create_notebook(nb)


def _generate(root: Path, assignment: str, folder: str) -> None:
    """Run nbgrader's generate_assignment, which also enters the cells in the gradebook."""
    authoring.prepare(root, assignment)
    errors: list[BaseException] = []

    class Single(GenerateAssignment):  # type: ignore[misc]
        def init_notebooks(self) -> None:
            # nbgrader would search for it, and read brackets in a folder's name as a pattern.
            source = self._format_source(assignment, ".")
            self.assignments = {source: [os.path.join(source, f"{assignment}.ipynb")]}

    class Causes(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            # nbgrader logs a failure while handling it, and then raises an error without the cause.
            if cause := sys.exception():
                errors.append(cause)

    log = logging.Logger("nbgrader", logging.ERROR)
    log.addHandler(Causes())
    config = course.load_config(root)
    config.GenerateAssignment.preprocessors = [
        _SaveChangedCells if step is SaveCells else step
        for step in GenerateAssignment.preprocessors.default()
    ]
    # The database's path is relative, because a folder's name may mean something else in a URL.
    directory = CourseDirectory(
        config=config, root=str(root), release_directory=folder, db_url="sqlite:///gradebook.db"
    )
    try:
        with warnings.catch_warnings(action="ignore"):  # They are nbgrader's, about its libraries.
            Single(coursedir=directory, config=config, force=True, log=log).start()
    except NbGraderException as error:
        source = notebook_path(root, "source", assignment)
        raise CourseError(f"{source} cannot be used: {[error, *errors][-1]}") from error
