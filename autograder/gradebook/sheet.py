"""One lesson's rows in nbgrader's own tables."""

import os
import sqlite3
from dataclasses import dataclass
from typing import Any, NamedTuple

from autograder.errors import FitlineError
from autograder.notebooks.master import TEST_PREFIX


class Row(NamedTuple):
    """One of nbgrader's grades."""

    auto: float | None = None
    manual: float | None = None
    extra: float | None = None
    flagged: bool = False  # nbgrader's needs_manual_grade, which formgrader clears

    @property
    def earned(self) -> float:
        return (self.manual if self.manual is not None else self.auto or 0.0) + (self.extra or 0.0)

    @property
    def unmarked(self) -> bool:
        return self.auto is None and self.manual is None


@dataclass(frozen=True)
class Sheet:
    """A lesson's place in the gradebook. Cells go by the name of their answer."""

    assignment: str
    notebook: str
    graded: dict[str, str]  # ids of the cells that carry points
    max_points: dict[str, float]
    commented: dict[str, str]  # ids of the cells that carry comments

    @classmethod
    def read(cls, db: sqlite3.Connection, lesson: str) -> "Sheet":
        ids = db.execute(
            "SELECT a.id, n.id FROM assignment a JOIN notebook n ON n.assignment_id = a.id "
            "WHERE a.name = ? AND n.name = a.name",
            [lesson],
        ).fetchone()
        if ids is None:
            raise FitlineError(
                f"{lesson} is not in the gradebook. Run `fitline init` on the course again."
            )
        cells = db.execute(
            "SELECT c.name, c.id, c.type, coalesce(g.max_score, t.max_score) FROM base_cell c "
            "LEFT JOIN grade_cells g ON g.id = c.id LEFT JOIN task_cells t ON t.id = c.id "
            "WHERE c.notebook_id = ? ORDER BY c.rowid",
            [ids[1]],
        ).fetchall()
        graded = [
            (n.removeprefix(TEST_PREFIX), id_, most)
            for n, id_, _, most in cells
            if most is not None
        ]
        return cls(
            ids[0],
            ids[1],
            {name: id_ for name, id_, _ in graded},
            {name: most for name, _, most in graded},
            {name: id_ for name, id_, kind, _ in cells if kind != "GradeCell"},
        )

    def submission(self, db: sqlite3.Connection, student: str) -> str | None:
        """The id of the student's submitted notebook."""
        found = db.execute(
            "SELECT n.id FROM submitted_assignment a JOIN submitted_notebook n ON "
            "n.assignment_id = a.id "
            "WHERE a.assignment_id = ? AND a.student_id = ? AND n.notebook_id = ?",
            [self.assignment, student, self.notebook],
        ).fetchone()
        return found and str(found[0])

    def add_submission(self, db: sqlite3.Connection, student: str, name: str) -> str:
        """The rows that nbgrader's `add_submission` makes. Returns the submitted notebook's id."""
        assignment, notebook = _new_id(), _new_id()
        db.execute(
            "INSERT OR IGNORE INTO student (id, last_name) VALUES (?, nullif(?, ''))",
            [student, name],
        )
        db.execute(
            "INSERT INTO submitted_assignment (id, assignment_id, student_id) VALUES (?, ?, ?)",
            [assignment, self.assignment, student],
        )
        db.execute(
            "INSERT INTO submitted_notebook (id, assignment_id, notebook_id, flagged) "
            "VALUES (?, ?, ?, 0)",
            [notebook, assignment, self.notebook],
        )
        db.executemany(
            "INSERT INTO grade (id, notebook_id, cell_id, needs_manual_grade) VALUES (?, ?, ?, 0)",
            [(_new_id(), notebook, cell) for cell in self.graded.values()],
        )
        db.executemany(
            "INSERT INTO comment (id, notebook_id, cell_id) VALUES (?, ?, ?)",
            [(_new_id(), notebook, cell) for cell in self.commented.values()],
        )
        return notebook

    def rows(self, db: sqlite3.Connection, submission: str | None) -> dict[str, Row]:
        columns = "auto_score, manual_score, extra_credit, needs_manual_grade"
        found = _by_cell(db, "grade", columns, self.graded, submission)
        return {name: Row(*found.get(name, ())) for name in self.graded}

    def comments(self, db: sqlite3.Connection, submission: str | None) -> dict[str, str]:
        found = _by_cell(db, "comment", "manual_comment", self.commented, submission)
        return {name: text for name, (text,) in found.items() if text}


def _new_id() -> str:
    return os.urandom(16).hex()


def _by_cell(
    db: sqlite3.Connection, table: str, columns: str, cells: dict[str, str], submission: str | None
) -> dict[str, list[Any]]:
    """nbgrader indexes these tables by cell first, so the cells are spelt out."""
    names = {id_: name for name, id_ in cells.items()}
    found = db.execute(
        f"SELECT cell_id, {columns} FROM {table} "
        f"WHERE cell_id IN ({','.join('?' * len(names))}) AND notebook_id = ?",
        [*names, submission],
    )
    return {names[cell]: values for cell, *values in found}
