"""Says what became of each file of a student's attempts at a lesson."""

from collections.abc import Iterator
from typing import Literal

from autograder.inbox.copies import Copy
from autograder.inbox.decision import Choice, Decision
from autograder.inbox.dossier import Dossier
from autograder.inbox.listing import shown_path
from autograder.results import FileFate


def fates_of(student: str, dossier: Dossier, decision: Decision) -> Iterator[FileFate]:
    """A file in submitted/ is listed there, and any other under the path that it came as."""
    course, counting, whose = dossier.reader.course, decision.attempt, (student, dossier.lesson)
    submitted = f"{shown_path(dossier.folder, course)}/"
    for copy in sorted(counting.copies, key=lambda copy: copy.name):
        fate, reason = _within_attempt(copy, decision.choice)
        if not (origin := counting.receipt.origins.get(copy.name, submitted)).startswith(submitted):
            reason = f"{reason} It came as {origin}.".strip()
        yield FileFate(submitted + copy.name, fate, reason, *whose)
    yield from (FileFate(f.path, f.fate, f.reason, *whose) for f in counting.ignored)
    for attempt, reason in decision.passed_over.items():
        origins = attempt.receipt.origins or {copy.name: submitted for copy in attempt.copies}
        for name, origin in origins.items():
            kept = shown_path(attempt.folder / name, course)
            if origin.startswith(submitted):
                yield FileFate(kept, "superseded", reason, *whose)
            else:
                yield FileFate(origin, "superseded", f"{reason} It is kept as {kept}.", *whose)


def _within_attempt(
    copy: Copy, choice: Choice
) -> tuple[Literal["graded", "superseded", "ungradable", "ignored"], str]:
    if copy is choice.copy:
        return "graded", ""
    if copy.name in choice.rivals:
        return "superseded", choice.notes[0]
    return "ungradable" if choice.problem else "ignored", choice.others.get(
        copy.name, choice.problem
    )
