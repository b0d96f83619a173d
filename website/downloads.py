"""Link to the files that a notebook offers, and to each figure as SVG."""

import html
import re
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.transforms.post_transforms import SphinxPostTransform

OFFER = re.compile(r'<template data-download="(.*?)">(.*)</template>', flags=re.S)
OPENING = re.compile(r'<svg (.*?)width="[\d.]+pt" height="[\d.]+pt" viewBox="0 0 (.*?)"(.*?)>')
MARGIN = 6  # In points. A diagram reaches its own edges.


class Downloads(SphinxPostTransform):
    """Write each file into ``_static/data``. A figure's links go at the end of its caption."""

    default_priority = 100  # After the notebook's outputs are chosen.
    formats = ("html",)

    def run(self, **kwargs: Any) -> None:
        """Rewrite the page."""
        self._link_offers()
        self._link_figures()

    def _link_offers(self) -> None:
        for raw in list(self.document.findall(nodes.raw)):
            if not (offer := OFFER.search(raw.astext())):
                continue
            name, text = map(html.unescape, offer.groups())
            if name:
                link = self._link(name, text, f"Download {name}")
                raw.parent.replace(raw, nodes.paragraph("", "", link))
                continue
            caption = raw.next_node(nodes.paragraph, descend=True, siblings=True, ascend=True)
            raw.parent.remove(raw)
            # The still under a slider has no caption.
            if caption and "ea-caption" in caption["classes"]:
                caption += [nodes.Text(" "), self._link(f"{caption['ids'][0]}.csv", text, "CSV")]

    def _link_figures(self) -> None:
        for caption in self.document.findall(nodes.paragraph):
            if "ea-caption" not in caption["classes"] or "figure" not in caption["ids"][0]:
                continue
            cell = caption.parent[caption.parent.index(caption) - 1]
            *_, wide, _narrow = cell.findall(nodes.image)
            svg = _on_white(Path(self.app.srcdir, wide["uri"]).read_text(encoding="utf-8"))
            gap = nodes.Text(" \N{EN SPACE}")  # Or the two links would read as one.
            caption += [gap, self._link(f"{caption['ids'][0]}.svg", svg, "SVG")]

    def _link(self, name: str, text: str, label: str) -> nodes.raw:
        path = Path(self.app.outdir, "_static", "data", name)
        path.parent.mkdir(parents=True, exist_ok=True)
        # Without a byte-order mark, Excel would garble every Greek letter.
        path.write_text(text, "utf-8-sig" if name.endswith(".csv") else "utf-8", newline="")
        link = f'<a class="ea-download" href="../_static/data/{name}" download>{label}</a>'
        return nodes.raw("", link, format="html")


def _on_white(svg: str) -> str:
    """A page's figure is transparent, and its dark lettering would be lost on a dark slide."""
    head, before, size, after, picture = OPENING.split(svg, maxsplit=1)
    width, height = (f"{float(side) + 2 * MARGIN:g}" for side in size.split())
    box = f'width="{width}pt" height="{height}pt" viewBox="-{MARGIN} -{MARGIN} {width} {height}"'
    ground = f'<rect x="-{MARGIN}" y="-{MARGIN}" width="{width}" height="{height}" fill="white"/>'
    return f"{head}<svg {before}{box}{after}>{ground}{picture}"
