"""Calling a student's training function, which returns parameters of several shapes.

The explorers that use this have nothing to fall back on: the course's own version of the function
would be the exercise's answer. So a function that doesn't run gets a message and no picture.
"""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from fitline.explore import student
from fitline.explore.inputs import Unusable
from fitline.explore.student import Function, Trouble, trying

Shapes = dict[str, tuple[int, ...]]
Train = Callable[..., list[Any]]


class _Misshapen(Exception):
    """The result is not the parameters that were asked for. The message says what it is."""


class _Keeping:
    """The function, with its result set aside, since `trying` takes only a single array."""

    def __init__(self, function: Function) -> None:
        self.function, self.result = function, None
        self.__code__ = getattr(function, "__code__", None)  # by which its own lines are found

    def __call__(self, *arguments: object) -> float | None:
        self.result = self.function(*arguments)
        return None if self.result is None else 0.0


@contextmanager
def training_with(function: Function, name: str) -> Iterator[Train]:
    """Gives `train(shapes, *arguments)`, which returns a value for each of the named shapes."""
    kept, began, fault = _Keeping(function), time.monotonic(), ""

    def train(shapes: Shapes, *arguments: object) -> list[Any]:
        call((), *arguments)
        return _parts(kept.result, shapes)

    try:
        with trying(kept if callable(function) else function, name) as call:
            try:
                yield train
            except _Misshapen as problem:
                fault = f"Your {name} {problem}"
    except Trouble as trouble:
        slow = time.monotonic() - began > student.PATIENCE_S
        fault = f"{trouble}" + " Loops over single numbers are also too slow for this." * slow
    if fault:
        raise Unusable(fault)


def _parts(result: Any, shapes: Shapes) -> list[Any]:
    wanted = f"should return ({', '.join(shapes)})"
    if not isinstance(result, tuple | list) or len(result) != len(shapes):
        raise _Misshapen(f"{wanted}, but returned {result!r:.60}.")
    parts = []
    for (name, shape), value in zip(shapes.items(), result, strict=True):
        try:
            part = np.array(value, dtype=float)
        except (TypeError, ValueError):
            raise _Misshapen(f"{wanted}, but its {name} is {value!r:.60}.") from None
        if part.shape != shape:
            raise _Misshapen(f"{wanted}, but its {name} has shape {part.shape}, not {shape}.")
        parts.append(part if shape else float(part))
    return parts
