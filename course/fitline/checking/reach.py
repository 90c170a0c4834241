"""Follows a live answer through the notebook: everything that it can call or read."""

import dis
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from types import CodeType, FrameType, FunctionType, ModuleType
from typing import Any, NamedTuple


class Reach(NamedTuple):
    names: dict[str, Any]  # the notebook's variables that it uses, in the order found
    instructions: list[tuple[str, Any]]  # of all the student's code in it
    libraries: set[str]  # where the rest comes from


def reach(name: str, namespace: dict[str, Any]) -> Reach:
    found = Reach({}, [], set())
    seen: set[int] = set()
    waiting = [namespace[name]]
    while waiting:
        value = waiting.pop()
        if id(value) in seen:
            continue
        seen.add(id(value))
        if isinstance(value, FunctionType) and value.__globals__ is namespace:
            for operation, operand in _instructions(value.__code__):
                found.instructions.append((operation, operand))
                if operation == "IMPORT_NAME":
                    found.libraries.add(_root(operand))
                elif operation == "LOAD_GLOBAL" and operand != name and operand in namespace:
                    waiting.append(found.names.setdefault(operand, namespace[operand]))
        else:
            found.libraries.add(_root(_home(value)))
        waiting += _held_by(value, namespace)
    found.libraries.difference_update({"", namespace.get("__name__", "")})
    return found


def _root(module: object) -> str:
    return module.partition(".")[0] if isinstance(module, str) else ""


def _home(value: Any) -> object:
    if isinstance(value, ModuleType):
        return value.__name__
    return value.__module__ if isinstance(value, FunctionType | type) else type(value).__module__


def _held_by(value: Any, namespace: dict[str, Any]) -> Iterator[Any]:
    """What decorators, closures and the student's own classes keep out of sight."""
    if isinstance(value, FunctionType):
        if value.__globals__ is namespace:
            yield from value.__defaults__ or ()
            for cell in value.__closure__ or ():
                with suppress(ValueError):  # not set yet
                    yield cell.cell_contents
        if "__wrapped__" in vars(value):
            yield vars(value)["__wrapped__"]
    elif isinstance(value, partial):
        yield value.func
    elif _home(value) == namespace.get("__name__"):
        yield from vars(value).values() if isinstance(value, type) else [type(value)]


def _instructions(code: CodeType) -> Iterator[tuple[str, Any]]:
    for instruction in dis.get_instructions(code):
        if isinstance(instruction.argval, CodeType):
            yield from _instructions(instruction.argval)
        else:
            yield instruction.opname, instruction.argval


def functions_run_by(work: Callable[[], object]) -> list[str]:
    """Each Python function that really ran, as "library.name", under whatever alias it was used."""
    ran = set()

    def note(frame: FrameType, event: str, _: object) -> None:
        if event == "call":
            ran.add((frame.f_globals.get("__name__"), frame.f_code.co_name))

    before = sys.getprofile()
    sys.setprofile(note)
    try:
        work()
    finally:
        sys.setprofile(before)
    return sorted({f"{_root(module)}.{function}" for module, function in ran})
