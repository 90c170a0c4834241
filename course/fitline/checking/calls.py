"""Calls a student's function and reports, as plain data, what it did."""

import dis
import io
import linecache
import traceback
import warnings
from collections.abc import Iterator, Sequence
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from types import CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple, Protocol

import numpy as np

from fitline.checking.values import Args, copy_of, identical, plain

MAX_TEXT = 300


class Failure(NamedTuple):
    kind: str
    text: str
    line: str = ""  # the student's own, and empty if none of their code had started to run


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


class Subject(Protocol):
    """An answer under test: here in the notebook, or in the grader's confined process."""

    def run(self, calls: Sequence[Args]) -> list[Outcome]: ...

    def traits(self) -> Traits: ...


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

    def run(self, calls: Sequence[Args]) -> list[Outcome]:
        with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
            return [self._call(args) for args in calls]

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
        variables, functions, random = [], [], False
        seen, waiting = {self.name}, [self.namespace[self.name]]
        while waiting:
            function = waiting.pop()
            if not isinstance(function, FunctionType) or function.__globals__ is not self.namespace:
                continue
            for operation, name in _names(function.__code__):
                random |= name in ("random", "default_rng")
                if operation != "LOAD_GLOBAL" or name in seen or name not in self.namespace:
                    continue
                seen.add(name)
                value = self.namespace[name]
                if callable(value):
                    functions.append(name)
                    waiting.append(value)
                elif not isinstance(value, ModuleType):
                    variables.append(name)
        return Traits(tuple(variables), tuple(functions), random)


def _names(code: CodeType) -> Iterator[tuple[str, str]]:
    for instruction in dis.get_instructions(code):
        if instruction.opcode in dis.hasname:
            yield instruction.opname, instruction.argval
        elif isinstance(instruction.argval, CodeType):
            yield from _names(instruction.argval)


def failure_of(error: BaseException, namespace: dict[str, Any]) -> Failure:
    """The error, with the last line of the student's code that it passed through."""
    line = ""
    for frame, number in traceback.walk_tb(error.__traceback__):
        if frame.f_globals is namespace:
            line = linecache.getline(frame.f_code.co_filename, number).strip() or f"line {number}"
    kind = next(c.__name__ for c in type(error).__mro__ if not c.__name__.startswith("_"))
    return Failure(kind, str(error).strip()[:MAX_TEXT], line[:MAX_TEXT])
