"""What a student has written in a notebook, told from its text without running any of it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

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
            name: self.functions.get(name) or self.cells.get(name, "") for name in _asked_in(master)
        }
        return {name: answer for name, answer in found.items() if answer}


@lru_cache(maxsize=256)
def _asked_in(master: Master) -> tuple[str, ...]:
    """The labels of its answer cells, and the functions that these begin."""
    cells = [
        cell for cell, role in zip(master.cells, master.roles, strict=True) if role == "answer"
    ]
    functions = (name for c in cells if c.kind == "code" for name in _bodies(c.source.splitlines()))
    return tuple(dict.fromkeys([*master.exercises, *(cell.label for cell in cells), *functions]))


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
