"""One attempt at a lesson, in its folder."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, tzinfo
from functools import cached_property
from pathlib import Path

from autograder.course import STAMPS
from autograder.inbox.copies import Copy, Reader
from autograder.inbox.entries import Entry, set_aside
from autograder.inbox.listing import Lister
from autograder.inbox.receipt import Receipt
from autograder.inbox.stamps import stamp_in
from autograder.notebooks.release import Release
from autograder.results import FileFate


@dataclass(eq=False)
class Attempt:
    """It is read only when the decision needs it, which is seldom for any but the latest."""

    lesson: str
    folder: Path  # in originals/
    receipt: Receipt
    reader: Reader
    zone: tzinfo
    read: Sequence[Copy] | None = None  # its files, where they have been read already
    ignored: list[FileFate] = field(default_factory=list)

    @property
    def number(self) -> int:
        return int(self.folder.name)

    @property
    def release(self) -> Release:
        return self.reader.releases[self.lesson]

    @property
    def copies(self) -> Sequence[Copy]:
        if self.read is None:
            with Lister(self.folder, self.reader.course) as lister:
                self.read_from(lister, files_in(lister)[0])
        return self.read or ()

    def read_from(self, lister: Lister, files: Iterable[Entry]) -> None:
        """A file that could not be opened when it came stays so, and keeps that cause."""
        problems = self.receipt.problems
        known = (replace(e, problem=problems[e.name]) if e.name in problems else e for e in files)
        entries, self.ignored = set_aside(lister.unzipped(known))
        self.read = [self.reader.read(entry) for entry in entries]

    @cached_property
    def time(self) -> datetime | None:
        return stamp_in(self.folder, self.zone)


def files_in(lister: Lister) -> tuple[list[Entry], list[FileFate]]:
    """The student's files in an attempt's folder, and the fates of those that hold no work."""
    return set_aside([entry for entry in lister.folder() if entry.name not in STAMPS])


def digest(entries: Iterable[Entry], when: object = None) -> str:
    """The same for the same contents, whatever the files are called."""
    sums = sorted((entry.size, entry.checksum) for entry in entries)
    return hashlib.sha256(repr((sums, when)).encode()).hexdigest()[:16]
