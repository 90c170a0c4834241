"""Tells which person in a gradebook or a roster each collected student is."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass

from autograder.course import Course
from autograder.inbox.receipt import Receipt, read_receipt
from autograder.inbox.roster import read_people, roster_path
from autograder.lms.ids import folded, safe_id, words
from autograder.lms.model import Lms, Person
from autograder.lms.systems import systems


@dataclass(frozen=True)
class Match:
    person: Person
    by_name: bool = False


def match(
    students: Mapping[str, Receipt], people: Collection[Person], lms: Lms | None, strict: bool
) -> dict[str, Match]:
    """Pairs by the best evidence first, and only where it points at one person and one student.

    With `strict`, a student whose LMS id should be in the file is matched by nothing else.
    """
    matches: dict[str, Match] = {}
    own = {s for s, r in students.items() if lms and lms.user_in_sheet and r.lms == lms.name}
    others = [student for student in students if not (strict and student in own)]

    def pair(
        among: Iterable[str],
        student_keys: Callable[[str], Iterable[str]],
        person_keys: Callable[[Person], Iterable[str]],
        by_name: bool = False,
    ) -> None:
        index = defaultdict(set)
        for person in people:
            for key in filter(None, person_keys(person)):
                index[key].add(person)
        claims = defaultdict(list)
        for student in set(among) - matches.keys():
            candidates = {person for key in student_keys(student) for person in index.get(key, ())}
            if len(candidates) == 1:
                claims[candidates.pop()].append(student)
        taken = {found.person for found in matches.values()}
        for person, (student, *rivals) in claims.items():
            if not rivals and person not in taken and not _differ(students[student], person):
                matches[student] = Match(person, by_name)

    pair(own, lambda s: [students[s].user], lambda p: [p.user])
    pair(
        own,
        lambda s: map(_loose, [students[s].user, *students[s].aliases]),
        lambda p: [_loose(p.user)],
    )
    pair(others, lambda s: [s], lambda p: map(safe_id, (p.student_id, *p.ids)))
    pair(others, lambda s: map(_loose, [s, *students[s].aliases]), _loose_ids)
    pair(others, lambda s: _spellings(students[s].name or s), lambda p: _spellings(p.name), True)
    return matches


def _differ(receipt: Receipt, person: Person) -> bool:
    """An id that is in no gradebook can equal another kind of id by chance. The names then tell."""
    lms = systems().get(receipt.lms)
    if not lms or lms.user_in_sheet or not receipt.name or not person.name:
        return False
    return not _spellings(receipt.name) & _spellings(person.name)


def _loose(identifier: str) -> str:
    """Spreadsheets drop leading zeros, and logins are the same in any case."""
    return identifier.lstrip("0") if identifier.isdigit() else folded(identifier)


def _loose_ids(person: Person) -> set[str]:
    return {_loose(part) for full in person.ids for part in (full, full.partition("@")[0])}


def _spellings(name: str) -> set[str]:
    """The name with the family name first or last, run together as Canvas writes it."""
    parts = words(name)
    return {"".join(parts[start:] + parts[:start]) for start in range(len(parts))}


@dataclass(frozen=True)
class Student:
    name: str = ""  # as the roster has it
    other_ids: tuple[str, ...] = ()  # logins, registry numbers and e-mail addresses
    on_roster: bool = False


def class_list(course: Course) -> dict[str, Student]:
    """The roster's students and all who have handed something in, by the id of their work."""
    filed = {folder.name: Student() for folder in course.root.glob("submitted/[!.]*/")}
    if not roster_path(course).is_file():
        return dict(sorted(filed.items()))
    lms, people = read_people(roster_path(course))
    users = {person.user for person in people}
    students: dict[str, Receipt] = {}
    for lesson in course.lessons:
        for folder in course.root.glob(f"submitted/*/{lesson}/"):
            known = students.get(folder.parent.name)
            # Only one of a Moodle student's ids is in the worksheet that serves as the roster.
            if known is None or not known.lms or (lms and known.user not in users):
                students[folder.parent.name] = read_receipt(folder)
    matches = match(students, people, lms, strict=bool(lms and not lms.user_per_assignment))
    filed_as = {found.person: student for student, found in matches.items()}
    for person in people:
        student = filed_as.get(person) or safe_id(person.student_id)
        others = tuple(key for key in (person.student_id, *person.ids) if key != student)
        filed[student] = Student(person.name, tuple(dict.fromkeys(others)), on_roster=True)
    return dict(sorted(filed.items()))
