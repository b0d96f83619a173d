"""No mark or comment is lost."""

import signal
import subprocess
import sys
import tarfile
from functools import partial
from pathlib import Path

import psutil
import pytest
from classroom import (
    REPOSITORY,
    WEEK,
    added,
    cell,
    grades,
    hand_in,
    page,
    run,
    standing,
    table,
    with_body,
    work,
)

from assignments import course

pytestmark = pytest.mark.slow


def marks(root):
    """Everything that the teacher has entered."""
    with course.gradebook(root) as book:
        found = [nb for each in book.students for s in each.submissions for nb in s.notebooks]
        scores = {(g.student.id, g.name): g.manual_score for nb in found for g in nb.grades}
        remarks = {(c.student.id, c.name): c.manual_comment for nb in found for c in nb.comments}
    return [{k: v for k, v in each.items() if v is not None} for each in (scores, remarks)]


def start(*arguments):
    command = [sys.executable, "-m", "assignments", *map(str, arguments)]
    # Tests that a shell runs in the background would pass on its deafness to Ctrl-C.
    hear = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen(command, cwd=REPOSITORY, text=True, preexec_fn=hear, **pipes)


@pytest.fixture
def graded(root):
    hand_in(root, "ann", work(root, written="An answer."))
    assert run("grade", root) == 0
    return root


def test_marks_follow_their_answers(graded, answer, capsys):
    root = graded
    assert standing(root) == ("to mark", "")
    assert answer("mark", root, "week4", replies=["2.5 Name the strings.", "1 Why?"]) == 0
    assert standing(root) == ("complete", "22.5")
    assert "to mark" in (root / "grades-old-1.csv").read_text(encoding="utf-8")
    given = marks(root)

    hand_in(root, "ann", work(root, solved=False))
    assert standing(root) == ("not graded", "")
    assert not page(root, "ann").exists()
    assert run("grade", root) == 1
    assert "an earlier version had an answer" in grades(root)["ann"]["notes"]
    hand_in(root, "ann", notebook := work(root, written="An answer."))
    assert run("grade", root) == 0
    assert (standing(root), marks(root)) == (("complete", "22.5"), given)

    cell(notebook, "written-4-7").source = "A better answer."
    hand_in(root, "ann", notebook)
    assert run("grade", root) == answer("mark", root, "week4", replies=["3"]) == 0
    assert "For an earlier version: 1 Why?" in capsys.readouterr().out
    assert standing(root) == ("complete", "24.5")


def test_marking_again_shows_and_keeps_what_was_given(graded, answer, capsys):
    answer("mark", graded, "week4", replies=["2 Good.", "1 Why?"])
    answer("mark", graded, "week4", "--again", "ANN", replies=["3", "0 -"])
    assert "Your mark now: 2 Good." in capsys.readouterr().out
    assert [list(each.values()) for each in marks(graded)] in (
        [[3, 0], ["Good."]],
        [[0, 3], ["Good."]],
    )


def test_an_unclear_mark_is_asked_for_again(graded, answer):
    unclear = ["2 .5", "2. 5", "2,5", "2 ,5", "2 1/2", "2 ½", "2 /3", "4", "-1", "nan", "1e0"]
    answer("mark", graded, "week4", replies=[*unclear, "2.5: 3 strings are missing", ""])
    place = "ann", "written-4-6"
    assert marks(graded) == [{place: 2.5}, {place: "3 strings are missing"}]


def test_an_override_settles_a_review_until_the_code_changes(root, answer):
    hand_in(root, "ann", with_body(work(root), "import not_installed"))
    assert run("grade", root) == answer("review", root, "week4", replies=[""]) == 1
    assert answer("review", root, "week4", replies=["2 Use NumPy."]) == 0
    assert run("grade", root, "--again") == 0
    assert standing(root) == ("complete", "18")
    assert "Use NumPy." in page(root, "ann").read_text(encoding="utf-8")
    hand_in(root, "ann", work(root))
    assert run("grade", root) == 1
    assert "had your mark of 2" in grades(root)["ann"]["notes"]
    answer("review", root, "week4", "--again", "ann", replies=["4", "", "3", "", "", "", ""])
    assert standing(root) == ("complete", "18")


def test_two_markers_do_not_overwrite_each_other(graded, answer, capsys):
    def slowly():
        answer("mark", graded, "week4", replies=["3 First.", "2"])
        return "1 Second."

    answer("mark", graded, "week4", replies=[slowly])
    assert "NOT SAVED: meanwhile the mark 3 was given" in capsys.readouterr().out
    assert standing(graded) == ("complete", "24")
    assert list(marks(graded)[1].values()) == ["First."]


def test_two_runs_of_grade_take_turns(root):
    for student in "abc":
        hand_in(root, student, work(root))
    said = sorted(run.communicate()[0] for run in [start("grade", root), start("grade", root)])
    assert "3 graded" in said[0]
    assert "3 unchanged" in said[1]
    assert [row["total"] for row in grades(root).values()] == ["19"] * 3


def test_ctrl_c_keeps_what_is_graded_and_leaves_nothing_running(root):
    hand_in(root, "ann", work(root))
    hand_in(root, "bob", added(work(root), "while True: pass", "answer-4-1"))
    process = start("grade", root, "--timeout", 1000)
    assert process.stdout.readline() == "ann: graded\n"
    while not (children := psutil.Process(process.pid).children(recursive=True)):
        pass
    process.send_signal(signal.SIGINT)
    said = process.communicate(timeout=60)[1]
    assert (process.returncode, said.split()[0], "Traceback" in said) == (130, "Stopped.", False)
    alive = psutil.wait_procs(children, timeout=5)[1]
    assert all(child.status() == psutil.STATUS_ZOMBIE for child in alive)
    assert (standing(root), standing(root, "bob")) == (("complete", "19"), ("not graded", ""))


@pytest.fixture
def first_version(tmp_path):
    """A course that version 1 made, graded, marked and reported on, less its wheels and pages."""
    with tarfile.open(Path(__file__).with_name("course-version-1.tar.xz")) as archive:
        archive.extractall(tmp_path, filter="data")
    return tmp_path / "course"


def test_a_course_of_version_1_opens_with_every_mark(first_version, answer, capsys):
    root = first_version
    before, given = table(root / "grades.csv"), marks(root)
    assert list(map(len, given)) == [12, 6]
    run("report", root)
    after = table(root / "grades.csv")
    assert [{name: row[name] for name in before[0]} for row in after] == before
    assert "Only transposed." in page(root, "b Évé").read_text(encoding="utf-8")
    text = page(root, "c history").read_text(encoding="utf-8")
    assert not [part for part in ("<script", "HIDDEN", "default_rng") if part in text]
    run("grade", root)
    assert "0 graded, 1 not, 6 unchanged" in capsys.readouterr().out

    # Its own tasks, and not today's, still decide.
    run("grade", root, "--again", "--timeout", 3)
    assert marks(root) == given
    answer("review", root, "week4", replies=["0"])
    totals = {row["student"]: row["total"] for row in before if row["assignment"] == WEEK}
    assert {student: row["total"] for student, row in grades(root).items()} == totals


def test_what_changed_under_version_1_is_regraded(first_version):
    root = first_version
    hand_in(root, "a right", work(root, written="Other words."), name="a right.ipynb")
    with (root / "source" / "week1_survival" / "checks.py").open("a") as file:
        file.write("# Mended.\n")
    assert standing(root, "a right") == ("not graded", "")
    assert grades(root, "week1_survival")["a right"]["status"] == "not graded"
    run("grade", root)
    assert standing(root, "a right") == ("to mark", "")
    assert grades(root, "week1_survival")["a right"]["total"] == "24"
