"""Whole grades that the teacher enters by hand, and excuses.

They stand in front of the gradebook and change nothing in it, so withdrawing one loses no mark.
"""

from dataclasses import asdict, dataclass
from pathlib import Path

from assignments import course
from assignments.course import CourseError
from assignments.grading.records import Records

_FILE = "entered.json"


@dataclass
class Entry:
    """A final grade, to which no penalty applies. An excuse has no points."""

    points: float | None
    comment: str
    # The assignment's points, and the digest of what the student had handed in, at the time.
    out_of: float
    work: str


def grades(root: Path, assignment: str) -> dict[str, Entry]:
    """An assignment's entries, by student."""
    entries = course.load_json(root / _FILE).get(assignment, {})
    return {student: Entry(**entry) for student, entry in entries.items()}


def submitters(root: Path, assignment: str) -> list[str]:
    """The students whose work is for the kit to grade: those who have no entry."""
    entries = grades(root, assignment)
    return [student for student in course.submitters(root, assignment) if student not in entries]


def enter(root: Path, assignment: str, student: str, points: float | None, comment: str) -> None:
    """Give a student a grade or, with no points, excuse them."""
    course.require_released(root, assignment)
    with course.gradebook(root) as book:
        out_of = book.find_assignment(assignment).max_score
    if points and points > out_of:
        raise CourseError(f"{assignment} is out of {out_of:g} points, and {points:g} is more.")
    entry = Entry(points, comment, out_of, Records(root, assignment).work(student))
    _save(root, assignment, grades(root, assignment) | {student: entry})


def withdraw(root: Path, assignment: str, student: str) -> None:
    """Have a student's work graded as usual again."""
    entries = grades(root, assignment)
    if not entries.pop(student, None):
        raise CourseError(f"Nothing was entered for {student} in {assignment}.")
    _save(root, assignment, entries)


def _save(root: Path, assignment: str, entries: dict[str, Entry]) -> None:
    content = {student: asdict(entry) for student, entry in entries.items()}
    course.save_entry(root / _FILE, assignment, content)
