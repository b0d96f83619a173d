"""Reading on a narrow screen. test_pages.py has what is asked of every page."""

import pytest
from book_pages import LIVE, PHONE, unfold
from playwright.sync_api import expect

pytestmark = pytest.mark.slow


def test_a_long_formula_in_a_sentence_wraps(visit):
    page = visit(LIVE, viewport=PHONE)
    unfold(page)
    page.evaluate("""async () => {
        const line = document.querySelector("article p");
        line.innerHTML = `<span class="math">\\\\(${"1 + ".repeat(30)}1\\\\)</span>`;
        await MathJax.typesetPromise([line]);
    }""")
    terms = page.locator("article p").first.locator(".ea-long mjx-mn")
    expect(terms).to_have_count(31)
    assert max(term.bounding_box()["x"] for term in terms.all()) < 375 - 20


def test_a_long_equation_scrolls_to_its_end_and_loses_its_cue_on_a_wide_screen(visit):
    page = visit("chapters/02_recombination_survival", viewport=PHONE)
    box = page.locator("div.math:has([id='mjx-eqn:2.13'])")
    expect(box).to_have_attribute("data-more", "right")
    box.hover()
    page.mouse.wheel(1000, 0)
    expect(box).to_have_attribute("data-more", "left")
    page.set_viewport_size({"width": 1280, "height": 700})
    expect(page.locator(".math[data-more], .math + .ea-more")).to_have_count(0)


def test_the_contents_drawer_closes_on_the_chosen_section(visit):
    page = visit(LIVE, viewport=PHONE)
    page.locator(".secondary-toggle:visible").click()
    page.locator("dialog[open]").get_by_role("link", name="Try it").click()
    expect(page.locator("dialog[open]")).to_have_count(0)
    expect(page.locator("#try-it > h2")).to_be_in_viewport()
