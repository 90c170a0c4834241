"""Opens the gradebook, which holds Fitline's tables beside nbgrader's.

It is read and written with sqlite3: importing nbgrader takes as long as grading 200 notebooks.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Literal

from autograder.course import Course
from autograder.errors import FitlineError

RECORDS = {"fitline_record", "fitline_result"}  # the table of records, now and in Fitline 0.1.0
_OUR_TABLES = {
    "fitline_record": "lesson, student_id, fingerprint, result, facts, marks, "
    "PRIMARY KEY (lesson, student_id)",
    "fitline_peak": "lesson, student_id, score, max_score, PRIMARY KEY (lesson, student_id)",
    "fitline_spare": "path PRIMARY KEY, content",
}
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


@contextmanager
def connect(course: Course) -> Iterator[sqlite3.Connection]:
    try:
        with closing(sqlite3.connect(course.gradebook, timeout=60, isolation_level=None)) as db:
            yield db
    except sqlite3.DatabaseError as error:
        if getattr(error, "sqlite_errorcode", 0) & 0xFF in _DAMAGE:
            raise course.damaged(course.gradebook, "is damaged") from None
        raise FitlineError(f"The gradebook {course.gradebook} can't be used: {error}.") from None


@contextmanager
def transaction(
    db: sqlite3.Connection, kind: Literal["IMMEDIATE", "DEFERRED"] = "IMMEDIATE"
) -> Iterator[None]:
    """A deferred one is for reading, and sees one state of the gradebook throughout."""
    with db:
        db.execute(f"BEGIN {kind}")
        yield


def tables(db: sqlite3.Connection) -> set[str]:
    return {name for (name,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'table'")}


def add_our_tables(db: sqlite3.Connection) -> None:
    for name, columns in _OUR_TABLES.items():
        db.execute(f"CREATE TABLE IF NOT EXISTS {name} ({columns})")
