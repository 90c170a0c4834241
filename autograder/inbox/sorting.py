"""Tells which lesson files were handed in for, and splits them into one bundle for each lesson."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from autograder.inbox.copies import Copy
from autograder.inbox.handins import Download, File, Handin
from autograder.inbox.names import may_hold_work
from autograder.lms.ids import lesson_named

MAX_COPIES = 50  # of one lesson in one attempt
_MAX_OTHERS = 20  # files that are kept beside them

ReadFile = tuple[File, Copy]


@dataclass(frozen=True)
class Purpose:
    """What a download is for."""

    lessons: Sequence[str] = ()  # those that many handed in, the likeliest first
    assignment: bool = False  # all was handed in for one lesson, as to an LMS
    sure: bool = False  # and that is the first of `lessons`


@dataclass(frozen=True)
class Bundle:
    """The part of a hand-in that becomes an attempt at one lesson."""

    lesson: str
    items: Sequence[ReadFile]
    stray: bool  # it was handed in for another lesson
    unsure: bool  # it may have been


@dataclass(frozen=True)
class Sorted:
    bundles: list[Bundle]
    ignored: list[tuple[File, str]]  # each with the reason
    unassigned: list[ReadFile]


def purpose_of(
    download: Download, copies: Sequence[Sequence[Copy]], lessons: Sequence[str]
) -> Purpose:
    """Each student has a vote, and so has the title.

    To an LMS, students often hand in all their lessons so far, so there only the last one counts.
    """
    titles = {handin.upload.title for handin in download.handins}
    named = lesson_named([download.title, *(titles if len(titles) == 1 else ())], lessons)
    seen = set()
    for handin, own in zip(download.handins, copies, strict=True):
        found = [likeness for copy in own if (likeness := copy.recognised(named))]
        found.sort(key=lambda likeness: (bool(likeness.answers), lessons.index(likeness.lesson)))
        voting = found[-1:] if download.lms else found
        seen |= {(handin.upload.user, x.lesson, bool(x.answers)) for x in voting}
    votes = Counter(x for _, x, worked in seen if worked) or Counter(x for _, x, _ in seen)
    if named:
        votes[named] += 1
    most = max(votes.values(), default=0)
    many = [x for x in reversed(lessons) if votes[x] * 2 > most]
    many.sort(key=lambda x: (votes[x], x == named), reverse=True)
    titled = many[:1] == [named]
    alone = list(votes.values()).count(most) == 1
    return Purpose(many, assignment=titled or bool(download.lms), sure=titled or alone)


def sort(
    handin: Handin, copies: Sequence[Copy], purpose: Purpose, lessons: Collection[str]
) -> Sorted:
    hint = handin.lesson or next(iter(purpose.lessons), None)
    recognised = [found for copy in copies if (found := copy.recognised(hint))]
    worked = [found.lesson for found in recognised if found.answers]
    home = handin.lesson or _assignment(purpose, worked)  # what it was handed in for, if known
    beside = next(iter([*worked, *(found.lesson for found in recognised)]), None)
    usual = purpose.lessons[0] if purpose.lessons and not handin.leftovers else None
    result, misnamed, blanks = Sorted([], [], []), set(), []
    items: dict[str, list[ReadFile]] = defaultdict(list)
    for file, copy in zip(handin.files, copies, strict=True):
        promising = bool(copy.notebook) or may_hold_work(file.name)
        named = lesson_named([file.name], lessons) if promising else None
        meant = home or named or beside or (usual if promising else None)
        found = copy.likeness(meant)
        lesson = found.lesson if found else meant
        if file.by_lms and len(handin.files) > 1:
            result.ignored.append((file, "It is the LMS's receipt."))
        elif lesson is None and promising:
            result.unassigned.append((file, copy))
        elif lesson is None:
            result.ignored.append((file, "It is not a notebook."))
        elif found and not found.answers and lesson not in (home, *worked) and (home or worked):
            blanks.append((file, copy))
        else:
            items[lesson].append((file, copy))
            if named and named != lesson:
                misnamed.add(lesson)
    if home and not any(copy.passes_for_notebook for _, copy in items[home]):
        # The student is then told what they handed in instead, rather than being called missing.
        items[home] += [*blanks, *(item for x in items if x != home for item in items[x])]
    else:
        result.ignored.extend((file, "It is a blank copy of another lesson.") for file, _ in blanks)
    for lesson, own in items.items():
        common = lesson in purpose.lessons
        if home:
            unsure = lesson != home and common and not handin.lesson
        else:
            unsure = lesson in worked and (purpose.assignment or lesson in misnamed or not common)
        stray = home not in (None, lesson) and not unsure
        kept, left = _within_limits(own, lesson)
        result.bundles.append(Bundle(lesson, kept, stray, unsure))
        result.ignored.extend((file, "Too many files came with it.") for file, _ in left)
    return result


def _assignment(purpose: Purpose, worked: Collection[str]) -> str | None:
    """The lesson that a hand-in was for, unless it is one of many that say otherwise."""
    if not (purpose.assignment and purpose.sure):
        return None
    first, *rivals = purpose.lessons
    return first if first in worked or not any(x in worked for x in rivals) else None


def _within_limits(items: Sequence[ReadFile], lesson: str) -> tuple[list[ReadFile], list[ReadFile]]:
    """One copy too many is kept, to show that there were too many."""
    copies: list[ReadFile] = []
    others: list[ReadFile] = []
    for item in items:
        found = item[1].likeness(lesson)
        (copies if found and found.lesson == lesson else others).append(item)
    others.sort(key=lambda item: (not item[1].passes_for_notebook, not may_hold_work(item[0].name)))
    most = MAX_COPIES + 1
    return copies[:most] + others[:_MAX_OTHERS], copies[most:] + others[_MAX_OTHERS:]
