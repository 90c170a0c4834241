"""Makes nbgrader's autograde, generate_feedback and export use Fitline, and so formgrader too."""

from collections.abc import Callable
from fnmatch import fnmatchcase
from functools import wraps
from pathlib import Path
from typing import Any

from nbgrader.api import Gradebook
from nbgrader.converters import Autograde, GenerateFeedback, NbGraderException
from nbgrader.plugins import ExportPlugin

from autograder import exchange
from autograder.course import Course, write_file
from autograder.errors import FitlineError
from autograder.gradebook import current_grades
from autograder.outputs.tables import Csv, Value
from autograder.pipeline import grade_course

_COLUMNS = (
    *("assignment", "duedate", "timestamp", "student_id", "last_name", "first_name", "email"),
    *("raw_score", "late_submission_penalty", "score", "max_score", "status", "notes"),
)


def install(config: Any) -> None:
    """Called by the course's nbgrader_config.py."""
    config.Fitline.root = config.CourseDirectory.root
    config.ExportApp.plugin_class = Export
    exchange.install(config)
    # nbgrader has no hook early enough: it drops renamed files, and reads each notebook strictly,
    # before any preprocessor sees it. Other courses and assignments keep the stock behaviour.
    for converter in (Autograde, GenerateFeedback):
        if not hasattr(converter.start, "__wrapped__"):
            converter.start = _through_fitline(converter.start)


def _through_fitline(stock: Callable[[Any], None]) -> Callable[[Any], None]:
    @wraps(stock)
    def start(converter: Any) -> None:
        where = converter.coursedir
        if converter.config.Fitline.get("root") != where.root:
            return stock(converter)
        try:
            course = Course.open(Path(where.root))
            if not any(fnmatchcase(lesson, where.assignment_id) for lesson in course.lessons):
                return stock(converter)
            _run(course, converter)
        except (FitlineError, OSError) as error:
            converter.log.error("%s", error)
            raise NbGraderException(str(error)) from None
        return None

    return start


def _run(course: Course, converter: Any) -> None:
    where = converter.coursedir
    excluded = where.student_id_exclude.split(",")

    def wanted(student: str, lesson: str) -> bool:
        chosen = student == where.student_id or fnmatchcase(student, where.student_id)
        return chosen and student not in excluded and fnmatchcase(lesson, where.assignment_id)

    # Feedback comes with every run, so generate_feedback is a run that finds nothing changed.
    force = converter.force and isinstance(converter, Autograde)
    summary = grade_course(course, force=force, wanted=wanted)
    for file in summary.files:
        if file.fate == "ungradable" and wanted(file.student_id, file.lesson):
            converter.log.warning("Not graded: %r: %r", file.path, file.reason)
    converter.log.info("Fitline ran %d notebooks. See %s", summary.run, course.root / "report.html")


class Export(ExportPlugin):
    """nbgrader's columns, but work that wasn't graded has no score, where nbgrader writes 0."""

    def export(self, gradebook: Gradebook) -> None:
        course = Course.open(Path(self.config.Fitline.root))
        table = Csv(_COLUMNS)
        people = {s.id: (s.last_name, s.first_name, s.email) for s in gradebook.students}
        for assignment in gradebook.assignments:
            if self.assignment and assignment.name not in map(str, self.assignment):
                continue
            scores = _scores(course, assignment)
            most, due = assignment.max_score, str(assignment.duedate or "")
            for student in sorted(people.keys() | scores.keys()):
                if not self.student or student in map(str, self.student):
                    at, *points, status, notes = scores.get(
                        student, ("", None, None, None, "missing", "")
                    )
                    person = people.get(student, (None, None, None))
                    table.add(
                        [(assignment.name, due, at, student, *person, *points, most, status, notes)]
                    )
        write_file(Path(self.to or "grades.csv"), bytes(table))


def _scores(course: Course, assignment: Any) -> dict[str, tuple[Value, ...]]:
    """By student: the timestamp, raw score, penalty, score, status and notes."""
    if assignment.name not in course.lessons:
        return {
            s.student_id: (
                str(s.timestamp or ""),
                *(
                    s.score,
                    s.late_submission_penalty,
                    max(0.0, s.score - s.late_submission_penalty),
                ),
                *("needs_review" if s.needs_manual_grade else "graded", ""),
            )
            for s in assignment.submissions
        }
    return {
        g.student_id: (
            str(g.submitted_at.replace(tzinfo=None)) if g.submitted_at else "",
            *(
                (None,) * 3
                if g.score is None
                else (g.score + g.late_penalty, g.late_penalty, g.score)
            ),
            *(g.status, " ".join(g.notes)),
        )
        for g in current_grades(course, assignment.name)
    }
