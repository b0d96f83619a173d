"""Browsers other than Chromium, and older than those that are here."""

import json
import re
from collections import defaultdict
from functools import cache

import numpy as np
import pytest
from book_pages import LIVE, edition, explorers
from cell_actions import CODE, ENDED, OUTPUT
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.wait import WebDriverWait

from website.driver import PATIENCE, ROOT, WIDGET

pytestmark = pytest.mark.slow


def move_sliders(browser, wait):
    explorer = explorers(LIVE)[0]
    setting = explorer.start
    view = browser.find_element("css selector", ".ea-view")
    tracks = browser.find_elements("css selector", f"{WIDGET} [type=range]")
    # The first move has a stored answer, and the others need Python.
    for track, (name, slider) in zip(tracks, explorer.controls.items(), strict=True):
        browser.execute_script("arguments[0].focus()", track)
        browser.switch_to.active_element.send_keys(Keys.END)
        setting[name] = slider.high
        wait.until(lambda _: view.get_attribute("aria-busy") == "false")
        drawn = [curve["y"] for curve in json.loads(view.get_attribute("data-answer"))["curves"]]
        expected = [y for _, y in explorer.function(**setting).curves]
        np.testing.assert_allclose(drawn, expected, rtol=1e-9, atol=1e-14)
        assert len(view.find_elements("css selector", ".ea-chart .ea-line")) == 3


def edit_run_and_stop_a_cell(browser, wait):
    cell = browser.find_element("css selector", ".ea-runnable:not(details *, :has(details))")

    def part(selector):
        return cell.find_element("css selector", selector)

    def press(selector):
        scroll = "arguments[0].scrollIntoView({block: 'center', behavior: 'instant'})"
        browser.execute_script(scroll, part(selector))
        part(selector).click()

    def type_and_run(code):
        press(".ea-run + button")
        wait.until(lambda _: browser.switch_to.active_element == part(".cm-content"))
        keys = ActionChains(browser).key_down(Keys.CONTROL).send_keys("a").key_up(Keys.CONTROL)
        keys.send_keys(code.replace("\n", Keys.ENTER))
        keys.key_down(Keys.SHIFT).send_keys(Keys.ENTER).key_up(Keys.SHIFT).perform()

    type_and_run(CODE)
    wait.until(lambda _: ENDED.match(part("[role=status]").text))
    assert part(".ea-result").text == OUTPUT
    type_and_run("while True: print(7)")
    wait.until(lambda _: part(".ea-result").text.startswith("7"))
    press(".ea-run")
    type_and_run("from eatheory.book import table\ntable(['n'], [[6 * 7]])")
    assert wait.until(lambda _: part(".ea-result td")).text == "42"


@pytest.mark.parametrize("engine", ["firefox", "webkit"])
def test_sliders_and_a_cell_work(engine, site, request):
    browser = request.getfixturevalue(engine)
    browser.get(f"{site}{LIVE}.html")
    wait = WebDriverWait(browser, PATIENCE / 1000, poll_frequency=0.05)
    move_sliders(browser, wait)
    edit_run_and_stop_a_cell(browser, wait)


# The oldest browsers are named once, as the bundler's target. It sees to syntax, and this to names.
BUNDLE = json.loads((ROOT / "website/package.json").read_bytes())["scripts"]["bundle"]
OLDEST = dict(re.findall(r"(safari|firefox|chrome)([\d.]+)", BUNDLE))


def version(text):
    return tuple(map(int, text.removeprefix("≤").split(".")))


def is_old(feature):
    """Whether each of the oldest browsers has it, by MDN's tables."""

    def has(support, oldest):
        added = support["version_added"]
        plain = not {"flags", "prefix", "alternative_name"} & set(support)
        return plain and added not in (False, "preview") and version(added) <= version(oldest)

    supports = feature["__compat"]["support"]
    return all(
        any(has(support, oldest) for support in np.atleast_1d(supports[browser]))
        for browser, oldest in OLDEST.items()
    )


def in_every_browser(feature):
    supports = feature["__compat"]["support"]
    return all(np.atleast_1d(supports[browser])[0]["version_added"] for browser in OLDEST)


@cache
def too_new():
    """Names as they are written in code. A method counts only if no older thing has its name."""
    path = ROOT / "website/node_modules/@mdn/browser-compat-data/data.json"
    tables = json.loads(path.read_bytes())
    old = defaultdict(bool)
    for owner, members in (tables["api"] | tables["javascript"]["builtins"]).items():
        old[owner] |= "__compat" not in members or is_old(members)
        for member, feature in members.items():
            if "__compat" in feature:
                name = member.removesuffix("_static")
                old[f"{owner}.{name}"] |= is_old(feature)
                # One browser's own ideas have such names as `run`, which the book uses for others.
                if in_every_browser(feature):
                    old[f".{name}("] |= is_old(feature)
    forms = {"properties": " {}:", "selectors": ":{}", "at-rules": "@{}", "types": " {}("}
    styles = {
        form.format(name)
        for kind, form in forms.items()
        for name, feature in tables["css"][kind].items()
        if "__compat" in feature and not is_old(feature)
    }
    bundled = (edition() / "book.css").read_text(encoding="utf-8")
    styles -= {f" {name}" for name in re.findall(r"-webkit-([\w-]+:)", bundled)}  # Prefixed for us.
    return {".js": {name for name in old if not old[name]}, ".css": styles}


def found_in(text, suffix):
    text = re.sub(r"(?s)/\*.*?\*/|// [^\n]*", "", text)
    if suffix == ".js":
        patterns = [r"\b[A-Z]\w+\.\w+", r"\.\w+\(", r"(?<=new )\w+", r"\b\w+(?=\()"]
    else:
        patterns = [r" [\w-]+[:(]", r"[:@][\w-]+"]
    return {name for pattern in patterns for name in re.findall(pattern, text)} & too_new()[suffix]


def test_a_name_that_is_too_new_is_seen(built_site):
    script = "AbortSignal.any([]); Promise.withResolvers(); box.checkVisibility(); a.at(-1)"
    assert found_in(script, ".js") >= {"AbortSignal.any", ".withResolvers(", ".checkVisibility("}
    style = "a:has(b):popover-open { field-sizing: content; color: red }"
    assert found_in(style, ".css") == {":popover-open", " field-sizing:"}


def test_no_script_or_style_needs_more_than_the_oldest_browsers(built_site):
    folders = ["website/static", "website/bundled", "website/templates", "eatheory/book"]
    paths = [path for folder in folders for path in (ROOT / folder).rglob("*.[jc]s*")]
    found = {
        f"{path.name}: {name}"
        for path in paths
        if path.suffix in (".js", ".css") and path.name != "print.css"  # That is for Chromium.
        for name in found_in(path.read_text(encoding="utf-8"), path.suffix)
    }
    # The first is markdown-it's own. Without the others, slides print on paper of the usual size.
    assert found == {"markdown.js: .use(", "deck.css: @page", "deck.css:  size:"}


def test_the_oldest_browsers_are_stated():
    for page in ("docs/publishing.md", "chapters/index.ipynb"):
        text = (ROOT / page).read_text(encoding="utf-8")
        for browser, oldest in OLDEST.items():
            assert f"{browser.title()} {oldest}" in text, page
