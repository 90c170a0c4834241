"""Lists the files in a folder or a zip, and in the zips within it, without unpacking them."""

import re
import shutil
import stat
import tempfile
import threading
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from lzma import LZMAError
from pathlib import Path
from typing import IO

from autograder.errors import FitlineError

MAX_BYTES = 10_000_000_000
MAX_ENTRIES = 200_000
MAX_NESTING = 2
MAX_FOLDERS, MAX_NAME = 40, 400  # in one path; no real one comes near either
# zipfile has no one exception for an archive that it can't unpack.
DAMAGE = (zipfile.BadZipFile, zlib.error, LZMAError, EOFError, OSError, RuntimeError, ValueError)
_CLUTTER = re.compile(r"\.\S.*|~\$.*|__MACOSX|__pycache__|Thumbs\.db|desktop\.ini", re.S)


@dataclass(frozen=True, slots=True)
class Entry:
    """One file. In `parts`, a zip within the source is one more folder."""

    source: Path
    parts: tuple[str, ...]
    size: int
    open: Callable[[], IO[bytes]]
    crc: int | None = None  # known without reading, in a zip
    skip: str = ""  # why it is nobody's work
    problem: str = ""  # why this zip was not opened

    @property
    def path(self) -> str:
        """For showing only."""
        return "/".join((str(self.source), *self.parts)).encode(errors="replace").decode()


class Lister:
    """Lists one source. Its entries can be opened until `close`, and its limits are shared."""

    def __init__(self, source: Path, scratch: Path) -> None:
        self.source, self.scratch = source, scratch
        self.bytes_left, self.entries_left = MAX_BYTES, MAX_ENTRIES
        self.archives: dict[Path, zipfile.ZipFile] = {}
        self._opening = threading.Lock()

    def close(self) -> None:
        while self.archives:
            self.archives.popitem()[1].close()

    def archive(self) -> list[Entry]:
        """The source itself is a zip. Unlike one student's zip, a bad one stops the run."""
        try:
            return self._members(self.source, (), 0)
        except FitlineError as error:
            raise FitlineError(f"{self.source} {error}.") from None

    def folder(self, parts: tuple[str, ...] = (), without: Path | None = None) -> Iterator[Entry]:
        folder = self.source.joinpath(*parts)
        try:
            names = sorted(child.name for child in folder.iterdir())
        except OSError as error:
            raise FitlineError(f"The folder {folder} can't be read: {error.strerror}.") from None
        for name in names:
            yield from self.child((*parts, name), without)

    def child(self, parts: tuple[str, ...], without: Path | None = None) -> Iterator[Entry]:
        path = self.source.joinpath(*parts)
        status = path.lstat()
        if not stat.S_ISDIR(status.st_mode) or len(parts) > MAX_FOLDERS:
            skip = _reason_to_skip(parts, status.st_mode)
            entry = Entry(self.source, parts, status.st_size, partial(open_file, path), skip=skip)
            yield from self._opened(entry, 0, path)
        elif not (without and without.samefile(path)):
            yield from self.folder(parts, without)

    def _opened(self, entry: Entry, depth: int, path: Path | None = None) -> list[Entry]:
        """A zip's files. Any other file, or a zip that gives nothing, stands for itself."""
        if entry.skip or not entry.parts[-1].lower().endswith(".zip"):
            return [entry]
        try:
            if depth > MAX_NESTING:
                raise FitlineError(f"is a zip nested more than {MAX_NESTING} deep")
            members = self._members(path or self._spilled(entry), entry.parts, depth)
        except FitlineError as error:
            return [replace(entry, problem=str(error))]
        if all(member.skip for member in members):
            return [*members, replace(entry, problem="is a zip with no work in it")]
        return members

    def _spilled(self, entry: Entry) -> Path:
        """Reading a zip takes seeks, which are slow inside another zip."""
        try:
            with (
                entry.open() as file,
                tempfile.NamedTemporaryFile(dir=self.scratch, delete=False) as copy,
            ):
                shutil.copyfileobj(file, copy)
        except DAMAGE as error:
            raise FitlineError(f"can't be unpacked ({error})") from None
        return Path(copy.name)

    def _members(self, path: Path, above: tuple[str, ...], depth: int) -> list[Entry]:
        try:
            count = _stated_count(path)
            members = self._zip(path).infolist() if count <= self.entries_left else []
        except DAMAGE:
            raise FitlineError("is cut short, damaged or not a zip") from None
        size = sum(member.file_size for member in members)
        if max(count, len(members)) > self.entries_left:
            raise FitlineError(f"goes over the limit of {MAX_ENTRIES:,} entries in a download")
        if size > self.bytes_left:
            raise FitlineError(f"goes over the limit of {MAX_BYTES / 1e9:g} GB unpacked")
        if any(member.flag_bits & 0x1 for member in members):
            raise FitlineError("is protected by a password")
        self.entries_left -= len(members)
        self.bytes_left -= size
        entries = []
        for member in members:
            name = _name(member)
            inner = tuple(part for part in name.split("/") if part not in ("", "."))
            if inner and not name.endswith("/"):
                skip = _reason_to_skip(inner, member.external_attr >> 16)
                opener = partial(self._open, path, member)
                entry = Entry(
                    self.source, above + inner, member.file_size, opener, member.CRC, skip
                )
                entries += self._opened(entry, depth + 1)
        return entries

    def _open(self, path: Path, member: zipfile.ZipInfo) -> IO[bytes]:
        with self._opening:
            return self._zip(path).open(member)

    def _zip(self, path: Path) -> zipfile.ZipFile:
        """Only the last few stay open, as a class can have more zips than a process has files."""
        self.archives[path] = (
            self.archives.pop(path) if path in self.archives else zipfile.ZipFile(path)
        )
        if len(self.archives) > 2 * MAX_NESTING + 2:
            self.archives.pop(next(iter(self.archives))).close()
        return self.archives[path]


def open_file(path: Path) -> IO[bytes]:
    return path.open("rb")


def _stated_count(path: Path) -> int:
    """A large zip's own count of its entries, as zipfile would first load every one of them."""
    with path.open("rb") as file:
        file.seek(max(0, path.stat().st_size - 98))  # the length of a zip64's closing records
        tail = file.read()
    return int.from_bytes(tail[32:40], "little") if tail.startswith(b"PK\x06\x06") else 0


def _name(member: zipfile.ZipInfo) -> str:
    name = member.filename
    if not member.flag_bits & 0x800 and not name.isascii():
        try:  # macOS and Canvas write UTF-8 without setting the flag that says so
            name = name.encode("cp437").decode()
        except UnicodeError:
            name = member.filename
    return name.replace("\\", "/")


def _reason_to_skip(parts: tuple[str, ...], mode: int) -> str:
    if ".." in parts:
        return "Its path leads out of the archive."
    if len(parts) > MAX_FOLDERS or max(map(len, parts)) > MAX_NAME:
        return "Its path is too long."
    if stat.S_IFMT(mode) not in (0, stat.S_IFREG):
        return "It is a link or a device, not a file."
    if ".ipynb_checkpoints" in parts:
        return "It is one of Jupyter's checkpoints."
    return "It is a hidden or system file." if any(map(_CLUTTER.fullmatch, parts)) else ""
