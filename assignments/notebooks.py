"""Read and write notebooks, and find the tasks in one."""

import glob
import json
import re
from dataclasses import dataclass
from pathlib import Path

from nbformat import NotebookNode, from_dict
from nbgrader.utils import compute_checksum

from assignments import course
from assignments.course import CourseError

_JOINER = "\N{WORD JOINER}"


def read(path: Path) -> NotebookNode:
    """Read a notebook, with each cell's text as one string."""
    return parse(path.read_bytes(), path.name)


def parse(data: bytes, name: str) -> NotebookNode:
    """The same, for the bytes of a file with this name."""
    try:
        # Given bytes, json accepts the encodings and byte order marks that Windows writes.
        content = json.loads(data)
        for cell in content["cells"]:
            cell["source"] = writable("".join(cell["source"]).replace("\r\n", "\n"))
            cell["cell_type"] = str(cell["cell_type"])
            cell["metadata"] = cell.get("metadata") or {}
    except ValueError as error:
        if ".ipynb" not in name.lower():
            raise CourseError(f"{name} is not a notebook") from None
        if isinstance(error, UnicodeDecodeError):
            raise CourseError(f"{name} is not a notebook, or was not saved as UTF-8") from None
        raise CourseError(f"{name} is corrupt, or not a notebook ({error})") from None
    except (KeyError, TypeError):
        raise CourseError(f"{name} has no readable list of cells") from None
    return as_notebook(content)


def write(notebook: NotebookNode, path: Path) -> None:
    """Write a notebook, whole or not at all."""
    course.save_json(path, notebook)


def writable(text: str) -> str:
    """Text without the lone surrogates that JSON allows and UTF-8 does not."""
    return text.encode(errors="replace").decode()


def defuse(markdown: str) -> str:
    """A student's Markdown, with an invisible character that breaks each tag, link and image."""
    return re.sub(r"<(?=[\w/!?])|\](?=[(:])", rf"\g<0>{_JOINER}", markdown)


def as_typed(markdown: str) -> str:
    """The opposite of `defuse`."""
    return markdown.replace(_JOINER, "")


def source(root: Path, assignment: str) -> NotebookNode:
    """An assignment's notebook with its solutions."""
    folder = root / "source" / assignment
    if not (folder / f"{assignment}.ipynb").exists():
        raise CourseError(f"{folder} lacks {assignment}.ipynb. Give its notebook that name.")
    return read(folder / f"{assignment}.ipynb")


def released_prose(root: Path, assignment: str) -> set[str]:
    """The text cells of every version of a hand-out that students may have."""
    name = glob.escape(f"{assignment}.ipynb")
    paths = [*root.glob(f"release/*/{name}"), *root.glob(f"replaced/release/*/{name}")]
    cells = [cell for path in paths for cell in read(path).cells]
    return {cell.source for cell in cells if kind_of(cell) == "text"}


def text(notebook: NotebookNode) -> tuple[str, ...]:
    """The text of each cell."""
    return tuple(cell.source for cell in notebook.cells)


def points(cells: list[NotebookNode]) -> float:
    """What some cells are worth in all."""
    return float(sum(cell.metadata.get("nbgrader", {}).get("points", 0) for cell in cells))


def first_line(cell: NotebookNode) -> str:
    """The line by which a person would know a cell."""
    return str(cell.source).strip().partition("\n")[0].strip()


def printed(cell: NotebookNode) -> str:
    """What a cell showed when it ran, as text."""
    pieces = []
    for output in cell.get("outputs", []):
        if output.output_type == "error":
            pieces.append(f"{output.ename}: {output.evalue}")
        else:
            shown = output.get("text") or output.get("data", {}).get("text/plain", "(a picture)")
            pieces.append("".join(shown).strip())
    return "\n".join(pieces)


def as_notebook(content: object) -> NotebookNode:
    """Plain dictionaries and lists, in nbformat's own type."""
    notebook: NotebookNode = from_dict(content)
    return notebook


def plain_cell(cell_type: str, name: str, source: str) -> NotebookNode:
    """A cell with no metadata and no output."""
    cell = {"cell_type": cell_type, "id": name, "metadata": {}, "source": source}
    outputs: dict[str, object] = {"execution_count": None, "outputs": []}
    return as_notebook(cell | outputs if cell_type == "code" else cell)


def defuse_prose(notebook: NotebookNode) -> None:
    """Defuse all that a student wrote, since Formgrader obeys HTML with a teacher's permissions."""
    for cell in notebook.cells:
        if cell.cell_type == "markdown" and kind_of(cell) != "text":
            cell.source = defuse(cell.source)


def error_output(name: str, message: str) -> NotebookNode:
    """The output of a cell that failed."""
    error = {"output_type": "error", "ename": name, "evalue": message}
    return as_notebook(error | {"traceback": [f"{name}: {message}"]})


def kind_of(cell: NotebookNode) -> str:
    """A cell's kind, as in `assignments.script`, or `own` for one that a student added."""
    if cell.get("id", "").startswith("own-"):
        return "own"
    # The metadata decides, and not the id, because a teacher may add cells to the source.
    role = cell.metadata.get("nbgrader", {})
    if role.get("solution"):
        return "written" if role.get("grade") else "answer"
    return "text" if cell.cell_type != "code" else "check" if role.get("grade") else "given"


def name_of(cell: NotebookNode) -> str:
    """A cell's name in the gradebook."""
    return str(cell.metadata.nbgrader.grade_id)


def _is_work(cell: NotebookNode) -> bool:
    """Whether a cell holds something that the student wrote."""
    if kind_of(cell) in ("answer", "written"):
        return bool(cell.source.strip()) and (
            cell.metadata.nbgrader.get("checksum") != compute_checksum(cell)
        )
    return kind_of(cell) == "own" and bool(cell.source.strip())


@dataclass
class Task:
    """A cell that carries points, with what belongs to it."""

    cell: NotebookNode
    question: str
    # What the student wrote for this task.
    work: str
    # For a blank written answer, the student's prose elsewhere, which may hold the answer.
    elsewhere: str
    # The name under which the gradebook keeps the teacher's comment.
    comment: str | None
    # Every cell from the task's heading to the next.
    cells: list[NotebookNode]

    @property
    def written(self) -> bool:
        """Whether the teacher marks this task."""
        return kind_of(self.cell) == "written"

    @property
    def title(self) -> str:
        """The task's heading, without its points."""
        headings = re.findall(r"^#+ +(.*?)(?: \([\d.,]+ points?\))?$", self.question, flags=re.M)
        return headings[-1] if headings else name_of(self.cell)

    @property
    def number(self) -> str:
        """Such as 4.6. A task whose heading has no number goes by its cell's name."""
        numbered = re.match(r"Task (\d+\.\d+)", self.title)
        return numbered[1] if numbered else name_of(self.cell)


def tasks(notebook: NotebookNode) -> dict[str, Task]:
    """The tasks, by name. One ends where the hand-out's text resumes after its points."""
    parts: list[list[NotebookNode]] = [[]]
    for cell in notebook.cells:
        if kind_of(cell) == "text" and any(kind_of(c) in ("check", "written") for c in parts[-1]):
            parts.append([])
        parts[-1].append(cell)

    def join(cells: list[NotebookNode]) -> str:
        return as_typed("\n\n".join(cell.source for cell in cells if _is_work(cell)))

    # Above the first answer, prose is only a name or a greeting.
    first = next((i for i, c in enumerate(notebook.cells) if kind_of(c) == "answer"), 0)
    prose = join([cell for cell in notebook.cells[first:] if cell.cell_type != "code"])
    found = {}
    for part in parts:
        texts = [cell.source for cell in part if kind_of(cell) == "text"]
        question = "\n\n".join([t for t in texts if "### " in t] or texts)
        answers = [name_of(cell) for cell in part if kind_of(cell) == "answer"]
        for cell in part:
            if kind_of(cell) == "written":
                name = name_of(cell)
                work = join([cell])
                found[name] = Task(cell, question, work, "" if work else prose, name, part)
            elif kind_of(cell) == "check":
                work = join([each for each in part if kind_of(each) != "written"])
                comment = answers[0] if answers else None
                found[name_of(cell)] = Task(cell, question, work, "", comment, part)
    return found
