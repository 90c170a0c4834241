"""Groups a source's files into downloads, and those into what each student handed in at once."""

import os.path
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from autograder.course import STAMPS
from autograder.inbox.entries import DAMAGE, Entry
from autograder.inbox.folders import Claim, Layout, RosterLayout, names_within
from autograder.inbox.names import is_notebook, may_hold_work
from autograder.lms.ids import lesson_named
from autograder.lms.model import Lms, Upload
from autograder.lms.systems import systems
from autograder.results import FileFate

_REMEDY = "To grade it, give it to `fitline grade` with --student ID."


@dataclass(frozen=True)
class File:
    entry: Entry
    name: str  # the student's own for it
    by_lms: bool = False  # the LMS wrote it, not the student


@dataclass(frozen=True)
class Handin:
    """The files that one student handed in together."""

    upload: Upload
    files: Sequence[File]
    lesson: str | None = None  # the lesson whose folder they are in
    stamps: Mapping[str, bytes] = field(default_factory=dict)  # nbgrader's files, by name
    doubts: tuple[str, ...] = ()
    leftovers: bool = False  # they lie outside the student's folders for lessons


@dataclass(frozen=True)
class Download:
    """One assignment's files from an LMS, or everything in a source that came from none."""

    lms: Lms | None
    handins: list[Handin] = field(default_factory=list)
    fates: list[FileFate] = field(default_factory=list)  # of the files that are nobody's
    title: str = ""  # of the zip, the folder or the assignment, which may name a lesson


def downloads(source: Path, entries: Sequence[Entry], layout: Layout) -> Iterator[Download]:
    above = Path(os.path.abspath(source)).parts  # noqa: PTH100  (a link's own name counts)
    plain: list[Entry] = []
    yield from _from_systems(entries, 0, above[-1], layout, plain, alone=True)
    if plain:
        yield plain_download(layout.claims(plain, above), layout, above[-1])


def plain_download(claims: Iterable[Claim], layout: Layout, title: str = "") -> Download:
    download = Download(None, title=title)
    for claim in claims:
        if not claim.student:
            download.fates.extend(_nobodys(entry, layout) for entry in claim.entries)
            continue
        by_folder = defaultdict(list)
        for entry in claim.entries:
            by_folder[lesson_named(_folders_of(entry, claim.depth), layout.lessons)].append(entry)
        for lesson, inside in by_folder.items():
            handin = plain_handin(replace(claim, entries=inside), lesson)
            if handin.files:
                download.handins.append(replace(handin, leftovers=len(by_folder) > 1))
            else:
                reason = "No work is beside it."
                download.fates.extend(FileFate(e.path, "ignored", reason) for e in inside)
    return download


def plain_handin(claim: Claim, lesson: str | None) -> Handin:
    files, stamps = [], {}
    for entry in sorted(claim.entries, key=lambda entry: len(entry.parts)):
        if _is_stamp(entry, claim.depth) and entry.parts[-1] not in stamps:
            stamps[entry.parts[-1]] = _start_of(entry)
        else:
            files.append(File(entry, entry.name.rpartition("/")[2]))
    doubts = (claim.doubt,) if claim.doubt else ()
    return Handin(Upload(claim.student), files, lesson, stamps, doubts)


def _folders_of(entry: Entry, depth: int) -> Sequence[str]:
    """Those in a student's own zip say what a notebook is, but not what it was handed in for."""
    above = entry.parts[:-1]
    zips = (i for i, name in enumerate(above) if i >= depth - 1 and name.lower().endswith(".zip"))
    return above[: next(zips, None)]


def _is_stamp(entry: Entry, depth: int) -> bool:
    """A time from inside a student's own zip would be the student's word, so it doesn't count."""
    unzipped = _folders_of(entry, depth) == entry.parts[:-1]
    return entry.parts[-1] in STAMPS and len(entry.parts) <= depth + 2 and unzipped


def _from_systems(
    entries: Sequence[Entry],
    depth: int,
    title: str,
    layout: Layout,
    plain: list[Entry],
    alone: bool,
) -> Iterator[Download]:
    """Looks for an LMS's names from the outside in, and adds all other files to `plain`."""
    children = defaultdict(list)
    for entry in entries:
        children[entry.parts[depth]].append(entry)

    def text_of(name: str) -> str:
        return _start_of(children[name][0]).decode("utf-8-sig", "replace")

    def convincing(uploads: Mapping[str, Upload]) -> bool:
        """Neither a student's "hw_1_2_final.ipynb" nor a class's "stats_101_2_all" is Canvas's."""
        if sum(is_notebook(name) for name in children.keys() - uploads.keys()) > len(uploads):
            return False
        if len({upload.name or upload.user for upload in uploads.values()}) > 1:
            return True
        within = [e for name in uploads for e in children[name] if len(e.parts) > depth + 1]
        return alone and len(names_within(within, depth + 1, layout.lessons)) < 2

    found = False
    for lms in systems().values():
        uploads = lms.uploads(list(children), text_of)
        if uploads and (not lms.plain_names or convincing(uploads)):
            found = True
            handins = _handins({name: children.pop(name) for name in uploads}, uploads, depth)
            yield Download(lms, handins, title=title)
    for name, inside in children.items():
        files = [entry for entry in inside if len(entry.parts) == depth + 1]
        deeper = [entry for entry in inside if len(entry.parts) > depth + 1]
        if found and not (isinstance(layout, RosterLayout) and layout.who(name)):
            yield Download(None, fates=list(map(partial(_nobodys, layout=layout), files)))
        else:
            plain += files
        if isinstance(layout, RosterLayout) and layout.who(name):
            plain += deeper  # what a student names their own files decides nothing
        elif deeper:
            whole = (alone and len(children) == 1) or "submissions" in name.lower()
            inner = name if lesson_named([name], layout.lessons) else title
            yield from _from_systems(deeper, depth + 1, inner, layout, plain, whole)


def _handins(
    children: Mapping[str, list[Entry]], uploads: Mapping[str, Upload], depth: int
) -> list[Handin]:
    files, latest = defaultdict(list), {}
    for name, upload in sorted(uploads.items(), key=lambda item: item[1].serial):
        latest[upload.user, upload.attempt] = upload
        for entry in children[name]:
            own = entry.parts[-1] if len(entry.parts) > depth + 1 else upload.file or name
            files[upload.user, upload.attempt].append(File(entry, own, upload.by_lms))
    return [Handin(upload, files[key]) for key, upload in latest.items()]


def _start_of(entry: Entry) -> bytes:
    try:
        with entry.open() as file:
            return file.read(1000)
    except DAMAGE:
        return b""


def _nobodys(entry: Entry, layout: Layout) -> FileFate:
    name = entry.parts[-1]
    if entry.problem:
        return FileFate(entry.path, "unassigned", f"It {entry.problem}.")
    if not may_hold_work(name) or name == "index.html":  # which Brightspace adds to a download
        return FileFate(entry.path, "ignored", "It is no student's work.")
    whom = "no one student on the roster" if isinstance(layout, RosterLayout) else "no student"
    return FileFate(entry.path, "unassigned", f"Its path names {whom}. {_REMEDY}")
