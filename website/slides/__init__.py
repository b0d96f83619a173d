"""A deck of slides for each notebook whose cells have slide types. docs/slides.md has the markup.

``cutting`` divides the notebook into slides, and ``parts`` makes each piece of one.
"""

import json
import re
from pathlib import Path, PurePosixPath
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.transforms import SphinxTransform

from website import bare
from website.slides.cutting import WORDS, cut

PICTURE = re.compile(r'<div class="output text_html"><template data-picture>.*?</template></div>')


def setup(app: Sphinx) -> None:
    """Connect the decks to Sphinx."""
    app.add_transform(WithoutWords)
    app.connect("html-page-context", _write, priority=400)  # Before others read the page.
    app.connect("html-page-context", _link, priority=600)  # After the theme's buttons.


class WithoutWords(SphinxTransform):
    """Leave the slides' words out of the chapter's own page."""

    default_priority = 280

    def apply(self, **kwargs: Any) -> None:
        """Rewrite the page."""
        for raw in list(self.document.findall(nodes.raw)):
            if WORDS.match(raw.astext()):
                raw.parent.remove(raw)


def _write(app: Sphinx, page: str, template: str, context: dict[str, Any], _: Any) -> None:
    """Write a chapter's deck whenever its page is written."""
    if context.get("page_source_suffix") != ".ipynb":
        return
    path = Path(app.env.doc2path(page))
    cells = json.loads(path.read_bytes())["cells"]
    try:
        slides = cut(cells, context["body"], path.parent)
    except ValueError as error:
        raise SystemExit(f"{page}.ipynb: {error}") from None  # With no traceback to bury it.
    context["body"] = PICTURE.sub("", context["body"])  # Only a slide draws from these.
    name = f"slides/{PurePosixPath(page).name}.html"
    if slides:
        bare.write(app, name, "deck.html", page, slides=slides)
        context["deck"] = f"../{name}"
    else:
        Path(app.outdir, name).unlink(missing_ok=True)


def _link(app: Sphinx, page: str, template: str, context: dict[str, Any], _: Any) -> None:
    if "deck" in context:
        button = {"type": "link", "url": context["deck"], "text": "Slides", "label": "slides"}
        context["header_buttons"].insert(0, button | {"tooltip": "A lecture on this chapter"})
