"""What a validator waits for: a figure from the package, and an audit or a search in the page."""

import time
from collections.abc import Iterator
from functools import partial
from statistics import median

from benchmarks.cells import RUN
from benchmarks.site import LATENCY, MEGABITS
from benchmarks.timing import Row, best, duration, ratio
from eatheory.book import figure, figures
from website import driver
from website.server import Connection

# From a query to the frame after its results, timed inside the page.
SEARCH = """async query => {
    const dialog = document.getElementById("pst-search-dialog"), start = performance.now();
    const changed = new Promise(done =>
        new MutationObserver(done).observe(dialog.querySelector("ol"), {childList: true}));
    const box = dialog.querySelector("input");
    box.value = query;
    box.dispatchEvent(new Event("input"));
    await changed;
    await new Promise(requestAnimationFrame);
    return (performance.now() - start) / 1000;
}"""
QUERIES = ["4.1", "defining length", "m", "mutation", "uniform recombination peaks", "eq 10.5"]


def _row(job: str, seconds: float, baseline: str, theirs: float) -> Row:
    against = f"{ratio(seconds / theirs)} {baseline}"
    return {"Job": job, "Time": duration(seconds), "Against": against}


def jobs() -> Iterator[Row]:
    """Each job, beside the least that it could take."""
    times = {name: best(partial(figure, name), 1e-9)[0] for name in figures()}
    slowest = max(times, key=times.__getitem__)
    drawing = median(best(figure(name).draw, 1e-9)[0] for name in figures()[::10])
    typical = f"`figure`, the median of {len(times)}"
    yield _row(typical, median(times.values()), "drawing one", drawing)
    yield _row(f'`figure("{slowest}")`, the slowest', times[slowest], "drawing one", drawing)

    line = Connection(MEGABITS, LATENCY)
    with driver.serve(line) as site, driver.chromium() as browser, browser.new_page() as page:
        page.goto(f"{site}chapters/validating.html", wait_until="networkidle")
        start, before = time.perf_counter(), line.sent
        page.keyboard.press("Control+k")
        page.evaluate(SEARCH, "Table 7.1")
        first, download = time.perf_counter() - start, 8 * (line.sent - before) / (1e6 * MEGABITS)
        yield _row("The first search", first, "its download", download)
        later = max(page.evaluate(SEARCH, query) for query in QUERIES)
        yield _row(f"The slowest of {len(QUERIES)} later ones", later, "a frame at 60 Hz", 1 / 60)
        page.keyboard.press("Escape")

        cells = page.locator(".ea-runnable")
        code = "".join(cells.locator(".cell_input pre").all_text_contents()[:3])
        in_page = min(cells.nth(2).evaluate(RUN) for _ in range(3))
    here = best(lambda: exec(code, {"print": str}))[0]
    yield _row("An audit in the page, once Python is there", in_page, "Python outside it", here)
