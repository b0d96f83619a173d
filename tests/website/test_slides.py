"""The built decks, as a lecturer uses them."""

import io
import re

import pytest
from book_pages import AXE, DECKS, LIVE, assert_current, built, explorers
from playwright.sync_api import expect
from pypdf import PdfReader

from website.driver import WIDGET, answered, nudge
from website.server import Connection

pytestmark = pytest.mark.slow

DECK = LIVE.replace("chapters", "slides")
PROJECTOR = {"viewport": {"width": 1280, "height": 720}, "reduced_motion": "reduce"}
# What is amiss on the slide in view. Sizes are in a projector's pixels, at 720 lines.
FAULTS = """async slide => {
    for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
    const faults = [], body = slide.querySelector(".ea-body");
    const scale = slide.getBoundingClientRect().height / slide.offsetHeight * 720 / innerHeight;
    for (const part of slide.querySelectorAll(":not(svg *, mjx-assistive-mml *), svg text")) {
        const box = part.getBoundingClientRect();
        const inside = box.left > -1 && box.top > -1
            && box.right < innerWidth + 1 && box.bottom < innerHeight + 1;
        if (box.width && !inside) faults.push(`outside: ${part.outerHTML.slice(0, 80)}`);
    }
    const words = ".ea-part :is(p, li, td, pre):not(.ea-view *, .ea-footer *)";
    for (const part of slide.querySelectorAll(words))
        if (parseFloat(getComputedStyle(part).fontSize) * scale < 22) faults.push("small text");
    for (const picture of slide.querySelectorAll(".ea-chart"))
        if (picture.getBoundingClientRect().height < 0.3 * innerHeight) faults.push("small chart");
    if (body?.style.fontSize) faults.push("shrunk");
    if (slide.querySelector("[data-mjx-error]") || /\\\\[a-z(]|[$]/.test(slide.innerText))
        faults.push("TeX");
    const page = document.documentElement;
    if (page.scrollHeight > innerHeight || page.scrollWidth > innerWidth) faults.push("scrolls");
    return faults;
}"""
# reveal.js counts from 0. It writes the address late, so that may not seem to have changed.
TURN = """number => {
    history.replaceState(null, "", `#/${number - 1}`);
    dispatchEvent(new Event("hashchange"));
}"""
EVERY_FAULT = f"""async () => {{
    const faults = [];
    for (const [place, slide] of [...document.querySelectorAll("section")].entries()) {{
        ({TURN})(place + 1);
        const found = slide.matches(".present") ? await ({FAULTS})(slide) : ["not shown"];
        faults.push(...found.map(fault => `slide ${{place + 1}}: ${{fault}}`));
    }}
    return faults;
}}"""


def open_deck(visit, name=DECK, **options):
    page = visit(name, **PROJECTOR | options)
    expect(page.locator(".reveal.ready")).to_be_visible()
    return page


def turn_to(page, number):
    page.evaluate(TURN, number)
    assert_at(page, number)
    return page.locator("section.present")


def assert_at(page, number):
    expect(page.locator(".slide-number-a")).to_have_text(str(number))


def number_of(part):
    return part.evaluate(
        "p => [...document.querySelectorAll('section')].indexOf(p.closest('section')) + 1"
    )


def turn_to_widget(page):
    return turn_to(page, number_of(page.locator(WIDGET).first)).locator(WIDGET)


def without_python(context):
    context.add_init_script("Worker = class { postMessage() {} }")  # It never answers.


@pytest.mark.parametrize("name", DECKS)
def test_a_chapter_links_to_a_whole_lecture_and_shows_none_of_its_words(name, built_site):
    deck, chapter = built(f"slides/{name}"), built(f"chapters/{name}")
    assert chapter.select_one(f"a[href='../slides/{name}.html']")
    assert not re.search("<!-- slide|data-picture", str(chapter))
    titles = [title.text for title in deck.select("section > :is(h1, h2)")]
    assert 12 <= len(titles) == len(deck.select("section")) <= 20
    assert "Predict first" in titles
    assert titles[-1] == "What to remember"
    assert all(notes.text.strip() for notes in deck.select(".notes"))
    assert {w["id"] for w in deck.select(WIDGET)} <= {w["id"] for w in chapter.select(WIDGET)}
    assert bool(deck.select(WIDGET)) == bool(chapter.select(WIDGET))


@pytest.mark.parametrize("name", DECKS)
def test_every_slide_fits_a_projector(name, visit):
    page = open_deck(visit, f"slides/{name}", before=without_python)
    assert page.evaluate(EVERY_FAULT) == []
    page.set_viewport_size({"width": 1920, "height": 1080})
    assert page.evaluate(EVERY_FAULT) == []


def test_a_clicker_turns_the_slides_after_a_slider_was_used(visit):
    page = open_deck(visit)
    here = number_of(page.locator(WIDGET).first)

    def drag(widget):
        widget.locator("[type=range]").first.click()
        expect(page.locator("input:focus")).to_have_count(0)

    def tab(widget):
        nudge(widget, 0)
        assert_at(page, here)  # So the keyboard can still work a slider.

    def type_in(widget):
        widget.locator("[type=text]").first.fill("0.25")
        page.keyboard.press("Enter")
        assert "0.25" in widget.get_attribute("data-setting")

    for use, key, step in [
        (drag, "ArrowRight", 1),
        (drag, "PageUp", -1),
        (tab, "PageDown", 1),
        (type_in, "ArrowLeft", -1),
    ]:
        widget = turn_to_widget(page)
        use(widget)
        setting = widget.get_attribute("data-setting")
        page.keyboard.press(key)
        assert_at(page, here + step)
        assert page.locator(WIDGET).first.get_attribute("data-setting") == setting


def test_it_goes_on_when_the_network_fails(visit):
    line = Connection()
    page = open_deck(visit, connection=line)
    expect(page.get_by_text("no longer need the network")).to_be_visible()
    line.lost = ""  # Every path.
    assert page.evaluate(EVERY_FAULT) == []
    widget = turn_to_widget(page)
    for slider in range(3):  # After the first, only Python can answer.
        nudge(widget, slider)
    assert_current(widget, explorers(LIVE)[0])

    # The slide is enlarged, and the read-out must still follow the pointer.
    chart = widget.locator(".ea-chart")
    box = chart.bounding_box()
    last = int(chart.get_attribute("aria-valuemax"))
    page.mouse.move(box["x"] + 0.53 * box["width"], box["y"] + 50)
    assert int(chart.get_attribute("aria-valuenow")) == pytest.approx(last / 2, abs=0.05 * last + 1)


def test_an_answer_waits_for_a_click_and_a_stepper_for_its_slide(visit):
    name = "slides/02_recombination_survival"
    page = open_deck(visit, name, before=without_python, reduced_motion="no-preference")
    slide = turn_to(page, number_of(page.locator(".ea-choices").first))
    right, wrong = slide.get_by_text("Two-point", exact=True), slide.locator("li").first
    expect(right).to_have_css("color", wrong.evaluate("e => getComputedStyle(e).color"))
    page.keyboard.press("PageDown")
    expect(right).to_have_css("font-weight", "700")

    stepper = page.locator("#widget-converging")
    turn_to(page, number_of(stepper) - 1).evaluate(FAULTS)
    assert stepper.get_attribute("data-setting") == '{"t":0}'
    expect(stepper.locator(".ea-steps button").nth(1)).to_have_text("Play")
    page.keyboard.press("PageDown")
    expect(stepper).not_to_have_attribute("data-setting", '{"t":0}')
    answered(stepper)


def test_the_speaker_sees_the_notes_with_their_formulas(visit):
    page = open_deck(visit, before=without_python)
    notes = page.locator(".notes:has(mjx-container)").first
    turn_to(page, number_of(notes))
    with page.expect_popup() as opened:
        page.keyboard.press("s")
    shown = opened.value.locator(".speaker-controls-notes .value")
    expect(shown).to_have_text(notes.text_content())
    expect(shown.locator("svg").first).to_be_visible()
    assert_at(page, number_of(notes))


@pytest.mark.parametrize("place", ["slide-1", "slide-4"])
def test_it_prints_a_page_for_each_slide_with_stills(place, visit):
    page = open_deck(visit, f"{DECK}#{place}", before=without_python)
    expect(page.locator("section.present")).to_have_id(place)
    titles = page.locator("section > :is(h1, h2)").all_text_contents()
    page.emulate_media(media="print")
    expect(page.locator(f"{WIDGET}:visible, .ea-still:visible, .notes:visible")).to_have_count(0)
    expect(page.locator("img:visible")).to_have_count(page.locator(".ea-view").count())
    expect(page.locator(".ea-setting:visible")).to_have_text(
        "homogeneity Peq: 0.8; alphabet C: 2; order k: 2"
    )
    printed = PdfReader(io.BytesIO(page.pdf(prefer_css_page_size=True))).pages
    assert len(printed) == len(titles)
    assert "What to remember" in printed[-1].extract_text()


def test_axe_finds_no_serious_fault(visit):
    page = open_deck(visit, before=without_python)
    page.add_script_tag(path=AXE)
    for number in range(1, page.locator("section").count() + 1):
        turn_to(page, number)
        found = page.evaluate("axe.run('section.present', {resultTypes: ['violations']})")
        assert [
            v["id"] for v in found["violations"] if v["impact"] in ("serious", "critical")
        ] == []


@pytest.mark.parametrize(
    ("name", "section", "lectures"),
    [("docs/teaching", "lectures", 6), ("docs/slides", "timings", len(DECKS))],
)
def test_each_lecture_takes_fifty_minutes_of_slides_that_exist(name, section, lectures, built_site):
    rows = built(name).select(f"#{section} tbody tr")
    assert len(rows) == lectures
    for row in rows:
        assert sum(map(int, re.findall(r"\((\d+)\)", row.text))) == 50
        for deck, plan in re.findall(
            r'(?s)(slides/\w+)\.html[^"]*">.*?</a>(.*?)(?=<a|$)', str(row)
        ):
            last = max(map(int, re.findall(r"–(\d+)", plan)))
            count = len(built(deck).select("section"))
            assert last == count if section == "timings" else last <= count
