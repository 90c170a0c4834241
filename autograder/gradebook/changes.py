"""Tells which grades have moved since the last run that said so."""

import sqlite3
from collections.abc import Iterable
from dataclasses import dataclass

from autograder.gradebook.database import transaction
from autograder.gradebook.grade import Grade

_SLACK = 1e-6  # of a share, for rounding
Peaks = dict[str, tuple[float, float]]  # by student: a score, and what it was out of


@dataclass(frozen=True)
class Change:
    """A grade, and the best that it has stood at since a run last ended."""

    grade: Grade
    score: float
    max_score: float

    @property
    def gain(self) -> float:
        """As a share of the points, which is what an LMS gets."""
        now = (self.grade.score or 0.0) / (self.grade.max_score or 1)
        return now - self.score / (self.max_score or 1)

    @property
    def raised(self) -> bool:
        return self.gain > _SLACK

    @property
    def lowered(self) -> bool:
        """Points that have been added and are still to be marked lower nothing."""
        if self.grade.score is None:
            return True
        unmarked = any(item.points is None for item in self.grade.items)
        return self.gain < -_SLACK and not (unmarked and self.grade.score >= self.score)


def note_peaks(db: sqlite3.Connection, grades: Iterable[Grade]) -> None:
    """Remember these grades where they are the best yet, so that a later fall is noticed."""
    db.executemany(
        "INSERT INTO fitline_peak VALUES (?, ?, ?, ?) ON CONFLICT (lesson, student_id) DO UPDATE "
        "SET score = excluded.score, max_score = excluded.max_score "
        "WHERE excluded.score * max_score > score * excluded.max_score",
        [(g.lesson, g.student_id, g.score, g.max_score) for g in grades if g.score is not None],
    )


def peaks_in(db: sqlite3.Connection, lesson: str) -> Peaks:
    rows = db.execute(
        "SELECT student_id, score, max_score FROM fitline_peak WHERE lesson = ?", [lesson]
    )
    return {student: (score, most) for student, score, most in rows}


def changes_since(peaks: Peaks, grades: Iterable[Grade]) -> list[Change]:
    return [
        Change(grade, *peaks[grade.student_id])
        for grade in grades
        if grade.status != "pending"
        and peaks.get(grade.student_id) not in (None, (grade.score, grade.max_score))
    ]


def forget_changes(db: sqlite3.Connection, changes: Iterable[Change]) -> None:
    """They have been told, so the grades as they now are become the ones to compare with."""
    grades = [change.grade for change in changes]
    with transaction(db):
        db.executemany(
            "DELETE FROM fitline_peak WHERE lesson = ? AND student_id = ?",
            [(grade.lesson, grade.student_id) for grade in grades],
        )
        note_peaks(db, grades)
