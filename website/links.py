"""Make the links that chapters write for JupyterLab work on the site."""

import re

from docutils import nodes
from sphinx.application import Sphinx

from eatheory import version
from eatheory.notebooks import anchor
from website import address

WHEEL = f"_static/{version.WHEEL}"
# Only the site has the wheel, so anywhere else these are plain words.
PACKAGE = re.compile(r"<span class='ea-package'>(.*?)</span>")
ENTRY = re.compile(r'^<span id="(\w+)">(.*?)</span>', flags=re.M)
DECK = re.compile(r"\[([^\[\]]+)\]\((\.\./slides/\w+\.html[#\w-]*)\)")  # Sphinx knows no such page.
HEADING = re.compile(r"(\]\((?:[\w./]+\.(?:ipynb|md))?#)([\w.,:?'-]+)(?=\))")
REPOSITORY = "<!-- The site says here where the repository is. -->"


def setup(app: Sphinx) -> None:
    """Connect the links to Sphinx."""
    # As settings, a new address or version has the pages read again.
    app.add_config_value("wheel", WHEEL, "env")
    app.add_config_value("repository_address", address.repository(), "env")
    app.connect("source-read", _convert)
    app.connect("doctree-read", _anchor_headings)


def _convert(app: Sphinx, docname: str, source: list[str]) -> None:
    text = ENTRY.sub(r"(\1)=\n\2", version.filled_in(source[0]))
    text = text.replace("](bibliography.md#", "](#")
    # JupyterLab keeps a heading's capitals and punctuation in its anchor, and the site does not.
    text = HEADING.sub(lambda link: link[1] + anchor(link[2]), text)
    text = DECK.sub(r"<a href='\2'>\1</a>", text)
    text = PACKAGE.sub(rf"<a href='../{WHEEL}' download>\1</a>", text)
    source[0] = text.replace(REPOSITORY, _whereabouts(app.config.repository_address))


def _anchor_headings(app: Sphinx, page: nodes.document) -> None:
    """Give each heading its ``anchor``, beside the name that docutils makes up for it."""
    for section in page.findall(nodes.section):
        if "slug" in section and section["slug"] not in section["ids"]:
            section["ids"].append(section["slug"])


def _whereabouts(repository: str | None) -> str:
    if repository:
        return f"The repository is at <{repository}>."
    return (
        "This site does not give out the repository, which also holds the solutions. "
        "Ask whoever publishes the site for a copy."
    )
