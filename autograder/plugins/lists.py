"""Puts the grades that stand into formgrader's lists.

nbgrader only adds up the score boxes: it leaves out lateness, and counts a mark above its maximum.
"""

import inspect
from collections import defaultdict
from collections.abc import Callable
from contextvars import ContextVar
from functools import partial
from pathlib import Path
from statistics import mean
from typing import Any

from nbgrader.apps import NbGraderAPI

from autograder.authoring.opening import open_course
from autograder.gradebook import Grade, open_book
from autograder.plugins.hooks import wrap

Rows = list[dict[str, Any]]
Grades = dict[str, dict[str, Grade]]  # by lesson, then by student

_inside = ContextVar("inside", default=False)  # the methods call each other, once for each row


def install() -> None:
    kinds = {
        _submissions: (
            "get_submission",
            "get_submissions",
            "get_notebook_submissions",
            "get_student_submissions",
            "get_student_notebook_submissions",
        ),
        _averages: ("get_assignment", "get_assignments", "get_notebooks"),
        _totals: ("get_student", "get_students"),
    }
    for mend, methods in kinds.items():
        for method in methods:
            wrap(NbGraderAPI, method, partial(_listed, mend))


def _listed(
    mend: Callable[[Any, Rows, Grades], None], root: Path, api: Any, stock: "partial[Any]"
) -> Any:
    if _inside.get():
        return stock()
    asked = inspect.signature(stock.func).bind(*stock.args, **stock.keywords).arguments
    with open_book(open_course(root)) as book:
        grades = {
            lesson: {g.student_id: g for g in book.sync(lesson, asked.get("student_id"))}
            for lesson in book.course.lessons
            if asked.get("assignment_id", lesson) == lesson
        }
    token = _inside.set(True)
    try:
        found = stock()
    finally:
        _inside.reset(token)
    if found and grades:
        mend(api, found if isinstance(found, list) else [found], grades)
    return found


def _submissions(api: Any, rows: Rows, grades: Grades) -> None:
    for row in rows:
        if grade := grades.get(row["name"], {}).get(row["student"]):
            row["score"] = grade.score or 0.0
            row["code_score"] = sum(i.points or 0.0 for i in grade.items if i.answer)
            row["written_score"] = sum(i.points or 0.0 for i in grade.items if not i.answer)
            row["written_score"] -= row["task_score"] if grade.items else 0.0
            if grade.score is None:  # as nbgrader lists work that it hasn't graded
                row.update(max_score=0.0, autograded=False, needs_manual_grade=True)
            elif "autograded" in row and row["id"] is None:
                row["max_score"] = grade.max_score


def _averages(api: Any, rows: Rows, grades: Grades) -> None:
    for row in rows:
        if row["name"] in grades:
            scores = [g.score for g in grades[row["name"]].values() if g.score is not None]
            row["average_score"] = mean(scores) if scores else 0.0


def _totals(api: Any, rows: Rows, grades: Grades) -> None:
    totals: dict[str, float] = defaultdict(float)
    for lesson in grades.values():
        for student, grade in lesson.items():
            totals[student] += grade.score or 0.0
    with api.gradebook as gradebook:
        for other in {assignment.name for assignment in gradebook.assignments} - grades.keys():
            for submission in gradebook.submission_dicts(other):
                totals[submission["student"]] += submission["score"]
    for row in rows:
        row["score"] = totals[row["id"]]
