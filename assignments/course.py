"""A course's folder: finding things in it, and changing it safely."""

import contextlib
import itertools
import json
import re
import subprocess
import sys
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from nbgrader.api import Gradebook
from packaging.version import Version
from sqlalchemy import URL
from sqlalchemy.exc import SAWarning
from traitlets.config.loader import Config, PyFileConfigLoader

CONFIG = "nbgrader_config.py"


class CourseError(Exception):
    """Something that the teacher can put right. The message says what."""


def require(root: Path) -> None:
    """Refuse a folder that is not a course."""
    if not (root / CONFIG).is_file() or not (root / "gradebook.db").is_file():
        raise CourseError(f"{root} is not a course: it lacks {CONFIG} or gradebook.db.")


def select(root: Path, name: str | None) -> list[str]:
    """The course's assignments: all of them, or the one whose name starts like this."""
    known = sorted(folders(root / "source"), key=week_order)
    if name is None:
        return known
    # week1 means week1_survival, even when there is a week10.
    found = [each for each in known if each.startswith(f"{name}_")]
    found = [name] if name in known else found or [each for each in known if each.startswith(name)]
    if len(found) != 1:
        raise CourseError(f"{name!r} does not pick one assignment of {', '.join(known)}.")
    return found


def week_order(name: str) -> str:
    """A key that sorts week2 before week10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(9), name)


def is_hidden(name: str) -> bool:
    """Whether a name is like .venv, __pycache__ or __MACOSX, which nobody means to hand in."""
    return name.startswith((".", "__"))


def folders(parent: Path) -> list[str]:
    """The names of the visible folders in a folder."""
    return sorted(p.name for p in parent.glob("*") if p.is_dir() and not is_hidden(p.name))


def files(folder: Path) -> list[Path]:
    """The files under a folder, less hidden ones, virtual environments and links."""
    found = []
    for path in sorted(folder.glob("*")):
        # A link in a student's work could point at the solutions.
        if is_hidden(path.name) or path.is_symlink():
            continue
        if path.is_file():
            found.append(path)
        elif not (path / "pyvenv.cfg").exists():
            found += files(path)
    return found


def contents(folder: Path) -> dict[Path, bytes]:
    """Those files' bytes, by their paths within the folder."""
    return {path.relative_to(folder): path.read_bytes() for path in files(folder)}


def dropped(root: Path) -> set[str]:
    """The students who have left. Their files and marks stay, and every command passes them by."""
    return set(load_json(root / "dropped.json").get("students", []))


def set_dropped(root: Path, student: str, left: bool) -> None:
    """Drop a student, or take them back."""
    students = dropped(root) | {student} if left else dropped(root) - {student}
    save_json(root / "dropped.json", {"students": sorted(students)})


def submitters(root: Path, assignment: str) -> list[str]:
    """The students who have a folder for this assignment, and have not left."""
    students = sorted(set(folders(root / "submitted")) - dropped(root))
    return [name for name in students if (root / "submitted" / name / assignment).is_dir()]


def notebook_path(root: Path, step: str, assignment: str, student: str = ".") -> Path:
    """Where nbgrader keeps a notebook at a step such as `release` or `autograded`."""
    return root / step / student / assignment / f"{assignment}.ipynb"


def require_released(root: Path, assignment: str) -> None:
    """Refuse an assignment that has no hand-out yet."""
    if not notebook_path(root, "release", assignment).exists():
        raise CourseError(f"release/ lacks {assignment}. Run release.")


def wheels(root: Path, assignment: str) -> dict[Version, Path]:
    """The wheels of eatheory in a week's hand-out, by their versions."""
    paths = (root / "release" / assignment).glob("eatheory-*.whl")
    return {Version(path.name.split("-")[1]): path for path in paths}


def load_config(root: Path) -> Config:
    """The settings in the course's nbgrader_config.py."""
    return PyFileConfigLoader(CONFIG, str(root)).load_config()


@contextlib.contextmanager
def gradebook(root: Path) -> Iterator[Any]:
    """Open nbgrader's database of grades."""
    url = URL.create("sqlite", database=str(root / "gradebook.db"), query={"timeout": "120"})
    # nbgrader's use of SQLAlchemy draws warnings that a teacher can do nothing about.
    with (
        warnings.catch_warnings(action="ignore", category=SAWarning),
        Gradebook(url, load_config(root).CourseDirectory.course_id) as book,
    ):
        yield book


@contextlib.contextmanager
def locked(root: Path) -> Iterator[None]:
    """Have the course to ourselves, after waiting for any other command that is changing it."""
    lock = FileLock(root / ".lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        print("Waiting for another command on this course to finish.", file=sys.stderr)
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


def run(task: str, *command: object, folder: Path | None = None) -> None:
    """Run a program, and if it fails, say what it was for and what it said."""
    done = subprocess.run(
        list(map(str, command)), cwd=folder, capture_output=True, errors="replace"
    )
    if done.returncode:
        raise CourseError(f"Could not {task}:\n{(done.stdout + done.stderr).strip()[-2000:]}")


def save(path: Path, content: bytes) -> None:
    """Write a file whole or not at all."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(".saving")
    draft.write_bytes(content)
    draft.replace(path)


def save_json(path: Path, content: object) -> None:
    """Write a JSON file whole or not at all."""
    save(path, json.dumps(content, indent=1).encode())


def load_json(path: Path) -> dict[str, Any]:
    """What a JSON file holds, or nothing if there is no such file."""
    try:
        return dict(json.loads(path.read_bytes())) if path.exists() else {}
    except ValueError as error:
        raise CourseError(f"{path} is damaged ({error}). Restore it from a copy.") from None


def save_entry(path: Path, name: str, value: object) -> None:
    """Change one entry of a JSON file."""
    save_json(path, load_json(path) | {name: value})


def set_aside(path: Path, name: Path) -> Path:
    """Move a file or folder to the first free place of NAME-1, NAME-2 and so on."""
    name.parent.mkdir(parents=True, exist_ok=True)
    places = (name.with_stem(f"{name.stem}-{n}") for n in itertools.count(1))
    return path.rename(next(place for place in places if not place.exists()))
