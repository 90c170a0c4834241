"""`grade_notebook`: the one function behind `fitline grade`, nbgrader, Dask and Gradescope."""

import traceback
from collections.abc import Sequence
from functools import lru_cache

from autograder.errors import FitlineError
from autograder.judge.disagreements import changed_after_its_tick, doubts_about
from autograder.judge.exercise import Examiner, Trial
from autograder.judge.job import Job, grader_version
from autograder.judge.self_test import self_test
from autograder.notebooks.cells import Cell
from autograder.notebooks.master import Master, Part
from autograder.notebooks.release import Release
from autograder.reading.work import take_work
from autograder.results import Answer, Result
from autograder.sandbox.bench import Bench
from autograder.sandbox.linux import sandbox_for
from fitline.checking.table import Choices, Table, table_from
from solutions.frozen import Checks

_MAX_SHOWN = 20_000  # characters of one answer


@lru_cache(maxsize=32)
def _opened(release: Release) -> tuple[Release, Checks]:
    """Each job brings its own copy of the release. The first is kept, with all that it caches."""
    return release, Checks(release.frozen)


def _tables(release: Release, checks: Checks, cells: Sequence[Cell]) -> dict[str, Table | Choices]:
    """A question is judged as this notebook words it: an older hand-out may order it otherwise."""
    tables = {name: checks.table(name) for name in release.manifest.mistakes}
    sources = {cell.source.strip() for cell in cells}
    for name, wordings in release.manifest.wordings.items():
        if seen := next((w for w in wordings if w["prompt"] in sources), None):
            tables[name] = table_from(name, seen)
    return tables


def _absent(release: Release, master: Master, cells: Sequence[Cell]) -> tuple[str, ...]:
    """The parts that were added after the hand-out that this notebook comes from."""
    if not release.manifest.added:
        return ()
    marks = {mark for cell in cells for mark in (cell.label, cell.source.strip())}
    texts = {cell.label: cell.source.strip() for cell in master.cells}

    def is_there(part: Part) -> bool:
        text = master.prompt_of(part.label) if part.kind == "written" else texts[part.label]
        return not marks.isdisjoint((part.name, part.label, text))

    return tuple(
        p.name for p in master.parts if p.name in release.manifest.added and not is_there(p)
    )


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
    release, checks = _opened(job.release)
    master = release.masters[0]
    absent = _absent(release, master, job.cells)
    work = take_work(job.cells, master, absent)
    sandbox = sandbox_for(job.hidden, job.user)
    examiner = Examiner(
        work, Bench(sandbox, job.limits), checks, _tables(release, checks, job.cells)
    )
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
            self_test(sandbox, job.limits, master.exercises, checks)
            doubts += doubts_about(verdict, job.cells)
            if changed_after_its_tick(verdict, job.cells):
                notes.append(
                    f"The code of `{name}` changed after its ✓, and was graded as it was handed in."
                )
    written = {name: text[:_MAX_SHOWN] for name, text in work.written.items()}
    return Result(
        tuple(answers), written, tuple(dict.fromkeys(notes)), tuple(doubts), absent=absent
    )


def fault(cause: str) -> Result:
    return Result(
        problem=f"The grader failed, not the student: {cause}. Run it again.", transient=True
    )


def grade_notebook(job: Job) -> Result:
    if job.grader != grader_version():
        raise FitlineError("A worker has another version of Fitline. Install the same one on each.")
    try:
        return _grade(job)
    except FitlineError:
        raise
    except Exception as error:
        place = traceback.extract_tb(error.__traceback__)[-1]
        return fault(f"{type(error).__name__} in {place.name}: {str(error)[:200]}")
