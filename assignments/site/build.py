"""Write the students' site from release/, and from nothing else in the course."""

import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import jinja2
from markdown_it import MarkdownIt
from markupsafe import Markup

from assignments import course, notebooks, reading
from assignments.course import CourseError, notebook_path
from assignments.grading.repair import NOTICE
from assignments.site import python

_HERE = Path(__file__).parent
_WARNING = (
    "**Your work is kept only in this browser, until you download it.** Nothing is sent to your "
    "teacher. Clearing the browser's data, or closing a private window, erases it. **Safari, and "
    "any browser on an iPhone or iPad, may erase it if you stay away for a week.** Press "
    "**Download to hand in**, at the top of the notebook, whenever you stop."
)
_MEND = """<script type="module">
import { mendJupyter } from "../work.js";
mendJupyter();
</script>"""
_KERNEL = {"name": "python", "display_name": "Python (Pyodide)", "language": "python"}
_BUILD = {
    "apps": ["notebooks", "tree", "edit"],
    "output_dir": "site",
    "no_sourcemaps": True,
    "no_unused_shared_packages": True,
    # The kernel, and none of the teacher's other extensions, such as Formgrader.
    "ignore_sys_prefix": True,
    "federated_extensions": [
        f"{sys.prefix}/share/jupyter/labextensions/@jupyterlite/pyodide-kernel-extension"
    ],
}
# Download alone would give the notebook as it was last saved.
_HAND_IN = {
    "name": "hand-in",
    "command": "apputils:run-all-enabled",
    "args": {"commands": ["docmanager:save", "docmanager:download"]},
    "label": "Download to hand in",
    "caption": "Save the notebook, and download it",
    "rank": 1,
}
_SETTINGS = {
    "@jupyterlab/docmanager-extension:plugin": {"autosaveInterval": 5},
    "@jupyterlab/notebook-extension:panel": {"toolbar": [_HAND_IN]},
}


def build(root: Path, assignments: list[str]) -> list[str]:
    """Write site/ with these assignments and those already on it, and return all their names."""
    site = root / "site"
    shown = sorted({*assignments, *course.folders(site / "files")}, key=course.week_order)
    for assignment in shown:
        course.require_released(root, assignment)
    with TemporaryDirectory() as scratch:
        draft = Path(scratch)
        if (site / "files").exists():
            shutil.copytree(site / "files", draft / "files")
        weeks = [_publish(root, assignment, draft / "files" / assignment) for assignment in shown]
        wheels = dict(pair for name in shown for pair in course.wheels(root, name).items())
        if not wheels:
            raise CourseError(f"{root / 'release' / shown[-1]} lacks the wheel of eatheory.")
        # One Python serves all the weeks, so it has the latest package of any. Its address has the
        # version, or a browser could take the last one from its cache.
        latest = max(wheels)
        pyodide = f"static/pyodide/{latest}"
        course.save_json(draft / "jupyter-lite.json", {"jupyter-config-data": _config(pyodide)})
        course.save_json(draft / "overrides.json", _SETTINGS)
        course.save_json(draft / "jupyter_lite_config.json", {"LiteBuildConfig": _BUILD})
        command = sys.executable, "-m", "jupyterlite_core", "build"
        course.run("build JupyterLite", *command, folder=draft)
        checks = root / "release" / shown[-1] / "checks.py"
        python.assemble(draft / "site" / pyodide, wheels[latest], checks)
        _write_pages(draft / "site", weeks, reading.address(root))
        # The new site is whole, and on the same disk, before the old one goes.
        with TemporaryDirectory(prefix=".site-", dir=root) as beside:
            shutil.copytree(draft / "site", Path(beside, "new"))
            if site.exists():
                site.rename(Path(beside, "old"))
            Path(beside, "new").rename(site)
    return shown


def _config(pyodide: str) -> dict[str, object]:
    """JupyterLite's settings, with Python in this folder of the site."""
    kernel = {"disablePyPIFallback": True, "pyodideUrl": f"./{pyodide}/pyodide.js"}
    return {
        "appName": "eatheory",
        "appUrl": "./tree",
        "faviconUrl": "./icon-120x120.png",
        "litePluginSettings": {"@jupyterlite/pyodide-kernel-extension:kernel": kernel},
    }


def _publish(root: Path, assignment: str, folder: Path) -> dict[str, object]:
    """Put a hand-out in a folder, and return what the front page needs to know of it.

    A browser shows its own copy of a file in place of the site's. So a changed notebook gets a new
    name, under which everyone can see it, and nobody's work is hidden or replaced.
    """
    notebook = notebooks.read(notebook_path(root, "release", assignment))
    title = notebooks.first_line(notebook.cells[0]).lstrip("# ")
    chapters = reading.PARAGRAPH.search(notebook.cells[0].source)
    notice = notebooks.plain_cell("markdown", NOTICE, f"> {_WARNING}")
    notice.metadata.update(editable=False, deletable=False)
    notebook.cells.insert(0, notice)
    notebook.metadata.kernelspec = _KERNEL
    paths = [folder / f"{assignment}.ipynb"]
    while paths[-1].exists():
        paths.append(folder / f"{assignment}-v{len(paths) + 1}.ipynb")
    if paths[1:] and notebooks.text(notebooks.read(paths[-2]))[1:] == notebooks.text(notebook)[1:]:
        paths.pop()
    notebooks.write(notebook, paths[-1])
    for name, content in course.contents(root / "release" / assignment).items():
        installing = name.suffix == ".whl" or name.name in ("README.md", "requirements.txt")
        if name.suffix != ".ipynb" and not installing:
            course.save(folder / name, content)
    return {
        "name": assignment,
        "title": title,
        "reading": chapters[0] if chapters else "",
        "editions": [f"{assignment}/{path.name}" for path in paths],
        # By these, work.js knows a notebook of this week under any name.
        "cells": sorted({text for path in paths for text in notebooks.text(notebooks.read(path))}),
    }


def _write_pages(site: Path, weeks: list[dict[str, object]], book: str) -> None:
    """Write the front page, and add our script to JupyterLite's own pages."""
    markdown = MarkdownIt("commonmark", {"html": False})
    environment = jinja2.Environment(autoescape=True)
    environment.filters["markdown"] = lambda text: Markup(markdown.renderInline(text))
    template = environment.from_string((_HERE / "index.html").read_text(encoding="utf-8"))
    front = template.render(weeks=weeks, book=book, warning=_WARNING)
    course.save(site / "index.html", front.encode())
    course.save_json(site / "weeks.json", weeks)
    shutil.copy(_HERE / "work.js", site)
    for page in (site / "notebooks" / "index.html", site / "tree" / "index.html"):
        course.save(page, page.read_bytes().replace(b"</head>", f"{_MEND}</head>".encode()))
