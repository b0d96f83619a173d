"""Read a list of students: Moodle's grading worksheet, Canvas's gradebook, or a spreadsheet's."""

import csv
import io
import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path

from charset_normalizer import from_bytes

from assignments.course import CourseError

MEGABYTES = 10
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
# Each field, and the headings that it goes by, without their case, spaces and punctuation.
_HEADINGS = {
    "name": "name fullname student studentname",
    "first": "firstname givenname forename first",
    "last": "lastname surname familyname last",
    "email": "email emailaddress mail",
    "login": "username login sisloginid",
    "number": "idnumber studentid studentnumber sisuserid",
    "id": "id",
    "participant": "identifier",
    "section": "section",
    "status": "status",
    "maximum": "maximumgrade",
    "time": "lastmodifiedsubmission",
    "marked": "lastmodifiedgrade",
}
_FIELDS = {heading: name for name, headings in _HEADINGS.items() for heading in headings.split()}
_NAMING = {"name", "first", "last", "email", "login", "participant"}
# Canvas lists a test student of its own.
_NOBODY = {"points possible", "student, test", "total"}


@dataclass
class Roster:
    """The students, each as the fields above that are filled in, and Canvas's own columns."""

    rows: list[dict[str, str]]
    # The points of each assignment's column in Canvas's gradebook, by its heading.
    columns: dict[str, str]


def read(path: Path) -> Roster:
    """Read a roster from a CSV file."""
    if path.stat().st_size > MEGABYTES * 10**6:
        raise CourseError(f"{path} is over {MEGABYTES} MB, which is too large for a roster.")
    readings = from_bytes(path.read_bytes(), cp_isolation=_ENCODINGS, threshold=1)
    # Its own favourite can be cp1252 for UTF-8, when a few names in English rows are Chinese.
    decoded = min(readings, key=lambda reading: _ENCODINGS.index(reading.encoding), default=None)
    if decoded is None or path.suffix.lower() in (".xlsx", ".xls", ".ods"):
        raise CourseError(f"{path} is not text. Save it as CSV, in UTF-8.")
    header, lines = _table(unicodedata.normalize("NFC", str(decoded)), path)
    header = list(map(_narrow, header))
    fields, roster = _fields(header), Roster([], {})
    points = next((cells for _, cells in lines if "Points Possible" in cells), [])
    pairs = zip(header, map(_narrow, points), strict=False)
    roster.columns = {title: most for title, most in pairs if re.search(r"\(\d+\)$", title)}
    canvas = bool(points) or "sis login id" in map(str.lower, header)
    for number, cells in lines:
        if any(cells[len(header) :]):
            raise CourseError(f"{path}, row {number}: there are more cells than headings.")
        row = {
            name: cells[i]
            for name, i in fields.items()
            if re.search(r"\w", "".join(cells[i : i + 1]))
        }
        names = {row[name].lower() for name in row.keys() & _NAMING}
        if names and not names & _NOBODY and list(map(_narrow, cells)) != header:
            roster.rows.append(_student(row, canvas, f"{path}, row {number}"))
    if not roster.rows:
        raise CourseError(f"{path} lists no students below its headings.")
    return roster


def _narrow(text: str) -> str:
    """Text with plain brackets, digits and letters, where a keyboard gave full-width ones."""
    return unicodedata.normalize("NFKC", text)


def _student(row: dict[str, str], canvas: bool, place: str) -> dict[str, str]:
    for name in row.keys() - {"name", "first", "last"}:
        row[name] = _narrow(row[name])
    for name in row.keys() & {"id", "number"}:  # A spreadsheet may write 12 as 12.0.
        row[name] = re.sub(r"^(\d+)[.,]0+$", r"\1", row[name])
    if "id" in row:
        row.setdefault("canvas" if canvas else "number", row.pop("id"))
    if canvas and not row.get("canvas", "").isdecimal():
        raise CourseError(f"{place}: the ID is not a number, as Canvas wrote it.")
    parts = " ".join(row.pop(part) for part in ("first", "last") if part in row)
    names = [row.get("name"), parts, *map(row.get, ("login", "email", "participant"))]
    row["name"] = next(filter(None, names))
    identifier = row.pop("participant", "")
    if moodle := re.fullmatch(r"Participant ?(\d+)", identifier, re.I):
        row["participant"] = moodle[1]
    elif identifier:
        row.setdefault("number", identifier)
    return row


def _fields(cells: list[str]) -> dict[str, int]:
    """The column of each field that a row of headings names."""
    names = [_FIELDS.get(re.sub(r"[\W_]", "", _narrow(cell)).lower()) for cell in cells]
    return {name: names.index(name) for name in names if name}


def _table(text: str, path: Path) -> tuple[list[str], list[tuple[int, list[str]]]]:
    """The headings and the numbered rows below, by the separator that finds most headings."""
    found = []
    for separator in ";\t|,":
        reader = csv.reader(
            io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True
        )
        try:
            rows = [[" ".join(cell.split()) for cell in row] for row in reader]
        except csv.Error as error:
            raise CourseError(f"{path} is not a CSV file ({error}).") from None
        found += [(rows, i) for i, row in enumerate(rows[:50]) if _fields(row).keys() & _NAMING]
    if not found:
        raise CourseError(
            f"{path} has no heading such as Name, Full name, Student or Email. "
            "Add one, or export it again with Moodle or Canvas set to English."
        )
    rows, start = max(found, key=lambda each: len(_fields(each[0][each[1]])))
    return rows[start], list(enumerate(rows, 1))[start + 1 :]
