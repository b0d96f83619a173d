"""Write a page that has none of the book's frame: a deck, or a widget alone."""

from pathlib import Path
from typing import Any

import jinja2
from sphinx.application import Sphinx

TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"), autoescape=True
)


def write(app: Sphinx, name: str, template: str, chapter: str, **content: Any) -> None:
    """Write the file called ``name``, one folder down, with something from a chapter."""
    text = TEMPLATES.get_template(template).render(
        book=app.config.html_title,
        title=app.env.titles[chapter].astext(),
        chapter=f"../{chapter}.html",
        edition=f"../_static/{app.config.edition}",
        **content,
    )
    path = Path(app.outdir, name)
    path.parent.mkdir(exist_ok=True)
    path.write_text(text, encoding="utf-8")
