"""Calls a student's function and reports, as plain data, what it did."""

import io
import linecache
import traceback
import warnings
from collections.abc import Callable, Sequence
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from types import ModuleType
from typing import Any, NamedTuple, Protocol

import numpy as np

from fitline.checking.reach import functions_run_by, reach
from fitline.checking.values import Args, copy_of, identical, plain

MAX_TEXT = 300


class Failure(NamedTuple):
    kind: str
    text: str
    line: str = ""  # the student's own, and empty if none of their code had started to run
    missing: str = ""  # the name or the module that wasn't found


class Outcome(NamedTuple):
    value: Any = None  # in plain form
    failure: Failure | None = None
    changed: tuple[int, ...] = ()  # positions of the arguments that the call altered
    printed: str = ""


class Traits(NamedTuple):
    """What the function takes from outside itself, also through the student's other functions."""

    variables: tuple[str, ...] = ()
    functions: tuple[str, ...] = ()
    random: bool = False
    numbers: tuple[int, ...] = ()  # the whole numbers that are typed into it


class Subject(Protocol):
    """An answer under test: here in the notebook, or in the grader's confined process."""

    def run(self, calls: Sequence[Args]) -> list[Outcome]: ...

    def traits(self) -> Traits: ...

    def functions_run(self, calls: Sequence[Args]) -> list[str]: ...


class _Start(io.StringIO):
    """Keeps only the start of what is printed."""

    def write(self, text: str) -> int:
        if self.tell() < MAX_TEXT:
            super().write(text[: MAX_TEXT - self.tell()])
        return len(text)


@dataclass(frozen=True)
class Local:
    """The function called `name` in a namespace of this process."""

    name: str
    namespace: dict[str, Any]
    passes_through: tuple[type[BaseException], ...] = (KeyboardInterrupt,)
    after_call: Callable[[], None] = lambda: None

    def run(self, calls: Sequence[Args]) -> list[Outcome]:
        with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
            # NumPy 2.4 refuses this, and the verdict must not depend on who has which NumPy.
            warnings.filterwarnings("error", "Conversion of an array with ndim > 0")
            outcomes: list[Outcome] = []
            for args in calls:
                outcomes.append(self._outcome(args))
                self.after_call()
                if (failure := outcomes[-1].failure) and failure.kind == "MemoryError":
                    return [Outcome(failure=failure)] * len(calls)  # once is enough
            return outcomes

    def _outcome(self, args: Args) -> Outcome:
        """Arrays of whole numbers are tried to expose a fraction that is dropped in silence.

        NumPy refuses `+=` on a copy of one aloud, so such an answer is judged on floats instead.
        """
        outcome = self._call(args)
        if outcome.failure and outcome.failure.kind == "UFuncTypeError":
            again = self._call(tuple(a * 1.0 if isinstance(a, np.ndarray) else a for a in args))
            return outcome if again.failure else again
        return outcome

    def _call(self, args: Args) -> Outcome:
        given, printed = copy_of(args), _Start()
        value = failure = None
        try:
            with redirect_stdout(printed), redirect_stderr(printed):
                answer = self.namespace[self.name]
                # A concept question may as well be answered with `name = "a"`.
                value = plain(answer(*given) if args or callable(answer) else answer)
        except self.passes_through:
            raise
        except BaseException as error:
            failure = failure_of(error, self.namespace)
        changed = tuple(i for i, same in enumerate(map(identical, args, given)) if not same)
        return Outcome(value, failure, changed, "" if printed.closed else printed.getvalue())

    def traits(self) -> Traits:
        names, instructions, _ = reach(self.name, self.namespace)
        functions = tuple(name for name, value in names.items() if callable(value))
        variables = {
            name: value
            for name, value in names.items()
            if not callable(value) and not isinstance(value, ModuleType)
        }
        typed = (v for op, v in instructions if op.startswith(("LOAD_CONST", "LOAD_SMALL")))
        sizes = {v for v in (*typed, *variables.values()) if type(v) is int and 0 < v < 10**6}
        random = any(operand in ("random", "default_rng") for _, operand in instructions)
        return Traits(tuple(variables), functions, random, tuple(sizes))

    def functions_run(self, calls: Sequence[Args]) -> list[str]:
        return functions_run_by(lambda: self.run(calls))


def failure_of(error: BaseException, namespace: dict[str, Any]) -> Failure:
    """The error, with the last line of the student's code that it passed through."""
    line = ""
    for frame, number in traceback.walk_tb(error.__traceback__):
        if frame.f_globals is namespace:
            line = linecache.getline(frame.f_code.co_filename, number).strip() or f"line {number}"
    kind = next(c.__name__ for c in type(error).__mro__ if not c.__name__.startswith("_"))
    text = str(error)
    if isinstance(error, SyntaxError):
        text, line = str(error.msg), line or str(error.text or "").strip()
    missing = error.name if isinstance(error, NameError | ModuleNotFoundError) else None
    return Failure(kind, text.strip()[:MAX_TEXT], line[:MAX_TEXT], missing or "")
