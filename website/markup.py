"""Give plain Markdown its form on the site.

Chapters use only what JupyterLab shows well unaided. These conventions then become boxes,
fold-outs and captions. docs/writing.md lists them.
"""

import re
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.transforms import SphinxTransform
from sphinx.transforms.post_transforms import SphinxPostTransform

CAPTION = re.compile(r"(GAFO )?(Figure|Table) \w+(\.\d+)?")
# A number with no word beside it, in up to 30 characters. Or one word, such as "1-point".
VALUE = re.compile(r"(?=.*\d)((?!.*[^\W\d]{4}).{1,30}|\S{1,12})")
BOXES = {"Where we differ": "warning", "Predict": "tip"}


def setup(app: Sphinx) -> None:
    """Connect the conventions to Sphinx."""
    app.add_transform(Conventions)
    app.add_post_transform(Figures)
    app.add_post_transform(Values)
    app.add_post_transform(Punctuation)


def _bold_opening(node: nodes.Node) -> nodes.strong | None:
    """The bold text with which a paragraph opens, if it does."""
    parts = [part for part in node.children if part.astext()]
    opens = isinstance(node, nodes.paragraph) and parts and isinstance(parts[0], nodes.strong)
    return parts[0] if opens else None  # type: ignore[return-value]


class Conventions(SphinxTransform):
    """Make boxes, captions and fold-outs."""

    default_priority = 300

    def apply(self, **kwargs: Any) -> None:
        """Rewrite the page."""
        for quote in list(self.document.findall(nodes.block_quote)):
            if lead := _bold_opening(quote[0]):
                lead.parent.remove(lead)
                title = lead.astext().rstrip(".")
                kind = next((v for k, v in BOXES.items() if title.startswith(k)), "note")
                heading = nodes.title(text=title)
                quote.replace_self(nodes.admonition("", heading, *quote.children, classes=[kind]))

        for paragraph in self.document.findall(nodes.paragraph):
            if (lead := _bold_opening(paragraph)) and (name := CAPTION.match(lead.astext())):
                paragraph["classes"].append("ea-caption")
                paragraph["ids"].append(nodes.make_id(name[0]))

        # Sphinx wraps an equation of several lines in `split`, inside which \tag is an error.
        for math in self.document.findall(nodes.math_block):
            if "\\tag" in math.astext() and "\\\\" in math.astext():
                math[:] = [nodes.Text(f"\\begin{{equation*}}{math.astext()}\\end{{equation*}}")]
                math["nowrap"] = True

        # JupyterLab folds a section away by its heading. Here it becomes a <details>.
        for section in list(self.document.findall(nodes.section)):
            if (title := section[0].astext()) in ("Solution", "Answer"):
                opening = f'<details class="ea-fold"><summary>{title}</summary>'
                tags = [nodes.raw("", tag, format="html") for tag in (opening, "</details>")]
                section.replace_self(nodes.container("", tags[0], *section[1:], tags[1]))


class Figures(SphinxPostTransform):
    """Mark each figure's wide and narrow drawing, for the stylesheet to choose between."""

    default_priority = 100  # After the notebook's outputs are chosen.
    formats = ("html",)

    def run(self, **kwargs: Any) -> None:
        """Rewrite the page."""
        for output in self.document.findall(nodes.container):
            if "cell_output" in output["classes"]:
                for place, image in enumerate(output.findall(nodes.image)):
                    image["classes"] += ["ea-figure", "ea-narrow" if place % 2 else "ea-wide"]
                    image["loading"] = "lazy"


class Values(SphinxPostTransform):
    """Mark a table's values, such as "0.12 ± 0.03", to keep on one line, and its sentences."""

    default_priority = 110  # After the notebook's outputs are chosen.
    formats = ("html",)

    def run(self, **kwargs: Any) -> None:
        """Rewrite the page."""
        for cell in self.document.findall(nodes.entry):
            if VALUE.fullmatch(cell.astext()):
                cell["classes"].append("ea-value")
            elif len(cell.astext().split()) > 5:
                cell["classes"].append("ea-prose")


class Punctuation(SphinxPostTransform):
    """Tie a formula to the punctuation round it, which could otherwise fall on another line."""

    default_priority = 110  # After the notebook's outputs are chosen.
    formats = ("html",)

    def run(self, **kwargs: Any) -> None:
        """Rewrite the page."""
        for math in list(self.document.findall(nodes.math)):
            before, after = _take(math, -1, r"\($"), _take(math, 1, r"^[.,;:?!)]+")
            if before or after:
                parts = nodes.Text(before), math.deepcopy(), nodes.Text(after)
                math.replace_self(nodes.inline("", "", *parts, classes=["ea-tied"]))


def _take(node: nodes.Element, side: int, pattern: str) -> str:
    """Cut a pattern out of the text just before a node, or just after it, and return the match."""
    place = node.parent.index(node) + side
    text = node.parent[place] if 0 <= place < len(node.parent) else None
    if not (isinstance(text, nodes.Text) and (found := re.search(pattern, text))):
        return ""
    node.parent[place] = nodes.Text(re.sub(pattern, "", text))
    return found[0]
