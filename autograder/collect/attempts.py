"""Splits what a student handed in into one attempt for each lesson, and sets the rest aside."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from autograder.collect.contents import Content
from autograder.collect.handins import File, Handin
from autograder.collect.names import is_document, is_notebook, lesson_named
from autograder.results import FileFate

MAX_UNREADABLE = 5  # enough to show what was handed in instead of a notebook


@dataclass(frozen=True)
class Attempt:
    handin: Handin
    lesson: str
    files: Sequence[File]
    worked: bool
    stray: bool  # it was handed in for another lesson
    doubts: tuple[str, ...] = ()


def set_lessons(contents: Sequence[Sequence[Content]]) -> list[str]:
    """The lessons that a download is for, the commonest first: those that many handed in."""
    counts = Counter(x for c in contents for x in {f.lesson for f in c if f.lesson and f.worked})
    counts = counts or Counter(file.lesson for c in contents for file in c if file.lesson)
    most = max(counts.values(), default=0)
    return [lesson for lesson, count in counts.most_common() if count * 2 >= most]


def split(
    handin: Handin,
    contents: Sequence[Content],
    student: str,
    lessons: Collection[str],
    expected: Sequence[str],
    from_lms: bool,
) -> tuple[list[Attempt], list[FileFate]]:
    """`expected` are the lessons that the rest of the download is about."""
    meant = expected if from_lms else [handin.folder_lesson] if handin.folder_lesson else lessons
    chosen: dict[str, list[File]] = defaultdict(list)
    worked = {content.lesson for content in contents if content.worked}
    others, fates = [], []

    def set_aside(file: File, reason: str, lesson: str | None = None) -> None:
        fates.append(FileFate(file.entry.path, "ignored", reason, student, lesson or ""))

    for file, content in zip(handin.files, contents, strict=True):
        if not content.lesson:
            others.append(file)
        elif worked and content.lesson not in worked and content.lesson not in meant:
            set_aside(file, "It is a blank copy of another lesson.", content.lesson)
        else:
            chosen[content.lesson].append(file)
    readable = list(chosen)
    usual = handin.folder_lesson or next(
        iter([x for x in readable if x in meant] or expected), None
    )
    doubts = defaultdict(list)
    unreadable: Counter[str] = Counter()
    for file in sorted(others, key=_promise, reverse=True):
        named = lesson_named(file.path, lessons)
        # What a student calls a file counts for less than the assignment that it was handed in for.
        lesson = named if named and (named in meant or readable or not meant) else usual or named
        lesson = lesson or lesson_named((*file.entry.source.parts[-2:], *file.entry.parts), lessons)
        if lesson is None:
            reason = "It is no notebook of this course, and nothing tells which lesson it is for."
            fates.append(FileFate(file.entry.path, "unassigned", reason, student))
        elif _belongs(
            file, lesson in meant and lesson not in readable, readable, unreadable[lesson]
        ):
            chosen[lesson].append(file)
            unreadable[lesson] += 1
        else:
            set_aside(
                file,
                "It is the LMS's receipt." if file.upload.by_lms else "It is not a notebook.",
                lesson,
            )
            if lesson in readable and lesson not in worked and is_document(file.path[-1]):
                doubts[lesson].append(f"The notebook is blank. The work may be in {file.path[-1]}.")
    return [
        Attempt(handin, x, files, x in worked, bool(meant) and x not in meant, tuple(doubts[x][:1]))
        for x, files in chosen.items()
    ], fates


def _promise(file: File) -> tuple[bool, bool, bool]:
    name = file.path[-1]
    return is_notebook(name), is_document(name), not file.upload.by_lms


def _belongs(file: File, awaited: bool, readable: Sequence[str], placed: int) -> bool:
    """Whether a file that can't be graded is placed, so that the grader reports it."""
    if is_notebook(file.path[-1]):
        return placed < MAX_UNREADABLE
    return not placed and (not readable or (awaited and is_document(file.path[-1])))
