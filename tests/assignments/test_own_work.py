"""A teacher's own weeks and tasks."""

import copy
import re
import shlex
import shutil

import pytest
from classroom import (
    REPOSITORY,
    WEEK,
    added,
    cell,
    changed,
    edit_source,
    grades,
    run,
    standing,
    work,
)

from assignments import course, notebooks
from assignments.course import notebook_path

pytestmark = pytest.mark.slow
MINE = "week7_drift"


def test_the_recipe_as_written_leads_to_a_grade(root, collect, answer):
    manual = (REPOSITORY / "docs" / "teaching.md").read_text(encoding="utf-8")
    recipe = re.search(r"^## Your own tasks\n(.*?)^## ", manual, flags=re.M | re.S)[1]
    for language, text in re.findall(r"^```(\w+)\n(.*?)\n```", recipe, flags=re.M | re.S):
        if language == "sh":
            words = shlex.split(text.removeprefix("python -m assignments"))
            assert run(*(root if word == "../course" else word for word in words)) == 0
        else:
            kind = "code" if language == "python" else "markdown"
            edit_source(root, lambda nb, text=text, kind=kind: added(nb, text, kind=kind), MINE)
    blank = notebooks.read(notebook_path(root, "release", MINE))
    assert not re.search(r"SOLUTION|HIDDEN|point for|\.count\(", "".join(notebooks.text(blank)))
    assert "**Points.** 9." in blank.cells[0].source

    right, wrong = (work(root, MINE, written="Because.") for _ in range(2))
    for each in wrong.cells:
        each.source = each.source.replace('string.count("1")', "3")
    files = {"ann.ipynb": right, "bob.ipynb": wrong, "cy.ipynb": blank}
    assert collect(files, week="week7") == run("grade", root) == 0
    assert answer("mark", root, "week7", replies=["2", "1", "2", "1"]) == 0
    totals = [(row["total"], row["out_of"]) for row in grades(root, MINE).values()]
    assert totals == [("9", "9"), ("5", "9"), ("0", "9")]


def test_a_week_copied_from_another_is_collected_and_graded(root, collect, capsys):
    week = "week10_again"
    folder = shutil.copytree(root / "source" / WEEK, root / "source" / week)
    assert run("release", root, "week10") == 2
    assert f"lacks {week}.ipynb. Give its notebook that name" in capsys.readouterr().err
    (folder / f"{WEEK}.ipynb").rename(folder / f"{week}.ipynb")
    edit_source(root, lambda nb: changed(nb, f"text-{WEEK}-0", "Week 4", "Week 10"), week)
    assert run("release", root, "week10") == 0
    assert collect({"ann.ipynb": work(root)}, week="week10") == 2
    assert collect({"ann.ipynb": work(root, week)}, week="week10") == run("grade", root) == 0
    assert grades(root, week)["ann"]["total"] == "19"
    assert course.select(root, "week1") == ["week1_survival"]
    assert course.select(root, None)[-1] == week


def pasted(source, *names):
    """Copy cells to the end, as JupyterLab does: with their metadata, under new ids."""
    for name in names:
        source.cells.append(copy.deepcopy(cell(source, name)))
        source.cells[-1].id = f"pasted-{len(source.cells)}"


def replaced(name, old, new):
    return lambda source: changed(source, name, old, new)


def appended(*cells):
    return lambda source: [added(source, text, kind=kind) for kind, text in cells]


HEADING = ("markdown", "### Task 7.3: More (1 point)")
FAULTS = {
    "Task 7.1: The distance between two strings: your own solution fails the hidden": replaced(
        "check-7-1", '"01010"), 5', '"01010"), 4'
    ),
    "Cell 4, which starts 'def distance(first: str, second: str) -> int:', fails (Syntax": replaced(
        "answer-7-1", "return sum(", "return sum(("
    ),
    "Task 7.1: The distance between two strings: its check passes with no answer": replaced(
        "check-7-1", "checks.run(check_7_1)", ""
    ),
    "Task 7.3: More: its check passes with no answer": appended(
        HEADING, ("code", "def f(): return 1"), ("code", "checks.run(lambda: 1 / f())")
    ),
    "Cell 5, which starts 'def check_7_1() -> None:', needs a line END HIDDEN TESTS": replaced(
        "check-7-1", "# END HIDDEN TESTS", ""
    ),
    "Nothing carries the points of Task 7.3": appended(HEADING, ("markdown", "A guide.")),
    "Cell 8, which starts 'def check_7_1() -> None:', needs a heading of its own": (
        lambda source: pasted(source, "check-7-1")
    ),
    "Cell 9, which starts 'checks.run(f)', needs a text cell above it": appended(
        ("markdown", "### More"), ("code", "checks.run(f)")
    ),
    "Two tasks are numbered 7.2": lambda source: pasted(source, f"text-{MINE}-5", "written-7-2"),
}


@pytest.mark.parametrize("message", FAULTS)
def test_a_faulty_task_is_named_and_not_released(root, capsys, message):
    assert run("add", root, MINE) == 0
    edit_source(root, FAULTS[message], MINE)
    assert run("release", root, "week7") == 2
    assert message in capsys.readouterr().err
    assert not (root / "release" / MINE).exists()


def test_a_check_that_is_broken_after_its_release_grades_nobody(graded, capsys):
    edit_source(graded, replaced("check-4-3", "(got, expected,", "(got, -1,"))
    assert run("grade", graded) == 2
    assert "Task 4.3: The mean wait: your own solution fails" in capsys.readouterr().err
    assert standing(graded) == ("not graded", "")


def test_a_pasted_task_gets_its_own_name_and_its_headings_points(graded, answer):
    def paste(source):
        pasted(source, f"text-{WEEK}-18", "written-4-6")
        source.cells[-2].source = "### Task 4.8: Once more (1.5 points)"

    answer("mark", graded, "week4", replies=["3", "2"])
    edit_source(graded, paste)
    edit_source(graded, replaced(f"text-{WEEK}-8", "(3 points)", "(0 points)"))
    assert run("grade", graded) == 1
    assert answer("review", graded, "week4", replies=["1,5"]) == 0
    assert (standing(graded), grades(graded)["ann"]["out_of"]) == (("complete", "22.5"), "23.5")
    edit_source(graded, replaced(f"text-{WEEK}-8", "(0 points)", "(3 points)"))
    assert run("grade", graded) == 0
    assert standing(graded) == ("complete", "25.5")


def test_rewording_a_question_leaves_its_answers_and_their_marks_alone(graded, answer):
    answer("mark", graded, "week4", replies=["3", "2"])
    edit_source(graded, replaced(f"text-{WEEK}-18", "Explain how", "Say how"))
    assert run("release", graded, "week4") == run("grade", graded) == 0
    row = grades(graded)["ann"]
    assert (row["status"], row["total"], row["notes"]) == ("complete", "24", "")
