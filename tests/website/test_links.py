"""Where links lead: from the site, from a chapter downloaded alone, and in JupyterLab."""

import re
import subprocess
import sys
from functools import cache
from pathlib import Path
from urllib.parse import urldefrag

import jupyter_lab
import nbformat
import pytest
from book_links import links
from book_pages import LIVE, PAGES
from playwright.sync_api import expect

from eatheory import notebooks
from website import address, alone
from website.driver import ROOT, SITE
from website.links import WHEEL

pytestmark = pytest.mark.slow
HOME = "https://example.org/~a/book/"
SOURCES = [next(ROOT.glob(f"{name}.*")).relative_to(ROOT).as_posix() for name in PAGES]


@cache
def built(path):
    return (SITE / path).read_bytes()


def assert_on_site(path, home):
    found = links(path)
    for link in found:
        assert link.startswith((home, "https://")), link
        if link.startswith(home):
            target, anchor = urldefrag(link.removeprefix(home))
            assert built(target)
            assert not anchor or f'id="{anchor}"'.encode() in built(target), link
    return found


def test_a_lone_file_keeps_every_link_or_else_has_no_dead_one(site, tmp_path):
    for name in SOURCES:
        text, path = (ROOT / name).read_text(encoding="utf-8"), tmp_path / Path(name).name
        path.write_text(alone.standing_alone(text, name, HOME), encoding="utf-8")
        assert len(assert_on_site(path, HOME)) >= len(links(ROOT / name))
        path.write_text(alone.standing_alone(text, name, None), encoding="utf-8")
        assert [link for link in links(path) if not link.startswith("https://")] == []
        # What the site really offers, at whatever address it was built for.
        assert_on_site(SITE / "_sources" / name, address.site() or HOME)


def test_the_download_button_gives_a_notebook_that_knows_the_site(visit, site, tmp_path):
    page = visit(LIVE)
    page.get_by_role("button", name="Download this page").hover()
    with page.expect_download() as download:
        page.get_by_role("link", name=".ipynb").click()
    download.value.save_as(path := tmp_path / download.value.suggested_filename)
    assert path.name == f"{Path(LIVE).name}.ipynb"
    home = address.site() or site
    assert len(assert_on_site(path, home)) == len(links(ROOT / f"{LIVE}.ipynb")) > 0
    nbformat.validate(notebook := nbformat.read(path, 4))
    assert f'"eatheory[widgets] @ {home}{WHEEL}"' in notebook.cells[0].source
    assert built(WHEEL)
    assert notebook.cells[1:] != nbformat.read(ROOT / f"{LIVE}.ipynb", 4).cells
    # The package is here already, so the first cell must run, and leave it be.
    command = [sys.executable, "-m", "IPython", "--HistoryManager.enabled=False", "-c"]
    assert subprocess.check_output([*command, notebook.cells[0].source], text=True) == ""


def test_no_page_has_a_local_path_or_a_link_made_from_a_file_name(site):
    for name in PAGES:
        page = built(f"{name}.html").decode()
        assert str(ROOT) not in page
        assert re.findall(r'href="(?:http://|file:|[^"]*(?:writing|pictures)\.md)[^"]*', page) == []
        colab = f'href="{address.colab()}{Path(name).name}.ipynb"'
        assert (colab in page) == bool(address.colab() and f"{name}.ipynb" in SOURCES)
    said = f'href="{address.repository()}"' if address.repository() else "Ask whoever publishes"
    assert said in built("docs/teaching.html").decode()


def test_a_citation_leads_to_its_entry_and_marks_it(visit):
    page = visit("chapters/01_introduction")
    page.get_by_role("link", name="Holland (1975)").first.click()
    entry = page.locator("#holland1975")
    expect(entry).to_be_in_viewport()
    expect(entry).to_contain_text("Adaptation in Natural and Artificial Systems")
    expect(entry).not_to_have_css("background-color", "rgba(0, 0, 0, 0)")
    expect(page.locator("#hwang2018")).to_have_css("background-color", "rgba(0, 0, 0, 0)")


def test_each_kind_of_link_is_followed_in_jupyterlab(browser, tmp_path):
    written = notebooks.write(tmp_path)
    every = {link for path in written for link in links(path)}
    wanted = {
        "ledger.ipynb#Chapter-7": "h2:has-text('Chapter 7')",
        "bibliography.md#witt2013": "strong:has-text('Witt, C. (2013)')",
        "performance.md#Audits": "h2:has-text('Audits')",
        "performance.md#Aggregation": "h2:has-text('Aggregation')",
        "teaching.md": "h1:has-text('Teaching')",
    }
    assert set(wanted) <= every
    cell = nbformat.v4.new_markdown_cell(" ".join(f"[{link}]({link})" for link in wanted))
    notebook = nbformat.read(tmp_path / "index.ipynb", 4)
    notebook.cells = [cell]
    nbformat.write(notebook, tmp_path / "start.ipynb")
    with jupyter_lab.opened(browser, tmp_path / "start.ipynb") as page:
        for link, target in wanted.items():
            page.get_by_role("tab", name="start.ipynb").click()
            page.get_by_role("link", name=link, exact=True).click()
            expect(page.locator(f".jp-MainAreaWidget:visible {target}")).to_be_in_viewport()
