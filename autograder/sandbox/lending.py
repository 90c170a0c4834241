"""Lets a student's function call a right version of an earlier one, which runs in another process.

This is how a mistake is charged once without reference code entering the student's process.
"""

import builtins
import inspect
import json
import os
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np

from fitline.checking.values import decode, encode


class Link:
    """One end of a line on which either side can call the functions that the other offers."""

    def __init__(self, fd: int) -> None:
        self._in, self._out = os.fdopen(fd, "rb", closefd=False), os.fdopen(fd, "wb", closefd=False)
        self.offered: dict[str, Callable[..., Any]] = {}

    def call(self, name: str, /, *args: Any, **kwargs: Any) -> Any:
        self._send("call", name, args, tuple(kwargs.items()))
        return self.listen()

    def listen(self) -> Any:
        """Serve the other side's calls until it sends a result."""
        while True:
            match decode(json.loads(self._in.readline()), self._remote):
                case ["result", value]:
                    return _as_numpy(value)
                case ["error", kind, text]:
                    error = getattr(builtins, kind, ValueError)
                    raise (
                        error
                        if isinstance(error, type) and issubclass(error, Exception)
                        else ValueError
                    )(text)
                case ["call", name, args, kwargs]:
                    try:
                        self._send("result", self.offered[name](*args, **dict(kwargs)))
                    except Exception as error:
                        self._send("error", type(error).__name__, str(error))

    def _send(self, *message: Any) -> None:
        self._out.write(json.dumps(encode(list(message), self._offer)).encode() + b"\n")
        self._out.flush()

    def _offer(self, value: Any) -> Any:
        if not callable(value):
            return encode(np.asarray(value, dtype=float))
        self.offered[f"#{id(value)}"] = value
        return {"function": f"#{id(value)}"}

    def _remote(self, data: dict[str, str]) -> Callable[..., Any]:
        return partial(self.call, data["function"])


def _as_numpy(value: Any) -> Any:
    """A NumPy scalar does all that a float does, and the caller may count on either."""
    if isinstance(value, tuple):
        return tuple(map(_as_numpy, value))
    return np.float64(value) if isinstance(value, float) else value


class StandIn:
    """Takes the place of the student's own function, and accepts the names of its parameters."""

    def __init__(self, name: str, link: Link) -> None:
        self.name, self.link = name, link
        self.own: Any = None

    def take_place(self, namespace: dict[str, Any]) -> None:
        current = namespace.get(self.name)
        if current is not self and callable(current):
            self.own = current
        namespace[self.name] = self

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        if kwargs and self.own:
            with suppress(TypeError, ValueError):
                bound = inspect.signature(self.own).bind(*args, **kwargs)
                args, kwargs = bound.args, bound.kwargs
        return self.link.call(self.name, *args, **kwargs)
