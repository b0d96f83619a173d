"""What a lecturer waits for, and a student who follows a link or looks at their progress."""

import time
from collections.abc import Callable, Iterator
from functools import partial
from statistics import median

from playwright.sync_api import Browser, Page

from benchmarks.site import LATENCY, MEGABITS
from benchmarks.timing import Row, duration, ratio
from website import driver
from website.server import Connection

# From a key to the frame in which the next slide's charts are drawn, for every slide of a deck.
TURNS = """async () => {
    const times = [];
    while (document.querySelector("section.future")) {
        const start = performance.now();
        document.dispatchEvent(new KeyboardEvent("keydown", {key: "PageDown", keyCode: 34}));
        for (let frame = 0; frame < 2; frame++) await new Promise(requestAnimationFrame);
        times.push((performance.now() - start) / 1000);
    }
    return times;
}"""
FRAME = 1 / 60
Wait = tuple[float, float]  # Seconds, and the least that they could be.


def jobs() -> Iterator[Row]:
    """Open every deck, and every widget alone, with an empty cache."""
    waits: dict[str, list[Wait]] = {}
    with driver.chromium() as browser:
        for folder, use in (
            ("slides/*", _deck),
            ("widgets/*", _alone),
            ("chapters/progress", _progress),
        ):
            for path in sorted(driver.SITE.glob(f"{folder}.html")):
                address = path.relative_to(driver.SITE).as_posix()
                for job, wait in _visit(browser, address, use):
                    waits.setdefault(job, []).append(wait)
    for job, all_waits in waits.items():
        worst, least = max(all_waits)
        yield {
            "Job": job,
            "Times tried": str(len(all_waits)),
            "Median": duration(median(seconds for seconds, _ in all_waits)),
            "Worst": duration(worst),
            "Worst, against the least": ratio(worst / least),
        }


Clock = Callable[[str], Wait]  # Waits until a selector is matched, and counts from the start.
Use = Callable[[Page, Clock], Iterator[tuple[str, Wait]]]


def _visit(browser: Browser, address: str, use: Use) -> Iterator[tuple[str, Wait]]:
    line = Connection(MEGABITS, LATENCY)
    with driver.serve(line) as site, browser.new_page(reduced_motion="reduce") as page:
        start = time.perf_counter()
        page.goto(site + address, wait_until="commit")
        yield from use(page, partial(_until, page, line, start))


def _until(page: Page, line: Connection, start: float, selector: str) -> Wait:
    page.wait_for_function("selector => document.querySelector(selector)", arg=selector)
    return time.perf_counter() - start, 8 * line.sent / (1e6 * MEGABITS)


def _deck(page: Page, until: Clock) -> Iterator[tuple[str, Wait]]:
    yield "A deck's first slide", until(".reveal.ready")
    yield "A deck is ready to do without the network", until(".ea-cover .ea-ready")
    for seconds in page.evaluate(TURNS):
        yield "Turning a slide", (seconds, 2 * FRAME)


def _alone(page: Page, until: Clock) -> Iterator[tuple[str, Wait]]:
    yield "A widget alone", until(".ea-chart *")


def _progress(page: Page, until: Clock) -> Iterator[tuple[str, Wait]]:
    yield "The page of progress", until(".ea-total")
