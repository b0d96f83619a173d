"""Every page of the built site, in a real browser. Each is loaded once, for all of these tests."""

import re

import pytest
from book_pages import (
    AXE,
    PAGES,
    PHONE,
    assert_current,
    assert_plots,
    corners,
    explorers,
    setting_of,
    turn,
    unfold,
)
from playwright.sync_api import expect

from eatheory.book import Slider
from website.driver import WIDGET, answered, wake

pytestmark = pytest.mark.slow

DESK = {"width": 1280, "height": 800}

# Follow a link to each caption, and name those that leave their figure or table off the screen.
ASTRAY = """async () => {
    const astray = [];
    for (const caption of document.querySelectorAll(".ea-caption")) {
        location.hash = caption.id;
        await new Promise(done => addEventListener("hashchange", done, {once: true}));
        const output = caption.previousElementSibling.querySelector(".cell_output");
        const parts = [...output.querySelectorAll(".ea-view, img, table, pre")];
        const thing = parts.find(part => part.checkVisibility());
        await thing.decode?.();
        await new Promise(done => requestAnimationFrame(() => setTimeout(done)));
        const { top, height } = thing.getBoundingClientRect();
        const header = document.querySelector(".bd-header-article").getBoundingClientRect().bottom;
        const seen = top >= header && innerHeight - top >= Math.min(height, 0.75 * innerHeight);
        if (!seen) astray.push([caption.id, top, height]);
    }
    location.hash = "";
    return astray;
}"""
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


@pytest.fixture(scope="module", params=PAGES)
def name(request):
    return request.param


@pytest.fixture(scope="module")
def page(name, reader):
    with reader() as visit:
        yield visit(name, viewport=PHONE, reduced_motion="reduce")  # Or a stepper may play.


def spread(page, screen):
    """Show everything, on a screen of some size."""
    page.set_viewport_size(screen)
    unfold(page)
    page.evaluate("document.fonts.ready")


def test_a_link_to_a_figure_or_table_shows_it(page):
    for screen in (PHONE, DESK):
        page.set_viewport_size(screen)
        assert page.evaluate(ASTRAY) == []


def test_it_is_whole_and_no_line_of_a_chapters_code_is_cut_off(name, page):
    spread(page, DESK)
    assert page.locator("article .math:not(:has(mjx-container)), mjx-merror").count() == 0
    assert page.locator("article mjx-mtext[style*='color: red']").count() == 0  # Unknown command.
    words = page.locator("article").evaluate("""article => {
        const copy = article.cloneNode(true);
        for (const part of copy.querySelectorAll("pre, code, script, .math, dl.py")) part.remove();
        return copy.textContent;
    }""")
    assert re.findall(r".{0,20}(?:\$|\\\w|\*\*|\{cite).{0,20}", words) == []
    if re.match(r"chapters/(\d|gafo)", name):
        cut = page.locator("article .cell_input pre").evaluate_all("""blocks => blocks
            .filter(pre => pre.scrollWidth > pre.clientWidth + 1)
            .map(pre => pre.textContent.split("\\n").sort((a, b) => b.length - a.length)[0])""")
        assert cut == []


def test_every_first_move_and_corner_of_a_widget_plots_the_packages_values(name, page):
    page.set_viewport_size(DESK)
    assert page.locator(WIDGET).count() == len(explorers(name))
    for number, explorer in enumerate(explorers(name)):
        widget = wake(page, number)
        assert_current(widget, explorer)
        for argument, control in explorer.controls.items():
            turn(widget, explorer, argument, next_stop(control))
            answered(widget)
            assert_plots(widget, explorer)
        for corner in corners(explorer):
            # A slider that is held to another goes after it.
            for argument, _ in sorted(explorer.controls.items(), key=is_limited):
                turn(widget, explorer, argument, corner[argument])
            assert setting_of(widget, explorer) == explorer.settle(corner)
            assert_current(widget, explorer)
        widget.get_by_role("button", name="Reset").click()
        assert setting_of(widget, explorer) == explorer.start
        assert_current(widget, explorer)


def next_stop(control):
    """The stop beside a control's start, toward its middle."""
    stops = list(control.stops)
    place = (
        control.stop_at(control.start)
        if isinstance(control, Slider)
        else stops.index(control.start)
    )
    return stops[place - 1 if 2 * place >= len(stops) else place + 1]


def is_limited(named):
    return named[1].at_most is not None


def test_formulas_and_values_can_be_read_whole_on_a_phone(page):
    spread(page, PHONE)
    page.wait_for_timeout(300)  # The cues follow the layout after a pause.
    assert page.evaluate(MISCUED) == []
    assert page.evaluate(BROKEN) == []
    assert page.evaluate(STRANDED) == []
    titles = page.locator(".prev-next-title")
    assert set(titles.evaluate_all("all => all.map(p => p.scrollWidth - p.clientWidth)")) == {0}


def test_it_is_accessible_on_a_phone_in_light_and_dark(page):
    spread(page, PHONE)
    page.add_script_tag(path=AXE)
    # The second scheme changes only colours, which no other rule looks at.
    colours = {"runOnly": ["color-contrast", "link-in-text-block"]}
    for scheme, rules in {"light": {}, "dark": colours}.items():
        page.emulate_media(color_scheme=scheme)
        expect(page.locator("html")).to_have_attribute("data-theme", scheme)
        unfold(page)
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
        assert page.locator("img.ea-wide:visible").count() == 0
        faults = page.evaluate(
            "async options => (await axe.run('article', options)).violations",
            {"resultTypes": ["violations"], **rules},
        )
        serious = [f for f in faults if f["impact"] in ("serious", "critical")]
        assert [(f["id"], f["nodes"][0]["html"]) for f in serious] == [], scheme
