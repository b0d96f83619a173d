"""Make one JSON file for the edition, from what is found in each page."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx


def gather(app: Sphinx, name: str, find: Callable[[str, str], list[Any]]) -> None:
    """Call ``find`` with each page's name and body, and join its lists in the book's order."""

    def kept(page: str) -> Path:
        # A later build writes only the pages that changed, so each page's list waits here.
        return Path(app.doctreedir, f"{page}.{name}")

    def collect(app: Sphinx, page: str, template: str, context: dict[str, Any], _: Any) -> None:
        if page in app.env.found_docs:
            kept(page).write_text(json.dumps(find(page, context["body"])), encoding="utf-8")

    def join(app: Sphinx, error: Exception | None) -> None:
        if app.builder.format == "html" and error is None:
            pages = app.env.collect_relations()
            found = [each for page in pages for each in json.loads(kept(page).read_bytes())]
            text = json.dumps(found, ensure_ascii=False, separators=(",", ":"))
            Path(app.outdir, "_static", app.config.edition, name).write_text(text, encoding="utf-8")

    app.connect("html-page-context", collect)
    app.connect("build-finished", join)
