"""Gives each student the id that their work is filed under: never two students the same one."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from autograder.course import Course
from autograder.inbox.receipt import read_receipt
from autograder.inbox.roster import read_people, roster_path
from autograder.lms.ids import folded, safe_id, tagged, words
from autograder.lms.model import Lms, Upload


@dataclass(frozen=True)
class Filing:
    id: str
    notes: tuple[str, ...] = ()
    doubts: tuple[str, ...] = ()


class Register:
    """The ids that a course has so far, from its `submitted` folder and its roster."""

    def __init__(self, course: Course) -> None:
        self.course = course
        people = read_people(roster_path(course))[1] if roster_path(course).is_file() else []
        self.filed = {folder.name for folder in course.root.glob("submitted/*/")}
        # Not the filed ids too: then a download could be read differently the second time.
        self.known = {key for person in people for key in (person.student_id, *person.ids)}
        self.spelling = {folded(student): student for student in sorted(self.filed)}
        bearers = Counter(_name_key(person.name) for person in people)
        set_apart = filter(None, (re.fullmatch(r"(.+)-\d+", student) for student in self.filed))
        self.namesakes = {_name_key(match[1]) for match in set_apart}
        self.namesakes |= {name for name, count in bearers.items() if count > 1}

    def identify(
        self, uploads: Sequence[Upload], lms: Lms | None, lessons: Sequence[str]
    ) -> dict[str, Filing]:
        """The students of one download, which is for `lessons`, by their ids in it."""
        names = {upload.user: upload.name for upload in uploads}
        if lms and lms.user_per_assignment:
            bearers = Counter(map(_name_key, names.values()))
            shared = self.namesakes | {name for name, count in bearers.items() if count > 1}
            students = {
                user: self._by_name(user, name, lms, lessons, _name_key(name) in shared)
                for user, name in names.items()
            }
            self.namesakes = shared
        else:
            students = self._by_id(list(names))
        for student in students.values():
            self.filed.add(student.id)
            self.spelling.setdefault(folded(student.id), student.id)
        return students

    def _by_id(self, users: Sequence[str]) -> dict[str, Filing]:
        """Ids that differ only in case or in how accents are encoded stay apart, with a doubt."""
        alike = defaultdict(list)
        # The spelling that is already filed keeps its id. Failing that, the plainest does.
        for user in sorted(
            users, key=lambda u: (u not in self.filed, u != folded(u), u != safe_id(u), u)
        ):
            alike[folded(user)].append(user)
        students = {}
        for first, *rest in alike.values():
            ids = {user: user if user in self.filed else tagged(user) for user in rest}
            ids[first] = first if first in self.filed else safe_id(first)
            holder = self.spelling.get(folded(ids[first]), ids[first])
            if ids[first] not in self.filed and holder != ids[first]:
                ids[first] = tagged(first)
            for user, student in ids.items():
                twins = ", ".join(sorted({holder, *ids.values()} - {student}))
                doubt = f"This may be the same student as {twins}: their ids are nearly the same."
                students[user] = Filing(student, doubts=(doubt,) if twins else ())
        return students

    def _by_name(
        self, user: str, name: str, lms: Lms, lessons: Sequence[str], shared: bool
    ) -> Filing:
        """The name links a student's lessons, unless anything shows that two people have it."""
        apart = safe_id(f"{name or 'Participant'}-{user}")
        why = "shares a name with another" if name else "is marked blind"
        note = f"This student {why}, so their lessons can't be linked: {lms.name}'s ids change."
        if not name or apart in self.filed:
            return Filing(apart, notes=(note,))
        plain = safe_id(name)
        holder = self.spelling.get(folded(plain), plain)
        filed = self.course.lessons if holder in self.filed else []
        receipts = {lesson: read_receipt(self.course.submitted(holder, lesson)) for lesson in filed}
        own = {lesson: r for lesson, r in receipts.items() if r.lms == lms.name}
        if any(receipt.user == user for receipt in own.values()):
            return Filing(holder)
        if shared:
            return Filing(apart, notes=(note,))
        if holder != plain or any(x in lessons and not r.stray for x, r in own.items()):
            doubt = f"This may be the same student as {holder}, who has another id in {lms.name}."
            return Filing(apart, doubts=(doubt,))
        return Filing(plain)


def _name_key(name: str) -> str:
    return " ".join(words(name))
