"""Tidies the course's own submitted/ folder, where work may be put by hand. It only ever adds."""

from collections import defaultdict
from collections.abc import Iterable

from autograder.inbox.contents import checksum
from autograder.inbox.entries import Entry
from autograder.inbox.folders import Claim
from autograder.inbox.names import free_name
from autograder.inbox.store import Store, copy
from autograder.results import FileFate


def tidy(entries: Iterable[Entry], store: Store) -> tuple[list[Claim], list[Entry], list[FileFate]]:
    """Returns students' files outside a lesson's folder, files outside any student's, and fates."""
    course = store.course
    assignments = {folder.name for folder in course.root.glob("source/*/")}
    misplaced = defaultdict(list)
    loose, fates = [], []
    for entry in entries:
        student, *below = entry.parts
        if not below or student.lower().endswith(".zip"):
            loose.append(entry)
        elif len(below) == 1 or below[0] not in {*assignments, *course.lessons}:
            misplaced[student].append(entry)
        elif below[0] in course.lessons and any(p.lower().endswith(".zip") for p in below[:-1]):
            fates += _bring_up(entry, store)
    return [Claim(student, own, 1) for student, own in misplaced.items()], loose, fates


def _bring_up(entry: Entry, store: Store) -> list[FileFate]:
    """The grader doesn't look into zips, so a notebook in one is put beside it."""
    student, lesson, *_, name = entry.parts
    if not store.reader.content(entry).lesson:
        return [FileFate(entry.path, "ignored", "It is not a notebook.", student, lesson)]
    folder = store.course.submitted(student, lesson)
    # The checksum in the name shows a later run that this very file was brought up already.
    target = folder / free_name(f"{name.partition('.')[0][:40]}-{checksum(entry):08x}.ipynb", ())
    if not target.exists():
        copy(entry, store.scratch / target.name)
        (store.scratch / target.name).rename(target)
    return []
