"""Write part of a page as one line of text, with no markup but subscripts and superscripts."""

import html
import re
from xml.etree.ElementTree import Element

from bs4 import Comment, Tag
from bs4.element import PageElement
from latex2mathml.converter import convert_to_element

IMPORT = re.compile(r"^[> ]*(from \S+ )?import (\([^)]*\)|.*)", flags=re.M)
# What only lays a formula out.
LAYOUT = re.compile(
    r"^\s*\\[(\[]|\\[)\]]\s*$|\\tag\{.*?\}|\\(begin|end)\{(equation|align|gather|split)\w*\*?\}"
    r"|\\\\(\[.*?\])?|&|\\[bB]igg?[lr]?\b|\\[,;!]"
)
# How to write each part of MathML from the parts inside it.
FORMS = {
    "msub": "{}<sub>{}</sub>",
    "munder": "{}<sub>{}</sub>",
    "msup": "{}<sup>{}</sup>",
    "msubsup": "{}<sub>{}</sub><sup>{}</sup>",
    "munderover": "{}<sub>{}</sub><sup>{}</sup>",
    "mover": "{}\N{COMBINING MACRON}",
    "mspace": " ",
}


def excerpt(part: Tag) -> str:
    """The HTML for a part of a page. Its code has no imports, and its formulas no TeX."""
    return " ".join(_written(part).split()).strip(" ·")


def _written(part: PageElement) -> str:
    if not isinstance(part, Tag):
        return "" if isinstance(part, Comment) else html.escape(str(part), quote=False)
    classes = part.get_attribute_list("class")
    if part.name in ("script", "template") or {"headerlink", "ea-download"} & set(classes):
        return ""
    if "math" in classes:
        return _formula(convert_to_element(LAYOUT.sub(" ", part.get_text())))
    if part.name == "pre":
        return html.escape(IMPORT.sub("", part.get_text()), quote=False)
    inside = "".join(map(_written, part.children))
    return f"{inside} · " if part.name in ("td", "th") and inside.strip() else inside


def _formula(part: Element, small: bool = False) -> str:
    small_from = 1 if part.tag in FORMS else len(part)
    inside = [_formula(child, small or n >= small_from) for n, child in enumerate(part)]
    if part.tag in FORMS:
        return FORMS[part.tag].format(*inside)
    if part.tag == "mfrac" and part.get("linethickness") == "0":
        return " choose ".join(inside)
    if part.tag == "mfrac":
        return "/".join(map(_bracketed, inside)) + " "
    if part.tag == "msqrt":
        return "√" + _bracketed("".join(inside))
    text = html.escape(html.unescape(part.text or ""), quote=False)
    if not small and text in ("=", "≈", "≤", "≥", "&lt;", "&gt;", "+", "−", "×"):
        return f" {text} "
    return text + (" " if part.tag in ("mtable", "mtr") else "").join(inside) + " " * (text == ",")


def _bracketed(text: str) -> str:
    return text if re.fullmatch(r"[\w.]+(<sub>\w+</sub>)?", text) else f"({text})"
