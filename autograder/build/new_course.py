"""`fitline init`: writes a standard nbgrader course. A file that exists is never replaced."""

import json
import logging
import os
import secrets
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from autograder.build.handout import companions, handout
from autograder.course import FORMAT, Course, write_file
from autograder.errors import FitlineError
from autograder.gradebook.policy import template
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

    directory = CourseDirectory(root=str(course.root), course_id=_COURSE_ID, assignment_id=lesson)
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


def init_course(root: Path) -> Course:
    """Run on a course that exists, it only adds what is missing."""
    course = Course(root.resolve())
    theirs = [
        n
        for n in ("nbgrader_config.py", "gradebook.db", "source", "release", "policy.toml")
        if (root / n).exists()
    ]
    if theirs and not course.identity.exists():
        raise FitlineError(
            f"{root} already holds {theirs[0]}, and is no Fitline course. Choose a new folder."
        )
    course.identity.parent.mkdir(mode=0o700, parents=True, exist_ok=True)

    import nbformat  # slow, so not before the folder is known to be usable

    from autograder.build.lessons import answers_in, lesson_ids
    from autograder.build.notebooks import source_notebook

    identity = {"format": FORMAT, "secret": secrets.token_hex(16), "lessons": lesson_ids()}
    _add(course.identity, json.dumps(identity, indent=1).encode())
    _add(course.root / "nbgrader_config.py", _CONFIG.encode())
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
    return course
