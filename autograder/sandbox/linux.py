"""The judge's handle on a warm process, from which it gets confined children."""

import os
import pickle
import socket
import subprocess
import sys
import threading
import weakref
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import autograder
import fitline
from autograder.errors import FitlineError
from autograder.limits import Limits

_WHAT_TO_DO = (
    "Fitline runs students' code only when it can confine it, and here it can't: {}\n"
    "Grade on Linux 5.13 or later with Landlock enabled and libseccomp2 installed. On macOS or "
    "Windows, use a Linux virtual machine or container."
)
_INHERITED = ("LD_LIBRARY_PATH", "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE", "PATH", "TMPDIR")


class Sandbox:
    def __init__(self, hidden: Sequence[str], user: str | None) -> None:
        if sys.platform != "linux":
            raise self.refuse("this isn't Linux.")
        ours = [str(Path(package.__path__[0]).parent) for package in (autograder, fitline)]
        environment = {name: os.environ[name] for name in _INHERITED if name in os.environ} | {
            "PYTHONPATH": os.pathsep.join(dict.fromkeys([*filter(None, sys.path), *ours])),
            "PYTHONHASHSEED": "0",
            "PYTHONUTF8": "1",
            "OPENBLAS_NUM_THREADS": "1",
            "OMP_NUM_THREADS": "1",
            "MKL_THREADING_LAYER": "SEQUENTIAL",  # its OpenMP aborts where it can't make files
            "MPLBACKEND": "Agg",
        }
        self._control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", "autograder.sandbox.zygote", str(theirs.fileno())],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                pass_fds=[theirs.fileno()],
                env=environment,
                start_new_session=True,  # Ctrl-C is for the grader, which then tidies up
            )
        self.close = weakref.finalize(self, _close, self._control, self._process)
        self.key = (tuple(hidden), user, os.getpid())
        assert self._process.stderr
        with self._process.stderr as complaints:
            try:
                answer = self._ask((hidden, user))
            except (EOFError, ConnectionError):
                answer = complaints.read().decode(errors="replace").strip().rpartition("\n")[2]
        if isinstance(answer, str):
            raise self.refuse(answer)
        self.scratch: Path = answer

    def _ask(self, request: object, fds: Sequence[int] = ()) -> Any:
        socket.send_fds(self._control, [pickle.dumps(request)], fds)
        return pickle.loads(self._control.recv(1 << 16))

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def start(self, limits: Limits, extras: frozenset[str], fds: Sequence[int]) -> int:
        """Fork a confined child that holds these file descriptors, and return its process id."""
        return int(self._ask(("start", limits, extras), fds))

    def stop(self, pid: int) -> int:
        """Kill a child and return its exit code."""
        return int(self._ask(("stop", pid)))

    def refuse(self, why: str) -> FitlineError:
        return FitlineError(_WHAT_TO_DO.format(why))


def _close(control: socket.socket, process: "subprocess.Popen[bytes]") -> None:
    control.close()
    process.wait()


_of_thread = threading.local()


def sandbox_for(hidden: Sequence[str], user: str | None, laden: bool = False) -> Sandbox:
    """This thread's sandbox, which stays warm from one notebook to the next.

    Large libraries make every later fork slower, so they are loaded in a second, `laden` one.
    """
    name = "laden" if laden else "lean"
    current: Sandbox | None = getattr(_of_thread, name, None)
    if current is None or current.key != (tuple(hidden), user, os.getpid()) or not current.alive:
        current = Sandbox(hidden, user)
        setattr(_of_thread, name, current)
    return current
