"""The page of a reader's progress, and the file in which their work travels."""

import json
import re
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from book_pages import LIVE, PAGES, PHONE, built, edition, unfold
from cell_actions import assert_accessible, cell_with, run, write
from playwright.sync_api import expect

from website import driver
from website.server import Connection, host

pytestmark = pytest.mark.slow

PROGRESS = "chapters/progress"
LOAD, LOOK = "Load my file", "Look at a file"
MARKUP = "mine = '<img src=x onerror=alert(1)> μ'"


@pytest.fixture(scope="module")
def book(built_site):
    return {each["page"]: each for each in json.loads((edition() / "progress.json").read_bytes())}


@pytest.fixture
def code(book):
    """One of a chapter's cells."""
    return book[LIVE]["cells"][-1]["code"]


@pytest.fixture
def number(book):
    """The first exercise that asks only for one number."""
    questions = [question for chapter in book.values() for question in chapter["questions"]]
    headings = [question["heading"] for question in questions]
    page, asked = next(
        (page, asked)
        for page, chapter in book.items()
        for asked in chapter["questions"]
        if asked["kind"] == "number" and headings.count(asked["heading"]) == 1
    )

    class Asked:
        heading = asked["heading"]
        right = str(asked["answer"]["value"])

        def answered(self, given, drift=0.0):
            answer = asked["answer"] | {"value": asked["answer"]["value"] + drift}
            name = f"{asked['words']}\n{json.dumps(answer, separators=(',', ':'))}"
            return {page: {name: given}}

    return Asked()


def file_of(pages, **changes):
    return json.dumps({"format": "eatheory progress", "version": 1, "pages": pages} | changes)


def choose(page, button, content):
    """Give the page a file, and return the place for its message."""
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name=button).click()
    said = page.locator("#ea-progress > [role=status]")
    said.evaluate("status => status.replaceChildren()")
    with TemporaryDirectory() as folder:
        path = Path(folder, "a.json")
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        chooser.value.set_files(path)
        expect(said).not_to_be_empty()
    return said


def saved(page):
    with page.expect_download() as download:
        page.get_by_role("button", name="Save to a file").click()
    return download.value.path().read_text(encoding="utf-8")


def stored(page):
    return {
        key: text
        for key, text in page.evaluate("({...localStorage})").items()
        if key.startswith("eatheory")
    }


def tab(page, name):
    """Another tab of the same browser."""
    other = page.context.new_page()
    other.goto(re.sub(r"chapters/.*", f"{name}.html", page.url))
    return other


def test_the_list_has_every_question_of_the_book(book):
    for name in PAGES:
        listed = book.get(name, {"questions": [], "cells": []})
        assert len(listed["questions"]) == len(built(name).select(".ea-question")), name
        for part in listed["questions"] + listed["cells"]:
            assert built(name).find(id=part["anchor"]), name


def test_work_done_in_a_chapter_travels_to_another_copy_05_mutation_survival(visit, browser, book):
    chapter = visit(LIVE)
    unfold(chapter)
    editable = chapter.locator(".ea-runnable").evaluate_all("all => all.map(cell => cell.id)")
    assert editable == [cell["anchor"] for cell in book[LIVE]["cells"]]
    write(chapter.locator(".ea-runnable").last, MARKUP)
    for form in chapter.locator(".ea-question:has(input)").all():
        rules = json.loads(form.get_attribute("data-rules"))
        if rules["kind"] == "number":
            form.get_by_role("textbox").fill(str(rules["answer"]["value"]))
        else:
            form.get_by_role("radio").nth(rules["answer"]).check()
        form.get_by_role("button").first.click()
    chapter.locator("#exercises").get_by_role("link", name="Your progress").click()
    expect(chapter.locator(".ea-total")).to_have_text(re.compile(r"^4 of \d+ exercises solved\.$"))
    marks = ["5.1 ✓", "5.2 ✓", "5.3 (1 of 2)", "5.4 ✓", "5.5 ✓"]  # Its function is still to do.
    expect(chapter.locator(".ea-solved, .ea-begun")).to_have_text(marks)

    with host(driver.SITE) as elsewhere, browser.new_context() as context:
        page = context.new_page()
        page.goto(f"{elsewhere}{PROGRESS}.html")
        expect(choose(page, LOAD, saved(chapter))).to_contain_text("10 answers and 1 edit.")
        assert json.loads(saved(page))["pages"] == json.loads(saved(chapter))["pages"]
        expect(page.locator(".ea-chapter pre")).to_have_text([MARKUP])
        page.get_by_role("link", name="Exercise 5.2: solved").click()
        expect(page.locator("#exercise-5-2 > h3")).to_be_in_viewport()
        expect(page.locator(".ea-question[data-right=true]")).to_have_count(9)
        expect(page.locator(".ea-editor .cm-content")).to_have_text(MARKUP)

    choose(chapter, LOAD, file_of({LIVE: {"Your function our_rateCheck\nundefined": "solved"}}))
    expect(chapter.get_by_role("link", name="Exercise 5.3: solved")).to_be_visible()


def test_two_edits_of_a_cell_are_both_kept_however_often_they_are_loaded(visit, code):
    page = visit(PROGRESS)
    used, aside = page.locator(".ea-chapter pre"), page.locator(".ea-loose > pre")
    choose(page, LOAD, file_of({LIVE: {code: "home"}}))
    school = file_of({LIVE: {code: "school"}})
    expect(choose(page, LOAD, school)).to_contain_text("set aside 1 second version")
    expect(used).to_have_text(["home"])
    expect(aside).to_have_text(["school"])
    both = saved(page)
    page.get_by_role("button", name="Use this version").click()
    expect(used).to_have_text(["school"])
    expect(aside).to_have_text(["home"])
    before = stored(page)
    for again in (school, both):
        expect(choose(page, LOAD, again)).to_contain_text("stay as they were")
        assert stored(page) == before

    page.evaluate("localStorage.clear()")
    choose(page, LOAD, both)
    expect(used).to_have_text(["home"])
    expect(aside).to_have_text(["school"])


@pytest.mark.parametrize("drift", [0, 1e-13], ids=["one edition", "two editions"])
def test_a_right_answer_prevails_whichever_came_first(drift, visit, number):
    page = visit(PROGRESS)
    files = [number.answered("-77"), number.answered(number.right, drift)]
    for order in (files, files[::-1]):
        page.evaluate("localStorage.clear()")
        for pages in order:
            choose(page, LOAD, file_of(pages))
        expect(page.get_by_role("link", name=f"{number.heading}: solved")).to_be_visible()
        assert sorted(stored(page).values()) == sorted(["-77", number.right])


def test_a_teacher_looks_at_a_file_and_keeps_their_own_progress(visit, code, number):
    page = visit(PROGRESS, viewport=PHONE)
    choose(page, LOAD, file_of({LIVE: {code: "teacher"}}))
    before = stored(page)
    work = number.answered(number.right) | {LIVE: {code: MARKUP, "<b>gone</b>": MARKUP * 9}}
    choose(page, LOOK, file_of(work, saved="2026-03-04T12:00:00Z"))
    expect(page.locator(".ea-guest")).to_contain_text(re.compile("“a.json”, saved on . March 2026"))
    expect(page.locator(".ea-solved")).to_have_count(1)
    page.get_by_text("The cell before this edit").click()
    expect(page.locator("article pre")).to_have_text([MARKUP * 9, "<b>gone</b>", MARKUP])
    expect(page.get_by_role("button", name=re.compile("Discard|Save to"))).to_have_count(0)
    unfold(page)
    assert_accessible(page)
    page.get_by_role("button", name="Back to my own").click()
    expect(page.locator("article pre")).to_have_text(["teacher"])
    expect(page.locator(".ea-solved")).to_have_count(0)
    assert stored(page) == before


def test_a_file_that_cannot_be_read_is_refused_in_words(visit, code):
    page = visit(PROGRESS)
    good = file_of({LIVE: {code: "mine"}})
    for content, cause in [
        ("", "is empty"),
        ("name,grade\n", "is not a progress file"),
        ("null", "is not a progress file"),
        ('{"cells": [], "nbformat": 4}', "is not a progress file"),
        (good.encode("utf-16"), "not text in UTF-8"),
        (good.replace("mine", "é").encode("cp1252"), "not text in UTF-8"),
        (good[:-9], "is damaged: it was cut short"),
        (file_of({}, version=2), "is of version 2"),
        (file_of({}, version="1"), "is damaged: its version"),
        (file_of([]), "is damaged: it has no pages"),
        (file_of({LIVE: {code: "mine", "b": 3}}), f"is damaged: “{LIVE}”"),
        (file_of({"other/copy/page": {"a": "b"}}), "is damaged: “other/copy/page”"),
        (file_of({LIVE: dict.fromkeys(range(5001), "")}), "over 5000 entries"),
        (" " * 20_000_001, "is over 20 MB"),
    ]:
        expect(choose(page, LOAD, content)).to_contain_text(cause)
    assert stored(page) == {}
    expect(choose(page, LOAD, f"\ufeff{good}\r\n")).to_contain_text("1 edit")


def test_odd_answers_in_a_file_break_no_page_05_mutation_survival(visit, book):
    page = visit(PROGRESS)
    asked = next(each for each in book[LIVE]["questions"] if each["kind"] == "number")
    name = f"{asked['words']}\n{json.dumps(asked['answer'], separators=(',', ':'))}"
    work = {name: "(" * 50_000, f"{asked['words']}\n{{oops": "1"}
    expect(choose(page, LOAD, file_of({LIVE: work}))).to_contain_text("Loaded")
    expect(tab(page, LIVE).get_by_text("could not be read as a number")).to_be_visible()


def test_full_storage_takes_none_of_a_file(visit, code, number):
    page = visit(PROGRESS)
    choose(page, LOAD, file_of(number.answered("-77")))
    before = stored(page)
    large = file_of(number.answered(number.right) | {LIVE: {code: "x" * 6_000_000}})
    expect(choose(page, LOAD, large)).to_contain_text("no room left")
    assert stored(page) == before


def test_a_swap_that_cannot_be_stored_loses_neither_version(visit, code):
    page = visit(PROGRESS)
    choose(page, LOAD, file_of({LIVE: {code: "first", f"{code}\nset aside 1": "second"}}))
    before = stored(page)
    page.evaluate("() => { Storage.prototype.setItem = () => { throw new Error('full'); } }")
    page.get_by_role("button", name="Use this version").click()
    expect(page.locator(".ea-refused")).to_contain_text("no room left")
    assert stored(page) == before


def test_blocked_storage_is_named_and_a_file_can_still_be_looked_at(visit, number):
    page = visit(PROGRESS)
    expect(page.locator(".ea-total")).to_be_visible()
    page.evaluate("""() => void Object.defineProperty(window, "localStorage", {
        get() { throw new DOMException("Denied", "SecurityError"); }})""")
    file = file_of(number.answered(number.right))
    expect(choose(page, LOAD, file)).to_contain_text("lets the book keep nothing")
    choose(page, LOOK, file)
    expect(page.locator(".ea-solved")).to_have_count(1)


def test_an_open_chapter_does_not_write_over_a_loaded_edit_05_mutation_survival(visit, book):
    chapter = visit(LIVE)
    unfold(chapter)
    page = tab(chapter, PROGRESS)
    first, last = book[LIVE]["cells"][-2:]
    choose(page, LOAD, file_of({LIVE: {first["code"]: "untouched", last["code"]: "loaded"}}))
    write(chapter.locator(f"#{last['anchor']}"), "typed")
    expect(page.locator(".ea-chapter pre")).to_have_text(["untouched", "typed"])
    expect(page.locator(".ea-loose > pre")).to_have_text(["loaded"])

    # As when Back brings a page from the browser's memory.
    chapter.evaluate("dispatchEvent(new PageTransitionEvent('pageshow', {persisted: true}))")
    expect(chapter.locator(".ea-editor .cm-content")).to_have_text(["untouched", "typed"])
    expect(chapter.locator(".ea-loose > pre")).to_have_text(["loaded"])


def test_a_loaded_edit_waits_for_run_05_mutation_survival(visit, book):
    spy = """const post = Worker.prototype.postMessage;
        window.sent = [];
        Worker.prototype.postMessage = function (message) {
            if (message.name) sent.push(JSON.stringify(message));
            post.call(this, message);
        };"""
    page = visit(PROGRESS, before=lambda context: context.add_init_script(spy))
    edits = {c["code"]: f"print('from', 'afar')\n{c['code']}" for c in book[LIVE]["cells"]}
    choose(page, LOAD, file_of({LIVE: edits}))
    chapter = tab(page, LIVE)
    widget = driver.wake(chapter)
    driver.nudge(widget, 0)
    driver.nudge(widget, 1)  # No stored answer is two moves away.
    with chapter.expect_download(timeout=driver.PATIENCE):
        widget.locator("xpath=following::a[.='CSV']").first.click()
    sent = chapter.evaluate("sent")
    assert {json.loads(message)["name"] for message in sent} == {"slide", "numbers"}
    assert "afar" not in "".join(sent)
    unfold(chapter)
    expect(run(cell_with(chapter, "afar"))).to_contain_text("from afar")


def test_every_edit_that_has_lost_its_cell_is_listed_and_saved(visit, code):
    page = visit(PROGRESS)
    long = "\n".join(f"line_{n} = {n}" for n in range(300))
    # These keys are as the first release to store anything wrote them.
    keys = {
        f"/html/{LIVE}\n{code}": "in its cell",
        f"/html/{LIVE}\n# Check\nchanged()": long,
        f"/html/{LIVE}\nA question that has goneCheck\n1": "0",
        "/html/chapters/99_gone\nremoved()": MARKUP,
        f"/html/another/{LIVE}\nchanged()": "of another copy on this host",
    }
    page.evaluate(
        "all => all.forEach(([k, v]) => localStorage.setItem(`eatheory ${k}`, v))",
        [list(pair) for pair in keys.items()],
    )
    page.reload()
    loose = page.locator(".ea-loose > pre")
    expect(loose).to_have_text([long, MARKUP])
    expect(page.locator(".ea-earlier")).to_contain_text("99_gone, which this edition does not have")
    expect(page.locator(".ea-total")).to_contain_text("leaves out 1 answer")
    pages = json.loads(saved(page))["pages"]
    assert {name: len(kept) for name, kept in pages.items()} == {LIVE: 3, "chapters/99_gone": 1}

    page.once("dialog", lambda dialog: dialog.dismiss())
    page.get_by_role("button", name="Discard").last.click()
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Discard").first.click()
    expect(loose).to_have_text([MARKUP])
    assert len(stored(page)) == len(keys) - 1


def test_it_waits_for_its_list_and_explains_itself_without_scripts(visit):
    line = Connection(lost="progress.json")
    page = visit(PROGRESS, connection=line, strict=False)
    expect(page.locator("#ea-progress")).to_contain_text("Trying again")
    line.lost = None
    expect(page.locator(".ea-total")).to_contain_text("0 of")
    assert "with JavaScript on" in built(PROGRESS).find(id="ea-progress").text
