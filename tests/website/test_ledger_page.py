"""The ledger's page: its items, and their filter."""

from functools import cache

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from eatheory import ledger
from website.driver import SITE

pytestmark = pytest.mark.slow

NAMES = ".ea-item > summary > b:visible"


def test_every_item_is_named_with_its_verdict_and_an_anchor(visit):
    page = visit("chapters/ledger")
    names = page.locator(NAMES)
    assert sorted(names.all_inner_texts()) == sorted(ledger.items())
    assert len(set(names.evaluate_all("names => names.map(name => name.id)"))) == names.count()
    expect(page.locator("summary:has(#item-table-7-1)")).to_have_text("Table 7.1 20 reproduced")
    expect(page.locator("#item-bottcher-2010")).to_have_text("Böttcher 2010")


def test_the_filter_narrows_by_words_verdict_kind_and_chapter(visit):
    page = visit("chapters/ledger", viewport={"width": 375, "height": 700})
    lines = "marks => marks.map(mark => mark.getClientRects().length)"
    assert set(page.locator("[data-verdict]:visible").evaluate_all(lines)) == {1}
    names, words = page.locator(NAMES), page.get_by_label("Name or words")
    for typed, found in {
        "Table 7.1": ["Table 7.1"],
        "fig. 2.10": ["Figure 2.10"],
        "§2.4": ["Section 2.4"],
        "bottcher": ["Böttcher 2010"],
        "royal road": ["Section 10.2", "Section 10.3"],
        "Chapter 1": ["Figure 1.4", "Section 1.2"],
        "<b>( zebra": [],
    }.items():
        words.fill(typed)
        words.press("Enter")
        assert names.all_inner_texts() == found, typed
    expect(page.locator(".ea-filter [role=status]")).to_contain_text("0 of")
    page.get_by_role("button", name="Show all").press("Enter")
    expect(names).to_have_count(len(ledger.items()))

    page.locator("[name=Chapter]").select_option("Chapter 2")
    page.locator("[name=Verdict]").select_option("corrected")
    assert names.all_inner_texts() == ["Equation 2.10", "Section 2.4"]
    page.locator("[name=Kind]").select_option("Section")
    assert names.all_inner_texts() == ["Section 2.4"]
    expect(page.locator("#chapter-3")).to_be_hidden()


def test_a_link_opens_an_item_that_the_filter_had_hidden(visit):
    page = visit("chapters/ledger")
    page.get_by_label("Name or words").fill("Section 2.4")
    page.evaluate("location.hash = 'item-table-7-1'")
    expect(page.locator(".ea-item:has(#item-table-7-1) table")).to_be_in_viewport()
    expect(page.get_by_label("Name or words")).to_have_value("")


def test_the_filter_is_printed_only_if_it_leaves_something_out(visit):
    page = visit("chapters/ledger")
    page.emulate_media(media="print")
    expect(page.locator(".ea-filter")).to_be_hidden()
    page.emulate_media(media="screen")
    page.get_by_label("Name or words").fill("Table")
    page.emulate_media(media="print")
    expect(page.locator(".ea-filter")).to_be_visible()


def test_each_equation_links_to_where_the_book_prints_it(site):
    @cache
    def read(name):
        text = (SITE / "chapters" / name).read_text(encoding="utf-8")
        return BeautifulSoup(text, "html.parser")

    names = read("ledger.html").select(".ea-item[data-kind=Equation] > summary > b")
    assert len(names) == 92 + 12
    for name in names:
        link = name.find_parent("details").select("p")[-1].a
        assert link.text == name.text
        page, anchor = link["href"].split("#")
        [target] = read(page).select(f"#{anchor}")
        formula = target if "math" in target.get("class", []) else target.find_parent(class_="math")
        tag = name.text.replace("Equation ", "")
        starred = rf"\tag{{{tag}*}}" in read(page).text
        assert rf"\tag{{{tag}{'*' * starred}}}" in formula.text
