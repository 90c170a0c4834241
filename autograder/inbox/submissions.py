"""Walks the course's submitted folder, and decides which file counts for each lesson."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from autograder.course import STAMPS, Course
from autograder.notebooks.cells import Cell, Notebook, Unreadable, check_size, read_notebook
from autograder.notebooks.master import Master, lesson_of
from autograder.results import FileFate

_BOOKKEEPING = {*STAMPS, "requirements.txt"}


@dataclass(frozen=True)
class Submission:
    student_id: str
    lesson: str
    folder: Path  # where it was handed in, which for a misfiled notebook is another lesson's
    cells: tuple[Cell, ...] = ()
    notes: tuple[str, ...] = ()
    doubts: tuple[str, ...] = ()
    problem: str = ""
    name: str = ""  # the student's, as an LMS gave it
    submitted_at: float | None = None  # in seconds since 1970
    late: bool = False  # the LMS's own flag
    files: tuple[FileFate, ...] = ()


@dataclass(frozen=True)
class _File:
    path: Path
    folder: Path
    lesson: str
    notebook: Notebook | None = None
    problem: str = ""


def _files_in(folder: Path) -> list[Path]:
    """Collecting has already brought up any notebook from a folder or a zip in here."""
    paths = sorted(p for p in folder.iterdir() if p.name[0] != "." and p.name not in _BOOKKEEPING)
    return [path for path in paths if path.is_symlink() or not path.is_dir()]


def _read(path: Path, folder: Path, masters: Mapping[str, Master], limit_mb: int) -> _File:
    try:
        if path.is_symlink() or not path.is_file():  # a link could lead to the solutions
            raise Unreadable("is a link or a device, not a file")
        check_size(path.stat().st_size, limit_mb)
        notebook = read_notebook(path.read_bytes())
    except Unreadable as error:
        return _File(path, folder, folder.name, problem=f"{path.name} {error}.")
    except OSError as error:
        return _File(
            path, folder, folder.name, problem=f"{path.name} can't be read: {error.strerror}."
        )
    if lesson := lesson_of(notebook, masters.values()):
        return _File(path, folder, lesson, notebook)
    return _File(path, folder, folder.name, problem=f"{path.name} holds no lesson of this course.")


def _answers(notebook: Notebook, master: Master) -> set[str]:
    """The cells that hold something of the student's that bears on an answer."""
    mentions = re.compile(rf"^[ \t]*(?:def +)?(?:{'|'.join(master.exercises)}) *[(=]", re.M)
    return {
        source
        for cell in notebook.cells
        if (source := cell.source.strip()) not in master.sources
        and (cell.label in master.written or mentions.search(source))
    }


def _choose(files: list[_File], master: Master) -> tuple[_File, list[str], list[str]]:
    """The most complete copy; there is doubt if another holds an answer that it doesn't."""
    if len(files) == 1:
        return files[0], [], []
    answers = {f.path: _answers(f.notebook, master) for f in files if f.notebook}
    best = max(
        files,
        key=lambda f: (
            bool(answers[f.path]) and f.folder.name == master.lesson,
            len(answers[f.path]),
            f.path.name == f"{master.lesson}.ipynb",
        ),
    )
    others = [f for f in files if f is not best]
    names = ", ".join(f.path.name for f in others)
    notes = [f"{best.path.name} was graded as the most complete copy, and not {names}."]
    rivals = [f.path.name for f in others if answers[f.path] - answers[best.path]]
    return best, notes, [f"{', '.join(rivals)} holds different answers."] if rivals else []


def _submission(course: Course, student: str, master: Master, files: list[_File]) -> Submission:
    lesson = master.lesson
    readable = [f for f in files if f.notebook]
    unreadable = [f for f in files if not f.notebook]

    def fate(file: _File, **how: str) -> FileFate:
        path = str(file.path.relative_to(course.root))
        return FileFate(path, student_id=student, lesson=lesson, **how)  # type: ignore[arg-type]

    if not readable:
        problem = " ".join(f.problem for f in files[:5])
        fates = tuple(fate(f, fate="ungradable", reason=f.problem) for f in files)
        return Submission(student, lesson, files[0].folder, problem=problem, files=fates)
    best, notes, doubts = _choose(readable, master)
    assert best.notebook
    if best.folder.name != lesson:
        notes.append(f"{best.path.name} was handed in for {best.folder.name}.")
    elif best.path.name != f"{lesson}.ipynb" and len(readable) == 1:
        notes.append(f"{best.path.name} was recognised by its content.")
    if unreadable and not _answers(best.notebook, master):
        # The work may well be in the file that can't be read, so the blank one earns no zero.
        blank = replace(best, notebook=None, problem=f"{best.path.name} is blank.")
        return _submission(course, student, master, [*unreadable, blank])
    doubts += [f.problem for f in unreadable if ".ipynb" in f.path.name.lower()]
    for module in (f.path for f in unreadable if f.path.suffix == ".py"):
        imports = re.compile(rf"(from|import) +{re.escape(module.stem)}\b")
        if any(imports.search(cell.source) for cell in best.notebook.cells):
            doubts.append(f"It imports {module.name}, and only the notebook is run.")
    fates = (
        fate(best, fate="graded"),
        *(fate(f, fate="superseded", reason=notes[0]) for f in readable if f is not best),
        *(fate(f, fate="ignored", reason=f.problem) for f in unreadable),
    )
    notes += best.notebook.repairs
    return Submission(
        student, lesson, best.folder, best.notebook.cells, tuple(notes), tuple(doubts), files=fates
    )


def submissions_of(
    course: Course, student: str, folders: list[Path], masters: Mapping[str, Master], limit_mb: int
) -> Iterator[Submission]:
    files = [_read(p, folder, masters, limit_mb) for folder in folders for p in _files_in(folder)]
    for lesson, master in masters.items():
        folder = course.submitted(student, lesson)
        if mine := [f for f in files if f.lesson == lesson]:
            yield _submission(course, student, master, mine)
        elif folder in folders:
            misfiled = [f"{f.path.name} is lesson {f.lesson}." for f in files if f.folder == folder]
            yield Submission(
                student, lesson, folder, problem=" ".join(misfiled) or "The folder is empty."
            )
