"""The browser's Python: what it has, what it weighs, and how it arrives."""

import re

import pytest
from cell_actions import CODE, OUTPUT, run, status, two_cells, write
from playwright.sync_api import expect

from website.driver import ROOT, SITE
from website.server import Connection

pytestmark = pytest.mark.slow

MODULES = """
    abc argparse array ast asyncio base64 bisect cmath collections concurrent.futures contextlib
    copy csv dataclasses datetime decimal difflib dis doctest enum fractions functools graphlib gzip
    hashlib heapq inspect io itertools json logging math numbers operator os pathlib pickle pprint
    cProfile pydoc queue random re secrets statistics string struct sys textwrap time timeit tomllib
    typing unittest unittest.mock uuid warnings zipfile numpy.fft numpy.linalg numpy.ma
    numpy.polynomial numpy.random numpy.testing numpy.typing numpy.lib.stride_tricks eatheory.ledger
""".split()  # noqa: SIM905


def test_python_weighs_under_8_megabytes(site):
    vendor = SITE / "_static" / "vendor"
    size = sum(path.stat().st_size for path in [*vendor.glob("python/*"), vendor / "worker.js"])
    print(f"{size / 1e6:.2f} MB")
    assert size < 8e6


def test_the_browser_has_the_pinned_versions():
    wanted = re.findall(
        r"(?m)^(?!numpy)\w+==\S+", (ROOT / "website/browser-requirements.txt").read_text()
    )
    assert wanted
    assert set(wanted) <= set((ROOT / "requirements.txt").read_text().split())


def test_it_has_what_a_reader_would_import(visit):
    cell, _ = two_cells(visit)
    expect(run(cell, f"import {', '.join(MODULES)}\n'all'")).to_have_text("'all'")
    expect(run(cell, "help(np.mean)")).to_contain_text("arithmetic mean")
    expect(run(cell, "length = 1\nlenght")).to_contain_text("Did you mean: 'length'?")
    expect(run(cell, "import scipy")).to_contain_text("download the notebook")


def test_a_model_shows_one_progress_bar_and_no_warning(visit):
    cell, _ = two_cells(visit)
    code = "from eatheory import MarkovChain\n_ = MarkovChain([[1.0]]).curve([1], 7, progress=True)"
    expect(run(cell, code)).to_have_text(re.compile(r"^100%\|#+\| 7/7 \[[^\]]*\]\s*$"))


def test_it_shows_its_progress_and_goes_on_after_a_cut(visit):
    line = Connection(megabits=5)
    cell, _ = two_cells(visit, connection=line, strict=False)
    before = line.sent
    write(cell, CODE)
    cell.get_by_role("button", name="Run").click()
    expect(status(cell)).to_have_text(re.compile(r"Loading Python: [1-6]\.\d of 7\.\d MB"))
    line.lost = "."
    expect(status(cell)).to_contain_text("could not be loaded")
    line.lost, line.megabits = None, None
    expect(cell.locator(".ea-result")).to_have_text(OUTPUT)
    assert line.sent - before < 10.6e6  # Only the file that was cut is fetched again.


@pytest.mark.parametrize("lost", ["worker.js", "files.json", "wasm", "eatheory.zip"])
def test_it_waits_for_any_missing_file(lost, visit):
    line = Connection(lost=lost)
    cell, _ = two_cells(visit, connection=line, strict=False)
    write(cell, CODE)
    cell.get_by_role("button", name="Run").click()
    expect(status(cell)).to_contain_text("could not be loaded")
    line.lost = None
    expect(cell.locator(".ea-result")).to_have_text(OUTPUT)


def test_a_connection_that_falls_silent_is_tried_again(visit):
    held = []

    def hold(context):
        context.route(re.compile("numpy.zip"), lambda route: held.append(route), times=1)

    cell, _ = two_cells(visit, before=hold, strict=False)
    expect(run(cell, CODE)).to_have_text(OUTPUT)
    assert len(held) == 1


def test_the_editor_and_a_restart_need_the_network_only_once(visit):
    line = Connection(lost="editor")
    cell, _ = two_cells(visit, connection=line, strict=False)
    cell.get_by_role("button", name="Edit").click()
    expect(status(cell)).to_contain_text("editor could not be loaded")
    line.lost = None
    write(cell, "print('begun')\nwhile True: pass")
    cell.page.keyboard.press("Shift+Enter")
    expect(cell.locator(".ea-result")).to_have_text("begun")
    line.lost, before = ".", line.sent
    cell.get_by_role("button", name="Stop").click()
    expect(run(cell, "1 + 1")).to_have_text("2")
    assert line.sent == before
