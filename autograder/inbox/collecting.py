"""Takes each path that the instructor gave through listing, sorting, reading and filing."""

import os
import shutil
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path

from autograder.course import Course
from autograder.errors import FitlineError
from autograder.inbox.attempts import set_lessons, split
from autograder.inbox.contents import Reader
from autograder.inbox.delivery import Delivery, Terms
from autograder.inbox.entries import Entry, Lister
from autograder.inbox.folders import Layout
from autograder.inbox.handins import Download, downloads, plain_download
from autograder.inbox.in_place import tidy
from autograder.inbox.receipt import RECEIPT
from autograder.inbox.stamps import follow_timezone
from autograder.inbox.store import Store
from autograder.inbox.students import Register
from autograder.lms.systems import systems
from autograder.notebooks.master import Master
from autograder.results import FileFate

_UNZIPPERS = 3  # unzipping lets go of the interpreter, so it overlaps with parsing
_OTHER_ARCHIVES = (".7z", ".gz", ".rar", ".tar", ".tgz")


@dataclass(frozen=True)
class Source:
    path: Path
    entries: list[Entry]
    in_place: bool = False  # it is the course's own submitted/ folder


def collect(
    course: Course, delivery: Delivery, masters: Mapping[str, Master], terms: Terms
) -> list[FileFate]:
    """File the work in `paths`, and return the fates of the files that are not in submitted/.

    With no paths, it tidies submitted/ itself. The caller holds the course's lock.
    """
    if delivery.student:
        raise FitlineError("--student is not available yet.")
    scratch = course.identity.with_name("collecting")
    try:
        with ExitStack() as stack:
            shutil.rmtree(scratch, ignore_errors=True)  # what a killed run left
            scratch.mkdir()
            stack.callback(shutil.rmtree, scratch, ignore_errors=True)
            # Everything is listed first, so that a bad path or archive changes nothing.
            sources = list(_sources(course, delivery.paths or [course.root], scratch, stack))
            register = Register(course)
            follow_timezone(course, terms.zones)
            store = Store(course, terms, Reader(masters, terms.notebook_mb, scratch), scratch)
            return [fate for source in sources for fate in _collect(source, store, register)]
    except OSError as error:
        raise FitlineError(f"Collecting stopped: {error}. It is safe to run it again.") from None


def _sources(
    course: Course, paths: Sequence[Path], scratch: Path, stack: ExitStack
) -> Iterator[Source]:
    def lister(path: Path) -> Lister:
        return stack.enter_context(closing(Lister(path, scratch)))

    submitted = course.root / "submitted"
    siblings = defaultdict(list)
    for path in paths:
        if not path.exists():
            raise FitlineError(f"There is no file or folder {path}.")
        siblings[path.resolve().parent].append(path.resolve().name)
    uploads = {folder: _named_by_an_lms(names) for folder, names in siblings.items()}
    in_place, pieces = False, defaultdict(list)
    for path in dict.fromkeys(paths):
        real = path.resolve()
        if real == course.root.resolve() or real.is_relative_to(submitted.resolve()):
            in_place = True
        elif real.name in uploads[real.parent]:
            pieces[real.parent].append(real.name)
        elif path.is_dir():
            yield Source(path, list(lister(path).folder(without=course.root)))
        elif path.suffix.lower() in _OTHER_ARCHIVES:
            raise FitlineError(f"{path} is not a zip. Unpack it, and give the folder instead.")
        elif path.suffix.lower() == ".zip":
            yield Source(path, lister(path).archive())
        else:
            pieces[real.parent].append(real.name)
    for folder, names in pieces.items():  # together, as a shell's * gives them
        listing = lister(folder)
        yield Source(folder, [entry for name in names for entry in listing.child((name,))])
    if in_place and submitted.is_dir():
        yield Source(submitted, list(lister(submitted).folder()), in_place=True)


def _named_by_an_lms(names: Sequence[str]) -> set[str]:
    """The paths that are single students' parts of a download, rather than whole downloads."""
    sure = (lms for lms in systems().values() if len(names) > 1 or not lms.plain_names)
    return {name for lms in sure for name in lms.uploads(names, lambda name: "")}


def _collect(source: Source, store: Store, register: Register) -> Iterator[FileFate]:
    layout = Layout(store.course.lessons, register.known)
    entries = [entry for entry in source.entries if not entry.skip]
    for entry in source.entries:
        if entry.skip and entry.parts[-1] != RECEIPT:
            yield FileFate(entry.path, "ignored", entry.skip)
    if source.path.is_file():
        store.keep_download(source.path, source.entries)
    if source.in_place:
        claims, entries, fates = tidy(entries, store)
        yield from fates
        yield from _file(plain_download(claims, layout), source, store, register)
    above = Path(os.path.abspath(source.path)).parts  # noqa: PTH100  (a link's own name counts)
    for download in downloads(entries, layout, above):
        yield from _file(download, source, store, register)


def _file(
    download: Download, source: Source, store: Store, register: Register
) -> Iterator[FileFate]:
    yield from download.fates
    lms, handins = download.lms, download.handins
    threads = ThreadPoolExecutor(_UNZIPPERS)
    try:
        files = ([file.entry for file in handin.files] for handin in handins)
        contents = list(threads.map(store.reader.unpack, files))
    finally:
        threads.shutdown(cancel_futures=True)
    expected = set_lessons(contents)
    students = register.identify([handin.upload for handin in handins], lms, expected)
    for handin, content in zip(handins, contents, strict=True):
        student = students[handin.upload.user]
        attempts, fates = split(
            handin, content, student.id, store.course.lessons, expected, bool(lms)
        )
        yield from fates
        for attempt in attempts:
            yield from store.file(attempt, student, lms.name if lms else "", source.path)
