"""Tells whose each file is in plain folders, where only the names and the nesting can say."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass

from autograder.inbox.entries import Entry
from autograder.inbox.names import (
    Lessons,
    is_common,
    is_notebook,
    may_hold_work,
    stem,
    student_named,
)
from autograder.lms.ids import lesson_named


@dataclass(frozen=True)
class Claim:
    """Files that are one student's, or nobody's when `student` is empty."""

    student: str
    entries: Sequence[Entry]
    depth: int  # how many of their parts lead to the student's own folder
    doubt: str = ""


@dataclass(frozen=True)
class RosterLayout:
    """With a roster, a file is the student's whom the outermost part of its path names."""

    lessons: Lessons
    find: Callable[[str], str]  # the student who goes by a name, or ""

    def claims(self, entries: Sequence[Entry], above: Sequence[str]) -> Iterator[Claim]:
        """`above` is the source's own path, for when the source is one student's own."""
        claims = list(self._descend(entries, 0))
        owner = self.who(_own_folder(above, self.lessons))
        if owner and {claim.student for claim in claims} <= {"", owner}:
            return iter([Claim(owner, entries, 0)])
        return iter(claims)

    def _descend(self, entries: Sequence[Entry], depth: int) -> Iterator[Claim]:
        if course := list(_as_course(entries, depth, self.find)):
            yield from course
            return
        files, folders = _children(entries, depth)
        for name, inside in folders.items():
            within = list(self._descend(inside, depth + 1))
            if student := self.who(name):
                others = {claim.student for claim in within} - {"", student}
                yield Claim(student, inside, depth + 1, _shared_by(others, least=1))
            else:
                yield from within
        for student, own in _by_name(files, self.who).items():
            yield Claim(student, own, depth)

    def who(self, name: str) -> str:
        rest = student_named(name, self.lessons)
        spellings = [name, stem(name), rest]
        for mark in re.finditer("[ _-]+", rest):  # "<id>_final" and "hw4-<id>"
            before, after = rest[: mark.start()], rest[mark.end() :]
            if is_common(after) != is_common(before):
                spellings.append(before if is_common(after) else after)
        return next(filter(None, map(self.find, filter(None, spellings))), "")


@dataclass(frozen=True)
class GuessedLayout:
    """With no roster, any name that is neither a lesson's nor a common word may be a student's."""

    lessons: Lessons

    def claims(self, entries: Sequence[Entry], above: Sequence[str]) -> Iterator[Claim]:
        return self._descend(entries, 0, self.who(_own_folder(above, self.lessons)))

    def _descend(self, entries: Sequence[Entry], depth: int, owner: str) -> Iterator[Claim]:
        """A folder that holds students, or wraps one that does. `owner` is the last name above."""
        if course := list(_as_course(entries, depth, str)):
            yield from course
            return
        files, folders = _children(entries, depth)
        alone = len(folders) == 1 and not any(is_notebook(entry.parts[-1]) for entry in files)
        for name, inside in folders.items():
            who, wraps = self.who(name), alone or lesson_named([name], self.lessons)
            if not (who or wraps or names_within(inside, depth + 1, self.lessons)):
                who = stem(name)  # "hw12" says nothing in most classes, and is a login in some
            if who and self._is_one_students(inside, depth + 1, alone):
                direct = names_within(_children(inside, depth + 1)[0], depth + 1, self.lessons)
                others = {other for other, _ in direct if who not in other}
                yield Claim(who, inside, depth + 1, _shared_by(others, least=2))
            else:
                yield from self._descend(inside, depth + 1, who or (owner if wraps else ""))
        yield from self._loose(files, depth, "" if any(map(self.who, folders)) else owner)

    def _is_one_students(self, inside: Sequence[Entry], depth: int, alone: bool) -> bool:
        """A lone folder is taken for a wrapper if it can be, unless a notebook is its own."""
        named = names_within(inside, depth, self.lessons)
        folders = sum(is_folder for _, is_folder in named)
        files = (entry.parts[-1] for entry in _children(inside, depth)[0])
        has_own = any(is_notebook(name) and not self.who(name) for name in files)
        if alone and not (has_own and folders):
            return len(named) < 2 and not folders
        return folders < 2

    def _loose(self, files: Sequence[Entry], depth: int, owner: str) -> Iterator[Claim]:
        """Files side by side: each names its student, or else they are the folder's owner's."""
        by_student = _by_name(files, self.who)
        nameless = by_student.pop("", [])
        for who, own in by_student.items():
            names = sorted({stem(e.parts[-1]) for e in own if "(" in e.parts[-1]})
            copies = f"{names[0]} may be another student of the same name." if names else ""
            yield Claim(who, own, depth, copies if len(own) > 1 else "")
        yield Claim("" if by_student else owner, nameless, depth)

    def who(self, name: str) -> str:
        return student_named(name, self.lessons)


Layout = RosterLayout | GuessedLayout


def _as_course(entries: Sequence[Entry], depth: int, who: Callable[[str], str]) -> Iterator[Claim]:
    """Nothing, unless the folder is an nbgrader course, where only `submitted` is students'."""
    files, folders = _children(entries, depth)
    if any(len(entry.parts) > depth + 3 for entry in folders.get("submitted", ())):
        loose, students = _children(folders.pop("submitted"), depth + 1)
        yield from (Claim(who(name), inside, depth + 2) for name, inside in students.items())
        yield from (Claim("", inside, depth) for inside in (loose, files, *folders.values()))


def names_within(entries: Sequence[Entry], depth: int, lessons: Lessons) -> set[tuple[str, bool]]:
    """Names on the way to notebooks that could be students', and whether each is a folder's.

    Only one lesson's files count, as one student may well name each lesson's differently.
    """
    folders, files = set(), defaultdict(set)
    for entry in entries:
        if is_notebook(entry.parts[-1]):
            *above, file = entry.parts[depth:]
            if name := next(filter(None, (student_named(part, lessons) for part in above)), ""):
                folders.add((name, True))
            elif name := student_named(file, lessons):
                files[lesson_named(above, lessons)].add((name, False))
    return folders | max(files.values(), key=len, default=set())


def _own_folder(above: Sequence[str], lessons: Lessons) -> str:
    *parents, source = above
    only_a_lesson = lesson_named([source], lessons) and not student_named(source, lessons)
    return parents[-1] if parents and only_a_lesson else source


def _shared_by(others: Collection[str], least: int) -> str:
    names = ", ".join(sorted(others)[:5])
    return f"This folder may hold several students' work: {names}." if len(others) >= least else ""


def _by_name(files: Iterable[Entry], who: Callable[[str], str]) -> dict[str, list[Entry]]:
    by_student = defaultdict(list)
    for entry in files:
        by_student[who(entry.parts[-1]) if may_hold_work(entry.parts[-1]) else ""].append(entry)
    return by_student


def _children(entries: Sequence[Entry], depth: int) -> tuple[list[Entry], dict[str, list[Entry]]]:
    files, folders = [], defaultdict(list)
    for entry in entries:
        if len(entry.parts) == depth + 1:
            files.append(entry)
        else:
            folders[entry.parts[depth]].append(entry)
    return files, folders
