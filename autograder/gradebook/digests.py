"""Short names for content, by which a change is noticed."""

import hashlib
import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from autograder.course import Course
from autograder.inbox.places import kept_attempts
from autograder.notebooks.cells import Cell

_HELPER = "fitline"  # the hand-out's own package, which comes back through nbgrader's exchange
_MOST_READ = 2**28  # bytes of one file


def digest(*parts: str) -> str:
    return hashlib.sha1("\0".join(parts).encode("utf-8", "replace")).hexdigest()


def cells_digest(cells: Iterable[Cell]) -> str:
    return digest(*(cell.source for cell in cells))


def files_in(folder: Path) -> Iterator[Path]:
    """The files of a submission, at any depth and in a fixed order. No link is followed."""
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if name != _HELPER and name[0] != ".")
        paths = (Path(parent, name) for name in sorted(names))
        yield from (path for path in paths if not path.is_symlink() and path.is_file())


def work_digest(course: Course, student: str, lesson: str) -> str:
    """Of all that was handed in, and by content, as copying a course changes its files' times.

    It is empty if the student has no folder for the lesson.
    """
    folder = course.submitted(student, lesson)
    if not folder.is_dir():
        return ""
    found = hashlib.sha1(b"%d attempts\0" % len(kept_attempts(course, student, lesson)))
    for path in files_in(folder):
        found.update(os.fsencode(path).removeprefix(os.fsencode(folder)) + b"\0")
        if os.access(path, os.R_OK):
            with path.open("rb") as file:
                found.update(file.read(min(path.stat().st_size, _MOST_READ)))
    return found.hexdigest()
