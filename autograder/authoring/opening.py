"""Opens a course, first bringing one of format 1 up to date.

Format 1 had no releases: it was graded by its masters, with the installed Fitline's checks.
"""

import shutil
import sqlite3
import sys
import zipfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path

from autograder.course import FORMAT, Course, write_file
from autograder.gradebook import open_book
from autograder.gradebook.database import connect, tables
from autograder.notebooks.cells import Cell, Unreadable, read_notebook
from autograder.notebooks.release import Release


def _tell(line: str) -> None:
    print(line, file=sys.stderr)


def open_course(root: Path, say: Callable[[str], None] = _tell) -> Course:
    if Course.open(root).format < FORMAT:
        with Course.open(root).locked():
            migrate(Course.open(root), say)  # opened again, as another command may have been first
    return Course.open(root)


def migrate(course: Course, say: Callable[[str], None]) -> None:
    """Hold the course's lock. Until the last step, it writes only files that format 1 ignores."""
    if course.format == FORMAT:
        return
    from autograder.authoring.handout import equip_master
    from autograder.authoring.lessons import lesson_ids
    from autograder.authoring.stock import first_stock

    backup = course.identity.with_name("format-1")
    backup.mkdir(exist_ok=True)
    shutil.copy(course.identity, backup)
    with (
        closing(sqlite3.connect(course.gradebook)) as db,
        closing(sqlite3.connect(backup / course.gradebook.name)) as copy,
        suppress(sqlite3.DatabaseError),  # a damaged one is refused next, with its remedy
    ):
        db.backup(copy)
    taught = [lesson for lesson in course.lessons if course.source(lesson).is_dir()]
    lost = [
        x for x in course.lessons if x not in taught and any(course.root.glob(f"submitted/*/{x}/"))
    ]
    for lesson in (*lost, *taught):
        if not course.master(lesson).is_file():
            raise course.damaged(course.master(lesson), "is missing")
    for lesson in taught:
        release = as_it_stands(course, lesson)
        write_file(course.frozen(lesson), release.content)
        equip_master(course, release, say)  # its hidden tests can't import the old helper
    for lesson in set(course.lessons).intersection(lesson_ids()).difference(taught):
        write_file(course.frozen(lesson), _withdrawn(course, lesson).content)
    course.set_lessons(taught, known=first_stock())
    say(
        f"Migrated {course.root} to format {FORMAT}: it now keeps its own checks, so installing "
        f"another Fitline changes no grade. A backup of the old gradebook is in {backup}."
    )


def _withdrawn(course: Course, lesson: str) -> Release:
    """Stands for a lesson that was deleted, as the policy may still name its mistakes."""
    from autograder.authoring.freezing import Freezer, read_master
    from autograder.authoring.stock import stock_files, stock_of

    files, path = stock_files(course, lesson), course.master(lesson)
    stock = stock_of(read_master(path, files[path.name]).cells)
    return Freezer(course, lesson, stock=stock, heading=[], files=files).release()


def migrate_gradebook(course: Course) -> None:
    """Opening it does that, and has to come before any of its cells change."""
    with connect(course) as db:
        migrated = "fitline_record" in tables(db)
    if not migrated:
        with open_book(course):
            pass


def as_it_stands(course: Course, lesson: str, heading: Sequence[str] = ()) -> Release:
    """A release of a master that has none, with the checks that its hand-out holds."""
    from autograder.authoring import declarations
    from autograder.authoring.editions import no_longer
    from autograder.authoring.freezing import Freezer, read_master, sealed
    from autograder.authoring.stock import likeliest_stock
    from autograder.judge.job import seed_for
    from solutions.frozen import from_table_alone

    seed, kept = seed_for(course.secret, lesson), {}
    own = (c for path in course.source(lesson).glob("*.ipynb") for c in _cells(path.read_bytes()))
    answers = {cell.label: cell.source for cell in own}
    for path in sorted(course.source(lesson).glob("fitline/tables/*.json")):
        name, visible = path.stem, path.read_text("utf-8")
        if declarations.in_fitline(name):
            kept[name] = declarations.from_fitline(name, seed, visible)
        elif name in answers:
            kept[name] = from_table_alone(name, visible, answers[name])
    path = course.master(lesson)
    stock = likeliest_stock(
        lesson, read_master(path, path.read_bytes()).cells if path.exists() else ()
    )
    release = Freezer(course, lesson, kept=kept, stock=stock, heading=list(heading)).release()
    held = list(_handed_out(course, lesson))
    earlier = {m.name: no_longer((c for h in held for c in h), m.cells) for m in release.masters}
    labels = [{cell.label for cell in cells} for cells in held]
    manifest = replace(
        release.manifest,
        earlier={name: cells for name, cells in earlier.items() if cells},
        added=[part.name for part in release.parts if not all(part.label in x for x in labels)],
    )
    return sealed(lesson, manifest, release.members)


def _cells(content: bytes) -> tuple[Cell, ...]:
    with suppress(Unreadable):
        return read_notebook(content).cells
    return ()


def _handed_out(course: Course, lesson: str) -> Iterator[tuple[Cell, ...]]:
    """The master may have been edited since these were made."""
    name, contents = f"{lesson}/{lesson}.ipynb", []
    with suppress(OSError):
        contents.append((course.root / "release" / name).read_bytes())
    with (
        suppress(OSError, KeyError, zipfile.BadZipFile),
        zipfile.ZipFile(course.handout(lesson)) as z,
    ):
        contents.append(z.read(name))
    return filter(None, map(_cells, contents))
