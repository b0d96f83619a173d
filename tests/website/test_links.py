"""Where a link leaves the reader. test_pages.py follows one to every figure and table."""

import pytest
from book_pages import LIVE, PHONE, PLAIN
from playwright.sync_api import expect

from website.driver import ROOT

pytestmark = pytest.mark.slow

# Safari does not hold the page still when something above the screen grows.
AS_SAFARI = "* { overflow-anchor: none }"


def test_a_citation_leads_to_its_entry_and_marks_it(visit):
    page = visit("chapters/01_introduction")
    page.get_by_role("link", name="Holland (1975)").first.click()
    entry = page.locator("#holland1975")
    expect(entry).to_be_in_viewport()
    expect(entry).to_contain_text("Adaptation in Natural and Artificial Systems")
    expect(entry).not_to_have_css("background-color", "rgba(0, 0, 0, 0)")
    expect(page.locator("#hwang2018")).to_have_css("background-color", "rgba(0, 0, 0, 0)")


def test_the_bibliography_offers_its_source(visit):
    page = visit("chapters/bibliography")
    with page.expect_download() as download:
        page.locator("article a[download]").click()
    assert download.value.path().read_bytes() == (ROOT / "references.bib").read_bytes()


@pytest.mark.parametrize("screen", [PHONE, {"width": 1280, "height": 720}], ids=["phone", "desk"])
def test_a_figure_stays_on_the_screen_as_the_page_above_it_grows(screen, visit):
    page = visit("chapters/02_recombination_survival#figure-2-2", viewport=screen)
    page.add_style_tag(content=AS_SAFARI)
    figure = page.locator(".cell:has(+ #figure-2-2) img:visible")
    grow = "document.querySelector('article h1').style.height = '{}px'".format
    page.evaluate("MathJax.startup.promise")
    expect(figure).to_be_in_viewport(ratio=0.99)
    page.evaluate(grow(2000))
    expect(figure).to_be_in_viewport(ratio=0.99)

    page.mouse.move(screen["width"] / 2, 300)
    page.mouse.wheel(0, 3000)  # From here on, the place is the reader's.
    expect(figure).not_to_be_in_viewport()
    page.evaluate(grow(2100))
    page.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done)))")
    assert not 0 < figure.bounding_box()["y"] < screen["height"]


def test_back_returns_to_where_the_reader_was_and_not_to_the_link_that_led_there(visit):
    page = visit(f"{LIVE}#figure-5a", reduced_motion="reduce")
    page.keyboard.press("Shift")
    page.locator("article h2").last.scroll_into_view_if_needed()
    page.goto(page.url.replace(LIVE, PLAIN))
    page.go_back()
    page.evaluate("MathJax.startup.promise")
    assert page.evaluate("scrollY") > 5 * page.viewport_size["height"]


def test_without_scripts_a_link_still_shows_the_figure(visit):
    page = visit(f"{LIVE}#figure-5a", java_script_enabled=False)
    expect(page.locator(".cell:has(+ #figure-5a) img:visible")).to_be_in_viewport(ratio=0.99)


def test_a_heading_has_both_of_its_anchors(built_site):
    page = (built_site / "chapters/02_recombination_survival.html").read_text(encoding="utf-8")
    assert '<section id="exercise-2-1">\n<span id="exercise-21">' in page
