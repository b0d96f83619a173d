"""Reading on a narrow screen, and on a connection that comes and goes."""

import pytest
from book_pages import LIVE, PAGES, unfold
from playwright.sync_api import expect

from website.server import Connection

pytestmark = pytest.mark.slow

PHONE = {"viewport": {"width": 375, "height": 700}}

# Each formula or table that is cut off with no cue, or has a cue though it fits.
MISCUED = """() => [...document.querySelectorAll("article :is(mjx-math, table)")].filter(part => {
    if (!part.checkVisibility() || part.parentElement.closest("table")) return false;
    const box = part.closest(".math, .pst-scrollable-table-container") ?? part.parentElement;
    const edge = Math.min(box.getBoundingClientRect().right, innerWidth);
    const over = part.getBoundingClientRect().right - edge;
    const cued = box.nextElementSibling?.matches(".ea-more");
    const scrolls = box.tabIndex === 0 && getComputedStyle(box).overflowX === "auto";
    return over > 2 ? !(cued && scrolls) : cued && over <= 0;
}).map(part => part.parentElement.textContent.slice(0, 60))"""
# Each cell with numbers and no words that takes more than one line.
BROKEN = """() => [...document.querySelectorAll("article td")].filter(cell => {
    if (!/^[^a-z]{0,15}\\d[^a-z]{0,14}$/i.test(cell.textContent.trim())) return false;
    const range = new Range();
    range.selectNodeContents(cell.querySelector("p") ?? cell);
    const line = parseFloat(getComputedStyle(cell).lineHeight);
    return range.getBoundingClientRect().height > 1.7 * line;
}).map(cell => cell.textContent)"""
# Each formula in a sentence whose comma or full stop has fallen to the next line.
STRANDED = """() => [...document.querySelectorAll("article span.math")].filter(formula => {
    const after = formula.nextSibling;
    if (!formula.checkVisibility() || !/^[.,;:?)]/.test(after?.data ?? "")) return false;
    const mark = new Range();
    mark.setStart(after, 0);
    mark.setEnd(after, 1);
    return mark.getBoundingClientRect().left < [...formula.getClientRects()].at(-1).right - 2;
}).map(formula => formula.textContent)"""


def settle(page):
    unfold(page)
    page.evaluate("document.fonts.ready")
    # The cues follow the layout after a pause.
    page.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done, 300)))")


@pytest.mark.parametrize("name", PAGES)
def test_formulas_and_values_can_be_read_whole(name, visit):
    page = visit(name, **PHONE)
    settle(page)
    assert page.evaluate(MISCUED) == []
    assert page.evaluate(BROKEN) == []
    assert page.evaluate(STRANDED) == []


def test_the_links_to_the_next_and_previous_pages_are_not_cut_off(visit):
    titles = visit("chapters/04_no_free_lunch", **PHONE).locator(".prev-next-title")
    assert titles.evaluate_all("all => all.map(p => p.scrollWidth - p.clientWidth)") == [0, 0]


def test_a_long_formula_in_a_sentence_wraps(visit):
    page = visit(LIVE, **PHONE)
    settle(page)
    page.evaluate("""async () => {
        const line = document.querySelector("article p");
        line.innerHTML = `<span class="math">\\\\(${"1 + ".repeat(30)}1\\\\)</span>`;
        await MathJax.typesetPromise([line]);
    }""")
    terms = page.locator("article p").first.locator(".ea-long mjx-mn")
    expect(terms).to_have_count(31)
    assert max(term.bounding_box()["x"] for term in terms.all()) < 375 - 20


def test_a_long_equation_scrolls_to_its_end_and_loses_its_cue_on_a_wide_screen(visit):
    page = visit("chapters/02_recombination_survival", **PHONE)
    box = page.locator("div.math:has([id='mjx-eqn:2.13'])")
    expect(box).to_have_attribute("data-more", "right")
    box.hover()
    page.mouse.wheel(1000, 0)
    expect(box).to_have_attribute("data-more", "left")
    page.set_viewport_size({"width": 1280, "height": 700})
    expect(page.locator(".math[data-more], .math + .ea-more")).to_have_count(0)


def test_the_contents_drawer_closes_on_the_chosen_section(visit):
    page = visit(LIVE, **PHONE)
    page.locator(".secondary-toggle:visible").click()
    page.locator("dialog[open]").get_by_role("link", name="Try it").click()
    expect(page.locator("dialog[open]")).to_have_count(0)
    expect(page.locator("#try-it > h2")).to_be_in_viewport()


def test_a_figure_reached_offline_says_so_and_arrives_later(visit):
    line = Connection(lost="_images/")
    page = visit(LIVE, connection=line, strict=False, **PHONE)
    output = page.locator(".cell_output:has(.ea-figure)").first
    output.evaluate("output => output.scrollIntoView({behavior: 'instant'})")
    expect(output.locator(".ea-missing:visible")).to_contain_text("could not be loaded")
    expect(output.locator("img:visible")).to_have_count(0)
    line.lost = None
    expect(output.locator(".ea-missing")).to_have_count(0)
    assert output.locator("img:visible").evaluate("image => image.naturalWidth") > 0
