"""The numbers that the built site offers, read as people read them."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from book_pages import PAGES
from bs4 import BeautifulSoup
from cell_actions import run, two_cells
from figure_tables import assert_tidy
from playwright.sync_api import expect

from eatheory.book import figure, figures
from website.driver import SITE

pytestmark = pytest.mark.slow

DATA = SITE / "_static/data"


def test_each_figure_that_has_numbers_offers_them_and_nothing_else_does(site):
    offered, seen = set(), []
    for name in PAGES:
        page = BeautifulSoup((SITE / f"{name}.html").read_bytes(), "html.parser")
        offered |= {Path(link["href"]).name for link in page.select("a[download][href$='.csv']")}
        for caption in page.select(".ea-caption"):
            title = caption.strong.text.removesuffix(".").removesuffix(" (ours)")
            files = [Path(link["href"]).name for link in caption.select("a[download]")]
            if "Figure" not in title:
                assert not files, title
            elif files:
                assert files == [f"{caption['id']}.csv"]
                assert_tidy(pd.read_csv(DATA / files[0]))
                offered.remove(files[0])
            else:
                assert not any(figure(title).numbers()), title
            seen += [title] * ("Figure" in title)
    assert sorted(seen) == sorted(figures())
    assert offered == {"ledger.csv"}


def test_a_file_holds_its_own_figure(site):
    rows = pd.read_csv(DATA / "figure-2-5.csv").query("series == '1-point'")
    assert len(rows) == 29 + 28 + 27 + 26
    np.testing.assert_allclose(rows.y, 1 - rows.x / 30)
    assert "'010" in set(pd.read_csv(DATA / "figure-16f.csv").x)


def test_the_ledgers_file_has_a_row_for_each_entry_and_keeps_printed_digits(site):
    table = pd.read_csv(DATA / "ledger.csv")
    assert not table.duplicated(["item", "entry"]).any()
    entries = json.loads((DATA / "ledger.json").read_bytes())
    for column in "item", "entry", "printed":
        assert [text.removeprefix("'") for text in table[column]] == [e[column] for e in entries]


def test_a_figure_by_number_runs_in_the_page(visit):
    cell, _ = two_cells(visit)
    start = "from eatheory.book import figure\n"
    expect(run(cell, f"{start}figure('fig 2.5')").locator(".ea-chart")).to_have_count(4)
    expect(run(cell, f"{start}figure('fig 1.1')")).to_contain_text("Only Matplotlib")
