"""Make the file that a page offers for download stand alone, and link each chapter to Colab.

Alone, a chapter has no neighbours to link to, and no package to call. So its links lead to the
site, and its first cell installs the package from there.
"""

import re
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import urljoin

import nbformat
from sphinx.application import Sphinx

from eatheory import version
from eatheory.notebooks import anchor
from website import address
from website.links import PACKAGE, WHEEL

LINK = re.compile(r"\[([^\[\]]+)\]\((?=[\w.#])([\w./]+\.(?:ipynb|md|html))?(?:#([^\s)]+))?\)")
WITHIN = re.compile(r'<a href="(#[\w-]+)">(.*?)</a>')  # The ledger leads to its own items so.
# If the build is given no address, static/alone.js puts the page's own in place of this one.
UNKNOWN = "https://site.invalid/"
INSTALL = """\
# Install the book's package and its widgets, unless this Python has them.
from importlib.util import find_spec

from IPython.display import Markdown, display


def is_older():
    import eatheory

    return {is_older}


had_widgets = find_spec("anywidget") and find_spec("ipywidgets")
if not (had_widgets and find_spec("matplotlib") and find_spec("eatheory")) or is_older():
    %pip install --quiet "eatheory[widgets] @ {wheel}"
if not had_widgets:
    display(Markdown("**Now save, reload this page in your browser, and run the cells again.**"))
    display(Markdown("Jupyter cannot show the sliders and answer boxes until you have."))

{guard}"""
RESTART = (
    "Unless pip shows an error above, the new one is now installed. "
    "Restart the kernel (in Colab: Runtime, Restart session), and run the cells again."
)
# "Run All" leaves the reader at the end, far from what the first cell says.
RELOAD = """\
## No sliders or answer boxes?

If the first cell has just installed them, save, reload this page in your browser, and run the \
cells again."""
BY_HAND = "Install it as the book's front page says, and restart the kernel."
NOTE = "This notebook needs the package `eatheory`. The book's front page says how to install it."


def setup(app: Sphinx) -> None:
    """Connect the downloads to Sphinx."""
    app.add_config_value("site_address", address.site(), "html")
    app.add_config_value("colab_address", address.colab(), "html")
    app.connect("html-page-context", _add_controls, priority=600)  # After the theme's buttons.
    app.connect("build-finished", _write)


def relink(markdown: str, name: str, site: str | None) -> str:
    """Point the links of the file called ``name`` at the site. With no site, leave their words."""

    def moved(link: re.Match[str]) -> str:
        words, path, heading = link.groups()
        if not site:
            return words
        page = PurePosixPath(path or PurePosixPath(name).name).with_suffix(".html")
        if heading and not str(path).endswith(".html"):  # The site's own pages are named its way.
            heading = anchor(heading)
        place = f"#{heading}" if heading else ""
        return f"[{words}]({urljoin(site + name, str(page))}{place})"

    markdown = WITHIN.sub(r"[\2](\1)", version.filled_in(markdown))
    return PACKAGE.sub(rf"[\1]({site}{WHEEL})" if site else r"\1", LINK.sub(moved, markdown))


def standing_alone(text: str, name: str, site: str | None) -> str:
    """A notebook or a page of Markdown, as it is downloaded."""
    if not name.endswith(".ipynb"):
        return relink(text, name, site)
    v4: Any = nbformat.v4
    notebook = v4.reads(text)
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = relink(cell.source, name, site)
        for output in cell.get("outputs", []):
            shown = output.get("data", {})
            if "text/markdown" in shown:
                shown["text/markdown"] = relink(shown["text/markdown"], name, site)
    if site:
        guard = version.guard(RESTART)
        code = INSTALL.format(wheel=site + WHEEL, is_older=version.IS_OLDER, guard=guard)
        first = [v4.new_code_cell(code, id="install")]
    else:
        note = v4.new_markdown_cell(NOTE, id="install")
        first = [note, v4.new_code_cell(version.guard(BY_HAND), id="version")]
    notebook.cells = [*first, *notebook.cells, v4.new_markdown_cell(RELOAD, id="reload")]
    return f"{v4.writes(notebook)}\n"


def _add_controls(app: Sphinx, page: str, template: str, context: dict[str, Any], _: Any) -> None:
    if not app.config.site_address and page in app.env.found_docs:
        context["metatags"] += '<meta name="ea-unplaced">'
    if app.config.colab_address and context.get("page_source_suffix") == ".ipynb":
        url = f"{app.config.colab_address}{PurePosixPath(page).name}.ipynb"
        button = {"type": "link", "url": url, "text": "Colab", "label": "colab-button"}
        context["header_buttons"].insert(0, button | {"tooltip": "Open this chapter in Colab"})


def _write(app: Sphinx, error: Exception | None) -> None:
    """Replace the plain copies that Sphinx has made."""
    if error or app.builder.format != "html":
        return
    site = app.config.site_address
    folders = {"_sources": site} | ({} if site else {"_static/unplaced": UNKNOWN})
    for page in app.env.found_docs:
        source = Path(app.env.doc2path(page))
        name = page + source.suffix
        text = source.read_text(encoding="utf-8")
        for folder, home in folders.items():
            path = Path(app.outdir, folder, name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(standing_alone(text, name, home), encoding="utf-8")
