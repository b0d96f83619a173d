"""Making a course, and changing an assignment afterwards."""

import re
import shutil
import subprocess
import sys
import zipfile

import pytest
from classroom import (
    AWKWARD,
    BOOK,
    CODE_POINTS,
    REPOSITORY,
    WEEK,
    cell,
    changed,
    copied,
    edit_source,
    grades,
    hand_in,
    run,
    standing,
    with_body,
    work,
)

from assignments import course, draws, notebooks, reading, script
from assignments.course import notebook_path
from eatheory.version import WHEEL, __version__

pytestmark = pytest.mark.slow
STUB = "# YOUR CODE HERE raise NotImplementedError()"


def nbgrader(root, *arguments):
    subprocess.run([sys.executable, "-m", "nbgrader", *arguments], cwd=root, check=True)


@pytest.fixture
def marked(graded, answer):
    assert answer("mark", graded, "week4", replies=["3", "2 Nearly."]) == 0
    return graded


def test_make_passes_any_text_through(made):
    assert (made / "seed.txt").read_text(encoding="utf-8") == f"-{AWKWARD}"
    for week in draws.ASSIGNMENTS:
        source = notebooks.read(notebook_path(made, "source", week))
        # The first cell has gained its links to the book.
        assert source.cells[1:] == script.build(week, f"-{AWKWARD}").cells[1:]
        assert source.cells[1:] != script.build(week, "another term").cells[1:]


def test_nothing_is_overwritten(root, capsys):
    before = course.contents(root)
    assert run("new", root, "--seed", "other") == 2
    assert run("new", root / "seed.txt", "--seed", "other") == 2
    assert capsys.readouterr().err.count("already exists") == 2
    assert course.contents(root) == before


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["new", "{root}/new", "--seed", ""], "seed is empty"),
        (["grade", "{root}/source"], "is not a course"),
        (["grade", "{root}", "week"], "does not pick one assignment"),
        (["grade", "{root}"], "no submissions"),
        (["collect", "{root}", "week1", "{root}/absent"], "with submissions in it"),
        (["collect", "{root}", "week1", "{root}/seed.txt"], "with submissions in it"),
        (["deadline", "{root}", "week1", "01/02/2027"], "is not a time like"),
        (["add", "{root}", "drift"], "is not a name like week7_drift"),
        (["add", "{root}", "week1_more"], "already week1_survival"),
        (["release", "{root}", "--book", "example.org"], "must be like https://"),
        (["report", "{root}", "week1", "--column", "1"], "No column is known"),
        (["extend", "{root}", "week1", "nobody", "2027-02-01"], "no student called nobody"),
    ],
)
def test_bad_input_is_named(made, arguments, message, capsys):
    assert run(*(argument.format(root=made) for argument in arguments)) == 2
    assert message in capsys.readouterr().err


def test_the_hand_out_holds_no_secrets(made):
    for week in draws.ASSIGNMENTS:
        folder = made / "release" / week
        [wheel] = folder.glob("*.whl")
        assert (folder / "requirements.txt").read_text() == f"./{wheel.name}[notebooks]\n"
        assert not [name for name in zipfile.ZipFile(wheel).namelist() if "assignment" in name]
        assert len(list(folder.iterdir())) == 5
        released = notebooks.read(notebook_path(made, "release", week)).cells
        text = "\n".join(each.source for each in released)
        assert not re.search(r"SOLUTION|HIDDEN|checks\.also|One point for|drawn\.\w", text)
        assert str(draws.numbers(week, f"-{AWKWARD}").hidden) not in text
        for each in released:
            if each.id.startswith("answer"):
                assert each.source.split('"""')[-1].split() == STUB.split()


def test_nbgraders_own_commands_work(made, tmp_path):
    root = copied(made, tmp_path / "plain")
    hand_in(root, "ann", work(root))
    nbgrader(root, "autograde", WEEK)
    with course.gradebook(root) as book:
        assert book.find_submission(WEEK, "ann").score == CODE_POINTS
    assert run("grade", root) == 0
    nbgrader(root, "generate_feedback", WEEK)
    assert "19.0 / 25.0" in next(root.glob("feedback/*/*/*.html")).read_text(encoding="utf-8")


@pytest.mark.parametrize("regenerate", ["ours", "nbgrader's", "deleted"])
def test_a_graded_assignment_can_gain_a_cell(marked, tmp_path, regenerate):
    root = marked.rename(tmp_path / "plain")
    edit_source(root, lambda nb: nb.cells.insert(3, script._cell("text", "due", "Due soon.", 0)))
    if regenerate == "nbgrader's":
        nbgrader(root, "generate_assignment", "--force", WEEK)
    elif regenerate == "deleted":
        shutil.rmtree(root / "release" / WEEK)
    assert run("grade", root) == 0
    assert standing(root) == ("complete", "24")
    if regenerate != "nbgrader's":
        assert run("release", root, "week4") == 0
    assert "Due soon." in notebooks.text(work(root))
    assert (root / "replaced" / "release" / f"{WEEK}-1").exists() == (regenerate == "ours")


def test_a_new_task_goes_to_review_and_a_marked_one_cannot_vanish(marked, answer, capsys):
    root, extra = marked, [("text", "### Extra", 0), ("written", "Anything.", 2)]
    cells = [script._cell(kind, f"{kind}-extra", text, points) for kind, text, points in extra]
    edit_source(root, lambda source: source.cells.extend(cells))
    assert run("grade", root) == 1
    assert answer("review", root, "week4", replies=["2 Excused."]) == 0
    assert (standing(root), grades(root)["ann"]["out_of"]) == (("complete", "26"), "27")

    before = course.contents(root / "release")
    for name in (f"text-{WEEK}-18", "written-4-6"):
        edit_source(root, lambda source, name=name: source.cells.remove(cell(source, name)))
    assert run("release", root) == run("grade", root) == 2
    assert "written-4-6 has marks" in capsys.readouterr().err
    assert course.contents(root / "release") == before


def test_mending_a_check_regrades(marked, capsys):
    hand_in(marked, "ann", with_body(work(marked, written="An answer."), "assert len(matrix) < 9"))
    assert run("grade", marked) == 0
    assert standing(marked) == ("complete", "21")
    edit_source(marked, lambda nb: changed(nb, "check-4-3", "(5, 9, 20)", "(5, 8)"))
    assert run("grade", marked) == 0
    assert standing(marked) == ("complete", "24")
    with (marked / "source" / WEEK / "checks.py").open("a") as file:
        file.write("# Mended.\n")
    assert standing(marked) == ("not graded", "")
    assert run("grade", marked) == 0
    assert "release/ differs" in capsys.readouterr().out
    assert standing(marked) == ("complete", "24")


def test_a_course_that_a_later_package_has_used_is_refused(root, capsys):
    stamp = course.load_json(root / "version.json")
    assert stamp["version"] > 2  # By this alone, the first release knows to refuse it.
    course.save_json(root / "version.json", stamp | {"package": "100.0.0"})
    assert run("grade", root) == run("release", root) == 2
    assert f"eatheory 100.0.0, and this is {__version__}" in capsys.readouterr().err


def test_an_earlier_package_in_a_hand_out_is_named_and_a_new_week_gets_this_one(graded, capsys):
    for wheel in graded.glob("*/*/*.whl"):
        wheel.rename(wheel.with_name("eatheory-0.1.0-py3-none-any.whl"))
    assert run("grade", graded) == 0
    assert f"{WEEK}: the hand-out has eatheory 0.1.0" in capsys.readouterr().out
    assert run("add", graded, "week0") == run("release", graded, "week0") == 0
    assert "0.1.0" not in capsys.readouterr().out
    assert (graded / "release/week0/requirements.txt").read_text() == f"./{WHEEL}[notebooks]\n"
    assert run("site", graded, "week0", "week4") == 0
    [wheel] = graded.glob("site/**/eatheory-*.whl")
    assert (wheel.parent.name, wheel.name) == (__version__, WHEEL)


def test_the_hand_outs_link_to_their_chapters(made):
    texts = [work(made, week).cells[0].source for week in draws.ASSIGNMENTS]
    pages = re.findall(rf"\]\({BOOK}chapters/(\w+)\.html\)", "".join(texts))
    contents = re.findall(r"file: chapters/(\w+)", (REPOSITORY / "_toc.yml").read_text())
    assert pages == contents[: contents.index("14_conclusions") + 1]
    elsewhere = reading.plain("http://b.example.org/chapters/01_introduction.html")
    assert reading.linked(texts[3], elsewhere) == texts[3].replace(BOOK, "http://b.example.org/")
