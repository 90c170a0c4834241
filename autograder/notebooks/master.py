"""The course's master copy of a lesson."""

import json
import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from autograder.course import Course
from autograder.errors import FitlineError
from autograder.notebooks.cells import Cell, Unreadable, read_notebook

TEST_PREFIX = "check_"  # an exercise's points sit on the cell with this in front of its name
_SOLUTION = re.compile(r"^( *)### BEGIN SOLUTION\n.*?### END SOLUTION", re.S | re.M)
_HIDDEN_TESTS = re.compile(r"\n### BEGIN HIDDEN TESTS\n.*?### END HIDDEN TESTS", re.S)
WRITTEN_STUB = "YOUR ANSWER HERE"
CODE_STUB = "# YOUR CODE HERE\nraise NotImplementedError()"


@dataclass(frozen=True)
class Master:
    """A lesson's structure. `content` is the notebook in the course's source folder."""

    lesson: str
    content: bytes

    @cached_property
    def document(self) -> dict[str, Any]:
        """The notebook as students get it: no solutions and no hidden tests."""
        document: dict[str, Any] = json.loads(self.content)
        stub = "\n".join(rf"\1{line}" for line in CODE_STUB.splitlines())
        for cell in document["cells"]:
            cell["source"] = _SOLUTION.sub(stub, _HIDDEN_TESTS.sub("", "".join(cell["source"])))
            if cell["cell_type"] == "markdown" and _flags(cell).get("solution"):
                cell["source"] = WRITTEN_STUB
        return document

    @cached_property
    def cells(self) -> tuple[Cell, ...]:
        return read_notebook(json.dumps(self.document).encode()).cells

    @cached_property
    def sources(self) -> frozenset[str]:
        return frozenset(cell.source.strip() for cell in self.cells)

    @cached_property
    def points(self) -> dict[str, float]:
        """The default points of each exercise, concept question and written question, in order."""
        return {
            flags["grade_id"].removeprefix(TEST_PREFIX): float(flags["points"])
            for flags in map(_flags, self.document["cells"])
            if flags.get("grade")
        }

    @cached_property
    def exercises(self) -> tuple[str, ...]:
        """The auto-graded answers: coding exercises and concept questions."""
        labels = {cell.label for cell in self.cells}
        return tuple(name for name in self.points if TEST_PREFIX + name in labels)

    @cached_property
    def written(self) -> tuple[str, ...]:
        """The answers that only a person can mark."""
        return tuple(name for name in self.points if name not in self.exercises)

    @cached_property
    def given(self) -> tuple[str, ...]:
        """The set-up and the earlier lessons' functions, which every answer may count on."""
        return tuple(
            cell["source"]
            for cell in self.document["cells"]
            if cell["cell_type"] == "code"
            and _flags(cell).get("locked")
            and not _flags(cell)["grade"]
        )


def _flags(cell: dict[str, Any]) -> dict[str, Any]:
    return dict(cell["metadata"].get("nbgrader", {}))


def load_masters(course: Course) -> dict[str, Master]:
    masters = {}
    for lesson in course.lessons:
        path = course.master(lesson)
        try:
            masters[lesson] = Master(lesson, path.read_bytes())
            masters[lesson].cells  # noqa: B018  (fail here, where the file can be named)
        except (OSError, ValueError, KeyError, Unreadable) as error:
            raise FitlineError(f"The master copy {path} can't be read: {error}") from None
    return masters
