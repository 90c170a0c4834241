"""What a confined child does: run statements, call a function, and send back plain data."""

import builtins
import json
import linecache
import marshal
import os
import pickle
import sys
from types import ModuleType
from typing import Any

import numpy as np

import fitline
import fitline.data
from autograder.sandbox.lending import Link, StandIn
from fitline.checking.calls import Failure, Local, failure_of


class _Inert(ModuleType):
    """Stands for whatever only shows something: any attribute, and any call, does nothing."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return self

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self


class Session:
    """The judge's requests are the public methods."""

    def __init__(self, link: Link | None) -> None:
        self.link = link
        self.reset([])

    def reset(self, lent: list[str]) -> None:
        """Start an empty notebook, in which the `lent` functions run in the other process."""
        notebook = sys.modules["__main__"] = ModuleType("__main__")
        self.namespace = vars(notebook)
        self.stand_ins = {name: StandIn(name, self.link) for name in lent if self.link}
        self.namespace.update(self.stand_ins)

    def execute(self, statements: list[tuple[str, bytes]]) -> list[Failure | None]:
        return [self._execute(*statement) for statement in statements]

    def _execute(self, text: str, marshalled: bytes) -> Failure | None:
        code = marshal.loads(marshalled)
        linecache.cache[code.co_filename] = (0, None, text.split("\n"), code.co_filename)
        try:
            exec(code, self.namespace)
        except BaseException as error:
            return failure_of(error, self.namespace)
        finally:
            for stand_in in self.stand_ins.values():
                stand_in.take_place(self.namespace)
        return None

    def has(self, name: str) -> bool:
        return name in self.namespace

    def run(self, name: str, calls: bytes) -> Any:
        return Local(name, self.namespace, passes_through=()).run(pickle.loads(calls))

    def traits(self, name: str) -> Any:
        return Local(name, self.namespace).traits()

    def lend(self, names: list[str]) -> None:
        """Answer the student's process, until the judge stops this one."""
        assert self.link
        self.link.offered.update({name: self.namespace[name] for name in names})
        self.link.listen()


def serve(channel: int, link: int | None = None) -> None:
    """Requests come from the judge, so they may be pickles. Replies are only ever JSON."""
    requests, replies = os.fdopen(channel, "rb"), os.fdopen(channel, "wb", closefd=False)
    session = Session(None if link is None else Link(link))
    dumps = json.JSONEncoder().encode
    reply: Any = "confined"
    while True:
        replies.write(dumps(reply).encode() + b"\n")
        replies.flush()
        reply = [getattr(session, method)(*args) for method, *args in pickle.load(requests)]


def warm_up() -> None:
    """Do once, before forking, what every child would otherwise do for itself."""
    inert = _Inert("inert")
    for name in ("fitline.explore", "fitline.plots"):
        sys.modules[name] = inert
    vars(fitline).update(check=inert, ready=inert, diagnose=inert, explore=inert, plots=inert)
    vars(builtins).update(get_ipython=inert, display=inert)
    x = np.arange(1.0, 4.0)
    sample = {"f": lambda x: (np.mean(x**2), x.std(), np.linalg.solve(np.diag(x), x) @ x)}
    json.dumps(Local("f", sample).run(pickle.loads(pickle.dumps([(x,)]))))
