"""Talks to one confined child, and stops it when it goes over a limit."""

import json
import os
import pickle
import shutil
import socket
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import psutil

from autograder.limits import Limits
from autograder.sandbox.linux import Sandbox
from fitline.checking.slugs import Slug
from fitline.checking.table import Finding

Request = tuple[Any, ...]  # the name of a method of child.Session, then its arguments
_POLL = 0.05
_MAX_REPLY = 16 << 20
_MAX_THREADS = 64
_MAX_FILES = 1000
_IN_ALL = 12  # times the CPU limit, for all of an exercise's computing and waiting
_STARVED = 100  # times the CPU limit, in wall-clock time

CRASH = Finding(
    Slug.CRASH,
    "Python itself ended while it ran. Look for `os._exit`, or code that corrupts memory.",
)
_TOO_MUCH = Finding(
    Slug.USES_TOO_MUCH, "It writes too many files, starts too many threads or returns too much."
)


class Stopped(Exception):
    """The student's code ended its process, or had to be stopped."""

    def __init__(self, finding: Finding) -> None:
        super().__init__(finding.text)
        self.finding = finding


@dataclass
class Meter:
    """The computing and waiting that one exercise has taken, in all of its children."""

    seconds: float = 0.0


class Process:
    """`lender`, if any, is a second child that this one can call. Its time counts too."""

    def __init__(
        self,
        sandbox: Sandbox,
        limits: Limits,
        extras: frozenset[str] = frozenset(),
        link: int | None = None,
    ) -> None:
        self.sandbox, self.limits, self.extras = sandbox, limits, extras
        self.lender: Process | None = None
        self.meter = Meter()
        self._furniture = 0, 0  # how many files it was given, and their size
        self._socket, theirs = socket.socketpair()
        with theirs:
            self.pid = sandbox.start(limits, extras, [theirs.fileno(), *([link] if link else [])])
        # Nothing of the student's has run yet, so a failure here is ours or the machine's.
        if self._socket.recv(64) != b'"confined"\n':
            self.stop()
            raise sandbox.refuse("a child process could not confine itself.")
        self._socket.settimeout(_POLL)
        self.restart_clock()

    def furnish(self, files: Mapping[str, bytes]) -> None:
        """Put files in its working folder, before it runs anything."""
        scratch = self.sandbox.scratch
        for name, content in files.items():
            (scratch / name).parent.mkdir(parents=True, exist_ok=True)
            (scratch / name).write_bytes(content)
        owner = scratch.stat()  # the child may run as another user
        for path in scratch.rglob("*") if files else ():
            os.chown(path, owner.st_uid, owner.st_gid)
        self._furniture = len(files), sum(map(len, files.values()))

    def restart_clock(self) -> None:
        self._started = self._polled = time.monotonic()
        self._cpu_seen: float | None = None  # read only if it takes long enough to matter
        self._computed = self._waited = 0.0  # in this call

    def send(self, *requests: Request) -> None:
        unsent = memoryview(pickle.dumps(requests))
        while unsent:
            try:
                unsent = unsent[self._socket.send(unsent) :]
            except TimeoutError:
                pass
            except ConnectionError:
                raise self._ended() from None
            self._watch()

    def ask(self, *requests: Request) -> list[Any]:
        """The reply to each request. They are the student's to forge, so trust nothing in them."""
        self.send(*requests)
        reply = bytearray()
        while not reply.endswith(b"\n"):
            try:
                chunk = self._socket.recv(1 << 16)
            except TimeoutError:
                chunk = None
            except ConnectionError:
                chunk = b""
            if chunk == b"":
                raise self._ended()
            if chunk and (chunk.isspace() or chunk.endswith(b"\n")):  # a call has come back
                self._computed = self._waited = 0.0
            reply += chunk or b""
            if len(reply) > _MAX_REPLY:
                raise Stopped(_TOO_MUCH)
            self._watch()
        with suppress(ValueError, RecursionError):
            if isinstance(found := json.loads(reply), list) and len(found) == len(requests):
                return found
        raise Stopped(CRASH)

    def _ended(self) -> Exception:
        """A child can't send SIGKILL, so that came from outside: from a machine short of memory."""
        child = psutil.Process(self.pid)
        deadline = time.monotonic() + 1
        while child.status() != psutil.STATUS_ZOMBIE and time.monotonic() < deadline:
            time.sleep(0.001)
        killed = child.status() == psutil.STATUS_ZOMBIE and self.stop() == -9
        return RuntimeError("the child was killed from outside") if killed else Stopped(CRASH)

    def _watch(self) -> None:
        now = time.monotonic()
        if now - self._polled < _POLL:
            return
        self._polled = now
        both = [psutil.Process(p.pid) for p in (self, self.lender) if p]
        cpu = sum(sum(p.cpu_times()[:2]) for p in both)
        computed = 0.0 if self._cpu_seen is None else cpu - self._cpu_seen
        # Waiting for a turn on a busy machine is neither CPU time nor idleness.
        idle = all(p.status() in (psutil.STATUS_SLEEPING, psutil.STATUS_ZOMBIE) for p in both)
        waited = _POLL if idle and computed < _POLL / 2 else 0.0
        self._cpu_seen = cpu
        self._computed += computed
        self._waited += waited
        self.meter.seconds += computed + waited
        seconds = self.limits.cpu_seconds
        if self._computed > seconds:
            advice = (
                f"It was stopped after {seconds:g} s of computing. Look for a loop that never "
                "ends, or that has far more rounds than it needs."
            )
            raise Stopped(Finding(Slug.NEVER_FINISHES, advice))
        if self._waited > 2 * seconds:
            advice = f"It was stopped after {2 * seconds:g} s of waiting. Look for `sleep`."
            raise Stopped(Finding(Slug.NEVER_FINISHES, advice))
        if self.meter.seconds > _IN_ALL * seconds:
            advice = f"It is too slow: it took over {_IN_ALL * seconds:g} s on a few small inputs."
            raise Stopped(Finding(Slug.TOO_SLOW, advice))
        if both[0].num_threads() > _MAX_THREADS or self._scratch_is_full():
            raise Stopped(_TOO_MUCH)
        if now - self._started > _STARVED * max(seconds, 1):
            raise RuntimeError("the machine is too busy to run the code")

    def _scratch_is_full(self) -> bool:
        count, total = (-given for given in self._furniture)
        for path in self.sandbox.scratch.rglob("*"):
            with suppress(FileNotFoundError):
                if path.is_file():
                    count, total = count + 1, total + path.stat().st_size
            if count > _MAX_FILES or total > self.limits.scratch_mb << 20:
                return True
        return False

    def stop(self) -> int | None:
        """End the child, and leave nothing of it for the next. Returns its exit code, once."""
        if self._socket.fileno() < 0:
            return None
        code = self.sandbox.stop(self.pid)
        self._socket.close()
        if self.lender:
            self.lender.stop()
        for path in self.sandbox.scratch.iterdir():
            if path.is_dir():
                shutil.rmtree(path)
            else:
                path.unlink()
        return code
