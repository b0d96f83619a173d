"""The search, in a real browser. What it must find is read from the chapters' own Markdown."""

import json
import re

import nbformat
import pytest
from book_pages import AXE, PAGES, PLAIN, built, edition
from bs4 import BeautifulSoup
from docutils.nodes import make_id
from playwright.sync_api import expect

from eatheory import ledger
from website.driver import ROOT
from website.numbered import anchor_of, shown
from website.search.excerpts import excerpt
from website.slides.cutting import WORDS

slow = pytest.mark.slow
BOX, RESULTS, STATUS = (f"#pst-search-dialog {part}" for part in ("input", "a", "[role=status]"))
ANSWERS = """async queries => {
    const dialog = document.getElementById("pst-search-dialog");
    const box = dialog.querySelector("input");
    const answers = [];
    for (box.value of queries) {
        const changed = new Promise(done =>
            new MutationObserver(done).observe(dialog.querySelector("ol"), {childList: true}));
        box.dispatchEvent(new Event("input"));
        await changed;
        answers.push([...dialog.querySelectorAll("a")].map(link => link.href));
    }
    return answers;
}"""


def markdown():
    for name in PAGES:
        if (path := ROOT / f"{name}.ipynb").exists():
            cells = nbformat.read(path, 4).cells
            yield name, "\n\n".join(c.source for c in cells if c.cell_type == "markdown")


@pytest.fixture(scope="module")
def searching(reader):
    """A page with its search open, for the tests that only ask."""
    with reader() as visit:
        page = visit(PLAIN)
        page.keyboard.press("Control+k")
        yield page


def places(page, queries):
    """For each query, its results as pages and anchors."""
    place = re.compile(r"(\w+/\w+)\.html\?.*#(.*)")
    answers = page.evaluate(ANSWERS, list(queries))
    found = ([place.search(url).groups() for url in urls] for urls in answers)
    return dict(zip(queries, found, strict=True))


@slow
def test_every_numbered_item_comes_first(searching):
    homes = {}
    for name, text in markdown():
        for item in {*shown(text), *re.findall(r"(?m)^### (Exercise .*)", text)}:
            homes.setdefault(item, (name, anchor_of(item)))
    assert {"Table 7.1", "Figure 2A", "GAFO Table 5", "Equation 2.5", "Exercise G.5"} <= set(homes)
    verdicts = {item: ("chapters/ledger", f"item-{make_id(item)}") for item in ledger.items()}
    found = places(searching, homes | verdicts)
    for item, results in found.items():
        if item.startswith("Theorem"):  # Its chapter may state it first.
            assert verdicts[item] in results[:2], item
        else:
            assert results[0] == (verdicts | homes)[item], item
            assert item not in verdicts or verdicts[item] in results[:3], item


@slow
@pytest.mark.parametrize("name", PAGES)
def test_a_page_comes_first_for_its_own_title(name, searching):
    title = built(name).article.h1.text.removesuffix("#")
    queries = {title, title.split(". ")[-1].lower(), title.split(":")[0]}
    for query, results in places(searching, queries).items():
        assert results[0] == (name, built(name).article.section["id"]), query


@slow
def test_a_number_may_be_typed_in_any_way(searching):
    wanted = {
        "figure-2-5": ["fig2.5", "FIG. 2.5", " Figures  2.5. ", "2.5 figure"],
        "equation-2-5": ["eq 2.5", "Eqn. (2.5)"],
        "equation-9-2": ["eq 9.2"],
        "equation-9-2-prime": ["eq 9.2′", "9.2'", "Equation 9.2’", "9.2 prime"],
        "item-section-8-4-1": ["§8.4.1", "8.4.1"],
        "gafo-table-5": ["table 5"],
        "item-bottcher-2010": ["bottcher 2010"],
    }
    for anchor, queries in wanted.items():
        assert {results[0][1] for results in places(searching, queries).values()} == {anchor}
    found = places(searching, ["4.1", "chapter 7"])
    anchors = [anchor for _, anchor in found["4.1"]]
    assert set(anchors[:4]) == {"equation-4-1", "figure-4-1", "table-4-1", "exercise-4-1"}
    assert found["chapter 7"][0][0] == "chapters/07_mutation_versus_recombination"


@slow
def test_every_term_leads_to_where_it_is_set_off(searching):
    bold, italic = {}, {}
    for name, text in markdown():
        text = WORDS.sub("", text)  # A slide's words are not on the page.
        text = re.sub(r"(?s)```.*?```|`.*?`|\$\$.*?\$\$|\$.*?\$", "$", text)
        for stars, term in re.findall(r"(?<![*\w])(\*\*?)([^\s*$][^*$\n]*)\1(?!\*)", text):
            if len(term.split()) <= 4 and term[-1] not in ".:?,":
                (bold if stars == "**" else italic).setdefault(term.lower(), name)
    assert bold["defining length"] == "chapters/01_introduction"
    assert "linkage disequilibrium" in italic

    def stem(text):
        return re.sub(r"(?:ies|y|sses|s+)\b|\W", "", text.lower())

    for term, results in places(searching, italic | bold).items():
        name, anchor = results[0]
        if built(name).find(id=anchor).h1:  # A page whose title it is comes before.
            name, anchor = results[1]
        passage = built(name).find(id=anchor)
        set_off = passage.select("strong, td" if term in bold else "strong, em, td")
        assert stem(term) in {stem(part.get_text()) for part in set_off}, term
        if term in bold and passage.name != "tr":
            assert PAGES.index(name) <= PAGES.index(bold[term]), term


@slow
def test_the_index_is_fetched_only_for_a_search_and_a_definition_is_marked(visit):
    asked = []
    page = visit(PLAIN, before=lambda context: context.on("request", lambda r: asked.append(r.url)))
    index = re.compile(r"search\.json|searchindex|searchtools|finder")
    assert not any(map(index.search, asked))
    page.locator(".search-button-field").click()
    page.keyboard.type("defining length")
    page.keyboard.press("Enter")  # It may come before the index does.
    term = page.locator(".ea-found strong", has_text="defining length")
    expect(term).to_be_in_viewport()
    expect(term.locator("mark")).to_have_text(["defining", "length"])
    assert sum("search.json" in url for url in asked) == 1


@slow
def test_the_keyboard_does_it_all_and_a_result_opens_its_fold(visit):
    page = visit("chapters/02_recombination_survival")
    page.evaluate("window.unchanged = true")
    page.keyboard.press("Control+k")
    page.keyboard.type("figure 2.")
    expect(page.locator(RESULTS).first).to_be_visible()
    for key in ("ArrowDown", "ArrowDown", "ArrowUp"):
        page.keyboard.press(key)
    expect(page.locator(RESULTS).first).to_be_focused()
    page.keyboard.type("5")
    expect(page.locator(BOX)).to_have_value("figure 2.5")
    page.keyboard.press("Enter")
    expect(page.locator("#figure-2-5.ea-found")).to_be_in_viewport()
    assert page.evaluate("window.unchanged")
    assert page.locator(".ea-fold[open]:not(.ea-aside)").count() == 0

    page.keyboard.press("Control+k")
    page.keyboard.type("mutation")
    page.get_by_role("button", name="More results").press("Enter")
    expect(page.locator(RESULTS).nth(30)).to_be_focused()
    page.keyboard.press("Escape")
    expect(page.locator(BOX)).to_be_hidden()


@slow
@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_on_a_phone(scheme, visit):
    page = visit(PLAIN, viewport={"width": 320, "height": 600}, has_touch=True, color_scheme=scheme)
    page.locator(".search-button").tap()
    page.keyboard.type("Table 7.1")
    expect(page.locator(RESULTS).nth(1)).to_contain_text("The ledger")
    assert page.locator("#pst-search-dialog").evaluate("box => box.scrollWidth <= box.clientWidth")
    page.add_script_tag(path=AXE)
    assert page.evaluate("axe.run('#pst-search-dialog')")["violations"] == []
    page.locator(RESULTS).nth(1).tap()
    expect(page.locator("details[open] #item-table-7-1.ea-found")).to_be_in_viewport()


@slow
def test_what_is_typed_stays_text(visit):
    text = '<img src="x" id="typed"> (.*[ constructor'
    page = visit("search")
    page.goto(f"{page.url}?q={text}")
    expect(page.locator(BOX)).to_have_value(text)
    expect(page.locator(STATUS)).to_contain_text("result")
    assert page.locator("#typed").count() == 0
    for query, said in [("qzqzqzq", "No results."), ("(((", "No results."), (" ", "")]:
        page.fill(BOX, query)
        expect(page.locator(STATUS)).to_have_text(said)
    page.fill(BOX, "quasispeceis")
    expect(page.locator(RESULTS).first).to_contain_text(re.compile("quasispecies", re.I))


@slow
def test_a_failed_fetch_is_reported_and_tried_again(visit):
    page = visit(PLAIN, strict=False)
    page.route("**/search.json", lambda route: route.abort())
    page.keyboard.press("Control+k")
    page.keyboard.type("4.1")
    expect(page.locator(STATUS)).to_contain_text("could not be loaded")
    page.unroute("**/search.json")
    page.keyboard.press("Enter")
    expect(page.locator(".ea-found")).to_be_in_viewport()


@slow
def test_a_solution_is_found_but_not_given_away(searching):
    passages = json.loads((edition() / "search.json").read_bytes())
    text = next(p["text"] for p in passages if p.get("solution") and "<" not in p["text"][:60])
    searching.fill(BOX, text[:60].rsplit(maxsplit=1)[0])
    expect(searching.locator(RESULTS, has_text="In the solution.").first).to_be_visible()
    expect(searching.locator(RESULTS, has_text=text[:60])).to_have_count(0)


@pytest.mark.parametrize(
    ("html", "text"),
    [
        (
            r'<span class="math">\(P_\text{even} \le \mu^{k-1}\)</span>',
            "P<sub>even</sub> ≤ μ<sup>k−1</sup>",
        ),
        (
            r'<div class="math">\[\frac{1 + x}{2} &lt; \binom{n}{2} \tag{2.5}\]</div>',
            "(1 + x)/2 &lt; (n choose 2)",
        ),
        ("<pre>import os\nfrom a import (\n  b,\n)\nx = b &lt; 1</pre>", "x = b &lt; 1"),
        ("<tr><td>a &lt;b&gt;</td><td></td><td>c</td></tr>", "a &lt;b&gt; · c"),
    ],
)
def test_excerpts(html, text):
    assert excerpt(BeautifulSoup(html, "html.parser")) == text
