"""Opens the gradebook, which holds one table of Fitline's beside nbgrader's.

It is read and written with sqlite3: importing nbgrader takes as long as grading 200 notebooks.
"""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from typing import Any

from autograder.course import Course
from autograder.errors import FitlineError
from autograder.results import Answer, Result

_OUR_TABLE = """
CREATE TABLE IF NOT EXISTS fitline_result (
    lesson TEXT, student_id TEXT,
    fingerprint TEXT,  -- of the job that gave the result; empty if it should be tried again
    result TEXT,
    standing TEXT,
    published TEXT,  -- a digest of the grade that the student's pages were last written for
    PRIMARY KEY (lesson, student_id)
)"""


@contextmanager
def connect(course: Course) -> Iterator[sqlite3.Connection]:
    try:
        with closing(sqlite3.connect(course.gradebook, timeout=60, isolation_level=None)) as db:
            db.execute(_OUR_TABLE)
            yield db
    except sqlite3.DatabaseError as error:
        raise FitlineError(f"The gradebook {course.gradebook} can't be used: {error}.") from None


@contextmanager
def transaction(db: sqlite3.Connection) -> Iterator[None]:
    with db:
        db.execute("BEGIN IMMEDIATE")
        yield


@dataclass(frozen=True)
class Standing:
    """What bears on a grade besides the judge's result."""

    name: str = ""
    submitted_at: float | None = None
    late_fraction: float = 0.0
    notes: tuple[str, ...] = ()
    doubts: tuple[str, ...] = ()
    changed: tuple[str, ...] = ()  # answers that changed after they were marked by hand


def dump(value: Result | Standing) -> str:
    return json.dumps(value, default=vars)


def _fields(text: str) -> dict[str, Any]:
    return {k: tuple(v) if isinstance(v, list) else v for k, v in json.loads(text).items()}


def load_standing(text: str) -> Standing:
    return Standing(**_fields(text))


def load_result(text: str) -> Result:
    fields = _fields(text)
    fields["answers"] = tuple(Answer(**answer) for answer in fields["answers"])
    return Result(**fields)
