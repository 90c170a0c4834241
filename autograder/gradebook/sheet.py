"""One lesson in nbgrader's own tables. Marks and comments are read there; the rest is a copy."""

import json
import os
import sqlite3
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import NamedTuple

from autograder.notebooks.master import TEST_PREFIX


class Box(NamedTuple):
    """One of formgrader's score boxes."""

    manual: float | None = None
    extra: float = 0.0
    auto: float | None = None
    flagged: bool = False  # nbgrader's needs_manual_grade, which formgrader clears on saving

    @property
    def marked(self) -> bool:
        return self.manual is not None or bool(self.extra)


@dataclass(frozen=True)
class Form:
    """One student's submission, as formgrader has it."""

    id: str  # of the submitted notebook
    timestamp: str | None = None
    penalty: float | None = None
    boxes: dict[str, Box] = field(default_factory=dict)
    comments: dict[str, str] = field(default_factory=dict)


class Sheet:
    """Cells go by the name of their answer. Use it within one transaction: Generate renews ids."""

    def __init__(self, db: sqlite3.Connection, lesson: str) -> None:
        self._db = db
        ids: tuple[str | None, str | None] = db.execute(
            "SELECT a.id, n.id FROM assignment a JOIN notebook n ON n.assignment_id = a.id "
            "WHERE a.name = ? AND n.name = a.name",
            [lesson],
        ).fetchone() or (None, None)
        self._assignment, self._notebook = ids
        self.maxima: dict[str, float] = {}  # as formgrader shows them
        self._scored: dict[str, str] = {}  # cells' ids
        self._commented: dict[str, str] = {}
        for label, cell, kind, most in db.execute(
            "SELECT c.name, c.id, c.type, coalesce(g.max_score, t.max_score) FROM base_cell c "
            "LEFT JOIN grade_cells g ON g.id = c.id LEFT JOIN task_cells t ON t.id = c.id "
            "WHERE c.notebook_id = ?",
            [self._notebook],
        ):
            name = label.removeprefix(TEST_PREFIX)
            if most is not None:
                self._scored[name], self.maxima[name] = cell, most
            if kind != "GradeCell":
                self._commented[name] = cell

    def forms(self, students: Collection[str]) -> dict[str, Form]:
        forms = {
            student: Form(*columns)
            for student, *columns in self._db.execute(
                "SELECT a.student_id, n.id, a.timestamp, n.late_submission_penalty "
                "FROM submitted_assignment a JOIN submitted_notebook n ON n.assignment_id = a.id "
                "WHERE a.assignment_id = ? AND n.notebook_id = ? "
                "AND a.student_id IN (SELECT value FROM json_each(?))",
                [self._assignment, self._notebook, json.dumps(list(students))],
            )
        }
        by_id = {form.id: form for form in forms.values()}
        ids = json.dumps(list(by_id))
        # nbgrader indexes these tables by cell first.
        where = "WHERE cell_id = ? AND notebook_id IN (SELECT value FROM json_each(?))"
        for name, cell in self._scored.items():
            for form, manual, extra, auto, flagged in self._db.execute(
                "SELECT notebook_id, manual_score, extra_credit, auto_score, needs_manual_grade "
                f"FROM grade {where}",
                [cell, ids],
            ):
                by_id[form].boxes[name] = Box(manual, extra or 0.0, auto, bool(flagged))
        for name, cell in self._commented.items():
            for form, text in self._db.execute(
                f"SELECT notebook_id, manual_comment FROM comment {where} AND manual_comment != ''",
                [cell, ids],
            ):
                by_id[form].comments[name] = text
        return forms

    def add_form(self, student: str, name: str) -> Form:
        """The rows that nbgrader's `add_submission` makes. `show` adds the score boxes."""
        db, form = self._db, Form(new_id())
        db.execute(
            "INSERT OR IGNORE INTO student (id, last_name) VALUES (?, nullif(?, ''))",
            [student, name],
        )
        db.execute(
            "INSERT OR IGNORE INTO submitted_assignment (id, assignment_id, student_id) "
            "VALUES (?, ?, ?)",
            [new_id(), self._assignment, student],
        )
        db.execute(
            "INSERT INTO submitted_notebook (id, assignment_id, notebook_id, flagged) "
            "SELECT ?, id, ?, 0 FROM submitted_assignment "
            "WHERE assignment_id = ? AND student_id = ?",
            [form.id, self._notebook, self._assignment, student],
        )
        db.executemany(
            "INSERT INTO comment (id, notebook_id, cell_id) VALUES (?, ?, ?)",
            [(new_id(), form.id, cell) for cell in self._commented.values()],
        )
        return form

    def show(
        self, form: Form, boxes: Mapping[str, Box], at: datetime | None, penalty: float
    ) -> None:
        """Write what differs. Of a box that is the automatic score and the flag, never the mark."""
        self._db.executemany(
            "INSERT INTO grade (id, notebook_id, cell_id, auto_score, needs_manual_grade) "
            "VALUES (?, ?, ?, ?, ?) ON CONFLICT (cell_id, notebook_id) DO UPDATE SET "
            "auto_score = excluded.auto_score, needs_manual_grade = excluded.needs_manual_grade",
            [
                (new_id(), form.id, self._scored[name], box.auto, box.flagged)
                for name, box in boxes.items()
                if box != form.boxes.get(name)
            ],
        )
        if _sql_time(at) != form.timestamp:
            self._db.execute(
                "UPDATE submitted_assignment SET timestamp = ? "
                "WHERE id = (SELECT assignment_id FROM submitted_notebook WHERE id = ?)",
                [_sql_time(at), form.id],
            )
        if penalty != (form.penalty or 0):
            self._db.execute(
                "UPDATE submitted_notebook SET late_submission_penalty = nullif(?, 0) WHERE id = ?",
                [penalty, form.id],
            )

    def show_terms(self, maxima: Mapping[str, float], due: datetime | None) -> None:
        self._db.executemany(
            "UPDATE grade_cells SET max_score = ? WHERE id = ?",
            [(most, self._scored[n]) for n, most in maxima.items() if most != self.maxima[n]],
        )
        if due:
            self._db.execute(
                "UPDATE assignment SET duedate = :due WHERE id = :id AND duedate IS NOT :due",
                {"due": _sql_time(due), "id": self._assignment},
            )


def new_id() -> str:
    return os.urandom(16).hex()


def _sql_time(moment: datetime | None) -> str | None:
    return f"{moment.astimezone(UTC):%Y-%m-%d %H:%M:%S.%f}" if moment else None
