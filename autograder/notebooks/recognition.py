"""Tells by its content which lesson a notebook is, whatever the file is called."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from autograder.notebooks.answers import Writing
from autograder.notebooks.cells import Cell
from autograder.notebooks.master import Master

_LEAST_CELLS = 2  # of a lesson's own; one could be chance
_LEAST_NAMES = 3  # a whole set of fewer names could be any homework's


@dataclass(frozen=True)
class Likeness:
    """A notebook, taken as one lesson."""

    lesson: str
    answers: Mapping[str, str]
    functions: Mapping[str, str]  # all that the student wrote, helpers too
    cells: int  # how many of the lesson's own it has
    whole: bool  # a good part of the lesson is there
    certain: bool  # more than the names of functions shows that it is this lesson

    def adds_to(self, other: "Likeness") -> bool:
        """Whether it holds work that the other doesn't."""
        return not (
            self.answers.items() <= other.answers.items()
            and self.functions.items() <= other.functions.items()
        )


class Recogniser:
    def __init__(self, masters: Mapping[str, Master]) -> None:
        self.masters = masters
        # A cell is known by its text, or by its label if another release words it differently.
        # An answer's label is no evidence, as any course may have a cell called "mse".
        # Nor is the text of a given cell, which is a right answer to an earlier lesson.
        self._sources = _owners(
            {x: m.sources - {"", *map(str.strip, m.given)} for x, m in masters.items()}
        )
        self._labels = _owners(
            {x: {c.label for c in m.known_cells} - {"", *m.points} for x, m in masters.items()}
        )
        self._given = {c.label for m in masters.values() for c in m.cells if c.source in m.given}
        self._given.discard("")

    def likenesses(self, cells: Sequence[Cell]) -> list[Likeness]:
        """One for each lesson of which the notebook has cells or answers, in the course's order."""
        shared: Counter[str] = Counter()
        theirs = []
        for cell in dict.fromkeys(cells):
            source = cell.source.strip()
            shared[self._sources.get(source) or self._labels.get(cell.label, "")] += 1
            if source not in self._sources and cell.label not in self._given:
                theirs.append(cell)
        writing = Writing.of(theirs)
        answers = {lesson: writing.answers(master) for lesson, master in self.masters.items()}
        whole = {x for x, m in self.masters.items() if _is_whole(m, shared[x], answers[x])}
        return [
            Likeness(
                lesson,
                answers[lesson],
                writing.functions,
                shared[lesson],
                whole=lesson in whole,
                certain=lesson in whole if whole else shared[lesson] >= _LEAST_CELLS,
            )
            for lesson in self.masters
            if answers[lesson] or shared[lesson] >= _LEAST_CELLS
        ]


def likeliest(likenesses: Sequence[Likeness], meant: str | None) -> Likeness | None:
    """What the notebook is, if it was handed in for the lesson `meant`.

    Names alone make it that lesson and no other. Of two lessons in one notebook the later is
    taken, as students paste earlier work above their own.
    """

    def weight(likeness: Likeness) -> tuple[bool, bool, bool, bool, bool, int]:
        worked, asked = bool(likeness.answers), likeness.lesson == meant
        cells = 0 if likeness.whole else likeness.cells
        return worked and likeness.whole, worked and asked, likeness.whole, worked, asked, cells

    fitting = [x for x in likenesses if x.certain or (x.lesson == meant and x.answers)]
    return max(reversed(fitting), key=weight, default=None)


def _is_whole(master: Master, cells: int, answers: Mapping[str, str]) -> bool:
    answered, asked = len(answers.keys() & master.exercises), len(master.exercises)
    if cells >= _LEAST_CELLS:
        return cells > len(master.cells) // 4 or answered > asked // 2
    return answered == asked >= _LEAST_NAMES


def _owners(marks: Mapping[str, frozenset[str] | set[str]]) -> dict[str, str]:
    """The lesson that has each mark, or "" where several have it."""
    owners: dict[str, str] = {}
    for lesson, own in marks.items():
        owners |= {mark: "" if mark in owners else lesson for mark in own}
    return owners
