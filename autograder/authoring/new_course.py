"""`fitline init`: writes a standard nbgrader course. A sound file is never replaced."""

import json
import logging
import os
import secrets
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from autograder.authoring.handout import companions, handout
from autograder.authoring.mending import Mender
from autograder.course import FORMAT, Course, write_file
from autograder.errors import FitlineError
from autograder.gradebook.database import add_our_tables, connect
from autograder.gradebook.policy import template
from autograder.gradebook.spares import keep_spares
from autograder.judge.job import seed_for
from autograder.notebooks.master import load_masters

_COURSE_ID = "fitline"
_CONFIG = f'''\
from pathlib import Path

c = get_config()  # noqa: F821
c.CourseDirectory.course_id = "{_COURSE_ID}"  # nbgrader's exchange needs each course's to differ
c.CourseDirectory.root = str(Path(__file__).resolve().parent)

# Fitline's plug-ins: autograde, generate_feedback and export use Fitline's intake and judge.
# Without these two lines nbgrader runs students' code unconfined, and shows the hidden tests.
from autograder.plugins import install  # noqa: E402
install(c)
'''


def _add(path: Path, content: bytes) -> None:
    if not os.path.lexists(path):
        write_file(path, content)


def _release(course: Course, lesson: str) -> None:
    """Let nbgrader enter the lesson in its gradebook, and make the students' version."""
    from alembic.script import ScriptDirectory
    from nbgrader.api import Gradebook
    from nbgrader.converters import GenerateAssignment
    from nbgrader.coursedir import CourseDirectory
    from nbgrader.dbutil import ALEMBIC_DIR

    directory = CourseDirectory(
        root=str(course.root),
        db_url=course.database_url,
        course_id=_COURSE_ID,
        assignment_id=lesson,
    )
    # nbgrader would ask an `alembic` command for this, which is slow and may not be on PATH.
    head = ScriptDirectory(ALEMBIC_DIR).get_current_head
    with (
        patch("nbgrader.api.get_alembic_version", head),
        Gradebook(directory.db_url, _COURSE_ID) as book,
    ):
        entered = any(a.name == lesson and a.max_score for a in book.assignments)
    release = course.root / "release" / lesson
    if entered and release.exists():
        return
    with TemporaryDirectory(dir=course.identity.parent) as scratch:
        directory.release_directory = os.path.relpath(scratch, course.root)
        quiet = logging.Logger("nbgrader", logging.ERROR)
        GenerateAssignment(coursedir=directory, log=quiet, no_database=entered).start()
        if not release.exists():
            release.parent.mkdir(exist_ok=True)
            Path(scratch, lesson).rename(release)


def _check_place(course: Course) -> None:
    from sqlalchemy import make_url

    for name in ("nbgrader_config.py", "gradebook.db", "source", "release", "policy.toml"):
        if (course.root / name).exists() and not course.exists():
            raise FitlineError(
                f"{course.root} already holds {name}, and is no Fitline course. "
                "Choose a new folder."
            )
    # nbgrader puts the path into patterns and templates, and older SQLAlchemy can't quote it.
    quoted = make_url(course.database_url).database == str(course.gradebook)
    if found := [sign for sign in ("[{}" if quoted else "[{}?") if sign in str(course.root)]:
        raise FitlineError(
            f"nbgrader can't work in {course.root}, as the path has a {found[0]} in it. "
            "Choose another folder."
        )


def init_course(root: Path, say: Callable[[str], None] = print) -> Course:
    """Run on a course that exists, it mends what is damaged and adds what is missing."""
    course = Course(root.resolve())
    _check_place(course)
    existed = course.exists()
    course.identity.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with course.locked():
        if existed:
            Mender(course, say).mend()
        new_gradebook = not course.gradebook.exists()
        _add_what_is_missing(course)
        if new_gradebook:
            with connect(course) as db:
                add_our_tables(db)
                sound = (course.identity, *map(course.master, course.lessons))
                keep_spares(course, db, {path: path.read_bytes() for path in sound})
    return course


def _add_what_is_missing(course: Course) -> None:
    import nbformat  # slow, so not before the folder is known to be usable

    from autograder.authoring.expansion import source_notebook
    from autograder.authoring.lessons import answers_in, lesson_ids

    identity = {"format": FORMAT, "secret": secrets.token_hex(16), "lessons": lesson_ids()}
    _add(course.identity, json.dumps(identity, indent=1).encode())
    _add(course.config, _CONFIG.encode())
    (course.root / "submitted").mkdir(exist_ok=True)
    for lesson in course.lessons:
        master = course.master(lesson)
        for name, content in companions(answers_in(lesson)).items():
            _add(master.parent / name, content)
        _add(
            master,
            nbformat.writes(source_notebook(lesson, seed_for(course.secret, lesson))).encode(),
        )
        _release(course, lesson)
        _add(course.root / "handouts" / f"{lesson}.zip", handout(course.root / "release" / lesson))
    _add(
        course.policy,
        template({k: master.points for k, master in load_masters(course).items()}).encode(),
    )
