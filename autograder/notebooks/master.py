"""One notebook of a released assignment: what carries points, and which cells are the course's."""

import json
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, NamedTuple

from autograder.notebooks.cells import Cell, read_notebook

TEST_PREFIX = "check_"  # a declared answer's points sit on the cell with this in front of its name
WRITTEN_STUB = "YOUR ANSWER HERE"


class Part(NamedTuple):
    """Something that carries points."""

    name: str
    kind: Literal["declared", "test", "written", "task"]  # the last two are marked by a person
    label: str  # of the cell with the points
    points: float


@dataclass(frozen=True, eq=False)
class Master:
    lesson: str
    name: str  # of the file, without .ipynb
    content: bytes  # as students get it: no solutions and no hidden tests
    declared: Collection[str] = ()  # the names that have a declaration
    earlier: Sequence[Cell] = ()  # what only older hand-outs have

    @cached_property
    def document(self) -> dict[str, Any]:
        document: dict[str, Any] = json.loads(self.content)
        for cell in document["cells"]:
            cell["source"] = "".join(cell["source"])
        return document

    @cached_property
    def cells(self) -> tuple[Cell, ...]:
        return read_notebook(self.content).cells

    @cached_property
    def known_cells(self) -> tuple[Cell, ...]:
        """Those of every release."""
        return (*self.cells, *self.earlier)

    @cached_property
    def sources(self) -> frozenset[str]:
        return frozenset(cell.source.strip() for cell in self.known_cells)

    @cached_property
    def parts(self) -> tuple[Part, ...]:
        flagged = map(flags_of, self.document["cells"])
        return tuple(
            self._part(flags) for flags in flagged if flags.get("grade") or flags.get("task")
        )

    def _part(self, flags: dict[str, Any]) -> Part:
        label, points = flags["grade_id"], float(flags["points"])
        name = label.removeprefix(TEST_PREFIX)
        if flags.get("task") or flags.get("solution"):
            return Part(label, "task" if flags.get("task") else "written", label, points)
        if name != label and name in self.declared:
            return Part(name, "declared", label, points)
        return Part(label, "test", label, points)

    @cached_property
    def points(self) -> dict[str, float]:
        """The default points of each part, in order."""
        return {part.name: part.points for part in self.parts}

    @cached_property
    def exercises(self) -> tuple[str, ...]:
        """The declared answers: coding exercises and concept questions."""
        return tuple(part.name for part in self.parts if part.kind == "declared")

    @cached_property
    def written(self) -> tuple[str, ...]:
        """The answers that only a person can mark."""
        return tuple(part.name for part in self.parts if part.kind == "written")

    @cached_property
    def given(self) -> tuple[str, ...]:
        """The set-up and the earlier lessons' functions, which every answer may count on."""
        return tuple(
            cell["source"]
            for cell in self.document["cells"]
            if cell["cell_type"] == "code"
            and flags_of(cell).get("locked")
            and not flags_of(cell)["grade"]
        )

    def prompt_of(self, label: str) -> str:
        """The text of the cell above this one."""
        position = [cell.label for cell in self.cells].index(label)
        return self.cells[position - 1].source.strip() if position else ""


def flags_of(cell: dict[str, Any]) -> dict[str, Any]:
    return dict(cell["metadata"].get("nbgrader", {}))
