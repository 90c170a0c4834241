"""Sorts a source's files into downloads, and those into what each student handed in at one time."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial

from autograder.course import STAMPS
from autograder.inbox.entries import DAMAGE, Entry
from autograder.inbox.folders import Claim, Layout
from autograder.inbox.names import is_notebook, stem
from autograder.lms.ids import lesson_named
from autograder.lms.model import Lms, Upload
from autograder.lms.systems import systems
from autograder.results import FileFate


@dataclass(frozen=True)
class File:
    entry: Entry
    upload: Upload
    path: tuple[str, ...]  # the student's own part of the path; it ends with the file's name


@dataclass(frozen=True)
class Handin:
    """The files that one student handed in together."""

    files: Sequence[File]
    folder_lesson: str | None = None  # the lesson whose folder they are in
    stamps: Sequence[Entry] = ()
    doubts: tuple[str, ...] = ()

    @property
    def upload(self) -> Upload:
        return max((file.upload for file in self.files), key=lambda upload: upload.serial)


@dataclass(frozen=True)
class Download:
    """One assignment's files from an LMS, or everything in a source that came from none."""

    lms: Lms | None
    handins: list[Handin] = field(default_factory=list)
    fates: list[FileFate] = field(default_factory=list)  # of the files that are nobody's


def downloads(entries: Sequence[Entry], layout: Layout, above: Sequence[str]) -> Iterator[Download]:
    """`above` is the source's own path, for a source that is itself one student's folder."""
    plain: list[Entry] = []
    yield from _from_systems(entries, 0, layout, plain, alone=True)
    claims = list(layout.claims(plain, above)) if plain else []
    yield plain_download(claims, layout)


def plain_download(claims: Sequence[Claim], layout: Layout) -> Download:
    download = Download(None)
    for claim in claims:
        if not claim.student:
            download.fates.extend(map(_nobodys, claim.entries))
            continue
        by_folder = defaultdict(list)
        for entry in claim.entries:
            by_folder[lesson_named(entry.parts[:-1], layout.lessons)].append(entry)
        for lesson, inside in by_folder.items():
            stamps = [entry for entry in inside if _is_stamp(entry, claim.depth)]
            upload = Upload(claim.student)
            files = [File(e, upload, e.parts[claim.depth :]) for e in inside if e not in stamps]
            if files:
                doubts = (claim.doubt,) if claim.doubt else ()
                download.handins.append(Handin(files, lesson, stamps, doubts))
            else:
                reason = "No work is beside it."
                download.fates.extend(FileFate(e.path, "ignored", reason) for e in stamps)
    return download


def _is_stamp(entry: Entry, depth: int) -> bool:
    """A time from inside a student's own zip would be the student's word, so it doesn't count."""
    *folders, name = entry.parts[max(depth - 1, 0) :]
    zipped = any(folder.lower().endswith(".zip") for folder in folders)
    return name in STAMPS and len(folders) <= 2 and not zipped and entry.size < 1000


def _from_systems(
    entries: Sequence[Entry], depth: int, layout: Layout, plain: list[Entry], alone: bool
) -> Iterator[Download]:
    """Looks for an LMS's names from the outside in, and adds all other files to `plain`."""
    children = defaultdict(list)
    for entry in entries:
        children[entry.parts[depth]].append(entry)

    def convincing(uploads: Mapping[str, Upload]) -> bool:
        """Neither a student's "hw_1_2_final.ipynb" nor a class's "stats_101_2_all" is Canvas's."""
        if sum(is_notebook(name) for name in children.keys() - uploads.keys()) > len(uploads):
            return False
        if len({upload.name or upload.user for upload in uploads.values()}) > 1:
            return True
        within = [e for name in uploads for e in children[name] if len(e.parts) > depth + 1]
        return alone and len(layout.names_within(within, depth + 1)) < 2

    found = False
    for lms in systems().values():
        uploads = lms.uploads(list(children), partial(_start_of, children))
        if uploads and (not lms.plain_names or convincing(uploads)):
            found = True
            yield _download(lms, {name: children.pop(name) for name in uploads}, uploads, depth)
    for name, inside in children.items():
        files = [entry for entry in inside if len(entry.parts) == depth + 1]
        deeper = [entry for entry in inside if len(entry.parts) > depth + 1]
        if found:
            yield Download(None, fates=list(map(_nobodys, files)))
        else:
            plain += files
        if stem(name) in layout.known:  # what a student names their own files decides nothing
            plain += deeper
        elif deeper:
            whole = (alone and len(children) == 1) or "submissions" in name.lower()
            yield from _from_systems(deeper, depth + 1, layout, plain, whole)


def _download(
    lms: Lms, children: Mapping[str, list[Entry]], uploads: Mapping[str, Upload], depth: int
) -> Download:
    together = defaultdict(list)
    for name, upload in uploads.items():
        for entry in children[name]:
            path = tuple(filter(None, (upload.file, *entry.parts[depth + 1 :]))) or (name,)
            together[upload.user, upload.attempt].append(File(entry, upload, path))
    return Download(lms, [Handin(files) for files in together.values()])


def _start_of(children: Mapping[str, list[Entry]], name: str) -> str:
    try:
        with children[name][0].open() as file:
            return file.read(1000).decode("utf-8-sig", "replace")
    except DAMAGE:
        return ""


def _nobodys(entry: Entry) -> FileFate:
    if entry.problem:
        return FileFate(entry.path, "unassigned", f"It {entry.problem}.")
    if is_notebook(entry.parts[-1]):
        reason = "Its path names no student. To grade it, give it alone as <student id>.ipynb."
        return FileFate(entry.path, "unassigned", reason)
    return FileFate(entry.path, "ignored", "It is no student's work.")
