"""Tells which of the master's cells each cell of a student's notebook stands for."""

from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from autograder.notebooks.cells import Cell
from autograder.notebooks.master import Master

_ALIKE = 6  # characters at the start, by which an edited cell with no label is known


class Placed(NamedTuple):
    cell: Cell
    place: int | None  # in the master; None for a cell that the student added


def align(cells: Sequence[Cell], master: Master) -> list[Placed]:
    """By text first, as labels get lost and copied. Then by label, and last by the neighbours."""
    places = [master.place_by_text.get(cell.source.strip()) for cell in cells]
    intact = set(places)
    for i, cell in enumerate(cells):
        named, found = master.place_by_label.get(cell.label), places[i]
        if named is None:
            continue
        if master.roles[named] == "answer":
            if found is None or master.roles[found] not in ("test", "locked"):
                places[i] = named
        elif found is None and named not in intact:  # or else they have reused a copy of it
            places[i] = named
    after = -1
    for place in range(len(master.cells)):
        if place in places:
            after = places.index(place)
            continue
        gap = takewhile(lambda i: places[i] is None, range(after + 1, len(cells)))
        if (found := _stand_in({i: cells[i] for i in gap}, master, place)) is not None:
            places[found], after = place, found
    return list(map(Placed, cells, places))


def _stand_in(gap: dict[int, Cell], master: Master, place: int) -> int | None:
    """What stands for a test or a locked cell is never run, so only its very text will do."""
    lost, role = master.cells[place], master.roles[place]
    texts = {i: cell.source.strip() for i, cell in gap.items() if cell.kind == lost.kind}
    found = [i for i, text in texts.items() if text == lost.source.strip()]
    if role in ("answer", "plain"):
        for start in (lost.source.strip().partition("\n")[0], lost.source.strip()[:_ALIKE]):
            found += [i for i, text in texts.items() if start and text.startswith(start)]
    if role == "answer":
        found += texts
    return next(iter(found), None)


def answer_to(placed: Sequence[Placed], master: Master, place: int) -> list[Cell]:
    """What the student wrote in a cell, and in those that they added around it.

    Cells that are added below another answer or a task belong to that one.
    """
    marked = {part.place for part in master.parts if part.kind in ("written", "task")}
    is_answer = master.roles[place] == "answer"
    found, inside = [], False
    for cell, own in placed:
        if own is not None:
            inside = own == place or (is_answer and own == place - 1 and own not in marked)
        theirs = own is None or own == place or _adds_to(cell, master.cells[own])
        if inside and theirs and master.lacks(cell):
            found.append(cell)
    return found


def _adds_to(cell: Cell, question: Cell) -> bool:
    """Whether they have answered in the question's own cell."""
    return cell.kind != "code" and cell.source.startswith(question.source.strip())
