"""Looks into one file: which lesson it is, and whether any work was done in it."""

import os
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from autograder.inbox.entries import DAMAGE, Entry
from autograder.notebooks.cells import Unreadable, check_size, read_notebook
from autograder.notebooks.master import Master, lesson_of

CHUNK = 1 << 20


@dataclass(frozen=True, slots=True)
class Content:
    lesson: str | None = None  # None for anything but a readable notebook of this course
    worked: bool = False  # it has a cell that the hand-out doesn't


@dataclass(frozen=True)
class Reader:
    masters: Mapping[str, Master]
    limit_mb: int
    scratch: Path
    unpacked: dict[Entry, Path] = field(default_factory=dict)  # notebooks, ready to be moved

    def unpack(self, entries: Sequence[Entry]) -> list[Content]:
        """Like `content`, but each notebook is kept, so that filing it needn't unzip it again."""
        return [self.content(entry, keep=True) for entry in entries]

    def content(self, entry: Entry, keep: bool = False) -> Content:
        try:
            check_size(entry.size, self.limit_mb)
            with entry.open() as file:
                start = file.read(256)
                if b"{" not in start:  # spares reading data sets and videos
                    return Content()
                whole = start + file.read(entry.size)
            notebook = read_notebook(whole)
        except (Unreadable, *DAMAGE):
            return Content()
        lesson = lesson_of(notebook, self.masters.values())
        if lesson is None:
            return Content()
        if keep:
            path = self.unpacked[entry] = self.scratch / os.urandom(16).hex()
            path.write_bytes(whole)
        sources = {cell.source.strip() for cell in notebook.cells}
        return Content(lesson, bool(sources - self.masters[lesson].sources - {""}))


def checksum(entry: Entry) -> int:
    """The one that zips use, so that a download is the same zipped and unzipped."""
    if entry.crc is not None:
        return entry.crc
    crc = 0
    try:
        with entry.open() as file:
            while chunk := file.read(CHUNK):
                crc = zlib.crc32(chunk, crc)
    except OSError:
        return -1
    return crc
