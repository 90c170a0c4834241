"""Keeps a student's every attempt at a lesson in originals/, and the counting one in submitted/.

As submitted/ holds only a copy, nothing is lost when a person or nbgrader writes over it.
"""

import os
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import tzinfo
from itertools import count
from pathlib import Path

from autograder.course import Course
from autograder.inbox.attempt import Attempt, digest, files_in
from autograder.inbox.copies import Reader
from autograder.inbox.entries import DAMAGE, Entry, Lister, chunks
from autograder.inbox.names import free_name
from autograder.inbox.receipt import Receipt, kept_attempts, read_receipt, write_receipt
from autograder.inbox.sorting import Item


class History:
    def __init__(
        self, course: Course, student: str, lesson: str, reader: Reader, zone: tzinfo
    ) -> None:
        self.lesson, self.reader, self.zone = lesson, reader, zone
        self.folder = course.submitted(student, lesson)
        self.shelf = course.root / "originals" / student / lesson
        self.attempts = [
            Attempt(lesson, folder, read_receipt(folder), reader, zone)
            for folder in kept_attempts(course, student, lesson)
        ]
        self.shown: Attempt | None = None  # the one in submitted/
        self.state = ""  # of the files there

    def add(self, items: Sequence[Item], stamps: Mapping[str, bytes], receipt: Receipt) -> Attempt:
        """The folder is written aside and then renamed, so that a kill leaves no half of one."""
        new = self.reader.scratch / "attempt"
        new.mkdir()
        copies, problems = [], {}
        origins: dict[str, str] = {}
        for file, copy in items:
            name = free_name(file.name, origins)
            copies.append(replace(copy, name=name))
            origins[name] = file.entry.path
            if unpacked := self.reader.unpacked.pop(file.entry, None):
                unpacked.rename(new / name)
            elif problem := _extract(file.entry, new / name) or file.entry.problem:
                problems[name] = problem
        for name, content in stamps.items():
            (new / name).write_bytes(content)
        receipt = replace(receipt, origins=origins, problems=problems, number=0)
        write_receipt(new, receipt)
        number = int(self.attempts[-1].folder.name) + 1 if self.attempts else 1
        self.shelf.mkdir(parents=True, exist_ok=True)
        folder = new.rename(self.shelf / str(number))
        self.attempts.append(Attempt(self.lesson, folder, receipt, self.reader, self.zone, copies))
        return self.attempts[-1]

    def holding(self, receipt: Receipt, state: str) -> Attempt | None:
        """The attempt that submitted/ holds, given its receipt, if its files are as they were."""
        same = (
            attempt
            for attempt in self.attempts
            if (attempt.folder.name, attempt.receipt.digest)
            == (str(receipt.number), receipt.digest)
        )
        return next(same, None) if receipt.state == state else None

    def show(self, attempt: Attempt) -> None:
        """Make submitted/ hold this attempt."""
        if attempt is self.shown:
            return
        new = self.reader.scratch / "attempt"
        shutil.copytree(attempt.folder, new, symlinks=True, copy_function=shutil.copyfile)
        with Lister(new, self.reader.scratch) as lister:
            self.state = digest(files_in(lister)[0])
        self.mark(attempt, new)
        replaced = self.reader.scratch / "replaced"
        if self.shown:
            # Whatever was put there by hand and not kept with the attempt, such as checkpoints.
            extras = set(os.listdir(self.folder)) - set(os.listdir(self.shown.folder))  # noqa: PTH208
            self.folder.rename(self._spare_place(self.shown) if extras else replaced)
        elif self.folder.exists():
            self.folder.rename(
                self._spare_place(attempt) if any(self.folder.iterdir()) else replaced
            )
        new.rename(self.folder)
        self.shown = attempt
        if replaced.is_symlink():
            replaced.unlink()
        shutil.rmtree(replaced, ignore_errors=True)

    def mark(self, attempt: Attempt, folder: Path) -> None:
        """Write the receipt that says which attempt the folder holds."""
        number = int(attempt.folder.name)
        write_receipt(folder, replace(attempt.receipt, number=number, state=self.state))

    def _spare_place(self, attempt: Attempt) -> Path:
        names = (f"{attempt.folder.name}-as-found-{n}" for n in count(1))
        return next(path for name in names if not os.path.lexists(path := self.shelf / name))


def _extract(entry: Entry, target: Path) -> str:
    """Returns what was wrong with the student's file. A full disk is raised instead."""
    with target.open("wb") as file:
        pieces = chunks(entry)
        while True:
            try:
                piece = next(pieces, b"")
            except DAMAGE as error:
                return f"can't be read ({getattr(error, 'strerror', error)})"
            if not piece:
                return ""
            file.write(piece)
