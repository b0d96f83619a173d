"""Write out the chapters that are installed with the package."""

import json
import re
from pathlib import Path

from eatheory import version
from eatheory._common.folders import BOOK as _BOOK

_REMEDY = "Install the book's package, as index.ipynb says, and restart the kernel."
_SITE_ONLY = re.compile(r"\[([^\[\]]+)\]\([\w./]+\.html(#[^\s)]*)?\)")  # Such as the slides.
_ANCHORED = re.compile(r"\]\(([\w./]+\.md)?#([\w-]+)\)")


def write(folder: Path) -> list[Path]:
    """Copy the notebooks, and the pages that they link to, into a folder.

    Returns
    -------
    list of Path
        The files written. One that is already there with the same text is passed over.

    Raises
    ------
    FileExistsError
        If one is there with other text. Nothing is written then.
    """
    sources = [*sorted(_BOOK.glob("chapters/*.ipynb")), *sorted(_BOOK.glob("chapters/*.md"))]
    contents = (_BOOK / "_toc.yml").read_text(encoding="utf-8")
    sources += [_BOOK / f"{page}.md" for page in re.findall(r"file: (docs/\w+)", contents)]
    texts = {folder / path.name: _copy(path).encode() for path in sources}
    new = [
        path for path, text in texts.items() if not (path.is_file() and path.read_bytes() == text)
    ]
    if taken := [path.name for path in new if path.exists() or path.is_symlink()]:
        raise FileExistsError(
            f"{folder} already has its own {', '.join(taken)}. Nothing was written. "
            "Choose another folder, or move those files."
        )
    folder.mkdir(parents=True, exist_ok=True)
    for path in new:
        with path.open("xb") as file:
            file.write(texts[path])
    return new


def anchor(heading: str) -> str:
    """A heading's anchor on GitHub and on the site. JupyterLab's anchor for it gives the same."""
    return re.sub(r"[^\w-]", "", heading.replace(" ", "-").lower())


def _copy(path: Path) -> str:
    """A file's text as it is written out. A notebook first makes sure of the package's version."""
    text = version.filled_in(_relinked(path))
    if path.suffix != ".ipynb":
        return text
    notebook = json.loads(text)
    first: dict[str, object] = {
        "cell_type": "code",
        "execution_count": None,
        "id": "version",
        "metadata": {"jupyter": {"source_hidden": True}},
        "outputs": [],
        "source": version.guard(_REMEDY),
    }
    notebook["cells"].insert(0, first)
    return json.dumps(notebook, ensure_ascii=False, indent=1) + "\n"


def _relinked(path: Path) -> str:
    """A file's text, for a folder that holds them all side by side."""

    def for_jupyterlab(link: re.Match[str]) -> str:
        # The docs name a heading as GitHub does. JupyterLab keeps its capitals and punctuation.
        target = (path.parent / (link[1] or path.name)).read_text(encoding="utf-8")
        for heading in re.findall(r"(?m)^#+ (.+)", target):
            if anchor(heading) == link[2]:
                return f"]({link[1] or ''}#{heading.replace(' ', '-')})"
        return link[0]

    text = path.read_text(encoding="utf-8")
    if path.suffix == ".md":
        text = _ANCHORED.sub(for_jupyterlab, text)
    text = _SITE_ONLY.sub(r"\1", text)
    return re.sub(r"\]\(\.\./(docs|chapters)/", "](", text)
