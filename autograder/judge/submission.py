"""`grade_notebook`: the one function behind `fitline grade`, nbgrader, Dask and Gradescope."""

import re
import traceback
from collections.abc import Iterator
from functools import lru_cache

from autograder.errors import FitlineError
from autograder.judge.exercise import SPOILT, judge_exercise
from autograder.judge.job import Job, checks_version
from autograder.notebooks.master import Master
from autograder.reading.program import Program
from autograder.reading.statements import statements_of
from autograder.reading.work import take_work
from autograder.results import Answer, Result
from autograder.sandbox.linux import sandbox_for
from autograder.sandbox.subject import Bench
from fitline.checking.table import Table, has_table, load_table

_MAX_SHOWN = 20_000  # characters of one answer
_LIBRARIES = "autograd|jax|numba|pandas|scipy|seaborn|sklearn|statsmodels|sympy|tensorflow|torch"
_master = lru_cache(maxsize=16)(Master)


def _code_of(name: str, program: Program, master: Master) -> str:
    """The student's cells that make up this answer, without those of their other answers."""
    others = {
        s.cell for other in master.exercises if other != name for s in program.definitions(other)
    }
    own = {statement.cell for statement in program.definitions(name)}
    cells = [s.cell for s in program.needed_by(name) if s in program.theirs and not s.stub]
    return "\n\n".join(dict.fromkeys(c for c in cells if c in own or c not in others))[:_MAX_SHOWN]


def _is_function(name: str) -> bool:
    return has_table(name) and isinstance(load_table(name), Table)


def _library_doubts(answers: list[Answer]) -> Iterator[str]:
    """With a real library that is missing here, the answer may have passed the student's check."""
    for answer in answers:
        if missing := re.search(rf"No module named '({_LIBRARIES})\b", answer.message):
            yield f"`{answer.exercise}` needs {missing[1]}. Install it and grade with --force."


def _grade(job: Job) -> Result:
    master = _master(job.lesson, job.master)
    work = take_work(job.cells, master)
    given = [name for cell in master.given for s in statements_of(cell) for name in s.binds]
    earlier = {
        name: False for name in given if work.program.definitions(name) and _is_function(name)
    }
    answers, notes = [], list(work.notes)
    bench = Bench(sandbox_for(job.hidden, job.user), job.limits)
    try:
        for name in master.exercises:
            verdict, note = judge_exercise(name, work, earlier, bench, job.seed)
            if _is_function(name):
                earlier[name] = verdict.status == "right" and note != SPOILT
            notes += [note] * bool(note)
            code = _code_of(name, work.program, master)
            answers.append(
                Answer(
                    name, verdict.status, verdict.mistake, verdict.message, verdict.example, code
                )
            )
    finally:
        bench.discard()
    written = {name: text[:_MAX_SHOWN] for name, text in work.written.items()}
    return Result(
        tuple(answers),
        written,
        tuple(dict.fromkeys(notes)),
        (*work.doubts, *_library_doubts(answers)),
    )


def fault(cause: str) -> Result:
    return Result(
        problem=f"The grader failed, not the student: {cause}. Run it again.", transient=True
    )


def grade_notebook(job: Job) -> Result:
    if job.checks != checks_version():
        raise FitlineError("A worker has another version of Fitline. Install the same one on each.")
    try:
        return _grade(job)
    except FitlineError:
        raise
    except Exception as error:
        place = traceback.extract_tb(error.__traceback__)[-1]
        return fault(f"{type(error).__name__} in {place.name}: {str(error)[:200]}")
