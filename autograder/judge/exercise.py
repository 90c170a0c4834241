"""Judges one exercise of a notebook, so that each mistake costs only what it should."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from autograder.reading.program import Program
from autograder.reading.statements import Statement
from autograder.reading.work import Work
from autograder.sandbox.process import Stopped
from autograder.sandbox.subject import Bench, Remote
from fitline.checking import failures
from fitline.checking.judge import NOT_WRITTEN
from fitline.checking.table import Finding, load_table
from fitline.checking.verdict import Verdict
from solutions.catalogue import source_of
from solutions.hidden import full_verdict

_BORROWS = Finding(
    "imports-solutions",
    "The reference solutions and other notebooks are out of reach when your work is graded. "
    "Write the function yourself.",
)
# What a function gets when it is tried with too few of the notebook's statements, or too many.
_BY_ACCIDENT = ("undefined-name", "not-a-function", "wrong-signature")
_MAX_HANGS = 2
SPOILT = "A later cell reuses a name that an answer needs; the answer was tested without that cell."


class _Attempt(NamedTuple):
    statements: list[Statement]
    lent: tuple[str, ...] = ()
    note: str = ""


def _with_lent(
    name: str, program: Program, others: Iterable[str], thorough: bool
) -> Iterator[_Attempt]:
    needed = program.needed_by(name, thorough=thorough)
    if lent := tuple(other for other in others if any(other in s.uses for s in needed)):
        note = f"What calls `{'` and `'.join(lent)}` was tested with a right one."
        yield _Attempt(program.needed_by(name, lent, thorough), lent, note)


def _attempts(name: str, program: Program, earlier: Mapping[str, bool]) -> Iterator[_Attempt]:
    """The readings of the notebook under which the function may be right."""
    suspects = [other for other, sound in earlier.items() if not sound]
    needed: list[Statement] = []
    # The lean reading comes first, as the other may run the student's long experiments.
    for thorough in (False, True):
        leaner, needed = needed, program.needed_by(name, thorough=thorough)
        if needed == leaner:
            break
        yield from _with_lent(name, program, suspects, thorough)
        yield _Attempt(needed)
    # Further down, `mse = mse(…)` or `sum = 0` may spoil a function that was right when checked.
    if last := [s for s in program.definitions(name) if s.inert][-1:]:
        end = max(i for i, statement in enumerate(needed) if statement.cell == last[0].cell) + 1
        if end < len(needed):
            yield _Attempt(needed[:end], note=SPOILT)


def _explain_absence(remote: Remote, verdict: Verdict) -> Verdict:
    """If a name is missing because the statement that gives it failed, that is the news."""
    missing = re.search(r"NameError: name '(\w+)'", verdict.message)
    wanted = missing[1] if missing else remote.name if verdict.status == "blank" else None
    for statement, failure in reversed(remote.failed.items()):
        if wanted in statement.binds:
            slug, advice = failures.explain(failure) or ("failing-statement", "")
            cause = "" if wanted == remote.name else f"it needs `{wanted}`, and "
            return Verdict(
                remote.name,
                "wrong",
                f"{cause}{failures.what_happened(failure)}\n{advice}".strip(),
                slug,
            )
    return verdict


def _try(name: str, attempt: _Attempt, bench: Bench, seed: int) -> Verdict:
    try:
        remote = bench.load(name, attempt.statements, attempt.lent, source_of(*attempt.lent))
        if remote.defined:
            verdict = full_verdict(load_table(name), remote, seed)
        else:
            verdict = Verdict(name, "blank", NOT_WRITTEN)
        return _explain_absence(remote, verdict)
    except Stopped as stopped:
        slug, advice = stopped.finding
        return Verdict(name, "wrong", f"it did not finish.\n{advice}", slug)


def _findings(
    name: str, program: Program, earlier: Mapping[str, bool], bench: Bench, seed: int
) -> Iterator[tuple[Verdict, str]]:
    recognised = False
    for attempt in _attempts(name, program, earlier):
        verdict = _try(name, attempt, bench, seed)
        recognised |= verdict.from_numbers
        yield verdict, attempt.note
    # An earlier answer may be right and yet return a list, where this one counts on an array.
    if not recognised and any(
        earlier.get(used) for s in program.needed_by(name) for used in s.uses
    ):
        for attempt in _with_lent(name, program, earlier, thorough=False):
            yield _try(name, attempt, bench, seed), attempt.note


def judge_exercise(
    name: str, work: Work, earlier: Mapping[str, bool], bench: Bench, seed: int
) -> tuple[Verdict, str]:
    """The verdict and a note on any repair. `earlier` says which of their functions are sound."""
    program = work.program
    tried: list[tuple[Verdict, str]] = []
    if program.definitions(name) or any(s.wild for s in program.theirs):
        for verdict, note in _findings(name, program, earlier, bench, seed):
            if verdict.status == "right":
                return verdict, note
            if not verdict.from_numbers:
                bench.discard()  # whatever went wrong may have left its mark on the process
            tried.append((verdict, note))
            if sum(verdict.mistake == "never-finishes" for verdict, _ in tried) == _MAX_HANGS:
                break
    fallback = tried[0] if tried else (Verdict(name, "blank", NOT_WRITTEN), "")
    verdict, note = next((t for t in tried if t[0].mistake not in _BY_ACCIDENT), fallback)
    refused = verdict.mistake in ("missing-import", "not-allowed", "calls-itself", "undefined-name")
    if work.borrows and (refused or verdict.status == "blank"):
        verdict = replace(
            verdict,
            message=f"it has no answer of its own.\n{_BORROWS.text}",
            mistake=_BORROWS.slug * refused,
            example="",
        )
    return verdict, note
