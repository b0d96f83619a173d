"""The ledger's page: its items, and their filter."""

import re
from pathlib import Path

import pytest
from book_pages import PHONE, built
from playwright.sync_api import expect

from eatheory import ledger

pytestmark = pytest.mark.slow

NAMES = ".ea-item > summary > b:visible"


@pytest.fixture(scope="module")
def shared(reader):
    with reader() as visit:
        yield visit("chapters/ledger", viewport=PHONE)


@pytest.fixture
def page(shared):
    """The ledger on a phone, with nothing filtered."""
    shared.emulate_media(media="screen")
    shared.get_by_role("button", name="Show all").click()
    return shared


def test_every_item_is_named_with_its_verdict_and_an_anchor(page):
    names = page.locator(NAMES)
    assert sorted(names.all_inner_texts()) == sorted(ledger.items())
    assert len(set(names.evaluate_all("names => names.map(name => name.id)"))) == names.count()
    expect(page.locator("summary:has(#item-table-7-1)")).to_have_text("Table 7.1 20 reproduced")
    expect(page.locator("#item-bottcher-2010")).to_have_text("Böttcher 2010")


def test_the_filter_narrows_by_words_verdict_kind_and_chapter(page):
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


def test_a_link_opens_an_item_that_the_filter_had_hidden(page):
    page.get_by_label("Name or words").fill("Section 2.4")
    page.evaluate("location.hash = 'item-table-7-1'")
    expect(page.locator(".ea-item:has(#item-table-7-1) table")).to_be_in_viewport()
    expect(page.get_by_label("Name or words")).to_have_value("")


def test_the_findings_come_before_the_filter_and_each_opens_its_item(page):
    links = page.locator("article ol a[href^='#item-']")
    expect(links).to_have_count(6)
    expect(page.locator(".ea-filter ~ #totals-and-verdicts")).to_be_visible()
    assert links.last.bounding_box()["y"] < page.locator(".ea-filter").bounding_box()["y"]
    for link in links.all():
        link.click()
        item = page.locator(f".ea-item:has({link.get_attribute('href')})")
        expect(item.locator("p").first).to_be_in_viewport()
        item.evaluate("fold => (fold.open = false)")


def test_the_filter_is_there_after_back(page):
    words = page.get_by_label("Name or words")
    words.fill("royal road")
    page.locator("[name=Kind]").select_option("Section")
    found = page.locator(NAMES).all_inner_texts()
    assert 0 < len(found) < 10
    for link in ("a.left-prev", "a[href='#chapter-7']"):  # To another page, and within this one.
        page.locator(link).first.evaluate("link => link.click()")
        expect(page).not_to_have_url(re.compile("royal"))
        page.go_back()
        expect(page.locator(NAMES)).to_have_text(found)
        expect(words).to_have_value("royal road")


def test_the_filter_is_printed_only_if_it_leaves_something_out(page):
    page.emulate_media(media="print")
    expect(page.locator(".ea-filter")).to_be_hidden()
    page.emulate_media(media="screen")
    page.get_by_label("Name or words").fill("Table")
    page.emulate_media(media="print")
    expect(page.locator(".ea-filter")).to_be_visible()


def test_each_equation_links_to_where_the_book_prints_it(built_site):
    names = built("chapters/ledger").select(".ea-item[data-kind=Equation] > summary > b")
    assert {name.text for name in names} == {item for item in ledger.items() if "Equation" in item}
    for name in names:
        link = name.find_parent("details").select("p")[-1].a
        assert link.text == name.text
        file, anchor = link["href"].split("#")
        page = built(f"chapters/{Path(file).stem}")
        [target] = page.find_all(id=anchor)
        formula = target if "math" in target.get("class", []) else target.find_parent(class_="math")
        tag = name.text.replace("Equation ", "")
        assert rf"\tag{{{tag}}}" in formula.text
