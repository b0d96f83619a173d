"""A widget's controls on the built site. test_pages.py works every widget to its corners."""

import json
import re

import numpy as np
import pytest
from book_pages import GRID, LIVE, PHONE, assert_current, explorers, setting_of
from playwright.sync_api import expect

from website.driver import WIDGET, answered, nudge, wake
from website.server import Connection

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def shared(reader):
    with reader() as visit:
        yield wake(visit(LIVE))


@pytest.fixture
def widget(shared):
    """A widget at its start, in a page whose Python these tests share."""
    shared.get_by_role("button", name="Reset").click()
    return shared


def type_in(widget, slider, text):
    box = widget.locator("[type=text]").nth(slider)
    box.fill(text)
    box.press("Enter")


def test_nothing_is_fetched_for_a_widget_until_it_is_near(visit):
    asked = []
    page = visit(LIVE, before=lambda context: context.on("request", lambda r: asked.append(r.url)))
    page.wait_for_load_state("networkidle")
    assert [url for url in asked if re.search("answers/|worker|/python/", url)] == []


@pytest.mark.parametrize("how", ["no script", "print"])
def test_the_still_stands_in_for_a_widget(how, visit):
    page = visit(LIVE, java_script_enabled=how != "no script")
    page.emulate_media(media="print" if how == "print" else "screen")
    expect(page.locator(WIDGET)).to_be_hidden()
    page.locator("#try-it h2").scroll_into_view_if_needed()
    expect(page.locator(WIDGET).locator("..").locator("img:visible")).to_have_count(1)


def test_a_burst_of_moves_is_answered_at_most_twice(widget):
    nudge(widget, 1)
    nudge(widget, 2)
    widget.locator("[type=range]").first.evaluate("""track => {
        const post = Worker.prototype.postMessage;
        window.runs = 0;
        Worker.prototype.postMessage = function (job) { runs++; post.call(this, job); };
        for (let i = 0; i < 12; i++) {
            track.stepDown();
            track.dispatchEvent(new Event("input"));
        }
    }""")
    assert_current(widget, explorers(LIVE)[0])
    assert 1 <= widget.page.evaluate("runs") <= 2


def test_a_refused_setting_shows_its_message_and_no_plot(widget):
    # No control reaches a setting that the package refuses, so this changes one on its way.
    widget.page.evaluate("""() => {
        const post = Worker.prototype.postMessage;
        Worker.prototype.postMessage = function ({ name, given: [program, values] }) {
            Worker.prototype.postMessage = post;
            const oneLetter = JSON.stringify({ ...JSON.parse(values), size: 1 });
            post.call(this, { name, given: [program, oneLetter] });
        };
    }""")
    type_in(widget, 0, "0.123")
    expect(widget.locator(".ea-view").get_by_role("alert")).to_contain_text("cardinality")
    expect(widget.locator(".ea-panels")).to_have_css("opacity", "0.15")
    widget.get_by_role("button", name="Reset").click()
    assert_current(widget, explorers(LIVE)[0])


@pytest.mark.parametrize(("text", "value"), [("1/3", 1 / 3), ("0.333", 0.333), (" 0,333", 0.333)])
def test_a_typed_value_is_not_rounded_to_a_stop(text, value, widget):
    type_in(widget, 1, "3")
    type_in(widget, 0, text)
    answered(widget)
    second_child = json.loads(widget.locator(".ea-view").get_attribute("data-answer"))["curves"][2]
    mu = np.linspace(0, 1, 51)
    np.testing.assert_allclose(second_child["y"], (value - 1.5 * mu * (value - 1 / 3)) ** 2)


def test_a_typed_value_that_cannot_be_had_says_so(visit):
    widget = wake(visit(GRID), -1)
    explorer = explorers(GRID)[-1]
    note = widget.locator(".ea-slider").nth(1).get_by_role("alert")
    for text in ("", "a lot", "0.9", "-0.2", "1/0", "1/", "1/2/3"):
        type_in(widget, 1, text)
        expect(note).to_have_text("Type a number from 0 to 0.8.")
        assert setting_of(widget, explorer) == explorer.start
    type_in(widget, 1, "0.55")
    expect(note).to_have_text("The nearest that it can be is 0.6.")
    assert_current(widget, explorer)


def test_tab_stops_at_each_slider_before_anything_more_has_loaded(visit):
    page = visit(LIVE, connection=Connection(lost="answers/|/python/"), strict=False)
    stops = []
    while "Reset" not in stops:
        page.keyboard.press("Tab")
        stops += page.evaluate("""[...document.querySelectorAll(".ea-explorer :focus")]
            .map(part => part.type === "range" ? part.ariaLabel : part.textContent)""")
        assert page.evaluate("document.activeElement !== document.body"), "Tab left the page"
    assert {"homogeneity Peq", "alphabet C", "order k"} <= set(stops)


def test_a_chart_is_read_by_keyboard_and_keeps_label_and_value_apart(widget):
    widget.locator(".ea-chart").press("Home")
    widget.locator(".ea-chart").press("ArrowRight")
    expect(widget.locator(".ea-at")).to_have_text("At mutation rate μ = 0.02:")
    expect(widget.locator(".ea-legend li").nth(1)).to_have_text("child 1: 0.9604")


def swipe(page, start, across, down):
    session = page.context.new_cdp_session(page)
    for step in range(11):
        point = {"x": start[0] + across * step / 10, "y": start[1] + down * step / 10}
        kind = "touchMove" if step else "touchStart"
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def test_on_a_phone_a_track_is_wide_and_a_finger_can_scroll_from_it(visit):
    page = visit(LIVE, viewport=PHONE, has_touch=True, is_mobile=True)
    widget = wake(page)
    explorer = explorers(LIVE)[0]
    track = widget.locator("[type=range]").first

    def place(share):
        track.evaluate("track => track.scrollIntoView({block: 'center', behavior: 'instant'})")
        box = track.bounding_box()
        return box["x"] + share * box["width"], box["y"] + box["height"] / 2

    assert track.bounding_box()["width"] > 0.8 * 375
    swipe(page, place(0.8), -150, 0)
    dragged = setting_of(widget, explorer)
    assert dragged["p_eq"] < 0.4
    page.touchscreen.tap(*place(0.5))
    assert setting_of(widget, explorer)["p_eq"] == 0.5

    for share in (0.1, 0.5):  # From the bare track, and from the handle.
        start, top = place(share), page.evaluate("scrollY")
        swipe(page, start, 12, -200)
        page.wait_for_function("top => scrollY > top + 100", arg=top)
        assert setting_of(widget, explorer)["p_eq"] == 0.5
    assert_current(widget, explorer)
