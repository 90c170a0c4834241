"""Separates the student's own code and text from the course's, and notes every repair."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from autograder.notebooks.cells import Cell
from autograder.notebooks.master import TEST_PREFIX, WRITTEN_STUB, Master
from autograder.reading.program import Program
from autograder.reading.statements import Statement, has_magics, statements_of

_MAX_NOTES = 10
_MAX_ANSWER = 20_000  # characters; text cells escape the limit on code


@dataclass(frozen=True)
class Work:
    program: Program
    written: dict[str, str]
    notes: tuple[str, ...]
    doubts: tuple[str, ...]
    borrows: bool  # whether it tries to get the reference solutions


@lru_cache(maxsize=16)
def _course_statements(master: Master) -> dict[str, tuple[Statement, ...]]:
    return {c.source.strip(): statements_of(c.source) for c in master.cells if c.kind == "code"}


def _is_code(cell: Cell, master: Master) -> bool:
    """An answer is still an answer when its cell was turned into text by accident."""
    if cell.kind == "code":
        return True
    start = re.match(r"\s*def (\w+)\(", cell.source)
    answer = cell.label in master.exercises or bool(start and start[1] in master.exercises)
    return answer and len(cell.source) < _MAX_ANSWER


def _written(cells: Sequence[Cell], master: Master, name: str) -> str:
    """What they wrote in the answer's cell, or between the question and the next course cell."""
    position = [cell.label for cell in master.cells].index(name)
    prompt = master.cells[position - 1].source.strip()
    found, inside, located = [], False, False
    for cell in cells:
        source = cell.source.strip()
        if source == prompt or cell.label == name:
            inside = located = True
        if source not in master.sources:
            found.append((inside, cell))
        elif source not in (prompt, WRITTEN_STUB):
            inside = False
    texts = [c.source for inside, c in found if inside or (not located and c.kind != "code")]
    return "\n\n".join(texts).replace(WRITTEN_STUB, "").strip()


def _structure_notes(cells: Sequence[Cell], master: Master) -> list[str]:
    notes = []
    labels = [cell.label for cell in cells if cell.label in master.exercises]
    sources = [cell.source.strip() for cell in cells]
    if not labels:
        notes.append("The cells had lost their labels; answers were found by name.")
    elif (order := list(dict.fromkeys(labels))) != [n for n in master.exercises if n in order]:
        notes.append("The answer cells were in another order.")
    fixed = [c for c in master.cells if c.label.startswith(TEST_PREFIX) or c.source in master.given]
    if lost := [cell.label for cell in fixed if cell.source.strip() not in sources]:
        notes.append(f"Edited or deleted, so taken from the master copy: {', '.join(lost)}.")
    if twice := [cell.label for cell in fixed if sources.count(cell.source.strip()) > 1]:
        notes.append(f"Duplicated, and counted once: {', '.join(twice)}.")
    if any(cell.kind != "code" and _is_code(cell, master) for cell in cells):
        notes.append("An answer cell had been turned into text; it was read as code.")
    return notes


def _code_notes(program: Program, master: Master) -> list[str]:
    notes = []
    theirs = tuple(s for s in program.statements if s in program.theirs)
    for name in master.exercises:
        definitions = [s for s in program.definitions(name) if s.inert]
        if len(definitions) > 1:
            notes.append(f"`{name}` is defined {len(definitions)} times; the last counts.")
        elif definitions and any(s.stub and name in s.binds for s in program.statements):
            notes.append(f"`{name}` was answered in another cell; the empty one was ignored.")
    notes += [f"{s.error[0]}, so skipped: `{s.error[2][:80]}`" for s in theirs if s.error][
        :_MAX_NOTES
    ]
    if has_magics(theirs):
        notes.append("Magics and shell lines were not run.")
    return notes


def _doubts(cells: Sequence[Cell], program: Program, master: Master) -> list[str]:
    return [
        f"The cell for `{cell.label}` holds a function of another name."
        for cell in cells
        if cell.label in master.exercises
        and not any(cell.label in s.binds for s in program.statements)
        and re.search(r"^def ", cell.source, re.M)
    ]


def take_work(cells: Sequence[Cell], master: Master) -> Work:
    course = _course_statements(master)
    known = {statement.text for statements in course.values() for statement in statements}
    given = [statement for source in master.given for statement in course[source.strip()]]
    already = {statement.text for statement in given}
    found = [
        replace(statement) if cell.source.strip() not in course else statement  # one per appearance
        for cell in cells
        if _is_code(cell, master)
        for statement in course.get(cell.source.strip()) or statements_of(cell.source)
        if statement.text not in already
    ]
    # An untouched stub goes first, so that it never overrides an answer written above it.
    ordered = [*given, *(s for s in found if s.stub), *(s for s in found if not s.stub)]
    program = Program(ordered, {statement for statement in found if statement.text not in known})
    return Work(
        program,
        {name: _written(cells, master, name) for name in master.written},
        (*_structure_notes(cells, master), *_code_notes(program, master)),
        tuple(_doubts(cells, program, master)),
        any(
            "solutions" in s.imports
            or re.search(r"""run_line_magic\('run'|['"]solutions""", s.text)
            for s in program.theirs
        ),
    )
