"""Looks into one file, once: whether it is a notebook, and of which lessons it holds anything."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from autograder.course import Course
from autograder.inbox.entries import DAMAGE, Entry, unreadable
from autograder.inbox.listing import scratch_of
from autograder.inbox.names import is_notebook
from autograder.notebooks.cells import Notebook, Unreadable, check_size, read_notebook
from autograder.notebooks.recognition import Likeness, Recogniser, likeliest
from autograder.notebooks.release import Release

_START = 1000  # bytes, which tell what kind of file it is
_MAX_MODULE = 200_000  # bytes


@dataclass(frozen=True)
class Copy:
    name: str  # its path within the attempt's folder
    size: int
    notebook: Notebook | None = None
    likenesses: Sequence[Likeness] = ()
    problem: str = ""  # why it is no notebook, as a phrase to follow its name
    code: str | None = None  # of a .py file

    def likeness(self, meant: str | None) -> Likeness | None:
        return likeliest(self.likenesses, meant, self.name)

    def recognised(self, hint: str | None) -> Likeness | None:
        """What it certainly is. The hint decides only between lessons that are just as alike."""
        found = self.likeness(None)
        twins = (x for x in self.likenesses if found and x.whole and x.answers == found.answers)
        return next((twin for twin in twins if twin.lesson == hint), found)

    @property
    def passes_for_notebook(self) -> bool:
        return bool(self.notebook) or is_notebook(self.name)


class Reader:
    def __init__(self, course: Course, releases: Mapping[str, Release], limit_mb: int) -> None:
        self.course, self.limit_mb, self.scratch = course, limit_mb, scratch_of(course)
        self.unpacked: dict[Entry, Path] = {}  # so that filing a notebook needn't unzip it again
        self.releases = releases
        masters = [master for release in releases.values() for master in release.masters]
        self._recogniser = Recogniser(masters)
        self._course_cells = {cell: cell for master in masters for cell in master.cells}

    def discard_unpacked(self) -> None:
        while self.unpacked:
            self.unpacked.popitem()[1].unlink()

    def read(self, entry: Entry) -> Copy:
        if entry.problem:
            return Copy(entry.name, entry.size, problem=entry.problem)
        try:
            check_size(entry.size, self.limit_mb)
            with entry.open() as file:
                if entry.name.endswith(".py") and entry.size <= _MAX_MODULE:
                    code = file.read(entry.size).decode("utf-8-sig", "replace")
                    return Copy(entry.name, entry.size, problem="is not a notebook", code=code)
                content = file.read(_START)
                if b"{" in content:  # spares reading data sets and videos
                    content += file.read(entry.size)
            notebook = read_notebook(content)
        except Unreadable as error:
            return Copy(entry.name, entry.size, problem=str(error))
        except DAMAGE as error:
            return Copy(entry.name, entry.size, problem=unreadable(error))
        if entry.zip_crc is not None:
            path = self.unpacked[entry] = self.scratch / os.urandom(16).hex()
            path.write_bytes(content)
        # A whole download is held at once, so the cells that are the course's are held only once.
        cells = tuple(map(self._course_cells.get, notebook.cells, notebook.cells))
        likenesses = self._recogniser.likenesses(cells)
        return Copy(entry.name, entry.size, replace(notebook, cells=cells), likenesses)
