"""Read the links of a notebook or a page of Markdown, as a reader's program would."""

import nbformat
from bs4 import BeautifulSoup
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

MARKDOWN = MarkdownIt().enable("table").use(dollarmath_plugin, double_inline=True)


def rendered(path):
    """A file's Markdown as HTML, with that of a notebook's outputs."""
    texts = [path.read_text(encoding="utf-8")]
    if path.suffix == ".ipynb":
        cells = nbformat.reads(texts.pop(), 4).cells
        texts += [cell.source for cell in cells if cell.cell_type == "markdown"]
        outputs = [output.get("data", {}) for cell in cells for output in cell.get("outputs", [])]
        texts += [data.get(kind, "") for data in outputs for kind in ("text/markdown", "text/html")]
    return BeautifulSoup("".join(map(MARKDOWN.render, texts)), "html.parser")


def links(path):
    return [part.get("href") or part["src"] for part in rendered(path).select("[href], [src]")]
