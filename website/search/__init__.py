"""The site's search. The build lists the book's passages, and static/search.js looks in them."""

from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.builders.html import StandaloneHTMLBuilder
from sphinx.transforms.post_transforms import SphinxPostTransform

from website.gathered import gather
from website.search.passages import passages


def setup(app: Sphinx) -> None:
    """Put this search in the place of Sphinx's own."""
    app.connect("builder-inited", _switch_off)
    app.add_post_transform(Anchors)
    gather(app, "search.json", lambda page, body: list(passages(page, body)))  # Order settles ties.


class Anchors(SphinxPostTransform):
    """Give each passage an anchor, so that a result leads to the very place."""

    default_priority = 200  # After the notebook's outputs are chosen, and equations are named.
    formats = ("html",)

    def run(self, **kwargs: Any) -> None:
        """Rewrite the page."""
        kinds = (nodes.paragraph, nodes.row, nodes.literal_block)
        blocks: Any = self.document.findall(lambda node: isinstance(node, kinds))
        for number, block in enumerate(b for b in blocks if not isinstance(b.parent, nodes.entry)):
            block["ids"] = block["ids"] or [f"p{number}"]


def _switch_off(app: Sphinx) -> None:
    if isinstance(app.builder, StandaloneHTMLBuilder):
        app.builder.search = False
