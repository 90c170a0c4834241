"""Writes attempts into the course: the one that counts to submitted/, the others to originals/."""

import hashlib
import shutil
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import count
from pathlib import Path

from autograder.course import STAMPS, TIMESTAMP, Course
from autograder.inbox.attempts import Attempt
from autograder.inbox.contents import CHUNK, Reader, checksum
from autograder.inbox.delivery import Terms
from autograder.inbox.entries import DAMAGE, Entry, open_file
from autograder.inbox.names import free_name
from autograder.inbox.precedence import Rival, decide
from autograder.inbox.receipt import Receipt, read_receipt, write_receipt
from autograder.inbox.stamps import read_stamp, stamp, stamp_in
from autograder.inbox.students import Filing
from autograder.results import FileFate


@dataclass(frozen=True)
class Store:
    course: Course
    terms: Terms
    reader: Reader
    scratch: Path  # in the course, so that a finished folder can be renamed into place
    placed: dict[Path, tuple[Path, list[str]]] = field(default_factory=dict)  # in this run

    def file(self, attempt: Attempt, student: Filing, lms: str, source: Path) -> list[FileFate]:
        """Returns the fates of the files that lose their place, or never get it."""
        folder = self.course.submitted(student.id, attempt.lesson)
        stamps = self._stamps(attempt)
        time = read_stamp(stamps.get(TIMESTAMP, b""))
        receipt = _receipt(attempt, student, lms, time)
        paths = [file.entry.path for file in attempt.files]

        def superseded(paths: Iterable[str], reason: str) -> list[FileFate]:
            return [FileFate(p, "superseded", reason, student.id, attempt.lesson) for p in paths]

        present = list(_entries_in(folder))
        old = read_receipt(folder) if present else Receipt()
        if present and not old.digest:
            old = replace(old, digest=digest(present, stamp_in(folder)))
        if old.digest == receipt.digest:
            if lms and (old.lms, old.late) != (lms, receipt.late):  # the LMS's due date has moved
                write_receipt(
                    folder, replace(receipt, doubts=old.doubts, passed_over=old.passed_over)
                )
            self.placed.setdefault(folder, (source, []))[1].extend(paths)
            return []
        if receipt.digest in old.passed_over:
            return superseded(paths, "Another attempt counts instead.")
        earlier_source, earlier_paths = self.placed.get(folder, (None, []))
        reason = ""
        if present:
            worked = any(self.reader.content(entry).worked for entry in present)
            new, rival = Rival(receipt, attempt.worked, time), Rival(old, worked, stamp_in(folder))
            # An LMS's ids are sure, so of two downloads that were given, the second is the update.
            together = earlier_source == source if lms else earlier_source is not None
            decision = decide(new, rival, together)
            if not decision.new_counts:
                self._written(attempt, stamps, receipt).rename(self._shelf(folder))
                write_receipt(folder, decision.receipt)
                return superseded(paths, decision.reason)
            receipt, reason = decision.receipt, decision.reason
        ready = self._written(attempt, stamps, receipt)
        if folder.exists():
            shelf = folder.rename(self._shelf(folder))
            earlier_paths = earlier_paths or [str(shelf.joinpath(*e.parts)) for e in present]
        folder.parent.mkdir(parents=True, exist_ok=True)
        ready.rename(folder)
        self.placed[folder] = source, paths
        return superseded(earlier_paths, reason)

    def keep_download(self, archive: Path, entries: Iterable[Entry]) -> None:
        """A copy of the zip holds whatever was set aside, exactly as it came."""
        name = free_name(f"{archive.stem[:60]}-{digest(entries, None)[:8]}.zip", ())
        copy = self.course.root / "originals" / name
        if not copy.exists() and copy.parent != archive.resolve().parent:
            copy.parent.mkdir(exist_ok=True)
            Path(shutil.copyfile(archive, self.scratch / name)).rename(copy)

    def _stamps(self, attempt: Attempt) -> dict[str, bytes]:
        if local_time := attempt.handin.upload.local_time:
            return {TIMESTAMP: stamp(local_time, self.terms.zones[attempt.lesson])}
        stamps = {}
        for entry in attempt.handin.stamps:
            try:
                with entry.open() as file:
                    stamps[entry.parts[-1]] = file.read()
            except DAMAGE:
                stamps[entry.parts[-1]] = b"unreadable"  # which the grader then reports
        return stamps

    def _written(self, attempt: Attempt, stamps: Mapping[str, bytes], receipt: Receipt) -> Path:
        folder = self.scratch / "attempt"
        folder.mkdir()
        names: list[str] = []
        for file in attempt.files:
            names.append(free_name(file.path[-1], names))
            if unpacked := self.reader.unpacked.pop(file.entry, None):
                unpacked.rename(folder / names[-1])
            elif problem := copy(file.entry, folder / names[-1]) or file.entry.problem:
                receipt = replace(receipt, notes=(*receipt.notes, f"{names[-1]} {problem}."))
        for name, content in stamps.items():
            (folder / name).write_bytes(content)
        write_receipt(folder, receipt)
        return folder

    def _shelf(self, folder: Path) -> Path:
        """A free place for an attempt that doesn't count."""
        parent = self.course.root / "originals" / folder.parent.name / folder.name
        parent.mkdir(parents=True, exist_ok=True)
        return next(path for n in count(1) if not (path := parent / str(n)).exists())


def copy(entry: Entry, target: Path) -> str:
    """Returns what was wrong with the student's file. A full disk is raised instead."""
    with target.open("wb") as file:
        chunks = _chunks(entry)
        while True:
            try:
                chunk = next(chunks, b"")
            except DAMAGE as error:
                return f"can't be read from the download ({error})"
            if not chunk:
                return ""
            file.write(chunk)


def _chunks(entry: Entry) -> Iterator[bytes]:
    with entry.open() as file:
        yield from iter(partial(file.read, CHUNK), b"")


def digest(entries: Iterable[Entry], when: object) -> str:
    sums = sorted((entry.size, checksum(entry)) for entry in entries)
    return hashlib.sha256(repr((sums, when)).encode()).hexdigest()[:16]


def _entries_in(folder: Path) -> Iterator[Entry]:
    for path in sorted(folder.iterdir()) if folder.is_dir() else ():
        if path.is_file() and path.name not in STAMPS and not path.name.startswith("."):
            yield Entry(folder, (path.name,), path.stat().st_size, partial(open_file, path))


def _receipt(attempt: Attempt, student: Filing, lms: str, time: float | None) -> Receipt:
    upload = max((file.upload for file in attempt.files), key=lambda upload: upload.serial)
    local_time = upload.local_time.isoformat() if upload.local_time else ""
    stray = ("It was handed in for another lesson.",) if attempt.stray else ()
    return Receipt(
        name=upload.name,
        late=upload.late,
        notes=(*upload.notes, *student.notes, *stray),
        doubts=(*student.doubts, *attempt.handin.doubts),
        lms=lms,
        user=upload.user if lms else "",
        aliases=upload.aliases,
        prefix=upload.prefix,
        local_time=local_time,
        serial=upload.serial,
        stray=attempt.stray,
        digest=digest((f.entry for f in attempt.files), local_time or upload.serial or time),
    )
