"""The Sphinx extension that turns the notebooks into the site."""

import os
import re
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx

from eatheory.book.downloads import SITE_BUILD
from website import (
    alone,
    assets,
    bibliography,
    cells,
    downloads,
    explorers,
    folds,
    links,
    markup,
    numbered,
    progress,
    running,
    search,
    slides,
)


def setup(app: Sphinx) -> dict[str, Any]:
    """Connect the extension to Sphinx."""
    os.environ[SITE_BUILD] = "1"
    markup.setup(app)
    links.setup(app)
    bibliography.setup(app)
    alone.setup(app)
    search.setup(app)
    progress.setup(app)
    explorers.setup(app)
    slides.setup(app)
    folds.setup(app)
    cells.setup(app)
    running.setup(app)
    assets.setup(app)
    app.connect("doctree-read", _depend_on_extension)
    app.add_post_transform(downloads.Downloads)
    app.add_post_transform(numbered.Numbered)
    app.connect("html-page-context", _trim_scripts, priority=900)
    app.connect("build-finished", _drop_icon_script)
    return {"parallel_read_safe": True}


def _depend_on_extension(app: Sphinx, _: nodes.document) -> None:
    """Write every page again when the code that writes pages changes. No chapter need run."""
    here = Path(__file__).parent
    for pattern in ("*.py", "search/*.py", "slides/*.py", "templates/*"):
        for path in here.glob(pattern):
            app.env.note_dependency(str(path))


def _trim_scripts(app: Sphinx, page: str, template: str, context: dict[str, Any], _: Any) -> None:
    """Drop Thebe, which Jupyter Book adds even when it is off, and the marks of Sphinx's search."""
    context["script_files"][:] = [
        script
        for script in context["script_files"]
        if not re.search("thebe|sphinx_highlight", f"{script.filename} {script.attributes}".lower())
    ]


def _drop_icon_script(app: Sphinx, error: Exception | None) -> None:
    """The theme loads its icons twice: as a font, and as 1.5 MB of script. The font will do."""
    if app.builder.format == "html" and error is None:
        (Path(app.outdir) / "_static" / "scripts" / "fontawesome.js").write_text("")
