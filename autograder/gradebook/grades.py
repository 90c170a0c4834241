"""The grades that stand: the judge's results, with manual marks and the late penalty."""

import sqlite3
from collections.abc import Iterator
from datetime import UTC, datetime

from autograder.course import Course
from autograder.gradebook.database import Standing, connect, load_result, load_standing
from autograder.gradebook.sheet import Row, Sheet
from autograder.results import Grade, Mark, Result, WrittenMark


def _open_questions(result: Result, standing: Standing, rows: dict[str, Row]) -> list[str]:
    first = result.answers[0].exercise if result.answers else ""
    doubts = standing.doubts + result.doubts if first in rows and rows[first].flagged else ()
    return [
        *doubts,
        *[f"To settle this, enter a score for `{first}` in formgrader."] * bool(doubts),
        *(
            f"`{name}` changed after it was marked."
            for name in standing.changed
            if rows[name].flagged
        ),
        *(f"`{name}` is waiting to be marked." for name, row in rows.items() if row.unmarked),
    ]


def _grade(
    db: sqlite3.Connection,
    sheet: Sheet,
    lesson: str,
    student: str,
    result: Result,
    standing: Standing,
) -> Grade:
    most = sum(sheet.max_points.values())
    at = (
        None
        if standing.submitted_at is None
        else datetime.fromtimestamp(standing.submitted_at, UTC)
    )
    if result.problem:
        notes = (result.problem, *standing.notes)
        return Grade(student, lesson, "ungradable", None, most, standing.name, 0, at, notes)
    submission = sheet.submission(db, student)
    rows, comments = sheet.rows(db, submission), sheet.comments(db, submission)
    marks = tuple(
        Mark(
            a,
            row.earned,
            sheet.max_points[a.exercise],
            comments.get(a.exercise, ""),
            row.manual is not None,
        )
        for a in result.answers
        if (row := rows.get(a.exercise))
    )
    written = tuple(
        WrittenMark(
            name,
            text,
            None if row.unmarked else row.earned,
            sheet.max_points[name],
            comments.get(name, ""),
        )
        for name, text in result.written.items()
        if (row := rows.get(name))
    )
    total = sum(row.earned for row in rows.values())
    penalty = round(total * standing.late_fraction, 6)
    questions = _open_questions(result, standing, rows)
    late = [f"Late: {100 * standing.late_fraction:g}% was deducted."] * bool(penalty)
    return Grade(
        student,
        lesson,
        "needs_review" if questions else "graded",
        round(total - penalty, 6),
        most,
        standing.name,
        penalty,
        at,
        (*questions, *late, *standing.notes, *result.notes),
        marks,
        written,
    )


def grades_in(db: sqlite3.Connection, lesson: str) -> Iterator[Grade]:
    """One at a time and by student id, holding no lock on the gradebook in between."""
    sheet = Sheet.read(db, lesson)
    students = db.execute(
        "SELECT student_id FROM fitline_result WHERE lesson = ? ORDER BY 1", [lesson]
    )
    for (student,) in students.fetchall():
        [(result, standing)] = db.execute(
            "SELECT result, standing FROM fitline_result WHERE lesson = ? AND student_id = ?",
            [lesson, student],
        )
        yield _grade(db, sheet, lesson, student, load_result(result), load_standing(standing))


def current_grades(course: Course, lesson: str) -> Iterator[Grade]:
    with connect(course) as db:
        yield from grades_in(db, lesson)
