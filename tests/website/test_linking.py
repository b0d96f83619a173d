"""A widget's address, and the page in which it stands alone."""

import json

import pytest
from book_pages import GRID, LIVE, PAGES, assert_current, built, explorers, setting_of
from playwright.sync_api import expect

from website.driver import SITE, WIDGET, answered, nudge, wake

pytestmark = pytest.mark.slow

CHAPTER = "chapters/02_recombination_survival"
REFUSED = "This link's settings were not used."


def copied(widget):
    widget.get_by_role("button", name="Copy link").click()
    expect(widget.get_by_text("Copied.")).to_be_visible()
    return widget.page.evaluate("navigator.clipboard.readText()")


def test_a_link_opens_its_widget_on_the_screen_at_its_settings(visit):
    page = visit(LIVE, permissions=["clipboard-read", "clipboard-write"])
    widget, explorer = wake(page), explorers(LIVE)[0]
    nudge(widget, 1)
    widget.locator("[type=text]").first.fill("1/30")  # It is between stops.
    page.keyboard.press("Enter")
    setting = widget.get_attribute("data-setting")

    other = page.context.new_page()
    other.goto(copied(widget))
    for _ in ("in the chapter", "alone"):
        opened = other.locator(WIDGET)
        expect(opened).to_be_in_viewport(ratio=0.9)
        expect(opened).to_have_attribute("data-setting", setting)
        answered(opened)
        shown = json.loads(opened.locator(".ea-view").get_attribute("data-answer"))["curves"][0][
            "y"
        ]
        assert shown == pytest.approx(explorer.function(**json.loads(setting)).curves[0][1])
        assert copied(opened) == other.url
        other.goto(opened.get_by_role("link").get_attribute("href"))


@pytest.mark.parametrize("name", [name for name in PAGES if name.startswith("chapters/")])
def test_each_widget_has_a_name_and_a_page_of_its_own(name, built_site):
    widgets = built(name).select(WIDGET)
    assert len({widget["id"] for widget in widgets}) == len(widgets)
    for widget in widgets:
        alone = json.loads(widget.script.string)["pages"]["alone"]
        assert built(alone.removesuffix(".html")).select(WIDGET) == [widget]


def test_every_kind_of_control_is_read_and_a_linked_stepper_stays_put(visit):
    page = visit(f"{CHAPTER}#widget-tossed?draw=7&p0=0.2")
    assert setting_of(page.locator("#widget-tossed"), explorers(CHAPTER)[2]) == {
        "draw": 7,
        "p0": "0.2",
    }
    page.evaluate("location.hash = '#widget-converging?t=0'")
    expect(page.locator("#widget-converging")).to_be_in_viewport()
    page.wait_for_timeout(1200)  # Two of its steps.
    assert page.locator("#widget-converging").get_attribute("data-setting") == '{"t":0}'

    switch, *_ = explorers(GRID)[0].controls
    widget = built(GRID).select_one(WIDGET)["id"]
    for value in (True, False):
        page = visit(f"{GRID}#{widget}?{switch}={json.dumps(value)}")
        assert page.get_by_role("switch").first.is_checked() == value


def test_bad_settings_are_refused_in_words_and_go_nowhere(visit):
    page = visit(CHAPTER)
    markup = "<img src=x onerror=alert(1)>"
    for name, query, reason in [
        ("compare", "p_eq=1.01", "“homogeneity Peq” must be a number from 0 to 1."),
        ("compare", "order=3&p_eq=-1", "must be a number from 0 to 1."),
        ("compare", "order=2.5", "“order k” must be one of 2, 3, 4 and so on."),
        *(("compare", f"order={text}", "from 2 to 8") for text in ("", "NaN", "0x3", "1e999", "%")),
        ("compare", "order=__import__('os')", "from 2 to 8"),
        ("compare", f"order={markup}", "from 2 to 8"),
        ("compare", f"{markup}=1", "one that this widget does not have"),
        ("compare", "__proto__=1", "one that this widget does not have"),
        ("compare", "order=3&order=4", "names a control twice"),
        ("tossed", f"p0={markup}", "must be one of its options"),
    ]:
        widget = page.locator(f"#widget-{name}")
        start = widget.get_attribute("data-setting")
        widget.get_by_role("button", name="Reset").click()  # It clears the last message.
        page.evaluate("hash => location.hash = hash", f"#widget-{name}?{query}")
        expect(widget.locator(".ea-unlinked")).to_contain_text(REFUSED)
        expect(widget.locator(".ea-unlinked")).to_contain_text(reason)
        assert widget.get_attribute("data-setting") == start
        assert "onerror" not in widget.text_content()
        assert widget.locator("img").count() == 0
    page.evaluate("location.hash = '#widget-gone?n=1'")
    expect(page.get_by_text("This page has no widget of that name.")).to_be_in_viewport()


def test_a_link_cannot_pass_one_slider_over_another(visit):
    # No chapter ties two sliders together, so this page is made to.
    name = "widgets/02_recombination_survival-two-cuts"
    text = (SITE / f"{name}.html").read_text(encoding="utf-8")
    tied = text.replace('"atMost": null', '"atMost": "second"', 1)

    def serve(context):
        context.route("**/*.html", lambda route: route.fulfill(body=tied, content_type="text/html"))

    page = visit(f"{name}#widget-two-cuts?first=7&second=6", before=serve)
    expect(page.get_by_text(REFUSED)).to_contain_text("first cannot pass second")


@pytest.mark.parametrize(("width", "height"), [(1920, 1080), (1280, 720), (700, 420)])
def test_alone_the_tallest_widgets_fill_a_window(width, height, visit):
    paths = sorted(SITE.glob("widgets/11_*.html"))
    assert paths
    for path in paths:
        page = visit(f"widgets/{path.stem}", viewport={"width": width, "height": height})
        expect(page.locator(WIDGET)).to_be_in_viewport(ratio=1)
        box = page.locator(WIDGET).bounding_box()
        assert box["width"] > 0.9 * width
        assert box["height"] > 0.9 * height
        for part in page.locator("input, button, .ea-chart").all():
            expect(part).to_be_in_viewport(ratio=0.99)


def test_in_a_narrow_frame_it_works_and_shows_its_link_if_it_may_not_copy(visit, site):
    [path] = SITE.glob(f"widgets/{LIVE.split('/')[1]}-*.html")
    address = f"{site}widgets/{path.name}"
    page = visit("chapters/bibliography", strict=False)
    page.set_content(
        f"""<iframe src="{address}" width=340 height=640 allow="clipboard-write 'none'">"""
    )
    widget = page.frame_locator("iframe").locator(WIDGET)
    nudge(widget, 0)
    assert_current(widget, explorers(LIVE)[0])
    assert widget.evaluate("() => document.documentElement.scrollWidth") <= 340
    widget.get_by_role("button", name="Copy link").click()
    assert widget.get_by_label("The link").input_value().startswith(f"{address}#widget-")
