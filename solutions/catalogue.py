"""Finds declarations by name, and which exercises each one builds on."""

import ast
import pkgutil
from functools import cache
from importlib import import_module
from pathlib import Path

from solutions import exercises
from solutions.declare import Exercise, Question


@cache
def names() -> tuple[str, ...]:
    return tuple(module.name for module in pkgutil.iter_modules(exercises.__path__))


def also_from(folder: Path) -> None:
    """Take declarations from a course's folder too, and first. Call it before any is loaded."""
    if str(folder) not in exercises.__path__:
        exercises.__path__.insert(0, str(folder))
        names.cache_clear()


def declaration(name: str) -> Exercise | Question:
    return import_module(f"{exercises.__name__}.{name}").DECLARATION


def exercise(name: str) -> Exercise:
    found = declaration(name)
    if not isinstance(found, Exercise):
        raise TypeError(f"{name} is a question, not a coding exercise")
    return found


@cache
def needs(name: str) -> tuple[str, ...]:
    """The exercises that this one's reference calls, directly or not, innermost first."""
    own = exercise(name)
    known = own.reference.__globals__
    used = [node.id for node in ast.walk(ast.parse(own.source)) if isinstance(node, ast.Name)]
    direct = [other for other in used if other in names() and other in known and other != name]
    return tuple(dict.fromkeys(each for other in direct for each in (*needs(other), other)))


def source_of(*wanted: str) -> str:
    """The reference code of these exercises, after that of everything they need."""
    ordered = dict.fromkeys(each for name in wanted for each in (*needs(name), name))
    return "\n\n\n".join(exercise(name).source for name in ordered)


def mistake_slugs(name: str) -> set[str]:
    """Those that are declared for it. Any answer can also get one of the general `Slug`s."""
    found = declaration(name)
    if isinstance(found, Question):
        return {option.mistake for option in found.options if option.mistake}
    return {m.slug for each in (name, *needs(name)) for m in exercise(each).mistakes}
