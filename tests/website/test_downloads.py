"""The numbers and pictures that the built site offers, read as people read them."""

import io
import json
import re
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from book_pages import LIVE, PAGES, built, unfold
from cell_actions import run
from figure_tables import assert_tidy
from PIL import Image
from playwright.sync_api import expect

from eatheory.book import figure, figures
from website import driver, pdf
from website.driver import SITE

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("built_site")]

DATA = SITE / "_static/data"


def title_of(caption):
    return caption.strong.text.removesuffix(".").removesuffix(" (ours)")


@pytest.mark.parametrize("name", PAGES)
def test_each_figure_that_has_numbers_offers_them_and_nothing_else_does(name):
    offered = {Path(link["href"]).name for link in built(name).select("a[download][href$='.csv']")}
    for caption in built(name).select(".ea-caption"):
        title = title_of(caption)
        files = [Path(link["href"]).name for link in caption.select("a[href$='.csv']")]
        if "Figure" not in title:
            assert not files, title
        elif files:
            assert files == [f"{caption['id']}.csv"]
            assert_tidy(pd.read_csv(DATA / files[0]))
            offered.remove(files[0])
        else:
            assert not any(figure(title).numbers()), title
    assert offered == ({"ledger.csv"} if name == "chapters/ledger" else set())


def parts_of(svg):
    return [ElementTree.tostring(part).strip() for part in ElementTree.parse(svg).getroot()]


@pytest.mark.parametrize("name", PAGES)
def test_each_figure_offers_its_own_wide_picture_and_no_table_does(name):
    for caption in built(name).select(".ea-caption"):
        files = [Path(link["href"]).name for link in caption.select("a[download][href$='.svg']")]
        if "Figure" not in title_of(caption):
            assert not files
            continue
        assert files == [f"{caption['id']}.svg"]
        shown = (SITE / name).parent / caption.find_previous("img", class_="ea-wide")["src"]
        _ground, *picture = parts_of(DATA / files[0])
        assert picture == parts_of(shown)


def test_a_figure_saved_from_a_dark_page_is_dark_on_white_on_a_black_slide(visit):
    page = visit("chapters/02_recombination_survival", color_scheme="dark")
    unfold(page)
    link = page.locator("#figure-2-5").get_by_role("link", name="SVG", exact=True)
    with page.expect_download() as download:
        link.click()
    assert download.value.suggested_filename == "figure-2-5.svg"

    address = link.evaluate("link => link.href")
    slide = page.context.new_page()
    slide.set_content(f'<body style="background: black"><img src="{address}">')
    lightness = np.asarray(Image.open(io.BytesIO(slide.locator("img").screenshot())).convert("L"))
    assert (lightness[2:6, 2:-2] == 255).all()
    assert np.median(lightness) == 255
    assert lightness[5:-5, 5:-5].min() < 80


def test_print_has_no_links_to_files_02_recombination_survival():
    name = "chapters/02_recombination_survival"
    assert "CSV SVG" in " ".join(built(name).get_text().split())
    assert not re.search("CSV|SVG", pdf._article(name).get_text())


def test_the_link_says_when_its_picture_is_not_the_one_shown_05_mutation_survival(visit):
    page = visit(LIVE)
    unfold(page)
    cell = page.locator(".ea-runnable:has(+ #figure-5e)")
    link = page.locator("#figure-5e a[href$='.svg']")
    expect(link).to_have_text("SVG")

    driver.nudge(cell.locator(".ea-explorer"), 0)
    expect(link).to_have_text("SVG (at the book's settings, not these)")
    cell.locator(".ea-footer").get_by_role("button", name="Reset").click()
    expect(link).to_have_text("SVG")

    run(cell, "Chart([5], {'mine': [77]}, 'x', 'y')")
    expect(link).to_have_text("SVG (of the book's figure, not your run)")
    cell.locator(".ea-tools").get_by_role("button", name="Reset").click()
    expect(link).to_have_text("SVG")


def test_a_film_that_starts_away_from_its_printed_frame_says_so_18_a_hundred_bits(visit):
    page = visit("chapters/18_a_hundred_bits", reduced_motion="reduce")
    expect(page.locator("#figure-18a a[href$='.svg']")).to_contain_text("not these")


def test_the_site_and_the_package_have_the_same_figures():
    titles = [title_of(caption) for name in PAGES for caption in built(name).select(".ea-caption")]
    assert sorted(title for title in titles if "Figure" in title) == sorted(figures())


def test_a_file_holds_its_own_figure():
    rows = pd.read_csv(DATA / "figure-2-5.csv").query("series == '1-point'")
    assert len(rows) == 29 + 28 + 27 + 26
    np.testing.assert_allclose(rows.y, 1 - rows.x / 30)
    assert "'010" in set(pd.read_csv(DATA / "figure-16d.csv").x)


def test_the_ledgers_file_has_a_row_for_each_entry_and_keeps_printed_digits():
    table = pd.read_csv(DATA / "ledger.csv")
    assert not table.duplicated(["item", "entry"]).any()
    entries = json.loads((DATA / "ledger.json").read_bytes())
    for column in "item", "entry", "printed":
        assert [text.removeprefix("'") for text in table[column]] == [e[column] for e in entries]
    assert {entry["source"] for entry in entries} == {"thesis", "gafo", "later"}
