"""Writes results into the gradebook. Marks and comments that a person gave are never touched."""

import sqlite3
import time
from collections.abc import Collection
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from autograder.errors import FitlineError
from autograder.gradebook.database import Standing, dump, load_result, load_standing, transaction
from autograder.gradebook.policy import Policy
from autograder.gradebook.sheet import Row, Sheet
from autograder.results import Result

_BATCH_SECONDS = 1.0  # each batch is one short transaction, so formgrader is never kept waiting
_GONE = "The file is no longer in submitted/, so the last result stands."


@dataclass(frozen=True)
class Entry:
    student_id: str
    lesson: str
    standing: Standing
    fingerprint: str = ""
    result: Result | None = None  # None keeps the result that is stored


def _sql_time(seconds: float | None) -> str | None:
    return (
        None if seconds is None else f"{datetime.fromtimestamp(seconds, UTC):%Y-%m-%d %H:%M:%S.%f}"
    )


def _texts(result: Result) -> dict[str, str]:
    return {answer.exercise: answer.code for answer in result.answers} | result.written


class Recorder:
    def __init__(self, db: sqlite3.Connection, policy: Policy) -> None:
        self.db, self.policy = db, policy
        self._waiting: list[Entry] = []
        self._flushed = time.monotonic()
        with transaction(db):
            self.sheets = {lesson: self._apply_policy(lesson) for lesson in policy.worth}
        stored = db.execute("SELECT student_id, lesson, fingerprint FROM fitline_result")
        self.fingerprints = {(student, lesson): known for student, lesson, known in stored}

    def _apply_policy(self, lesson: str) -> Sheet:
        sheet = Sheet.read(self.db, lesson)
        for name, points in self.policy.worth[lesson].items():
            if name not in sheet.graded:
                raise FitlineError(
                    f"{name} is in {lesson}'s master copy but not in the gradebook. "
                    f"Run `nbgrader generate_assignment {lesson} --force`."
                )
            self.db.execute(
                "UPDATE grade_cells SET max_score = ? WHERE id = ?", [points, sheet.graded[name]]
            )
        if due := self.policy.due(lesson):
            self.db.execute(
                "UPDATE assignment SET duedate = ? WHERE id = ?",
                [_sql_time(due.timestamp()), sheet.assignment],
            )
        return Sheet.read(self.db, lesson)

    def add(self, entry: Entry) -> None:
        self._waiting.append(entry)
        if time.monotonic() - self._flushed > _BATCH_SECONDS:
            self.flush()

    def flush(self) -> None:
        waiting, self._waiting = self._waiting, []
        with transaction(self.db):
            for entry in waiting:
                self._write(entry)
        self._flushed = time.monotonic()

    def keep(self, student: str, lesson: str, *notes: str) -> None:
        """Let any stored result stand, at what the policy now makes it worth."""
        if (fingerprint := self.fingerprints.get((student, lesson))) is not None:
            _, standing = self._stored(student, lesson)
            standing = replace(standing, notes=tuple(dict.fromkeys((*standing.notes, *notes))))
            self.add(Entry(student, lesson, standing, fingerprint))

    def keep_without_files(self, gone: Collection[tuple[str, str]]) -> None:
        """A grade outlives its file, unless it was also removed from nbgrader's gradebook."""
        for student, lesson in gone:
            result, _ = self._stored(student, lesson)
            if not result.problem and self.sheets[lesson].submission(self.db, student):
                self.keep(student, lesson, _GONE)
            else:
                forget = "DELETE FROM fitline_result WHERE lesson = ? AND student_id = ?"
                self.db.execute(forget, [lesson, student])

    def _stored(self, student: str, lesson: str) -> tuple[Result, Standing]:
        found = self.db.execute(
            "SELECT result, standing FROM fitline_result WHERE lesson = ? AND student_id = ?",
            [lesson, student],
        ).fetchone()
        return (load_result(found[0]), load_standing(found[1])) if found else (Result(), Standing())

    def _write(self, entry: Entry) -> None:
        sheet = self.sheets[entry.lesson]
        before, stood = self._stored(entry.student_id, entry.lesson)
        result, standing = entry.result or before, entry.standing
        submission = sheet.submission(self.db, entry.student_id)
        # nbgrader shows a submission that has no scores as a zero, so an ungradable one gets none.
        if submission or not result.problem:
            submission = submission or sheet.add_submission(
                self.db, entry.student_id, standing.name
            )
            old = sheet.rows(self.db, submission)
            texts, old_texts = _texts(result), _texts(before)
            changed = [
                name
                for name, row in old.items()
                if row.manual is not None
                and (
                    texts.get(name) != old_texts.get(name)
                    or (name in stood.changed and row.flagged)
                )
            ]
            standing = replace(standing, changed=tuple(changed))
            doubts = standing.doubts + result.doubts
            same = doubts == stood.doubts + before.doubts and texts == old_texts
            rows = self._rows(sheet, result, old, changed, doubt=bool(doubts), settled_before=same)
            self._write_nbgraders(sheet, entry, submission, rows, old)
        known = self.fingerprints.get((entry.student_id, entry.lesson))
        if (result, standing, entry.fingerprint) != (before, stood, known):
            self.db.execute(
                "INSERT OR REPLACE INTO fitline_result VALUES (?, ?, ?, ?, ?, '')",
                [entry.lesson, entry.student_id, entry.fingerprint, dump(result), dump(standing)],
            )

    def _rows(
        self,
        sheet: Sheet,
        result: Result,
        old: dict[str, Row],
        changed: list[str],
        doubt: bool,
        settled_before: bool,
    ) -> dict[str, Row]:
        answers = {answer.exercise: answer for answer in result.answers}
        rows = {}
        for name, row in old.items():
            most, auto = sheet.max_points[name], None
            if answer := answers.get(name):
                auto = most * answer.share(self.policy.credit)
            elif not result.problem and not (most and result.written.get(name)):
                auto = 0.0  # nothing to mark
            flagged = name in changed or row._replace(auto=auto).unmarked
            # A doubt waits on the first exercise, where a score from formgrader settles it.
            if doubt and result.answers and name == result.answers[0].exercise:
                flagged |= row.flagged or not settled_before
            rows[name] = row._replace(auto=auto, flagged=flagged)
        return rows

    def _write_nbgraders(
        self, sheet: Sheet, entry: Entry, submission: str, rows: dict[str, Row], old: dict[str, Row]
    ) -> None:
        self.db.execute(
            "UPDATE submitted_assignment SET timestamp = ? WHERE assignment_id = ? AND "
            "student_id = ?",
            [_sql_time(entry.standing.submitted_at), sheet.assignment, entry.student_id],
        )
        self.db.execute(
            "UPDATE submitted_notebook SET late_submission_penalty = nullif(?, 0) WHERE id = ?",
            [entry.standing.late_fraction * sum(row.earned for row in rows.values()), submission],
        )
        self.db.executemany(
            "UPDATE grade SET auto_score = ?, needs_manual_grade = ? WHERE cell_id = ? "
            "AND notebook_id = ?",
            [
                (row.auto, row.flagged, sheet.graded[name], submission)
                for name, row in rows.items()
                if row != old[name]
            ],
        )
