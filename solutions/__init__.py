"""Reference solutions. `solutions.predict` is the function in solutions/exercises/predict.py."""

from typing import Any

from solutions.catalogue import declaration, mistake_slugs, names
from solutions.declare import Exercise

__all__ = ["declaration", "mistake_slugs", "names"]


def __getattr__(name: str) -> Any:
    if name in names() and isinstance(found := declaration(name), Exercise):
        return found.reference
    raise AttributeError(f"module 'solutions' has no attribute {name!r}")
