"""What grading finds, and what the gradebook and the policy then make of it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

Status = Literal["graded", "needs_review", "ungradable", "missing"]


@dataclass(frozen=True)
class Answer:
    """The judge's finding on one exercise or concept question."""

    exercise: str
    verdict: Literal["right", "wrong", "blank"]
    mistake: str = ""  # a slug; "a+b" is both at once, "a/b" is one of two that behave alike
    message: str = ""  # what happened and what to look at; plain text with `code` in backticks
    example: str = ""  # a visible input with the expected and the actual result, on several lines
    code: str = ""  # the student's own

    def share(self, credit: Callable[[str, str], float]) -> float:
        """The share of its points that it earns, given the credit for a mistake in an exercise."""
        if self.verdict == "wrong":
            return credit(self.exercise, self.mistake)
        return float(self.verdict == "right")


@dataclass(frozen=True)
class Result:
    """The finding on one submission. It holds no points, so a new policy needs no new run."""

    answers: tuple[Answer, ...] = ()
    written: dict[str, str] = field(default_factory=dict)  # the student's text, by question
    notes: tuple[str, ...] = ()  # repairs that were made
    doubts: tuple[str, ...] = ()  # reasons for a person to look
    problem: str = ""  # why it can't be graded; there are then no answers
    transient: bool = False  # the problem is the grader's own, so the next run tries again


@dataclass(frozen=True)
class Mark:
    """The points for one answer."""

    answer: Answer
    points: float
    max_points: float
    comment: str = ""  # the marker's
    by_marker: bool = False


@dataclass(frozen=True)
class WrittenMark:
    """The points for one written answer. They are None until it is marked."""

    question: str
    text: str
    points: float | None
    max_points: float
    comment: str = ""


@dataclass(frozen=True)
class Grade:
    """One student's standing in one lesson: a row of grades.csv."""

    student_id: str
    lesson: str
    status: Status
    score: float | None  # after the late penalty; None when ungradable or missing
    max_score: float
    name: str = ""
    late_penalty: float = 0.0  # in points
    submitted_at: datetime | None = None  # in UTC
    notes: tuple[str, ...] = ()
    marks: tuple[Mark, ...] = ()
    written: tuple[WrittenMark, ...] = ()


@dataclass(frozen=True)
class FileFate:
    """What became of one file that was handed in."""

    path: str
    fate: Literal["graded", "superseded", "ungradable", "ignored", "unassigned"]
    reason: str = ""
    student_id: str = ""
    lesson: str = ""
