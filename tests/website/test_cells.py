"""Running and editing cells in a real browser."""

import json
import re
from functools import cache

import pytest
from book_exercises import notebook, questions, starter_and_solution
from book_pages import PAGES, PHONE, built, code_cells, unfold, value_of
from cell_actions import (
    CODE,
    OUTPUT,
    answer,
    assert_accessible,
    form_of,
    run,
    status,
    two_cells,
    write,
)
from playwright.sync_api import expect

from eatheory.book import Function
from eatheory.book.exercises.questions import Prediction
from eatheory.book.sliders import Explorer
from website import driver

pytestmark = pytest.mark.slow

BOOK = "from eatheory.book import Chart, Slider, explore, table\n"
WIDGET = f"""{BOOK}def f(n):
    while n == 3: pass
    return Chart([0], dict(y=[n * 111]), "x", "y")
explore(f, n=Slider("n", 1, 4, value=1))"""


def words(parts):
    """Some elements' words, without the quotation marks, which the book's builder curls."""
    return re.sub("['\"\u2018-\u201d]", "", " ".join(parts.all_text_contents())).split()


@cache
def visible(name):
    """The numbers of the code cells that a page shows."""
    cells = [c for c in notebook(name) if c.cell_type == "code"] if code_cells(name) else []
    hidden = {"remove-input", "remove-cell"}
    return {n: c for n, c in enumerate(cells) if not hidden & set(c.metadata.get("tags", []))}


def obstacles(name):
    cells = json.loads(built(name).find(id="ea-cells").string)
    return {number: cells[number]["obstacle"] for number in visible(name)}


WITH_CELLS = [name for name in PAGES if visible(name)]


def leaves(value):
    """The numbers and texts in some JSON, in order."""
    if isinstance(value, dict | list):
        inner = value.values() if isinstance(value, dict) else value
        return [leaf for part in inner for leaf in leaves(part)]
    return [value]


def stored_picture(name, number):
    """A cell's picture as JSON, made here and shown to be the one that the notebook has stored."""
    picture = value_of(code_cells(name)[: number + 1])
    still = picture
    if isinstance(picture, Explorer):  # A stepper's still may be a later step than its first.
        still, picture = picture.still(), picture.function(**picture.start)
    stored = visible(name)[number].outputs[-1].data["text/plain"]
    assert still.fingerprint() == stored
    return picture.to_json()


def assert_as_stored(box, name, number):
    """The page's own output must be what the notebook has stored."""
    cell = visible(name)[number]
    result, kinds = box.locator(".ea-result"), {k for o in cell.outputs for k in o.get("data", {})}
    assert result.locator(".ea-error").all_inner_texts() == []
    if "image/png" in kinds:
        expect(result.locator(".ea-view svg").first).to_be_visible()
        got = leaves(json.loads(result.locator(".ea-view").get_attribute("data-answer")))
        wanted = leaves(json.loads(stored_picture(name, number)))
        assert got == [pytest.approx(w, 1e-7, 1e-12) if type(w) is float else w for w in wanted]
    if "text/markdown" in kinds:
        parts = ":is(td, th, p):not(:is(td, th) p, .ea-view p)"
        got, wanted = (box.locator(f"{o} {parts}") for o in (".ea-result", ".cell_output"))
        assert words(got) == words(wanted)
    texts = [
        output.get("text") or output.data["text/plain"]
        for output in cell.outputs
        if set(output.get("data", {})) <= {"text/plain"}
    ]
    got = "".join(result.locator(".ea-printed").all_text_contents())
    assert "".join(got.split()) == "".join("".join(texts).split())


def press_every_run_button(page, name):
    faults = []
    # From the bottom up, so that no cell can lean on one that has been run.
    for number, obstacle in reversed(obstacles(name).items()):
        box = page.locator(f"#cell-{number}")
        if obstacle:
            expect(box.locator(".ea-tools")).to_contain_text(obstacle)
            expect(box.get_by_role("button", name="Run")).to_have_count(0)
            continue
        run(box, timeout=5 * driver.PATIENCE)
        try:
            assert_as_stored(box, name, number)
        except AssertionError as fault:
            faults.append(f"{code_cells(name)[number]}\n{fault}")
    assert not faults, "\n\n".join(faults)


def solve(page, name, asked):
    """Answer a question with a blank, with each slip, and rightly."""
    question, form = asked.question, form_of(page, asked)
    form.get_by_role("button").click()
    if isinstance(question, Function):
        expect(form).to_have_attribute("data-right", "false")
        expect(form.get_by_role("status")).to_contain_text(f"{question.name}(")
        starter, solution = starter_and_solution(name, asked)
        codes = code_cells(name)
        solved = f"{codes[starter]}\n{codes[solution]}\n{question.name} = {question.name}_solution"
        write(page.locator(f"#cell-{starter}"), solved)
        form.get_by_role("button").click()
    else:
        expect(form.get_by_role("status")).to_contain_text("first")
        for slip in question.slips:
            answer(form, question, slip)
            expect(form).to_have_attribute("data-right", "false")
            expect(form.locator("[role=status] span")).not_to_be_empty()
        answer(form, question, question.key())
    if isinstance(question, Prediction):
        form.get_by_role("button", name="Show the answer").click()
    expect(form).to_have_attribute("data-right", "true")


@pytest.mark.parametrize("name", WITH_CELLS)
def test_every_cell_gives_its_stored_output_and_every_exercise_checks_itself(name, visit):
    page = visit(name, reduced_motion="reduce")  # Or a widget may play by itself.
    unfold(page)
    press_every_run_button(page, name)
    expect(page.locator(".ea-question")).to_have_count(len(questions(name)))
    for asked in questions(name):
        solve(page, name, asked)
    page.reload()
    solved = [asked for asked in questions(name) if not isinstance(asked.question, Prediction)]
    expect(page.locator(".ea-question[data-right=true]")).to_have_count(len(solved))


def test_most_cells_run(site):
    found = [obstacle for name in WITH_CELLS for obstacle in obstacles(name).values()]
    assert found.count("") >= 0.85 * len(found)


def test_a_click_edits_and_the_keyboard_runs_and_leaves(visit):
    asked = []
    cell, _ = two_cells(
        visit, before=lambda context: context.on("request", lambda r: asked.append(r.url))
    )
    keyboard, editor = cell.page.keyboard, cell.get_by_role("textbox")
    assert not [url for url in asked if re.search("editor|markdown", url)]
    original = cell.locator(".cell_input pre").text_content()
    cell.locator(".cell_input pre > span:not(:empty)").first.click(position={"x": 1, "y": 5})
    expect(editor).to_be_focused()
    keyboard.type("pass;")  # The caret is where the click was.
    expect(editor).to_contain_text("pass;" + original.split()[0])
    expect(status(cell)).to_contain_text("Run it to update")
    keyboard.press("ControlOrMeta+a")
    keyboard.type("for n in 'ab':\nprint(n * 2)")
    expect(editor.locator(".s")).to_have_text("'ab'")
    keyboard.press("Shift+Enter")
    expect(cell.locator(".ea-result")).to_have_text("aa bb")
    expect(cell.locator(".cell_output")).to_be_hidden()
    keyboard.press("Escape")
    expect(cell.get_by_role("button", name="Run")).to_be_focused()
    keyboard.press("Shift+Tab")
    expect(editor).not_to_be_focused()


def test_an_edit_survives_a_reload_reaches_the_cells_below_and_can_be_reset(visit):
    above, below = two_cells(visit)
    page, original = above.page, above.locator(".cell_input pre").text_content()
    write(above, "mine = 7  # <b>é</b>")
    page.reload()
    unfold(page)
    expect(above.get_by_role("textbox")).to_have_text("mine = 7  # <b>é</b>")
    expect(status(above)).to_contain_text("Edited")
    expect(run(below, "mine")).to_have_text("7")
    write(above, "mine = 1 / 0")
    expect(run(below)).to_contain_text("Line 1 of a cell above")
    expect(below.get_by_role("link")).to_have_attribute("href", f"#{above.get_attribute('id')}")
    above.get_by_role("button", name="Reset").click()
    expect(above.locator(".cm-line").first).to_have_text(original.splitlines()[0])
    expect(run(below)).to_contain_text("NameError")
    below.get_by_role("button", name="Reset").click()
    expect(below.locator(".ea-result")).to_be_hidden()
    page.reload()
    assert page.evaluate("Object.keys(localStorage).filter(k => k.startsWith('eatheory'))") == []
    expect(page.locator(".ea-editor")).to_have_count(0)


def test_an_edit_that_cannot_be_stored_says_so(visit):
    cell, _ = two_cells(visit)
    cell.page.evaluate("() => { Storage.prototype.setItem = () => { throw new Error('full'); } }")
    write(cell, "1 + 1")
    expect(status(cell)).to_contain_text("will not keep the edit")
    expect(run(cell)).to_have_text("2")


def test_what_a_cell_shows_stays_text(visit):
    cell, _ = two_cells(visit)
    tag = "<img src=absent.png>"
    for code in [
        f"print('{tag}')",
        f"'{tag}'",
        f"raise ValueError('{tag}')",
        f"table(['{tag}'], [['![](absent.png)']])",
        f"Chart(['{tag}'], {{'{tag}': [1]}}, '{tag}', '{tag}', '{tag}')",
    ]:
        result = run(cell, BOOK + code)
        expect(result).to_contain_text(tag)
        expect(result.locator("img")).to_have_count(0)


@pytest.mark.parametrize("loop", ["pass", "print('on and on')"])
def test_an_endless_loop_stops_and_the_page_still_works(loop, visit):
    cell, below = two_cells(visit)
    write(cell, f"print('begun')\nwhile True: {loop}")
    cell.page.keyboard.press("Shift+Enter")
    expect(cell.locator(".ea-result")).to_contain_text("begun")
    widget = driver.wake(cell.page)
    for slider in widget.locator("[type=range]").all()[:2]:  # No answer is stored for two moves.
        slider.press("ArrowRight")
    expect(widget.get_by_role("status")).to_contain_text("press its Stop button")
    cell.get_by_role("button", name="Stop").click()
    expect(status(cell)).to_have_text("Stopped.")
    expect(widget.locator(".ea-view")).to_have_attribute("aria-busy", "false")
    expect(widget.locator(".ea-refused")).to_have_count(0)
    # As in a notebook, the loop also holds up the cells below.
    below.get_by_role("button", name="Run").click()
    expect(status(below)).to_contain_text("Running the cells above")
    below.get_by_role("button", name="Stop").click()
    expect(below.locator(".ea-result")).to_contain_text("A cell above had not finished")
    expect(below.get_by_role("link")).to_have_attribute("href", f"#{cell.get_attribute('id')}")
    cell.get_by_role("button", name="Reset").click()
    expect(run(below, CODE)).to_have_text(OUTPUT)


def test_python_recovers_from_a_crash(visit):
    cell, _ = two_cells(visit, strict=False)
    expect(run(cell, "import os\nos.abort()")).to_contain_text("Python had to be restarted")
    expect(run(cell, CODE)).to_have_text(OUTPUT)


def test_an_edited_widget_has_its_own_sliders_which_can_be_stopped(visit):
    result = run(two_cells(visit)[0], WIDGET)
    slider = result.locator("[type=range]")
    slider.press("ArrowRight")
    expect(result.locator(".ea-legend")).to_contain_text("222")
    slider.press("ArrowRight")
    result.get_by_role("button", name="Stop").click()
    expect(result).to_contain_text("Stopped.")
    slider.press("ArrowRight")
    expect(result.locator(".ea-legend")).to_contain_text("444")


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_editors_and_outputs_are_accessible_on_a_phone(scheme, visit):
    above, below = two_cells(visit, viewport=PHONE, color_scheme=scheme)
    run(above, WIDGET)
    shown = "print('wide ' * 99)  # A note.\ndisplay(table(range(20), [range(20)]))\n1 / 0"
    expect(run(below, BOOK + shown)).to_contain_text("ZeroDivisionError")
    assert_accessible(above.page)
