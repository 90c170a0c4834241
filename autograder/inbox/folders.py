"""Tells whose each file is in plain folders, where only the names and the nesting can say."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from autograder.inbox.entries import Entry
from autograder.inbox.names import (
    is_common,
    is_document,
    is_notebook,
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
class Layout:
    lessons: Collection[str]
    known: Collection[str]  # ids on the roster, which settle unclear cases

    def claims(self, entries: Sequence[Entry], above: Sequence[str]) -> Iterator[Claim]:
        """`above` names the source and its folder, for when the source is one student's own."""
        *parents, source = above
        in_lesson = parents and lesson_named([source], self.lessons) and not self._who(source)
        owner = self._who(parents[-1] if in_lesson else source)
        others = {name for name, _ in self.names_within(entries, 0)} - {owner}
        if (
            owner in self.known
            and len(others) < 2
            and not any(map(self.known.__contains__, others))
        ):
            return iter([Claim(owner, entries, 0)])
        return self._descend(entries, 0, owner)

    def _descend(self, entries: Sequence[Entry], depth: int, owner: str) -> Iterator[Claim]:
        """A folder that holds students, or wraps one that does. `owner` is the last name above."""
        files, folders = _children(entries, depth)
        if any(len(entry.parts) > depth + 3 for entry in folders.get("submitted", ())):
            yield from self._course(entries, depth)
            return
        alone = len(folders) == 1 and not any(is_notebook(entry.parts[-1]) for entry in files)
        for name, inside in folders.items():
            who, wraps = self._who(name), alone or lesson_named([name], self.lessons)
            if not (who or wraps or self.names_within(inside, depth + 1)):
                who = stem(name)  # "hw12" says nothing in most classes, and is a login in some
            if who and self._is_student(who, inside, depth + 1, alone):
                yield Claim(who, inside, depth + 1, self._doubt(who, inside, depth + 1))
            else:
                yield from self._descend(inside, depth + 1, who or (owner if wraps else ""))
        yield from self._loose(files, depth, "" if any(map(self._who, folders)) else owner)

    def _course(self, entries: Sequence[Entry], depth: int) -> Iterator[Claim]:
        """An nbgrader course, of which only `submitted` is students' work."""
        files, folders = _children(entries, depth)
        loose, students = _children(folders.pop("submitted"), depth + 1)
        yield from (Claim(name, inside, depth + 2) for name, inside in students.items())
        yield from self._loose(loose, depth + 1, "")
        yield from (Claim("", inside, depth) for inside in (files, *folders.values()))

    def _loose(self, files: Sequence[Entry], depth: int, owner: str) -> Iterator[Claim]:
        """Files side by side: each names its student, or else they are the folder's owner's."""
        by_student = defaultdict(list)
        for entry in files:
            name = entry.parts[-1]
            handed_in = is_notebook(name) or is_document(name) or name.endswith((".py", ".json"))
            by_student[self._who(name) if handed_in else ""].append(entry)
        nameless = by_student.pop("", [])
        for who, own in by_student.items():
            names = sorted({stem(e.parts[-1]) for e in own if "(" in e.parts[-1]})
            copies = f"{names[0]} may be another student of the same name." if names else ""
            yield Claim(who, own, depth, copies if len(own) > 1 else "")
        if owner and not by_student:
            yield Claim(owner, nameless, depth)
            return
        for entry in nameless:
            # Two files with no student's name could be anyone's, so each stands alone.
            name = entry.parts[-1]
            yield Claim(stem(name) if is_notebook(name) else "", [entry], depth)

    def _is_student(self, who: str, inside: Sequence[Entry], depth: int, alone: bool) -> bool:
        if who in self.known:
            return True
        named = self.names_within(inside, depth)
        if any(name in self.known for name, _ in named):
            return False
        if alone:  # a wrapper, unless all that is in it could be one student's
            return len(named) < 2 and not any(is_folder for _, is_folder in named)
        return sum(is_folder for _, is_folder in named) < 2

    def _doubt(self, who: str, inside: Sequence[Entry], depth: int) -> str:
        direct = [entry for entry in inside if len(entry.parts) == depth + 1]
        names = sorted(name for name, _ in self.names_within(direct, depth) if who not in name)
        if len(names) < 2 or who in self.known:
            return ""
        return f"This folder may hold several students' work: {', '.join(names[:5])}."

    def names_within(self, entries: Sequence[Entry], depth: int) -> set[tuple[str, bool]]:
        """Names on the way to notebooks that could be students', and whether each is a folder's.

        Only one lesson's files count, as one student may well name each lesson's differently.
        """
        folders, files = set(), defaultdict(set)
        for entry in entries:
            if is_notebook(entry.parts[-1]):
                *above, file = entry.parts[depth:]
                if name := next(filter(None, map(self._who, above)), ""):
                    folders.add((name, True))
                elif name := self._who(file):
                    files[lesson_named(above, self.lessons)].add((name, False))
        return folders | max(files.values(), key=len, default=set())

    def _who(self, name: str) -> str:
        """The student that a name stands for, or ""."""
        if known := next((whole for whole in (name, stem(name)) if whole in self.known), ""):
            return known
        who = student_named(name, self.lessons)
        for mark in re.finditer("[ _-]", who):  # "<known id>_final"
            if who[: mark.start()] in self.known and is_common(who[mark.end() :]):
                return who[: mark.start()]
        return who


def _children(entries: Sequence[Entry], depth: int) -> tuple[list[Entry], dict[str, list[Entry]]]:
    files, folders = [], defaultdict(list)
    for entry in entries:
        if len(entry.parts) == depth + 1:
            files.append(entry)
        else:
            folders[entry.parts[depth]].append(entry)
    return files, folders
