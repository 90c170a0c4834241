"""Where a student's attempts lie in the course, for those who need no more than their receipts."""

import os
from pathlib import Path

from autograder.course import Course
from autograder.inbox.receipt import Receipt, read_receipt


def shelf_of(course: Course, student: str, lesson: str) -> Path:
    return course.root.joinpath("originals", student, lesson)


def kept_attempts(course: Course, student: str, lesson: str) -> list[Path]:
    """Their numbered folders, as they were collected."""
    shelf = shelf_of(course, student, lesson)
    return [shelf / name for name in sorted(filter(str.isdecimal, names_in(shelf)), key=int)]


def names_in(folder: Path) -> list[str]:
    """None for a folder that isn't there."""
    try:
        return sorted(os.listdir(folder))  # noqa: PTH208  (pathlib would double a regrade's cost)
    except (FileNotFoundError, NotADirectoryError):
        return []


def lessons_of(course: Course, student: str) -> list[str]:
    """Those for which the student has a folder in submitted/."""
    try:
        with os.scandir(f"{course.root}/submitted/{student}") as found:
            folders = {entry.name for entry in found if entry.is_dir()}
    except (FileNotFoundError, NotADirectoryError):
        return []
    return [lesson for lesson in course.lessons if lesson in folders]


def lms_receipt(course: Course, student: str, lesson: str) -> Receipt:
    """What the LMS last said of the student's work on a lesson, even if other work counts now."""
    counting = read_receipt(course.submitted(student, lesson))
    if counting.lms and counting.own:
        return counting
    kept = map(read_receipt, reversed(kept_attempts(course, student, lesson)))
    known = [receipt for receipt in (counting, *kept) if receipt.lms]
    return max(known, key=lambda receipt: receipt.own, default=Receipt())
