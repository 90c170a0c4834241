"""Notices when an answer that fails here may have got a ✓ on the student's own machine."""

import platform
import sys
from collections.abc import Iterator, Sequence

import numpy as np

from autograder.notebooks.cells import Cell
from fitline.checking.pieces import digest, pieces_of
from fitline.checking.ticks import Tick
from fitline.checking.verdict import Verdict

WELL_KNOWN = frozenset(
    "autograd jax keras numba pandas plotly polars scipy seaborn sklearn statsmodels sympy "  # noqa: SIM905
    "tensorflow torch".split()
)


def _ticks(name: str, cells: Sequence[Cell]) -> list[Tick]:
    return [tick for cell in cells for tick in cell.ticks if tick.exercise == name]


def _on_this_code(ticks: Sequence[Tick], cells: Sequence[Cell]) -> list[Tick]:
    if not ticks:
        return []
    code = (cell.source for cell in cells if cell.kind == "code")
    present = {digest(piece) for source in code for piece in pieces_of(source)}
    return [tick for tick in ticks if tick.code is not None and present.issuperset(tick.code)]


def changed_after_its_tick(verdict: Verdict, cells: Sequence[Cell]) -> bool:
    recorded = [tick for tick in _ticks(verdict.name, cells) if tick.code is not None]
    return bool(recorded) and not _on_this_code(recorded, cells)


def doubts_about(verdict: Verdict, cells: Sequence[Cell]) -> Iterator[str]:
    """`verdict` is not right."""
    name, failure = verdict.name, verdict.failure
    ticks = _ticks(name, cells)
    here = f"Python {platform.python_version()} and NumPy {np.__version__}"
    outcome = verdict.message.partition("\n")[0].rstrip(".")
    library = failure.missing.partition(".")[0] if failure else ""
    if failure and failure.kind == "ModuleNotFoundError" and library in WELL_KNOWN:
        yield f"`{name}` needs {library}. Install it and grade with --force."
    elif same := _on_this_code(ticks, cells):
        there = f"Python {same[0].python} and NumPy {same[0].numpy}"
        yield (
            f"`{name}` has a saved ✓ for this same code, from {there}. "
            f"Here, with {here}: {outcome}."
        )
    elif (failure or verdict.narrowly) and any(tick.code is None for tick in ticks):
        # An older check, or another NumPy, can account for these. Else the code must have changed.
        yield f"`{name}` has a saved ✓ with no record of its code. Here, with {here}: {outcome}."
    elif failure and failure.text.startswith("f-string") and sys.version_info < (3, 12):
        yield f"`{name}` has an f-string that Python 3.12 may accept. Here, with {here}: {outcome}."
