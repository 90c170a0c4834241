"""Splits what a student handed in into one attempt for each lesson, and sets the rest aside."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from autograder.inbox.contents import Content
from autograder.inbox.handins import File, Handin
from autograder.inbox.names import is_document, is_notebook
from autograder.lms.ids import lesson_named
from autograder.results import FileFate

MAX_COPIES = 50
MAX_UNREADABLE = 5  # enough to show what was handed in instead of a notebook


@dataclass(frozen=True)
class Attempt:
    handin: Handin
    lesson: str
    files: Sequence[File]
    worked: bool
    stray: bool  # it was handed in for another lesson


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
    own = [handin.folder_lesson] if handin.folder_lesson else lessons
    meant = (expected or lessons) if from_lms else own  # what these files were handed in for
    worked = {content.lesson for content in contents if content.worked}
    chosen: dict[str, list[File]] = defaultdict(list)
    others, fates = [], []
    pairs = zip(handin.files, contents, strict=True)
    for file, content in sorted(pairs, key=lambda pair: not pair[1].worked):
        if not content.lesson:
            others.append(file)
        elif worked and content.lesson not in worked and content.lesson not in meant:
            reason = "It is a blank copy of another lesson."
            fates.append(FileFate(file.entry.path, "ignored", reason, student, content.lesson))
        elif len(chosen[content.lesson]) == MAX_COPIES:
            reason = f"It is past the limit of {MAX_COPIES} copies of one lesson."
            fates.append(FileFate(file.entry.path, "ignored", reason, student, content.lesson))
        else:
            chosen[content.lesson].append(file)
    readable = list(chosen)
    likely = [handin.folder_lesson, *(x for x in readable if x in meant), *expected]
    placed: Counter[str] = Counter()
    for file in sorted(others, key=_promise, reverse=True):
        named = lesson_named(file.path, lessons)
        # What a student calls a file counts for less than the assignment that it was handed in for.
        trusted = named if named in meant or readable else None
        around = lesson_named((*file.entry.source.parts[-2:], *file.entry.parts), lessons)
        lesson = next(filter(None, (trusted, *likely, around)), None)
        if lesson is None:
            reason = "It is no notebook of this course, and nothing tells which lesson it is for."
            fates.append(FileFate(file.entry.path, "unassigned", reason, student))
        elif _belongs(file, placed[lesson], lesson in meant and lesson not in worked, bool(chosen)):
            chosen[lesson].append(file)
            placed[lesson] += 1
        else:
            reason = "It is the LMS's receipt." if file.upload.by_lms else "It is not a notebook."
            fates.append(FileFate(file.entry.path, "ignored", reason, student, lesson))
    attempts = [
        Attempt(handin, x, files, x in worked, x not in meant) for x, files in chosen.items()
    ]
    return attempts, fates


def _promise(file: File) -> tuple[bool, bool, bool]:
    name = file.path[-1]
    return is_notebook(name), is_document(name), not file.upload.by_lms


def _belongs(file: File, placed: int, awaited: bool, has_other: bool) -> bool:
    """A file that can't be graded is placed if it may hold the work, so that it is reported."""
    if is_notebook(file.path[-1]):
        return placed < MAX_UNREADABLE
    return not has_other or (awaited and not placed and is_document(file.path[-1]))
