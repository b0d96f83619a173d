"""Steppers, switches, options and names on the lines, in a page."""

import json
from itertools import combinations

import pytest
from book_pages import AXE, PLAIN
from playwright.sync_api import expect

from eatheory import NPoint, Uniform, bias
from eatheory.book import Chart, explore, widget
from eatheory.book.choices import Options, Stepper, Switch

pytestmark = pytest.mark.slow


def chart(t, op, level):
    curves = {o: bias.parted(30, recombination=o) ** (1 + t) for o in (op, NPoint(3))}
    return Chart(range(30), curves | {"$P_{eq}$ < 1": level / 3}, "x", "y", labelled=True)


EXPLORER = explore(
    chart,
    grid=True,
    t=Stepper("generation", 0, 3, autoplay=True, pace=0.1),
    op=Options("operator", {"<b>one": NPoint(1), "uniform": Uniform(0.5)}),
    level=Switch("level"),
)
DESCRIBED = widget.describe(EXPLORER)


def show(visit, held=None, **options):
    """Put the widget at the top of a page whose clock stands still.

    If `held` is a list, the request for the answers goes into it, and is left unanswered.
    """
    pages = {"chapter": f"{PLAIN}.html", "alone": f"{PLAIN}.html"}
    described = json.dumps(DESCRIBED | {"stored": "mine.json", "pages": pages})
    box = f'<div class="ea-explorer"><script type="application/json">{described}</script></div>'
    start = '<article class="bd-article">'

    def insert(route):
        page = route.fetch().text().replace(start, f'{start}<div class="cell_output">{box}</div>')
        route.fulfill(body=page, content_type="text/html")

    def prepare(context):
        context.clock.install(time=0)
        context.clock.pause_at(1)
        context.route("**/*.html", insert)
        context.route("**/mine.json", answer if held is None else lambda route: held.append(route))

    page = visit(PLAIN, before=prepare, **options)
    return page.locator(".ea-explorer")


def answer(route):
    route.fulfill(json=DESCRIBED["stored"])


def waiting_to_play(visit):
    """A widget that has taken its first step and lacks the picture, and the request for that."""
    held = []
    shown = show(visit, held, reduced_motion="no-preference")
    expect(shown.get_by_role("button", name="Pause")).to_be_visible()
    shown.page.clock.run_for(500)
    expect(shown.get_by_role("textbox")).to_have_value("1")
    while not held:
        shown.page.wait_for_timeout(20)
    return shown, held[0]


def assert_shows(shown, *setting):
    expect(shown.locator(".ea-view")).to_have_attribute("data-answer", chart(*setting).to_json())


def test_autoplay_waits_for_each_picture_and_stops_at_the_end(visit):
    shown, request = waiting_to_play(visit)
    expect(shown.get_by_role("button", name="Pause")).to_be_visible()
    answer(request)
    assert_shows(shown, 1, NPoint(1), True)
    shown.page.clock.run_for(500)
    assert_shows(shown, 3, NPoint(1), True)
    expect(shown.get_by_role("button", name="Play")).to_be_visible()


def test_nothing_plays_under_reduced_motion_and_the_keyboard_works_every_control(visit):
    shown = show(visit, reduced_motion="reduce")
    shown.page.wait_for_load_state("networkidle")
    shown.page.clock.run_for(500)
    shown.page.clock.resume()
    assert_shows(shown, 0, NPoint(1), True)
    for name, step in [("Back", 0), ("Forward", 1), ("Forward", 2), ("Back", 1)]:
        shown.get_by_role("button", name=name).press("Enter")
        assert_shows(shown, step, NPoint(1), True)
    shown.get_by_role("radio", name="<b>one").press("ArrowRight")
    shown.get_by_role("switch", name="level").press("Space")
    assert_shows(shown, 1, Uniform(0.5), False)
    shown.get_by_role("button", name="Reset").click()
    assert_shows(shown, 0, NPoint(1), True)
    expect(shown.get_by_role("switch")).to_be_checked()
    shown.page.add_script_tag(path=AXE)
    assert shown.page.evaluate("axe.run('.ea-explorer')")["violations"] == []


@pytest.mark.parametrize("button", ["Pause", "Reset", "Back"])
def test_the_reader_can_stop_it_playing(button, visit):
    shown, request = waiting_to_play(visit)
    shown.get_by_role("button", name=button).click()
    answer(request)
    assert_shows(shown, int(button == "Pause"), NPoint(1), True)
    shown.page.clock.run_for(500)
    assert_shows(shown, int(button == "Pause"), NPoint(1), True)


@pytest.mark.parametrize("width", [1280, 375])
def test_names_touch_no_curve_and_no_other(width, visit):
    shown = show(visit, reduced_motion="reduce", viewport={"width": width, "height": 800})
    names = shown.locator(".ea-name > span")
    expect(names).to_have_text(["1-point", "3-point", "Peq < 1"])
    boxes = names.evaluate_all("names => names.map(n => n.getBoundingClientRect().toJSON())")
    points = shown.locator(".ea-chart .ea-line").evaluate_all("""lines => lines.flatMap(line =>
        Array.from({ length: line.getTotalLength() }, (_, along) => {
            const { x, y } = line.getPointAtLength(along).matrixTransform(line.getScreenCTM());
            return { left: x, right: x, top: y, bottom: y };
        }))""")

    def meet(a, b):
        across = a["left"] < b["right"] and b["left"] < a["right"]
        return across and a["top"] < b["bottom"] and b["top"] < a["bottom"]

    assert len(points) > 500
    assert not any(meet(box, point) for box in boxes for point in points)
    assert not any(meet(*pair) for pair in combinations(boxes, 2))
