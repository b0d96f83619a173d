"""Exercises in a real browser. tests/book/test_exercises.py tests the judging."""

import jupyter_lab
import nbformat
import pytest
from book_exercises import WITH_EXERCISES, questions, starter_and_solution
from book_pages import PHONE, code_cells, unfold
from cell_actions import answer, assert_accessible, form_of, write
from playwright.sync_api import expect

from eatheory.book import Function, Number
from eatheory.book.exercises.questions import Prediction
from tools.refresh import tidy
from website.server import Connection

pytestmark = pytest.mark.slow


def first(kind):
    """The book's first question of some kind, and its page."""
    found = ((name, asked) for name in WITH_EXERCISES for asked in questions(name))
    return next((name, asked) for name, asked in found if isinstance(asked.question, kind))


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_a_number_is_checked_without_python_on_a_phone(scheme, visit):
    name, asked = first(Number)
    phone = {"viewport": PHONE, "color_scheme": scheme}
    page = visit(name, connection=Connection(lost="/python/"), strict=False, **phone)
    form = form_of(page, asked)
    box = form.get_by_role("textbox")
    box.fill(f"{asked.question.key()} * 3/3".replace(".", ","))
    box.press("Enter")
    expect(form.get_by_role("status")).to_contain_text("Right")
    box.fill(str(next(iter(asked.question.slips))))
    expect(form.get_by_role("status")).to_be_empty()
    box.press("Enter")
    expect(form.get_by_role("status")).to_contain_text("Not yet")
    assert_accessible(page)
    assert form.evaluate("form => getComputedStyle(form).color") == page.evaluate(
        "getComputedStyle(document.body).color"
    )


def test_the_answer_waits_for_a_prediction(visit):
    name, asked = first(Prediction)
    page, question = visit(name), asked.question
    form = form_of(page, asked)
    fold = form.locator("xpath=following::details[summary='Answer']").first
    fold.locator("summary").first.press("Enter")
    expect(form.get_by_role("status")).to_contain_text("prediction first")
    expect(fold).not_to_have_attribute("open", "")
    answer(form, question, next(option for option in question.options if option != question.key()))
    expect(form).to_have_attribute("data-right", "")
    page.reload()
    expect(form.locator(":checked")).to_have_count(1)
    fold.locator("summary").first.click()
    expect(fold).to_have_attribute("open", "")
    expect(form.get_by_role("status")).to_contain_text("Not this time")


def test_a_wrong_function_is_told_why_and_an_endless_one_stops(visit):
    name, asked = first(Function)
    page, function = visit(name), asked.question.name
    starter, _ = starter_and_solution(name, asked)
    cell, form = page.locator(f"#cell-{starter}"), form_of(page, asked)
    for body, told in [
        ("return [][0]", "raised IndexError (list index out of range) on line 3"),
        ("return '<i>x</i>'", "gave '<i>x</i>', but it should give"),
        ("return (", "Line 3"),
        ("while True: print(given)", "Checking…"),
    ]:
        rest = code_cells(name)[starter].replace(f"def {function}(", "def unfinished(")
        write(cell, f"\ndef {function}(*given):\n    {body}\n{rest}")
        form.get_by_role("button", name="Check").click()
        expect(form.get_by_role("status")).to_contain_text(told)
    form.get_by_role("button", name="Stop").click()
    expect(form.get_by_role("status")).to_contain_text("Stopped")
    cell.get_by_role("button", name="Reset").click()
    form.get_by_role("button", name="Check").click()
    expect(form.get_by_role("status")).to_contain_text(f"{function}(")


def test_print_has_the_questions_and_no_buttons(visit):
    name, asked = first(Number)
    page = visit(name)
    unfold(page)
    page.emulate_media(media="print")
    expect(form_of(page, asked).get_by_role("textbox")).to_be_visible()
    expect(page.locator(":is(.ea-question, .ea-tools) button:visible")).to_have_count(0)


NOTEBOOK = [
    "def double(x):\n    pass",
    """from eatheory.book import Function, Number, exercise, predict
exercise(
    Number("Three eighths of $P_{eq}$ = 1", 3 / 8, slips={5 / 8: "That is the rest."}),
    Function(double, lambda x: 2 * x, [(1,), (2,)]),
)""",
    "predict(False)",
]


def test_exercises_work_in_jupyterlab(browser, tmp_path):
    cells = list(map(nbformat.v4.new_code_cell, NOTEBOOK))
    nbformat.write(tidy(nbformat.v4.new_notebook(cells=cells)), tmp_path / "chapter.ipynb")

    def check(form, said):
        form.get_by_role("button").first.click()
        expect(form.get_by_role("status")).to_contain_text(said)

    with jupyter_lab.opened(browser, tmp_path / "chapter.ipynb") as page:
        page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells')")
        number, function, prediction = (page.locator(".ea-question").nth(i) for i in range(3))

        number.get_by_role("textbox").press_sequentially("5/8")
        check(number, "That is the rest.")
        number.get_by_role("textbox").fill("0,375")
        check(number, "Right")

        check(function, "double(1) returned nothing")
        page.locator(".jp-Cell .cm-content").first.fill("def double(x):\n    return x + x")
        page.keyboard.press("Control+Enter")
        check(function, "Right")

        prediction.get_by_label("No").check()
        check(prediction, "Noted")
        prediction.get_by_role("button", name="Show the answer").click()
        expect(prediction).to_have_attribute("data-right", "true")
        assert page.locator(".jp-RenderedText[data-mime-type*=stderr]").count() == 0
