"""Takes in a delivery, and then gives each student's submissions and each file's fate."""

import shutil
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import datetime

from autograder.course import TIMESTAMP, Course
from autograder.errors import FitlineError
from autograder.inbox.copies import Reader
from autograder.inbox.decision import Decision, decide
from autograder.inbox.delivery import Delivery, Terms
from autograder.inbox.dossier import Dossier
from autograder.inbox.fates import fates_of
from autograder.inbox.intake import Intake
from autograder.inbox.roster import course_roster
from autograder.inbox.stamps import follow_timezone, stamp_in
from autograder.inbox.store import Store
from autograder.inbox.students import Register, Student
from autograder.notebooks.cells import Cell
from autograder.notebooks.master import Master
from autograder.results import FileFate


@dataclass(frozen=True)
class Submission:
    """The work that counts for one student in one lesson."""

    student_id: str
    lesson: str
    cells: tuple[Cell, ...]
    problem: str  # why it can't be graded
    worked: bool  # it is certainly this lesson, and not blank
    notes: tuple[str, ...]
    doubts: tuple[str, ...]
    name: str  # the student's, as an LMS gave it
    late: bool  # the LMS's own flag
    submitted_at: float | None  # in seconds since 1970
    local_time: str  # in ISO form, if that time is from an LMS's clock, which names no zone
    time_unreadable: bool


@dataclass(frozen=True)
class Inbox:
    students: Mapping[str, Student]  # by id: the roster's, and all who have handed something in
    _store: Store
    _unfiled: list[FileFate]
    _filed: list[FileFate] = field(default_factory=list)
    _origins: set[str] = field(default_factory=set)

    def submissions_of(self, student: str) -> Iterator[Submission]:
        """The student's folders in submitted/ don't change again once the first is given."""
        dossiers = dict(sorted(self._store.dossiers(student).items()))
        del self._store.opened[student]
        decisions = [_settled(dossier) for dossier in dossiers.values()]
        for dossier, decision in zip(dossiers.values(), decisions, strict=True):
            self._filed.extend(fates_of(student, dossier, decision))
            self._origins.update(*(a.receipt.origins.values() for a in dossier.attempts))
            yield _submission(student, dossier, decision)

    @property
    def fates(self) -> list[FileFate]:
        """Complete once every student's submissions have been taken."""
        # A nameless file that lies in submitted/ may since have been filed with --student.
        left = (f for f in self._unfiled if f.fate != "unassigned" or f.path not in self._origins)
        return [*left, *self._filed]


def receive(
    course: Course, masters: Mapping[str, Master], delivery: Delivery, terms: Terms
) -> Inbox:
    """File the delivery in the course. The caller holds the course's lock."""
    register = Register(course, course_roster(course))
    store = Store(course, Reader(course, masters, terms.notebook_mb), terms.zones)
    scratch = store.reader.scratch
    shutil.rmtree(scratch, ignore_errors=True)  # what a killed run left
    try:
        scratch.mkdir()
        follow_timezone(course, terms.zones)
        fates = list(Intake(store, register).take(delivery))
        for dossiers in store.opened.values():
            for dossier in dossiers.values():
                _settled(dossier)
    except OSError as error:
        raise FitlineError(f"Collecting stopped: {error}. It is safe to run it again.") from None
    finally:
        store.reader.discard_unpacked()
    return Inbox(register.students(), store, fates)


def _settled(dossier: Dossier) -> Decision:
    decision = decide(dossier.attempts)
    dossier.show(decision.attempt)
    return decision


def _submission(student: str, dossier: Dossier, decision: Decision) -> Submission:
    receipt, choice = decision.attempt.receipt, decision.choice
    at = stamp_in(dossier.folder, dossier.zone)  # where the instructor may have corrected it
    local = receipt.local_time and datetime.fromisoformat(receipt.local_time)
    untouched = local and at and local.replace(tzinfo=dossier.zone).timestamp() == at.timestamp()
    names = (a.receipt.name for a in (decision.attempt, *dossier.attempts) if not a.receipt.group)
    return Submission(
        student,
        dossier.lesson,
        cells=choice.copy.notebook.cells if choice.copy and choice.copy.notebook else (),
        problem=choice.problem,
        worked=choice.worked,
        notes=receipt.notes + choice.notes,
        doubts=tuple(dict.fromkeys(receipt.doubts + decision.doubts + choice.doubts)),
        name=next(filter(None, names), ""),
        late=receipt.late,
        submitted_at=at.timestamp() if at else None,
        local_time=receipt.local_time if untouched else "",
        time_unreadable=at is None and (dossier.folder / TIMESTAMP).exists(),
    )
