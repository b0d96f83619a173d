"""Put each widget into its chapter's page and into one of its own, with its answers in a file."""

import hashlib
import html
import json
import re
from pathlib import Path, PurePosixPath
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.transforms.post_transforms import SphinxPostTransform

from website import bare

DESCRIBED = re.compile(r"<template data-explorer>(.*)</template>", flags=re.S)


def setup(app: Sphinx) -> None:
    """Connect the widgets to Sphinx."""
    app.add_post_transform(Explorers)
    app.connect("html-page-context", _preload)


def _preload(app: Sphinx, page: str, template: str, context: dict[str, Any], _: Any) -> None:
    """The front page's widget plays on the first screen, so ask for its answers at once."""
    stored = re.search(r'"stored": "(answers/\w+\.json)"', context.get("body", ""))
    if stored and page == app.config.root_doc:
        address = context["pathto"](f"_static/{stored[1]}", 1)
        context["metatags"] += f'<link rel="preload" as="fetch" crossorigin href="{address}">'


def _unique(name: str, earlier: list[str]) -> str:
    """A widget is named by its function, and not its place, so that links outlast an edition."""
    earlier.append(name)
    return name if earlier.count(name) == 1 else f"{name}-{earlier.count(name)}"


class Explorers(SphinxPostTransform):
    """Leave in the page only what a widget needs to start."""

    default_priority = 100  # After the notebook's outputs are chosen.
    formats = ("html",)

    def run(self, **kwargs: Any) -> None:
        """Rewrite the page."""
        chapter = self.env.docname
        names: list[str] = []
        for raw in list(self.document.findall(nodes.raw)):
            if not (described := DESCRIBED.search(raw.astext())):
                continue
            widget = json.loads(html.unescape(described[1]))
            widget["stored"] = self._store(json.dumps(widget["stored"]).encode())
            name = _unique(nodes.make_id(widget.pop("name")) or "unnamed", names)
            alone = f"widgets/{PurePosixPath(chapter).name}-{name}.html"
            widget["pages"] = {"chapter": f"{chapter}.html", "alone": alone}
            data = json.dumps(widget).replace("<", r"\u003c")  # So that no label ends the script.
            script = f'<script type="application/json">{data}</script>'
            box = f'<div class="ea-explorer" id="widget-{name}">{script}</div>'
            raw.parent.replace(raw, nodes.raw("", box, format="html"))
            bare.write(self.app, alone, "widget.html", chapter, widget=box)

    def _store(self, answers: bytes) -> str:
        """Name the file by its content, so that no cache can pair it with another page."""
        name = f"answers/{hashlib.sha256(answers).hexdigest()[:16]}.json"
        path = Path(self.app.outdir, "_static", name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(answers)
        return name
