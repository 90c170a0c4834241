"""The one decision on which copy counts: which of a student's attempts, and which file in it.

It is made for each of a lesson's notebooks, as one may be handed in again without the others.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from autograder.inbox.attempt import Attempt
from autograder.inbox.copies import Copy
from autograder.inbox.names import is_notebook, may_hold_work
from autograder.inbox.sorting import MAX_COPIES
from autograder.lms.ids import lesson_named
from autograder.notebooks.recognition import Likeness

_EARLIER_USED = "A later attempt is blank or unreadable, so an earlier one was graded."
_OTHER_LATER = "A later attempt is no copy of this lesson, so an earlier one was graded."
_STRAY_USED = "What was handed in for this lesson holds no work, so another upload was graded."
_MAYBE_MISFILED = (
    "A later copy with other answers may have been meant for another lesson, so it was not graded. "
    "To grade it, name it after this lesson and file it with --student."
)
_UNORDERED = (
    "Two different attempts came under this id, with no time to order them. "
    "They may be two students'. The other is in the originals folder."
)
_MAYBE_OLDER = (
    "It took the place of different work that may be newer, as no time orders them. "
    "The other is in the originals folder: to grade it, file it with --student."
)


@dataclass(frozen=True)
class Choice:
    """The file that counts within one attempt, or the reason why none does."""

    copy: Copy | None = None
    likeness: Likeness | None = None
    notes: tuple[str, ...] = ()
    doubts: tuple[str, ...] = ()
    problem: str = ""
    rivals: Sequence[str] = ()  # the names of the lesson's other copies
    others: dict[str, str] = field(default_factory=dict)  # what each other file is
    suspect: bool = False  # there is no copy, and another file may have been meant for one

    @property
    def answered(self) -> bool:
        return bool(self.likeness and self.likeness.answers)

    @property
    def worked(self) -> bool:
        return bool(self.likeness and self.likeness.answers and self.likeness.certain)


@dataclass(frozen=True)
class Decision:
    attempt: Attempt
    choice: Choice
    doubts: tuple[str, ...]  # about the other attempts
    passed_over: dict[Attempt, str]  # why each of them doesn't count


@dataclass(frozen=True)
class Selection:
    """The decisions on all of a lesson's notebooks."""

    attempt: Attempt  # the latest that any is taken from
    decisions: dict[str, Decision]  # by the master's name


def select(attempts: Sequence[Attempt]) -> Selection:
    """The attempts are given as they were collected."""
    names = [master.name for master in attempts[0].release.asked]
    decisions = {}
    for name in names:
        holding = [a for a in attempts if _may_hold(a, name)] if len(names) > 1 else attempts
        decisions[name] = _decide(holding or attempts, name)
    used = [d.attempt for d in decisions.values() if d.choice.copy]
    used = used or [decision.attempt for decision in decisions.values()]
    latest = max(used, key=lambda a: (a.receipt.own, in_order(attempts).index(a)))
    return Selection(latest, decisions)


def _may_hold(attempt: Attempt, notebook: str) -> bool:
    choice = _choose(attempt, notebook)
    return bool(choice.copy) or choice.suspect


def _decide(attempts: Sequence[Attempt], notebook: str) -> Decision:
    """The latest attempt with work in it counts. One for another lesson only fills a gap."""
    timeline = in_order(attempts)
    own = [attempt for attempt in reversed(timeline) if attempt.receipt.own]
    preferred = own + [attempt for attempt in timeline if not attempt.receipt.own]
    choices = {}
    for attempt in preferred:
        choices[attempt] = _choose(attempt, notebook)
        if choices[attempt].worked:
            break
    winner = max(choices, key=lambda attempt: (choices[attempt].worked, choices[attempt].answered))
    doubts = list(_doubts_on_order(timeline, winner, choices[winner], notebook))
    if own and winner is not own[0]:
        doubts += _doubts_on_passing_over(own[0], choices[own[0]], winner)
    reasons = {
        attempt: _why_not(attempt, tried=attempt in choices)
        for attempt in attempts
        if attempt is not winner
    }
    return Decision(winner, choices[winner], tuple(dict.fromkeys(doubts)), reasons)


def in_order(attempts: Sequence[Attempt]) -> list[Attempt]:
    """Each is taken for the latest when it is collected, unless it is known to be older."""
    timeline: list[Attempt] = []
    for attempt in attempts:
        later = (place for place, other in enumerate(timeline) if _is_after(other, attempt))
        last = len(timeline)
        timeline.insert(last if attempt.receipt.overrides else next(later, last), attempt)
    return timeline


def _is_after(one: Attempt, other: Attempt) -> bool:
    if one.time and other.time and one.time != other.time:
        return one.time > other.time
    return one.receipt.serial > other.receipt.serial > 0


def _came_together(one: Attempt, other: Attempt) -> bool:
    """Then not even the order in which they were collected tells which is the later."""
    ordered = _is_after(one, other) or _is_after(other, one)
    return one.receipt.collected == other.receipt.collected != 0 and not ordered


def _doubts_on_passing_over(latest: Attempt, choice: Choice, winner: Attempt) -> Iterator[str]:
    blank = bool(choice.likeness and not choice.answered)
    if not winner.receipt.own:
        yield _STRAY_USED
    elif not blank and any(copy.notebook for copy in latest.copies):
        yield _OTHER_LATER
    elif not (blank and _came_together(latest, winner)):
        yield _EARLIER_USED


def _doubts_on_order(
    timeline: Sequence[Attempt], winner: Attempt, choice: Choice, notebook: str
) -> Iterator[str]:
    def has_other_work(attempt: Attempt) -> bool:
        found = _choose(attempt, notebook).likeness
        return bool(found and found.answers and choice.likeness and found.adds_to(choice.likeness))

    place, won = timeline.index(winner), winner.receipt
    for later in timeline[place + 1 :]:
        could_count = later.receipt.unsure or (later.receipt.stray and not won.own)
        if could_count and has_other_work(later):
            yield _MAYBE_MISFILED
    before = timeline[place - 1] if place else None
    if not (before and before.receipt.own) or won.overrides or won.by_instructor:
        return
    if _came_together(before, winner) and has_other_work(before):
        yield _UNORDERED
    elif _may_be_newer(before, winner) and has_other_work(before):
        yield _MAYBE_OLDER


def _may_be_newer(before: Attempt, winner: Attempt) -> bool:
    """E-mailed work is often filed before the download or the exchange's that it puts right."""
    if _is_after(winner, before):
        return False
    if winner.time:
        return winner.time.timestamp() < before.receipt.collected and not before.time
    return before.receipt.by_instructor


def _why_not(attempt: Attempt, tried: bool) -> str:
    if not attempt.receipt.own:
        return "It came with another lesson, and an attempt at this one counts."
    if tried:
        return "It holds no work on this lesson, unlike another attempt."
    return "Another attempt counts instead."


def _choose(attempt: Attempt, notebook: str) -> Choice:
    """The most complete copy. There is doubt if another holds an answer that it doesn't."""
    lesson = attempt.lesson
    copies: list[tuple[Copy, Likeness]] = []
    rest, others = [], {}
    names = attempt.release.manifest.notebooks
    given = {path.rpartition("/")[2] for path in attempt.release.data_paths}
    for copy in sorted(attempt.copies, key=lambda copy: copy.name):
        found = copy.likeness(lesson)
        if found and (found.lesson, found.notebook) == (lesson, notebook):
            copies.append((copy, found))
        elif found and found.lesson == lesson:
            others[copy.name] = f"{copy.name} is {found.notebook}."
        elif copy.name.rpartition("/")[2] in given:
            others[copy.name] = f"{copy.name} came with the hand-out, whose own copy is used."
        else:
            what = f"is lesson {found.lesson}" if found else "holds no lesson of this course"
            others[copy.name] = f"{copy.name} {copy.problem or what}."
            if lesson_named([copy.name.rpartition("/")[2]], names) in (None, notebook):
                rest.append(copy)
    if len(copies) > MAX_COPIES:
        problem = f"It holds more than {MAX_COPIES} copies of the lesson, which is over the limit."
        return Choice(problem=problem, others=others, suspect=True)
    promising = [others[copy.name] for copy in rest if _may_hold_the_work(copy)]
    if not copies:
        causes = " ".join((promising or list(others.values()))[:5]) or "The folder is empty."
        suspect = any(
            copy.passes_for_notebook or copy.name.endswith((".pdf", ".html")) for copy in rest
        )
        return Choice(problem=causes, others=others, suspect=suspect)
    best, likeness = max(copies, key=lambda pair: _completeness(*pair))
    if promising and not likeness.answers:  # a blank copy then earns no zero
        problem = " ".join([*promising[:5], f"{best.name} is blank."])
        return Choice(problem=problem, others=others, suspect=True)
    rivals = {copy.name: found for copy, found in copies if copy is not best}
    notes = []
    if rivals:
        notes.append(
            f"{best.name} was graded as the most complete copy, and not {', '.join(rivals)}."
        )
    elif best.name.rpartition("/")[2] != f"{notebook}.ipynb":
        notes.append(f"{best.name} was recognised by its content.")
    doubts = [others[c.name] for c in rest if c.problem and c.size and is_notebook(c.name)]
    if differing := [name for name, found in rivals.items() if _competes(found, likeness)]:
        doubts.append(f"{', '.join(differing)} holds different answers.")
    if not likeness.certain:
        doubts.append(f"{best.name} is no copy of the hand-out, and may be other work.")
    twins = {x.lesson for x in best.likenesses if x.whole and x.answers == likeness.answers}
    came_as = attempt.receipt.origins.get(best.name, lesson).split("/")
    if likeness.answers and len(twins) > 1 and lesson_named(came_as, sorted(twins)) != lesson:
        doubts.append(f"{best.name} could be for any of {', '.join(sorted(twins))}.")
    assert best.notebook
    notes += best.notebook.repairs
    return Choice(best, likeness, tuple(notes), tuple(doubts), "", list(rivals), others)


def _completeness(copy: Copy, found: Likeness) -> tuple[bool, int, bool, int]:
    named = copy.name.rpartition("/")[2] == f"{found.notebook}.ipynb"
    return found.certain and bool(found.answers), len(found.answers), named, -copy.name.count("/")


def _competes(rival: Likeness, best: Likeness) -> bool:
    """A scratch notebook may try out any function, and matters only if it alone answers one."""
    if rival.certain:
        return bool(rival.answers) and rival.adds_to(best)
    return bool(rival.answers.keys() - best.answers.keys())


def _may_hold_the_work(copy: Copy) -> bool:
    if copy.notebook:
        return any(cell.source.strip() for cell in copy.notebook.cells)
    return may_hold_work(copy.name)
