"""`grade_notebook`: the one function behind `fitline grade`, nbgrader, Dask and Gradescope."""

import traceback
from functools import lru_cache

from autograder.errors import FitlineError
from autograder.judge.disagreements import changed_after_its_tick, doubts_about
from autograder.judge.exercise import Examiner, Trial
from autograder.judge.job import Job, checks_version
from autograder.judge.self_test import self_test
from autograder.notebooks.master import Master
from autograder.reading.work import take_work
from autograder.results import Answer, Result
from autograder.sandbox.bench import Bench
from autograder.sandbox.linux import sandbox_for

_MAX_SHOWN = 20_000  # characters of one answer
_master = lru_cache(maxsize=16)(Master)


def _code_of(trial: Trial, master: Master) -> str:
    """The student's cells that make up this answer, without those of their other answers."""
    name, program = trial.verdict.name, trial.reading.program
    others = {
        s.cell for other in master.exercises if other != name for s in program.definitions(other)
    }
    steps = [step for step in trial.reading.steps if step.theirs and not step.statement.stub]
    cells = [s.cell for s in steps if name in s.statement.binds or s.cell not in others]
    # With no function of this name, what they wrote in its cell is what a marker has to see.
    cells = cells or [s.cell for s in program.steps if s.theirs and s.cell.label == name]
    return "\n\n".join(dict.fromkeys(cell.source for cell in cells))[:_MAX_SHOWN]


def _grade(job: Job) -> Result:
    master = _master(job.lesson, job.master)
    work = take_work(job.cells, master)
    sandbox = sandbox_for(job.hidden, job.user)
    examiner = Examiner(work, Bench(sandbox, job.limits), job.seed)
    try:
        trials = [examiner.judge(name) for name in master.exercises]
    finally:
        examiner.bench.discard()
    answers, notes, doubts = [], list(work.notes), list(work.doubts)
    for trial in trials:
        verdict, code = trial.verdict, _code_of(trial, master)
        name, mistake = verdict.name, str(verdict.mistake)
        answers.append(
            Answer(name, verdict.status, mistake, verdict.message, verdict.example, code)
        )
        if trial.lent:
            notes.append(f"What calls `{'` and `'.join(trial.lent)}` was tested with a right one.")
        if verdict.status != "right":
            self_test(sandbox, job.limits, master.exercises, job.seed)
            doubts += doubts_about(verdict, job.cells)
            if changed_after_its_tick(verdict, job.cells):
                notes.append(
                    f"The code of `{name}` changed after its ✓, and was graded as it was handed in."
                )
    written = {name: text[:_MAX_SHOWN] for name, text in work.written.items()}
    return Result(tuple(answers), written, tuple(dict.fromkeys(notes)), tuple(doubts))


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
