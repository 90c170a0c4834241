"""Brings every page and CSV file of a course up to date with its gradebook."""

import hashlib
import sqlite3
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from autograder.course import STAMPS, Course, write_file
from autograder.gradebook.autograded import autograded_notebook
from autograder.gradebook.database import transaction
from autograder.gradebook.grades import grades_in
from autograder.gradebook.sheet import Sheet
from autograder.notebooks.master import Master
from autograder.outputs import tables
from autograder.outputs.pages import TEMPLATES, feedback_page, render
from autograder.outputs.summary import LessonSummary
from autograder.results import FileFate, Grade


def class_grades(db: sqlite3.Connection, lesson: str, roster: Mapping[str, str]) -> Iterator[Grade]:
    """Once anyone has handed a lesson in, those on the roster who haven't are missing."""
    seen = set()
    for grade in grades_in(db, lesson):
        seen.add(grade.student_id)
        yield (
            replace(grade, name=roster[grade.student_id]) if roster.get(grade.student_id) else grade
        )
    most = sum(Sheet.read(db, lesson).max_points.values())
    for student in sorted(roster.keys() - seen) if seen else ():
        yield Grade(
            student,
            lesson,
            "missing",
            None,
            most,
            roster[student],
            notes=("Nothing was handed in.",),
        )


def _pages(course: Course, grade: Grade) -> list[Path]:
    pages = [course.feedback(grade.student_id, grade.lesson)]
    return (
        pages
        if grade.score is None
        else [*pages, course.autograded(grade.student_id, grade.lesson)]
    )


def _write_pages(course: Course, master: Master, grade: Grade) -> None:
    feedback, *notebook = _pages(course, grade)
    write_file(feedback, feedback_page(grade))
    if notebook:
        write_file(notebook[0], autograded_notebook(master, grade))
    else:
        course.autograded(grade.student_id, grade.lesson).unlink(missing_ok=True)
    # nbgrader's exchange finds a student's feedback by these, and formgrader compares the time.
    for name in STAMPS:
        companion = course.submitted(grade.student_id, grade.lesson) / name
        if companion.is_file() and not companion.is_symlink():
            for page in (feedback, *notebook):
                write_file(page.with_name(name), companion.read_bytes())


def publish(
    course: Course,
    db: sqlite3.Connection,
    masters: Mapping[str, Master],
    roster: Mapping[str, str],
    fates: Sequence[FileFate],
    warnings: Sequence[str],
) -> Counter[str]:
    """Returns how many grades have each status."""
    grades, results = tables.Csv(tables.GRADES), tables.Csv(tables.RESULTS)
    look = b"".join(path.read_bytes() for path in sorted(TEMPLATES.glob("*.html")))
    summaries = []
    for lesson, master in masters.items():
        summary, written = LessonSummary(lesson), []
        published = dict(
            db.execute(
                "SELECT student_id, published FROM fitline_result WHERE lesson = ?", [lesson]
            )
        )
        version = hashlib.sha1(look + master.content).digest()
        for grade in class_grades(db, lesson, roster):
            summary.add(grade)
            grades.add([tables.grade_row(grade)])
            results.add(tables.result_rows(grade))
            digest = hashlib.sha1(version + ascii(grade).encode()).hexdigest()
            if grade.status != "missing" and (
                published[grade.student_id] != digest
                or not all(map(Path.exists, _pages(course, grade)))
            ):
                _write_pages(course, master, grade)
                written.append((digest, lesson, grade.student_id))
        with transaction(db):
            db.executemany(
                "UPDATE fitline_result SET published = ? WHERE lesson = ? AND student_id = ?",
                written,
            )
        summaries += [summary] * bool(summary.grades)
    write_file(course.root / "grades.csv", bytes(grades))
    write_file(course.root / "results.csv", bytes(results))
    write_file(
        course.root / "files.csv", bytes(tables.Csv(tables.FILES, map(tables.file_row, fates)))
    )
    page = render(
        "report.html", course=course.root.name, lessons=summaries, files=fates, warnings=warnings
    )
    write_file(course.root / "report.html", page)
    return Counter(grade.status for summary in summaries for grade in summary.grades)
