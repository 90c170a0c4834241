"""What a student has written in a notebook, told from its text without running any of it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from autograder.notebooks.cells import Cell
from autograder.notebooks.master import WRITTEN_STUB, Master

_REMARK = re.compile(r'""".*?"""|' r"'''.*?'''|#[^\n]*", re.S)
_SIGNATURE = re.compile(r"\bdef +(\w+) *\(.{0,1000}?\) *(?:->[^:\n]{0,200})?:", re.S)
_DEFINITION = re.compile(r"(?:def +(\w+):?|(\w+) *= *(?=lambda\b))(.*)")
_PLACEHOLDER = re.compile(r"(raise NotImplementedError.*|pass|\.\.\.)?")


@dataclass(frozen=True)
class Writing:
    """Code is kept without comments, docstrings, signatures and stubs, which are no one's work."""

    functions: dict[str, str]  # by name
    cells: dict[str, str]  # by label

    @classmethod
    def of(cls, cells: Iterable[Cell]) -> "Writing":
        writing = cls({}, {})
        for cell in cells:
            if cell.kind == "code" or cell.source.lstrip().startswith("def "):
                lines = _SIGNATURE.sub(r"def \1:", _REMARK.sub("", cell.source)).splitlines()
                bodies = _bodies(lines)
                writing.functions.update({name: body for name, body in bodies.items() if body})
                text = "".join(bodies.values()) if bodies else _essence(lines)
            else:
                text = cell.source.replace(WRITTEN_STUB, "").strip()
            if text:
                writing.cells[cell.label] = text
        return writing

    def answers(self, master: Master) -> dict[str, str]:
        """Those of the lesson's questions that were attempted, in their own cells or elsewhere."""
        found = {
            name: self.functions.get(name) or self.cells.get(name, "") for name in master.points
        }
        return {name: answer for name, answer in found.items() if answer}


def _bodies(lines: Iterable[str]) -> dict[str, str]:
    """The outermost functions, found by indentation so that a syntax error hides none."""
    found: list[tuple[str, list[str]]] = []
    margin = None  # of the function that is being read
    for line in filter(str.strip, lines):
        indent = len(line) - len(line.lstrip())
        if margin is not None and indent > margin:
            found[-1][1].append(line)
        elif start := _DEFINITION.match(line, indent):
            found.append((start[1] or start[2], [start[3]]))
            margin = indent
        else:
            margin = None
    bodies: dict[str, str] = {}
    for name, body in found:
        bodies[name] = _essence(body) or bodies.get(name, "")
    return bodies


def _essence(lines: Iterable[str]) -> str:
    return "\n".join(line.rstrip() for line in lines if not _PLACEHOLDER.fullmatch(line.strip()))
