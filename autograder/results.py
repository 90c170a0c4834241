"""What grading finds. It holds no points: the gradebook makes a grade of it."""

from dataclasses import dataclass, field
from typing import Literal


@dataclass(frozen=True)
class Answer:
    """The judge's finding on one exercise or concept question."""

    exercise: str
    verdict: Literal["right", "wrong", "blank"]
    mistake: str = ""  # a slug; "a+b" is both at once, "a/b" is one of two that behave alike
    message: str = ""  # what happened and what to look at; plain text with `code` in backticks
    example: str = ""  # a visible input with the expected and the actual result, on several lines
    code: str = ""  # the student's own


@dataclass(frozen=True)
class Result:
    """The finding on one submission. It holds no points, so a new policy needs no new run."""

    answers: tuple[Answer, ...] = ()
    written: dict[str, str] = field(default_factory=dict)  # the student's text, by question
    notes: tuple[str, ...] = ()  # repairs that were made, fit for the student to read
    doubts: tuple[str, ...] = ()  # reasons for the instructor to look
    problem: str = ""  # why it can't be graded; there are then no answers
    transient: bool = False  # the problem is the grader's own, so the next run tries again
    absent: tuple[str, ...] = ()  # the parts that the student's hand-out didn't have


@dataclass(frozen=True)
class FileFate:
    """What became of one file that was handed in."""

    path: str
    fate: Literal["graded", "superseded", "ungradable", "ignored", "unassigned"]
    reason: str = ""
    student_id: str = ""
    lesson: str = ""
