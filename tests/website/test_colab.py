"""A chapter and an assignment, among the versions that Google Colab has.

Colab's own page cannot be run here. The classic Notebook, which also has ipywidgets 7, stands in.
"""

import json
import os
import re
import shutil
import subprocess
import sys

import jupyter_lab
import nbformat
import pytest
from book_exercises import questions, starter_and_solution
from book_pages import assert_plots, code_cells, explorers, setting_of
from playwright.sync_api import expect

from assignments import notebooks, script
from eatheory.book import Function, Number
from website.driver import PATIENCE, ROOT

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(sys.version_info >= (3, 14), reason="Colab's versions are older than 3.14"),
]
CHAPTER = "chapters/02_recombination_survival"
READY = """() => {
    const kernel = window.Jupyter?.notebook?.kernel;
    return Boolean(kernel?.widget_manager && kernel.info_reply.status);
}"""


def call(*command, **options):
    return subprocess.check_output(command, text=True, **options)


@pytest.fixture(scope="module")
def colab(tmp_path_factory, wheel):
    """A folder with a wheel, and in `env` what Colab has before anything is installed."""
    folder, uv = tmp_path_factory.mktemp("colab"), [sys.executable, "-m", "uv", "--quiet"]
    call(*uv, "venv", "--python", sys.executable, folder / "env")
    pins = ROOT / "tests/colab-requirements.txt"
    call(*uv, "pip", "install", "--python", folder / "env", "--requirement", pins)
    shutil.copy(wheel, folder)
    return folder


@pytest.mark.parametrize("extra", ["widgets", "notebooks"])
def test_installing_replaces_nothing(colab, extra):
    pip, [wheel] = colab / "env/bin/pip", colab.glob("*.whl")
    there = {package["name"] for package in json.loads(call(pip, "list", "--format=json"))}
    plan = call(pip, "install", "--quiet", "--dry-run", "--report=-", f"{wheel}[{extra}]")
    new = {package["metadata"]["name"] for package in json.loads(plan)["install"]} - {"eatheory"}
    assert not new & there
    assert ("jupyterlab" in new) if extra == "notebooks" else not new


def test_an_assignment_runs_as_its_readme_says(colab):
    readme = (script.HERE / "files/README.md").read_text("utf-8")
    notebook = script.build("week1_survival", "a seed")
    notebook.cells.insert(0, notebooks.plain_cell("code", "own", re.search("%pip .*", readme)[0]))
    notebooks.write(notebook, colab / "week.ipynb")
    shutil.copy(script.HERE / "checks.py", colab)
    call(colab / "env/bin/pip", "uninstall", "--quiet", "--yes", "eatheory")
    environment = os.environ | {"JUPYTER_DATA_DIR": str(colab / "data")}
    call(colab / "env/bin/jupyter-execute", "--inplace", colab / "week.ipynb", env=environment)
    cells = nbformat.read(colab / "week.ipynb", as_version=4).cells
    # A kernel may send one line in several pieces.
    said = ["".join(o.text for o in cell.outputs) for cell in cells if cell.id.startswith("check")]
    assert len(said) > 3
    assert all(text.endswith("Passed.\n") for text in said)


def move_every_control(widget, explorer):
    view = widget.locator(".ea-view")

    def changes(action, *arguments, **options):
        before = setting_of(widget, explorer)
        view.evaluate("view => delete view.dataset.answer")
        action(*arguments, **options)
        expect(view).to_have_attribute("data-answer", re.compile("."))
        assert setting_of(widget, explorer) != before
        assert_plots(widget, explorer)

    assert_plots(widget, explorer)
    for handle in widget.locator(".ui-slider-handle").all():
        at_start = handle.evaluate("handle => handle.style.left") == "0%"
        changes(handle.press, "End" if at_start else "Home")
    for menu in widget.locator("select").all():
        changes(menu.select_option, index=int(menu.evaluate("menu => menu.selectedIndex") == 0))
    changes(widget.get_by_role("button", name="Reset").click)
    assert setting_of(widget, explorer) == explorer.start
    for button in widget.get_by_role("button", name="Forward").all():
        changes(button.click)


def answer_exercises(page):
    def check(asked, said):
        cell = page.locator(".code_cell").nth(asked.cell + 1)  # A copy first checks the version.
        form = cell.locator(".ea-question").nth(asked.part)
        if isinstance(asked.question, Number):
            form.get_by_role("textbox").press_sequentially(asked.question.key())
        form.get_by_role("button").first.click()
        expect(form.get_by_role("status")).to_contain_text(said)

    number, function = (
        next(asked for asked in questions(CHAPTER) if isinstance(asked.question, kind))
        for kind in (Number, Function)
    )
    check(number, "Right")
    name = function.question.name
    check(function, f"{name}(")
    solution = code_cells(CHAPTER)[starter_and_solution(CHAPTER, function)[1]]
    mended = f"{solution}\n{name} = {name}_solution"
    page.evaluate("code => void Jupyter.notebook.kernel.execute(code)", mended)
    check(function, "Right")


def test_a_chapters_sliders_and_exercises_work(colab, browser):
    call(colab / "env/bin/pip", "install", "--quiet", f"{next(colab.glob('*.whl'))}[widgets]")
    call(colab / "env/bin/eatheory", "notebooks", colab / "book")
    command = [colab / "env/bin/python", "-m", "notebook"]
    with jupyter_lab.served(browser, command, colab / "book") as (page, address, token):
        page.emulate_media(reduced_motion="reduce")  # So that no stepper plays by itself.
        page.goto(f"{address}notebooks/{CHAPTER.split('/')[1]}.ipynb?token={token}")
        page.wait_for_function(READY, timeout=PATIENCE)
        page.evaluate("Jupyter.notebook.execute_all_cells()")
        expect(page.locator(".cell.running")).to_have_count(0, timeout=5 * PATIENCE)
        assert page.locator(".output_error, .output_stderr").all_inner_texts() == []
        for number, explorer in enumerate(explorers(CHAPTER)):
            move_every_control(page.locator(".ea-notebook").nth(number), explorer)
        answer_exercises(page)
