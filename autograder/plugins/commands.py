"""Makes nbgrader's commands, and so formgrader's buttons, go through Fitline."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from nbgrader.apps import ExportApp
from nbgrader.converters import Autograde, GenerateAssignment, GenerateFeedback, NbGraderException

from autograder.authoring.opening import open_course
from autograder.course import Course
from autograder.errors import FitlineError, printable
from autograder.notebooks.sources import assignments_in
from autograder.outputs.publish import refresh
from autograder.pipeline import grade_course, release_and_regrade
from autograder.plugins.hooks import wrap


def install() -> None:
    # nbgrader has no hook early enough: it drops renamed files, and reads each notebook strictly,
    # before any preprocessor sees it.
    wrap(Autograde, "start", _autograde)
    wrap(GenerateFeedback, "start", _autograde)
    wrap(GenerateAssignment, "start", _generate)
    wrap(ExportApp, "start", _export)


def _lessons(course: Course, converter: Any) -> list[str]:
    """Those that it was asked for. Other assignments keep the stock behaviour."""
    return [x for x in course.lessons if fnmatchcase(x, converter.coursedir.assignment_id)]


@contextmanager
def _reported(converter: Any) -> Iterator[None]:
    try:
        yield
    except (FitlineError, OSError) as error:
        converter.log.error("%s", error)
        raise NbGraderException(str(error)) from None


def _autograde(root: Path, converter: Any, stock: Callable[[], None]) -> None:
    where = converter.coursedir
    excluded = where.student_id_exclude.split(",")
    with _reported(converter):
        course = open_course(root)
        lessons = _lessons(course, converter)
        if not lessons:
            return stock()

        def wanted(student: str, lesson: str) -> bool:
            chosen = student == where.student_id or fnmatchcase(student, where.student_id)
            return chosen and student not in excluded and lesson in lessons

        # Feedback comes with every run, so generate_feedback is a run that finds nothing changed.
        force = converter.force and isinstance(converter, Autograde)
        summary = grade_course(course, force=force, wanted=wanted)
    for file in summary.files:
        if file.fate == "ungradable" and wanted(file.student_id, file.lesson):
            converter.log.warning("Not graded: %r: %r", file.path, file.reason)
    for line in summary.news():
        converter.log.warning("%s", printable(line))
    converter.log.info("Fitline ran %d notebooks. See %s", summary.run, course.report)
    return None


def _generate(root: Path, converter: Any, stock: Callable[[], None]) -> None:
    """Generate is `fitline release`, but for an assignment in another language than Python."""
    with _reported(converter):
        course = open_course(root)
        asked = converter.coursedir.assignment_id
        lessons = [lesson for lesson in assignments_in(course) if fnmatchcase(lesson, asked)]
        if not lessons:
            return stock()
        release_and_regrade(
            course, lessons, lambda line: converter.log.warning("%s", printable(line))
        )
    return None


def _export(root: Path, app: Any, stock: Callable[[], None]) -> None:
    """An exporter of the instructor's own reads nbgrader's tables, so they must be current."""
    try:
        course = open_course(root)
        refresh(course, *course.lessons)
        stock()
    except (FitlineError, OSError) as error:
        app.fail("%s", error)
