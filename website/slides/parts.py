"""The pieces of a slide, as HTML: some Markdown, or what a cell of code shows."""

import html
import json
import re
from typing import Any

from bs4 import Tag
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

from website.numbered import NUMBER, shown

EQUATION = re.compile(rf"^(?:GAFO )?Equation {NUMBER}$", flags=re.M)
DISPLAYED = re.compile(r"\$\$.*?\$\$", flags=re.S)
# A chapter's links are written for its own folder, and a slide is no place to leave from.
LINK = re.compile(r"</?a\b[^>]*>")
# The stop after a formula could otherwise fall on the next line.
PUNCTUATED = re.compile(r'<span class="math inline">[^<]*</span>[.,;:?!)]+')


def _formula(tex: str, options: dict[str, Any]) -> str:
    """Mark a formula for MathJax, as Sphinx does."""
    opening, closing = (r"\[", r"\]") if options["display_mode"] else (r"\(", r"\)")
    tex = tex.replace("′}", "$'$}")  # As text, a number's prime would sit on the line in SVG.
    return opening + html.escape(tex) + closing


PARSER = MarkdownIt("commonmark", {"typographer": True}).enable(["table", "smartquotes"])
PARSER.use(dollarmath_plugin, allow_labels=False, renderer=_formula)


def markdown(text: str, chapter: str) -> str:
    """Set some Markdown. A line that only names one of the chapter's equations shows it."""

    def equation(name: re.Match[str]) -> str:
        for formula in DISPLAYED.findall(chapter):
            if name[0] in shown(formula):
                return f"\n{formula}\n"
        raise ValueError(f"a slide asks for {name[0]}, which this chapter does not show")

    marked = LINK.sub("", PARSER.render(EQUATION.sub(equation, text)))
    return PUNCTUATED.sub(r'<span class="ea-tied">\g<0></span>', marked)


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
    for form in cell.select("form:has([type=radio])"):
        _letter(form)
    return LINK.sub("", "".join(map(str, cell.select(".cell_input pre, .cell_output > *"))))


def _letter(form: Tag) -> None:
    """Turn a question's options into a list for a show of hands. A click marks the right one."""
    right = json.loads(str(form["data-rules"]))["answer"]
    options = form.select("label > span")
    for option in options:
        option.name = "li"
    options[right]["class"] = "ea-right fragment custom"
    form.replace_with(choices := Tag(name="ol", attrs={"class": "ea-choices"}))
    choices.extend(options)
