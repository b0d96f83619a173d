"""Work a page's cells as a reader would, for the browser tests."""

import re

from book_pages import AXE, LIVE, unfold
from playwright.sync_api import expect

from eatheory.book import Number

ENDED = re.compile(r"^(Done|It stopped with an error)")
# A cell that is right whatever the chapter says, and its output.
CODE = "from eatheory import NPoint, schema\nschema.survival('A##B', 0, recombination=NPoint(1))"
OUTPUT = "0.25"


def two_cells(visit, **options):
    """Open a chapter that has a widget, and return two of its cells, for a test's own code."""
    page = visit(LIVE, **options)
    unfold(page)
    return [page.locator(".ea-runnable").nth(place) for place in (-2, -1)]


def cell_with(page, code):
    """The first cell whose code holds some text, even after it has been edited."""
    return page.locator("#" + page.locator(".ea-runnable", has_text=code).first.get_attribute("id"))


def write(cell, code):
    cell.get_by_role("button", name="Edit").click()
    expect(cell.get_by_role("textbox", name="Python code")).to_be_focused()
    cell.page.keyboard.press("ControlOrMeta+a")
    cell.page.keyboard.insert_text(code)


def status(cell):
    return cell.locator(".cell_input [role=status]")


def run(cell, code=None, **patience):
    """Run a cell to its end, and return its output."""
    if code is not None:
        write(cell, code)
    cell.get_by_role("button", name="Run").click()
    expect(status(cell)).to_have_text(ENDED, **patience)
    return cell.locator(".ea-result")


def form_of(page, asked):
    return page.locator(f"#cell-{asked.cell} .ea-question").nth(asked.part)


def answer(form, question, given):
    if isinstance(question, Number):
        form.get_by_role("textbox").fill(str(given))
    else:
        form.get_by_role("radio").nth(question.options.index(given)).check()
    form.get_by_role("button").first.click()


def assert_accessible(page):
    """A page on a phone must fit it, and have no serious fault that axe can find."""
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    page.add_script_tag(path=AXE)
    report = page.evaluate("axe.run('article', {resultTypes: ['violations']})")
    serious = [v for v in report["violations"] if v["impact"] in ("serious", "critical")]
    assert [(v["id"], v["nodes"][0]["html"]) for v in serious] == []
