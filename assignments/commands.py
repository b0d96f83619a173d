"""What each command does and says. It returns whether all is well."""

from argparse import Namespace
from collections import Counter
from contextlib import closing
from pathlib import Path

from assignments import course, entered, handout, marking, reading
from assignments.course import CourseError
from assignments.grading import grade as grading
from assignments.grading import sandbox, submissions, trial
from assignments.grading.records import Records
from assignments.intake import collect as collecting
from assignments.intake import roster
from assignments.intake.students import ClassList
from assignments.results import feedback, late, table, uploads
from assignments.site import build
from eatheory import __version__

_NO_BOOK = "Nothing links to the book. To give its address, run release with --book ADDRESS."


def new(options: Namespace) -> bool:
    """Write a course into a new folder."""
    handout.create(options.course, options.seed, options.book)
    _say(f"Made the course. Run site next, or hand out the folders in {options.course / 'release'}")
    if not options.book:
        _say(_NO_BOOK)
    return True


def add(options: Namespace) -> bool:
    """Start a week of your own, from a small example."""
    _say(f"Wrote {handout.add(options.course, options.name)}. Edit it, and then run release.")
    return True


def release(options: Namespace) -> bool:
    """Try the source, and write the students' version of it, after you have changed it."""
    if options.book:
        reading.remember(options.course, options.book)
    for assignment in course.select(options.course, options.assignment):
        changed = handout.release(options.course, assignment)
        _say(f"{assignment}: {'released anew' if changed else 'unchanged'}")
        _compare_packages(options.course, assignment)
    return True


def site(options: Namespace) -> bool:
    """Write the site on which students work, or add assignments to it."""
    names = options.assignment or [None]
    chosen = [found for name in names for found in course.select(options.course, name)]
    shown = build.build(options.course, chosen)
    _say(f"Wrote {options.course / 'site'}, with {', '.join(shown)}. Put it on any web host.")
    if not reading.address(options.course):
        _say(_NO_BOOK)
    return True


def collect(options: Namespace) -> bool:
    """Copy submissions into the course, from Moodle, Canvas or a folder of your own."""
    [assignment] = course.select(options.course, options.assignment)
    listed = roster.read(options.roster) if options.roster else None
    summary = collecting.collect(options.course, assignment, options.inbox, listed, options.replace)
    if summary.new:
        _say(f"New students: {'; '.join(summary.new)}")
    _say(*summary.replaced, *summary.warnings, *summary.refused)
    _say(*(f"{student}: handed in nothing" for student in summary.absent))
    _say(
        f"{assignment}: collected {summary.collected} of {summary.collected + len(summary.refused)}"
    )
    return not (summary.refused or summary.warnings)


def grade(options: Namespace) -> bool:
    """Grade the submissions that are new or have changed, each in a sandbox."""
    root = options.course
    assignments = course.select(root, options.assignment)
    strays = submissions.strays(root)
    _say(*(f"{path}: NOT GRADED: not in a folder STUDENT/ASSIGNMENT" for path in strays))
    again = _chosen(options, assignments)
    usual = course.load_config(root).Execute.timeout
    seconds = options.timeout or usual
    rules = sandbox.Rules(seconds, confined=not options.unconfined)
    sandbox.require(rules)
    for assignment in assignments:
        if not (everyone := entered.submitters(root, assignment)):
            continue
        blank, released = handout.blank(root, assignment)
        if not released:
            _say(f"{assignment}: grading follows source/, and release/ differs. Run release.")
        _compare_packages(root, assignment)
        records = Records(root, assignment)
        due = [s for s in everyone if s in again or grading.is_due(records.get(s), seconds)]
        if due:
            trial.require_sound(records, blank, sandbox.Rules(max(seconds, usual), rules.confined))
        failed = 0
        with closing(grading.grade(records, blank, due, rules, options.jobs)) as outcomes:
            for student, record in outcomes:
                outcome = "graded" if record.graded else "NOT GRADED"
                _say(f"{student}: {'; '.join([outcome, *record.notes])}")
                failed += not record.graded
        unchanged = len(everyone) - len(due)
        _say(f"{assignment}: {len(due) - failed} graded, {failed} not, {unchanged} unchanged")
    rows = table.results(root, assignments)
    _list(rows, "review")
    return not strays and not any(row.status in ("review", "not graded") for row in rows)


def review(options: Namespace) -> bool:
    """List the tasks whose automatic score is in doubt, and take your mark for each."""
    assignments = course.select(options.course, options.assignment)
    _list(table.results(options.course, assignments), "review")
    return not any(row.status == "review" for row in _ask(options, review=True))


def mark(options: Namespace) -> bool:
    """Mark the written answers. Each mark is saved at once, and Ctrl-C stops."""
    _ask(options, review=False)
    return True


def enter(options: Namespace) -> bool:
    """Give a whole grade by hand, as for work on paper, or excuse a student."""
    root = options.course
    [assignment] = course.select(root, options.assignment)
    student = ClassList(root).one(options.student)
    if options.grade == "-":
        entered.withdraw(root, assignment, student)
        _say(f"{student}: {assignment} is graded as usual again")
    elif options.grade == "excused":
        entered.enter(root, assignment, student, None, options.comment)
        _say(f"{student} is excused from {assignment}")
    else:
        entered.enter(root, assignment, student, options.grade, options.comment)
        _say(f"{student} has {options.grade:g} points in {assignment}, with no late penalty")
    return True


def drop(options: Namespace) -> bool:
    """Leave a student out from now on. Nothing of theirs is deleted."""
    student = ClassList(options.course).one(options.student)
    course.set_dropped(options.course, student, not options.undo)
    _say(f"{student} is {'back in the class' if options.undo else 'dropped'}")
    return True


def deadline(options: Namespace) -> bool:
    """Set an assignment's deadline, and what late work costs."""
    [assignment] = course.select(options.course, options.assignment)
    due = late.moment(options.time)
    late.set_deadline(options.course, assignment, due, options.per_day)
    _say(f"{assignment} is due on {late.spoken(due)}")
    return True


def extend(options: Namespace) -> bool:
    """Give one student a later deadline."""
    [assignment] = course.select(options.course, options.assignment)
    student = ClassList(options.course).one(options.student)
    due = late.moment(options.time)
    late.extend(options.course, assignment, student, due)
    _say(f"For {student}, {assignment} is due on {late.spoken(due)}")
    return True


def arrived(options: Namespace) -> bool:
    """Say when a student handed in, where the delivery does not."""
    [assignment] = course.select(options.course, options.assignment)
    student = ClassList(options.course).one(options.student)
    time = late.moment(options.time)
    if not (folder := options.course / "submitted" / student / assignment).is_dir():
        raise CourseError(f"There is no submission from {student}.")
    receipt = collecting.Receipt.of(folder)
    receipt.time = f"{time.isoformat()}Z"
    receipt.save(folder)
    _say(f"{student} handed in {assignment} on {late.spoken(time)}")
    return True


def report(options: Namespace) -> bool:
    """Write the tables of grades, the feedback, and the files that Moodle or Canvas imports."""
    root = options.course
    assignments = course.select(root, options.assignment)
    if options.column:
        if not options.assignment:
            raise CourseError("Name the assignment whose column this is, such as week1.")
        uploads.choose_column(root, assignments[0], options.column)
    rows = table.results(root, course.select(root, None))
    if not any(row.assignment in assignments for row in rows):
        raise _nothing_in(assignments)
    table.write(root, rows)
    table.enter_penalties(root, rows)
    rows = [row for row in rows if row.assignment in assignments]
    for row in rows:  # A page from before a resubmission would show the wrong grade.
        feedback.page_path(root, row).unlink(missing_ok=True)
    wanted = ("complete", "to mark", "review") if options.unmarked else ("complete",)
    with course.gradebook(root) as book:
        ready = [feedback.gather(root, book, row) for row in rows if row.status in wanted]
    feedback.write_pages(root, ready, options.jobs)
    _list(rows, "not graded")
    _list(rows, "review")
    _summarise(rows)
    _say(f"Wrote grades.csv and totals.csv in {root}. Feedback on complete work is in feedback/")
    well = not any(row.status in ("review", "not graded") for row in rows)
    for assignment in assignments:
        pages = {
            each.result.student: each for each in ready if each.result.assignment == assignment
        }
        upload = uploads.Upload(root, assignment, pages)
        upload.write([row for row in rows if row.assignment == assignment])
        _say(*upload.said, *upload.problems)
        well &= not upload.problems
    return well


def _ask(options: Namespace, review: bool) -> list[table.Result]:
    [assignment] = course.select(options.course, options.assignment)
    again = _chosen(options, [assignment])
    try:
        marking.ask_all(options.course, assignment, again, review, options.task)
    except (EOFError, KeyboardInterrupt):
        print("\nStopped. The marks so far are saved.")
    rows = table.results(options.course, [assignment])
    _summarise(rows)
    return rows


def _chosen(options: Namespace, assignments: list[str]) -> list[str]:
    """The students whom --again means. There must be submissions, and some of theirs."""
    present = {name for each in assignments for name in course.submitters(options.course, each)}
    if not present:
        raise _nothing_in(assignments)
    if options.again is None:
        return []
    named = list(map(ClassList(options.course).one, options.again))
    if unknown := set(named) - present:
        raise CourseError(f"There is no submission from {', '.join(sorted(unknown))}.")
    return named or sorted(present)


def _compare_packages(root: Path, assignment: str) -> None:
    """Say so if a week's hand-out has another version of the package than this, which judges it."""
    theirs = max(course.wheels(root, assignment), default=None)
    if theirs and str(theirs) != __version__:
        _say(
            f"{assignment}: the hand-out has eatheory {theirs}, and its checks are run here with "
            f"{__version__}. CHANGELOG.md says what differs."
        )


def _nothing_in(assignments: list[str]) -> CourseError:
    return CourseError(f"There are no submissions for {', '.join(assignments)}. Run collect.")


def _list(rows: list[table.Result], status: str) -> None:
    for row in rows:
        if row.status == status:
            _say(f"{row.student}: {status.upper()} in {row.assignment}: {row.notes}")


def _summarise(rows: list[table.Result]) -> None:
    counts = Counter((row.assignment, row.status) for row in rows)
    _say(*(f"{assignment}: {n} {status}" for (assignment, status), n in sorted(counts.items())))


def _say(*lines: str) -> None:
    for line in lines:
        print(marking.printable(line), flush=True)
