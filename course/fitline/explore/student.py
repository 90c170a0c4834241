"""Calling a student's function so that nothing it does can spoil the cell that shows it."""

import io
import sys
import time
import traceback
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from types import FrameType
from typing import Any

import numpy as np

Function = Callable[..., Any]
Call = Callable[..., np.ndarray]

PATIENCE_S = 5.0  # for all calls together; honest code needs a twentieth of it
_WATCHED_CALLS = 3  # watching every line is slow, and an endless loop shows itself at once


class Trouble(Exception):
    """The student's function gave no usable result. The message is written for them."""

    def notice(self) -> str:
        """The message, for an explorer that carries on without the function."""
        return f"{self} This shows what a working one would give."


class _Stop(BaseException):
    """Our own complaint; not an Exception, so that the student's `except` clauses let it pass."""


class _Nowhere(io.TextIOBase):
    def write(self, text: str) -> int:
        return len(text)


@contextmanager
def trying(function: Function, name: str) -> Iterator[Call]:
    """Gives `call(shape, *arguments)`, which returns a float array of that shape.

    The function gets copies of arrays, and its prints and warnings are dropped. Whatever goes wrong
    inside the block leaves it as `Trouble`.
    """
    deadline, calls = time.monotonic() + PATIENCE_S, 0

    def watch(frame: FrameType | None = None, event: str = "", argument: object = None) -> Any:
        if time.monotonic() > deadline:
            raise _Stop(f"was stopped after {PATIENCE_S:g} seconds. Does a loop in it never end?")
        return watch

    def call(shape: tuple[int, ...], *arguments: object) -> np.ndarray:
        nonlocal calls
        calls += 1
        watch()
        copies = [each.copy() if isinstance(each, np.ndarray) else each for each in arguments]
        if calls > _WATCHED_CALLS:
            return _as_numbers(function(*copies), shape)
        tracer = sys.gettrace()
        sys.settrace(watch)
        try:
            result = function(*copies)
        finally:
            sys.settrace(tracer)
        return _as_numbers(result, shape)

    if not callable(function):
        raise Trouble(f"{name} should be a function: pass its name, with no brackets after it.")
    nowhere: Any = _Nowhere()
    try:
        with (
            redirect_stdout(nowhere),
            redirect_stderr(nowhere),
            warnings.catch_warnings(action="ignore"),
            np.errstate(all="ignore"),
        ):
            yield call
    except _Stop as stop:
        raise Trouble(f"Your {name} {stop}") from None
    except NotImplementedError:
        raise Trouble(f"Your {name} is not finished yet, or calls a function that isn't.") from None
    except BaseException as error:  # including exit(), and an interrupt of a slow function
        raise Trouble(f"Your {name} raised {_describe(error, function)}.") from None


def _as_numbers(result: object, shape: tuple[int, ...]) -> np.ndarray:
    if result is None:
        raise _Stop("returned nothing. Does it end with a return?")
    try:
        array = np.asarray(result)
        if array.shape == shape and array.dtype.kind in "fiu":
            return array.astype(float)
        got = f"shape {array.shape}" if array.shape else "a single number"
        if array.dtype.kind not in "fiu":
            got = f"{result!r:.60}"
    except ValueError:
        got = "parts of different shapes"
    wanted = f"{shape[0]} numbers" if shape else "one number"
    raise _Stop(f"should return {wanted} here, but returned {got}.")


def _describe(error: BaseException, function: Function) -> str:
    """The exception, and the student's own line that raised it."""
    text = traceback.format_exception_only(error)[-1].strip().rstrip(".")[:200]
    home = getattr(getattr(function, "__code__", None), "co_filename", None)
    lines = [at.line for at in traceback.extract_tb(error.__traceback__) if at.filename == home]
    return f"{text}, at “{lines[-1]}”" if lines and lines[-1] else text


def agree(theirs: np.ndarray, ours: np.ndarray) -> bool:
    """Whether two results differ by no more than rounding, single precision included."""
    return bool(np.all(np.abs(theirs - ours) <= 1e-5 * np.abs(ours).max() + 1e-300))


def tamed(values: np.ndarray) -> np.ndarray:
    """The values with NaN for any that are too large to square."""
    return np.where(np.abs(values) < 1e100, values, np.nan)
