"""The book's pages and widgets, for the browser tests. They are found, never listed."""

import json
import re
from functools import cache
from itertools import product

import numpy as np
import yaml
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from eatheory.book import Heatmap, Options, Scene, Slider, Switch
from website.driver import ROOT, SITE, answered
from website.runner.page import Page

TOC = yaml.safe_load((ROOT / "_toc.yml").read_text(encoding="utf-8"))
PAGES = [TOC["root"], *(page["file"] for part in TOC["parts"] for page in part["chapters"])]
DECKS = [name.split("/")[1] for name in PAGES if re.match(r"chapters/(\d|gafo)", name)]
PHONE = {"width": 375, "height": 700}
AXE = ROOT / "website/node_modules/axe-core/axe.min.js"


@cache
def built(name):
    """A page of the built site, parsed. Tests share it, so none may change it."""
    return BeautifulSoup((SITE / f"{name}.html").read_bytes(), "html.parser")


def edition():
    """The folder of the built site's scripts."""
    [folder] = SITE.glob("_static/edition-*")
    return folder


def code_cells(name):
    path = ROOT / f"{name}.ipynb"
    cells = json.loads(path.read_bytes())["cells"] if path.exists() else []
    return ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]


WITH_WIDGETS = [name for name in PAGES if any("explore(" in code for code in code_cells(name))]
LIVE = "chapters/05_mutation_survival"  # Its widget runs in the browser.
PLAIN = "chapters/bibliography"  # It has no cells and no formulas, so it loads soonest.
GRID = "chapters/04_no_free_lunch"  # Every answer of its last widget is stored.


def value_of(codes):
    """The value of the last of some cells."""
    page = Page([{"code": code, "edited": False, "skipped": {}} for code in codes])
    page.prepare()
    return page.finish()


@cache
def explorers(name):
    """Run the chapter's own functions and sliders here, in ordinary Python."""
    codes = code_cells(name)
    return [value_of(codes[: cell + 1]) for cell, code in enumerate(codes) if "explore(" in code]


def corners(explorer):
    """Every setting with each control at one of its ends."""
    ends = product(*((c.stops[0], c.stops[-1]) for c in explorer.controls.values()))
    return [dict(zip(explorer.controls, values, strict=True)) for values in ends]


def unfold(page):
    page.evaluate("""async () => {
        for (const fold of document.querySelectorAll("article details")) fold.open = true;
        const images = [...document.images].filter(image => image.checkVisibility());
        await Promise.all(images.map(image => (image.loading = "eager", image.decode())));
        await window.MathJax?.startup?.promise;
        // Folded code fades in, and has too little contrast until it has.
        for (const fade of document.getAnimations())
            if (Number.isFinite(fade.effect.getComputedTiming().endTime)) fade.finish();
    }""")


def inputs(widget, explorer, name, selector):
    """The element for one control, among those that the selector finds for its kind."""
    kind = next(k for k in (Slider, Switch, Options) if isinstance(explorer.controls[name], k))
    alike = [other for other, control in explorer.controls.items() if isinstance(control, kind)]
    return widget.locator(selector).nth(alike.index(name))


SETTING = """widget => {
    const all = (selector, within = widget) => [...within.querySelectorAll(selector)];
    return [
        all("[type=text]").map(box => box.value),
        all("[type=checkbox]").map(box => box.checked),
        all("[role=radiogroup], select").map(group =>
            all("input, option", group).findIndex(option => option.matches(":checked"))),
    ];
}"""


def setting_of(widget, explorer):
    """The setting that a widget's controls show."""
    typed, switched, chosen = map(iter, widget.evaluate(SETTING))

    def read(control):
        if isinstance(control, Slider):
            return control.read(next(typed))
        if isinstance(control, Switch):
            return next(switched)
        return control.stops[next(chosen)]

    return {name: read(control) for name, control in explorer.controls.items()}


def turn(widget, explorer, name, to):
    """Move a control on the site to one of its ends, or by one stop from its start."""
    control = explorer.controls[name]
    if isinstance(control, Slider):
        near = "ArrowLeft" if to < control.start else "ArrowRight"
        key = {control.stops[0]: "Home", control.stops[-1]: "End"}.get(to, near)
        inputs(widget, explorer, name, "[type=range]").press(key)
    elif isinstance(control, Switch):
        inputs(widget, explorer, name, "[type=checkbox]").set_checked(to)
    else:
        radios = inputs(widget, explorer, name, "[role=radiogroup]").locator("input")
        radios.nth(control.stops.index(to)).check()


DRAWN = """widget => ({
    answer: widget.querySelector(".ea-view").dataset.answer,
    frames: [...widget.querySelectorAll(".ea-plot")].map(frame => {
        const all = selector => [...frame.querySelectorAll(selector)];
        return {
            name: frame.querySelector("svg").getAttribute("aria-label"),
            at: frame.querySelector("svg").getAttribute("aria-valuenow"),
            texts: all("text").length,
            legend: all(".ea-legend b").map(value => value.innerText),
            paths: all(".ea-chart :is(.ea-line, .ea-bars)").map(path => path.getAttribute("d")),
            axis: all(".ea-axis").at(-1)?.getAttribute("d"),
        };
    }),
})"""


def assert_plots(widget, explorer):
    """What the widget draws and reads out must be what the chapter's function gives here."""
    picture = explorer.function(**setting_of(widget, explorer))
    drawn = widget.evaluate(DRAWN)
    answer = json.loads(drawn["answer"])
    panels = getattr(picture, "charts", [picture]), answer.get("panels", [answer])
    for panel, shown, frame in zip(*panels, drawn["frames"], strict=True):
        if isinstance(panel, Scene):
            assert_scene(frame, panel, shown)
        elif isinstance(panel, Heatmap):
            np.testing.assert_allclose(shown["matrix"], panel.matrix, rtol=1e-9, atol=1e-14)
        else:
            assert_chart(frame, panel, shown)


def assert_current(widget, explorer):
    """Wait for a widget on the site to show, undimmed, the picture of its setting."""
    answered(widget)
    expect(widget.locator(".ea-panels")).to_have_css("opacity", "1")
    expect(widget.get_by_text("Waiting for the picture")).to_be_hidden()
    assert_plots(widget, explorer)


def assert_scene(frame, scene, shown):
    wanted = json.loads(scene.to_json())
    assert frame["name"] == wanted["alt"]
    assert frame["texts"] == sum(shape["kind"] == "words" for shape in wanted["shapes"])
    for got, shape in zip(shown["shapes"], wanted["shapes"], strict=True):
        for measure in {"at", "points", "width"} & set(shape):  # They are sent to two decimals.
            np.testing.assert_allclose(got.pop(measure), shape.pop(measure), rtol=0, atol=0.011)
        assert got == shape


def assert_chart(frame, chart, shown):
    expected = np.array([y for _, y in chart.curves])
    got = np.array([curve["y"] for curve in shown["curves"]], dtype=float)
    np.testing.assert_allclose(got, expected, rtol=1e-9, atol=1e-14)

    read = [float(text.replace("–", "nan")) for text in frame["legend"]]
    np.testing.assert_allclose(read, expected[:, int(frame["at"])], rtol=1e-3, atol=1e-14)

    drawn = " ".join(frame["paths"])
    pixels = np.array(re.findall(r"V([-\d.e]+)h" if chart.names else r",([-\d.e]+)", drawn), float)
    joined = np.concatenate(
        [y[~np.isnan(y)] for line, y in chart.curves if line.dashes is not None]
    )
    scale = np.log10 if chart.log else np.asarray
    low, high = scale(chart.ylim)
    top, bottom = map(float, re.search(r",([\d.]+)V([\d.]+)", frame["axis"]).groups())
    heights = (bottom - pixels) / (bottom - top)
    np.testing.assert_allclose(heights, (scale(joined) - low) / (high - low), atol=1e-6)
