"""Says what became of each file of a student's attempts at a lesson."""

from collections.abc import Iterator, Sequence
from typing import Literal

from autograder.inbox.copies import Copy
from autograder.inbox.decision import Choice, Selection
from autograder.inbox.dossier import Dossier
from autograder.inbox.listing import shown_path
from autograder.results import FileFate


def fates_of(student: str, dossier: Dossier, selection: Selection) -> Iterator[FileFate]:
    """A file in submitted/ is listed there, and any other under the path that it came as."""
    course, counting, whose = dossier.reader.course, selection.attempt, (student, dossier.lesson)
    submitted = f"{shown_path(dossier.folder, course)}/"
    decisions = selection.decisions.values()
    choices = [decision.choice for decision in decisions if decision.attempt is counting]
    for copy in sorted(counting.copies, key=lambda copy: copy.name):
        fate, reason = _within_attempt(copy, choices)
        if not (origin := counting.receipt.origins.get(copy.name, submitted)).startswith(submitted):
            reason = f"{reason} It came as {origin}.".strip()
        yield FileFate(submitted + copy.name, fate, reason, *whose)
    yield from (FileFate(f.path, f.fate, f.reason, *whose) for f in counting.ignored)
    reasons = {a: reason for decision in decisions for a, reason in decision.passed_over.items()}
    used = {(d.attempt, d.choice.copy.name) for d in decisions if d.choice.copy}
    for attempt in (attempt for attempt in dossier.attempts if attempt is not counting):
        reason = reasons.get(attempt, "Another attempt counts instead.")
        origins = attempt.receipt.origins or {copy.name: submitted for copy in attempt.copies}
        for name, origin in origins.items():
            kept = shown_path(attempt.folder / name, course)
            if (attempt, name) in used:
                yield FileFate(kept, "graded", "No later attempt holds this notebook.", *whose)
            elif origin.startswith(submitted):
                yield FileFate(kept, "superseded", reason, *whose)
            else:
                yield FileFate(origin, "superseded", f"{reason} It is kept as {kept}.", *whose)


def _within_attempt(
    copy: Copy, choices: Sequence[Choice]
) -> tuple[Literal["graded", "superseded", "ungradable", "ignored"], str]:
    for choice in choices:
        if copy is choice.copy:
            return "graded", ""
        if copy.name in choice.rivals:
            return "superseded", choice.notes[0]
    reason = choices[0].others.get(copy.name, choices[0].problem)
    if all(choice.problem for choice in choices):
        return "ungradable", reason
    return (
        "ignored",
        reason
        if copy.code is None
        else "It is a module, which is run only if an ordinary test needs it.",
    )
