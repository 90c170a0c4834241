"""A student's function in a confined child, in the form that the judge can question."""

import pickle
import socket
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from autograder.limits import Limits
from autograder.reading.statements import Statement, statements_of
from autograder.sandbox.linux import Sandbox
from autograder.sandbox.process import CRASH, Process, Stopped
from fitline.checking.calls import MAX_TEXT, Failure, Outcome, Traits
from fitline.checking.values import Args

_DRAWING = {"matplotlib", "pylab", "seaborn"}
_MAX_STOPS = 3  # statements that may hang or crash before an exercise is given up
_PICKLED: dict[int, tuple[Sequence[Args], bytes]] = {}


def _text(value: Any) -> str:
    return str(value)[:MAX_TEXT].encode("utf-8", "replace").decode()


def _failure(data: Any) -> Failure | None:
    return None if data is None else Failure(*map(_text, data))


def _pickled(calls: Sequence[Args]) -> bytes:
    """A table's calls are a tuple that lives on, and are sent for every student."""
    if not isinstance(calls, tuple):
        return pickle.dumps(calls)
    if id(calls) not in _PICKLED:
        _PICKLED[id(calls)] = calls, pickle.dumps(calls)
    return _PICKLED[id(calls)][1]


@dataclass(frozen=True)
class Remote:
    name: str
    process: Process
    defined: bool
    failed: dict[Statement, Failure]  # the statements that couldn't be run

    def run(self, calls: Sequence[Args]) -> list[Outcome]:
        [replies] = self.process.ask(("run", self.name, _pickled(calls)))
        try:
            return [
                Outcome(
                    value,
                    _failure(failure),
                    tuple(i for i in range(len(args)) if i in changed),
                    _text(printed),
                )
                for args, (value, failure, changed, printed) in zip(calls, replies, strict=True)
            ]
        except (TypeError, ValueError):
            raise Stopped(CRASH) from None

    def traits(self) -> Traits:
        match self.process.ask(("traits", self.name)):
            case [[list(variables), list(functions), bool(random), list(numbers)]]:
                names = tuple(map(_text, variables)), tuple(map(_text, functions))
                return Traits(*names, random, tuple(numbers))
        raise Stopped(CRASH)


class Bench:
    """Sets up one notebook's functions in turn, in one child for as long as that stays sound."""

    def __init__(self, sandbox: Sandbox, limits: Limits) -> None:
        self.sandbox, self.limits = sandbox, limits
        self._process: Process | None = None
        self._lent: Sequence[str] = ()  # what the child's lender serves
        self._fatal: dict[Statement, Failure] = {}  # statements that ended a child

    def discard(self) -> None:
        if self._process:
            self._process.stop()
        self._process = None

    def load(
        self, name: str, statements: list[Statement], lent: Sequence[str] = (), source: str = ""
    ) -> Remote:
        """Run the statements in an empty namespace. `source` defines the `lent` functions."""
        draws = any(not _DRAWING.isdisjoint(statement.imports) for statement in statements)
        for _ in range(_MAX_STOPS):
            if remote := self._try(name, statements, self._child(draws, lent, source), lent):
                return remote
        safe = [statement for statement in statements if statement.inert]
        if remote := self._try(name, safe, self._child(draws, lent, source), lent):
            return remote
        raise Stopped(CRASH)

    def _child(self, draws: bool, lent: Sequence[str], source: str) -> Process:
        if self._process and (lent != self._lent or draws > self._process.draws):
            self.discard()
        self._lent = lent
        if self._process is None and lent:
            one, other = socket.socketpair()
            with one, other:
                self._process = Process(self.sandbox, self.limits, draws, one.fileno())
                lender = self._process.lender = Process(
                    self.sandbox, self.limits, False, other.fileno()
                )
            code = [(s.text, s.code) for s in statements_of(f"import numpy as np\n{source}")]
            lender.send(("execute", code), ("lend", list(lent)))
        self._process = self._process or Process(self.sandbox, self.limits, draws)
        self._process.restart_clock()
        return self._process

    def _try(
        self, name: str, statements: list[Statement], process: Process, lent: Sequence[str]
    ) -> Remote | None:
        failed = {s: Failure(*s.error) for s in statements if s.error}
        failed |= {s: self._fatal[s] for s in statements if s in self._fatal}
        runnable = [statement for statement in statements if statement not in failed]
        # Plain definitions go together. Otherwise one at a time, to know which ended the child.
        together = all(s.inert for s in runnable) and not self._fatal
        batches = [runnable] if together else [[statement] for statement in runnable]
        setup, defined = [("reset", list(lent))], False
        for batch in batches:
            try:
                *_, failures, defined = process.ask(
                    *setup, ("execute", [(s.text, s.code) for s in batch]), ("has", name)
                )
                outcomes = dict(zip(batch, map(_failure, failures), strict=True))
            except (Stopped, TypeError, ValueError) as stopped:
                self.discard()
                self._fatal[batch[-1]] = Failure(
                    "", str(stopped), _text(batch[-1].text.split("\n")[0])
                )
                return None
            setup = []
            for statement, failure in outcomes.items():
                first_time = failed.pop(statement, None) is None
                if failure:
                    failed[statement] = failure
                    if failure.kind == "NameError" and first_time:
                        batches.append([statement])  # its cell may have been moved up
        process.restart_clock()
        return Remote(name, process, defined is True, failed)
