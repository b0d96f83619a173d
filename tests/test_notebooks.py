"""Every link of every copy of the chapters: in a clone, written out, and downloaded alone."""

import re
from functools import cache
from pathlib import Path
from unicodedata import normalize
from urllib.parse import urlsplit

import nbformat
from book_links import links, rendered

from eatheory import notebooks
from website import alone

CHAPTERS = Path(__file__).parent.parent / "chapters"


@cache
def anchors(path):
    """What JupyterLab can scroll to. In a notebook, that is only the headings."""
    page = rendered(path)
    headings = {h.get_text().replace(" ", "-") for h in page.select("h1, h2, h3, h4, h5, h6")}
    return headings | {part["id"] for part in page.select("[id]") if path.suffix == ".md"}


def dead_links(paths, root):
    dead = []
    for path in paths:
        for link in links(path):
            url = urlsplit(link)
            target = (path.parent / (url.path or path.name)).resolve()
            readable = target.is_relative_to(root) and target.suffix in (".ipynb", ".md")
            there = readable and target.is_file() and url.fragment in {"", *anchors(target)}
            if not (there or url.scheme == "https"):
                dead.append(f"{path.name}: {link}")
    return dead


def test_links_work_in_a_clone():
    assert dead_links([*CHAPTERS.glob("*.ipynb"), *CHAPTERS.glob("*.md")], CHAPTERS.parent) == []


def test_links_work_in_a_full_copy(tmp_path):
    written = notebooks.write(tmp_path)
    assert sum(len(links(path)) for path in written) > 250
    assert dead_links(written, tmp_path.resolve()) == []


def test_a_deck_travels_with_its_chapter_and_only_a_download_links_to_slides(tmp_path, monkeypatch):
    deck = "\n\n<!-- slide\n## A title\n-->"
    metadata = {"slideshow": {"slide_type": "slide"}}
    cell = nbformat.v4.new_markdown_cell(f"[Slides](../slides/a.html#A-b){deck}", metadata=metadata)
    (tmp_path / "chapters").mkdir()
    (tmp_path / "_toc.yml").touch()
    nbformat.write(nbformat.v4.new_notebook(cells=[cell]), source := tmp_path / "chapters/a.ipynb")
    monkeypatch.setattr(notebooks, "_BOOK", tmp_path)
    [copy] = notebooks.write(tmp_path / "copy")
    download = alone.standing_alone(source.read_text(), "chapters/a.ipynb", "https://example.org/")
    linked = "[Slides](https://example.org/slides/a.html#A-b)"
    for text, words in {copy.read_text(): "Slides", download: linked}.items():
        kept = nbformat.reads(text, 4).cells[1]
        assert (kept.source, kept.metadata) == (words + deck, metadata)


def test_each_kind_of_dead_link_would_be_seen(tmp_path):
    (tmp_path / "a.bib").touch()
    (page := tmp_path / "a.md").write_text(
        "# A b\n[a](#A-b) [b](#a-b) [c](b.md) [d](a.bib) <a href='../a.md'>e</a>"
    )
    assert dead_links([page], tmp_path.resolve()) == [
        f"a.md: {link}" for link in ("#a-b", "b.md", "a.bib", "../a.md")
    ]


def test_the_bibliography_is_sorted_and_each_work_is_cited_by_its_own_author_and_year():
    order, works = [], {}
    for entry in rendered(CHAPTERS / "bibliography.md").select("p:has(small)"):
        authors, year = re.fullmatch(r"(.*) \((\d{4})\)\.", entry.span.get_text()).groups()
        surnames = re.split(r", (?:\w\.[ -]?)+(?:, |and |$)", normalize("NFD", authors).lower())
        order.append(([re.sub("[^a-z]", "", name) for name in surnames if name], year))
        works[entry.span["id"]] = authors.split()[0].strip(","), year
    assert order == sorted(order)

    cited = set()
    for path in CHAPTERS.glob("*.ipynb"):
        for link in rendered(path).select('a[href^="bibliography.md#"]'):
            key, words = link["href"].split("#")[1], link.get_text()
            cited.add(key)
            if year := re.search(r"\d{4}", words):
                assert (words.split()[0].strip(","), year[0]) == works[key]
    assert cited == set(works)
