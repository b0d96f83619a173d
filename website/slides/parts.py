"""The pieces of a slide, as HTML: some Markdown, or what a cell of code shows."""

import base64
import html
import json
import mimetypes
import re
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote

from bs4 import BeautifulSoup, Tag
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

from website.numbered import NUMBER, shown

EQUATION = re.compile(rf"^ *((?:GAFO )?Equation {NUMBER}) *$", flags=re.M)
DISPLAYED = re.compile(r"\$\$.*?\$\$", flags=re.S)
# A chapter's links are written for its own folder, and a slide is no place to leave from.
LINK = re.compile(r"</?a\b[^>]*>")
# The stop after a formula could otherwise fall on the next line.
PUNCTUATED = re.compile(r'<span class="math inline">[^<]*</span>[.,;:?!)]+')
IMAGE = re.compile(r'(?<=<img src=")[^"]*')


class Chapter(NamedTuple):
    """Where a slide's words find what they name."""

    markdown: str
    folder: Path


def _formula(tex: str, options: dict[str, Any]) -> str:
    """Mark a formula for MathJax, as Sphinx does."""
    opening, closing = (r"\[", r"\]") if options["display_mode"] else (r"\(", r"\)")
    tex = tex.replace("′}", "$'$}")  # As text, a number's prime would sit on the line in SVG.
    return opening + html.escape(tex) + closing


PARSER = MarkdownIt("commonmark", {"typographer": True}).enable(["table", "smartquotes"])
PARSER.use(dollarmath_plugin, allow_labels=False, renderer=_formula)


def markdown(text: str, chapter: Chapter) -> str:
    """Set some Markdown. A line that only names one of the chapter's equations shows it."""

    def equation(name: re.Match[str]) -> str:
        for formula in DISPLAYED.findall(chapter.markdown):
            if name[1] in shown(formula):
                return f"\n{formula}\n"
        raise ValueError(f"a slide asks for {name[1]}, which this chapter does not show")

    def embedded(address: re.Match[str]) -> str:
        path = chapter.folder / unquote(address[0])
        if not path.is_file():
            raise ValueError(f"a slide's picture {address[0][:60]} must be a file in the book")
        data = base64.b64encode(path.read_bytes()).decode()
        return f"data:{mimetypes.guess_type(path)[0]};base64,{data}"

    marked = LINK.sub("", PARSER.render(EQUATION.sub(equation, text)))
    return PUNCTUATED.sub(r'<span class="ea-tied">\g<0></span>', IMAGE.sub(embedded, marked))


def output(cell: Tag | None) -> str:
    """What a cell's box in the chapter's page shows, without what is folded or is for a phone."""
    if cell is None:  # The page leaves this cell out.
        return ""
    for part in cell.select("details.hide, .ea-narrow, .ea-download"):
        part.decompose()
    if cell.img:  # A picture needs all the room.
        for code in cell.select(".cell_input"):
            code.decompose()
    for picture in cell.select("div:has(> template[data-picture])"):
        if cell.select_one(".ea-explorer"):  # It is the widget's still.
            picture.decompose()
        else:
            alt = cell.select("img")[0]["alt"]
            picture.attrs = {"class": "ea-still", "role": "img", "aria-label": alt}
    for image in cell.select("img"):
        del image["loading"]  # Each is fetched at once, while there is still a network.
    for form in cell.select("form"):
        form.replace_with(_parsed(_asked(form)))
    for widget in cell.select(".ea-explorer"):
        widget.insert_after(_parsed(_setting(widget)))
    return LINK.sub("", "".join(map(str, cell.select(".cell_input pre, .cell_output > *"))))


def _parsed(markup: str) -> BeautifulSoup:
    return BeautifulSoup(markup, "html.parser")


def _asked(form: Tag) -> str:
    """A question for the room. Its options are lettered, and a click marks the right one."""
    rules = json.loads(str(form["data-rules"]))
    label = form.select("legend, span")[0].decode_contents()
    asked = "" if rules["kind"] == "prediction" else f"<p>{label}</p>"
    items = []
    for place, option in enumerate(form.select("fieldset label > span")):
        right = ' class="ea-right fragment custom"' if place == rules["answer"] else ""
        items.append(f"<li{right}>{option.decode_contents()}</li>")
    return f'{asked}<ol class="ea-choices">{"".join(items)}</ol>' if items else asked


def _setting(widget: Tag) -> str:
    """On paper a widget has no controls, so this says at what setting its still was drawn."""
    said = []
    for control in json.loads(widget.select("script")[0].get_text())["controls"]:
        value = control["printed"]
        if control["kind"] == "switch":
            value = "on" if value else "off"
        elif control["kind"] == "options":
            value = control["names"][control["stops"].index(value)]
        said.append(f"{control['label']}: {value}")
    return f'<p class="ea-setting">{"; ".join(said)}</p>'
