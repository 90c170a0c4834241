"""Times whole processes, from cold start to exit."""

import os
import subprocess
import sys
import sysconfig
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from statistics import median

import psutil

Row = tuple[
    str, str, str
]  # what was measured, Fitline's figure, and the baseline's if there is one
Command = Sequence[str | Path]

FITLINE = [str(Path(sysconfig.get_path("scripts"), "fitline"))]
NBGRADER = [sys.executable, "-m", "nbgrader"]
# Without bytecode, imports cost several times more, which would flatter the comparison.
_ENVIRONMENT = {k: v for k, v in os.environ.items() if k != "PYTHONDONTWRITEBYTECODE"} | {
    "PATH": os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
}


def _start(command: Command, cwd: Path | None) -> "subprocess.Popen[bytes]":
    quiet = subprocess.DEVNULL
    return subprocess.Popen(command, cwd=cwd, env=_ENVIRONMENT, stdout=quiet, stderr=quiet)


def _finish(process: "subprocess.Popen[bytes]") -> None:
    if process.wait():
        raise subprocess.CalledProcessError(process.returncode, process.args)


def seconds(*commands: Command, cwd: Path | None = None) -> float:
    """The wall time of these commands, run side by side."""
    os.sync()  # or the files that were just made for it would be written out in its time
    start = time.perf_counter()
    for process in [_start(command, cwd) for command in commands]:
        _finish(process)
    return time.perf_counter() - start


def typical(command: Command, runs: int = 5) -> float:
    return median(seconds(command) for _ in range(runs))


def seconds_and_megabytes(command: Command, cwd: Path | None = None) -> tuple[float, float]:
    """Also the peak resident memory of the process and all its descendants, added up."""
    os.sync()
    start, peak = time.perf_counter(), 0
    process = _start(command, cwd)
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess):
            top = psutil.Process(process.pid)
            peak = max(peak, sum(p.memory_info().rss for p in (top, *top.children(recursive=True))))
        with suppress(subprocess.TimeoutExpired):
            process.wait(0.2)
    _finish(process)
    return time.perf_counter() - start, peak / 2**20
