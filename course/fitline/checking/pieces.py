"""Cuts a cell into top-level pieces by its text alone.

The notebook and the grader may have different Pythons, and a cell may not parse in either.
"""

import hashlib
import re

_STARTS_PIECE = re.compile(r"\n(?=(?!else\b|elif\b|except\b|finally\b)[^\s)\]}#])")
_DEFINITION = re.compile(r"(?:\s*#.*\n)*\s*(?:def|class)\s+(\w+)")
_ASSIGNMENT = re.compile(r"(\w+(?: *, *\w+)*) *(?::[^=\n]+)?=(?!=)|(?:from \S+ +)?import ([^#]*)")


def pieces_of(source: str, most: int = 0) -> list[str]:
    """Each starts at the left margin. With `most`, the last one holds all the rest."""
    return _STARTS_PIECE.split(source.replace("\r\n", "\n"), most)


def function_in(piece: str) -> str:
    """The name in its `def` or `class` line, if it starts with one."""
    match = _DEFINITION.match(piece)
    return match[1] if match else ""


def names_set_by(piece: str) -> list[str]:
    if function := function_in(piece):
        return [function]
    match = _ASSIGNMENT.match(piece)
    return re.findall(r"\w+", match[1] or match[2]) if match else []


def digest(piece: str) -> str:
    """The same for texts that differ only in spacing and in whole lines of comment."""
    lines = (line.rstrip() for line in piece.splitlines())
    code = "\n".join(line for line in lines if line and not line.lstrip().startswith("#"))
    return hashlib.sha256(code.encode("utf-8", "replace")).hexdigest()[:8]
