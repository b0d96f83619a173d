"""What an edit does to the rest of its page, in a real browser."""

import csv
import json

import pytest
from book_pages import PHONE, code_cells, explorers, setting_of, unfold
from cell_actions import assert_accessible, cell_with, run, status, write
from playwright.sync_api import expect

from website import driver

pytestmark = pytest.mark.slow

RIGHT_CROSSOVER = """import numpy
def my_crossover(a, b):
    return numpy.where(numpy.random.default_rng(next(seeds)).random(len(a)) < 0.5, a, b)
seeds = iter(range(10**6))"""


def note(cell):
    return cell.locator("> .ea-note")


def test_the_audits_report_follows_a_pasted_function_validating(visit):
    page = visit("chapters/validating")
    imports = page.locator(".ea-runnable").first
    function = cell_with(page, "def my_crossover")
    report = cell_with(page, "audit.crossover(my_crossover")
    expect(note(report)).to_be_hidden()
    write(function, RIGHT_CROSSOVER)
    expect(note(report)).to_contain_text("Out of date")
    expect(note(report)).to_be_visible()
    page.reload()
    expect(note(report)).to_be_visible()
    expect(note(imports)).to_be_hidden()

    note(report).get_by_role("button", name="Update").click()
    expect(report.locator(".ea-result")).to_contain_text("This is Uniform(p0=0.5")
    expect(note(report)).to_be_hidden()
    function.get_by_role("button", name="Reset").click()
    expect(note(report)).to_be_visible()  # It is now about a function that has gone.
    report.get_by_role("button", name="Reset").click()
    expect(page.locator(".ea-outdated")).to_have_count(0)


def test_hidden_code_leaves_a_readers_names_alone_01_introduction(visit):
    page = visit("chapters/01_introduction")
    unfold(page)
    cells = page.locator(".ea-runnable")
    codes = json.loads(page.locator("#ea-cells").text_content())
    write(cells.first, f"{codes[0]['code']}\noptions = 'mine'\npop_ = [[0, 0], [0, 0]]")
    write(cells.nth(1), f"{codes[1]['code']}\nfor i, row in enumerate(pop_): row[i] = 1")
    expect(run(cells.last, "options, pop_")).to_have_text("('mine', [[1, 0], [0, 1]])")


def test_an_edit_goes_round_what_needs_scipy_17_which_weights(visit):
    page = visit("chapters/17_which_weights")
    unfold(page)
    cells = page.locator(".ea-runnable")
    write(cells.first, cells.first.locator(".cell_input pre").text_content() + "# Mine.")
    run(cells.last, "6 * 7")
    expect(status(cells.last)).to_have_text("Done.")
    fixed = page.locator(".cell:has(.ea-obstacle):has(.cell_output)").last
    expect(note(fixed)).to_contain_text("the book's own code")
    expect(note(fixed)).to_be_visible()


def test_a_key_is_the_books_and_a_tick_is_for_the_code_18_a_hundred_bits(visit):
    page = visit("chapters/18_a_hundred_bits")
    helper, starter = cell_with(page, "def child_count"), cell_with(page, "def leap(")
    form = page.locator(".ea-question", has_text="leap")
    solution = next(c for c in code_cells("chapters/18_a_hundred_bits") if "def leap_solution" in c)
    right = solution.replace("leap_solution", "leap")
    write(helper, "def child_count(first, second, shared):\n    return {0: 1.0}")
    write(starter, right)
    form.get_by_role("button").click()
    expect(form).to_have_attribute("data-right", "true")
    page.reload()
    expect(form).to_have_attribute("data-right", "true")

    write(starter, "def leap(L, k, both, mu): return 0")
    for _ in range(2):  # Before a reload, and after one.
        expect(form.get_by_role("status")).to_contain_text("You solved this earlier. Check again")
        expect(form).to_have_attribute("data-right", "")
        page.reload()
    write(starter, right)
    expect(form).to_have_attribute("data-right", "true")


def test_what_the_last_release_stored_is_all_there_18_a_hundred_bits(visit):
    page = visit("chapters/18_a_hundred_bits", viewport=PHONE)
    starter = next(c for c in code_cells("chapters/18_a_hundred_bits") if "def leap(" in c)
    stored = {
        starter: "def leap(*given): return 'mine'",
        "Your function leapCheck\nundefined": "solved",
        "a cell that has since changed": "my_work = '<b>kept</b>'",
        "A question that has goneCheck\n1": "0",
    }
    page.evaluate(
        """stored => Object.entries(stored).forEach(([text, value]) => localStorage.setItem(
            `eatheory ${location.pathname.replace(".html", "")}\\n${text}`, value))""",
        stored,
    )
    page.reload()
    expect(page.get_by_role("textbox", name="Python code")).to_have_text(stored[starter])
    expect(page.locator(".ea-question", has_text="leap")).to_contain_text("You solved this earlier")
    earlier = page.locator(".ea-earlier")
    earlier.locator("> summary").click()
    expect(earlier.get_by_role("link", name="Your progress")).to_be_visible()
    expect(earlier.locator(".ea-loose > pre")).to_have_text(["my_work = '<b>kept</b>'"])
    assert_accessible(page)
    page.once("dialog", lambda dialog: dialog.accept())
    earlier.get_by_role("button", name="Discard").click()
    page.reload()
    expect(page.get_by_role("textbox", name="Python code")).to_be_visible()
    expect(earlier).to_have_count(0)


def saved(link):
    with link.page.expect_download(timeout=driver.PATIENCE) as download:
        link.click()
    assert download.value.suggested_filename.endswith(".csv")
    return download.value.path().read_bytes().decode("utf-8-sig")


def test_the_csv_has_the_numbers_that_are_shown_18_a_hundred_bits(visit):
    name = "chapters/18_a_hundred_bits"
    page = visit(name, reduced_motion="reduce")
    for number, explorer in enumerate(explorers(name)):  # One starts away from its printed step.
        widget = driver.wake(page, number)
        driver.nudge(widget, 0)
        link = widget.locator("xpath=following::a[.='CSV']").first
        setting = setting_of(widget, explorer)
        rows = list(csv.DictReader(saved(link).splitlines()))
        shown = [point.y for point in explorer.function(**setting).numbers()]
        assert [float(row["y"]) for row in rows] == pytest.approx(shown)
        assert [float(value) for value in list(rows[0].values())[6:]] == list(setting.values())

    unfold(page)
    cell = cell_with(page, "def shaped")
    run(cell, "Chart([5], {'mine': [77]}, 'x', 'y')")
    link = cell.locator("xpath=following::a[.='CSV']").first
    assert saved(link).splitlines()[1:] == ["panel 1,mine,x,5,y,77"]
