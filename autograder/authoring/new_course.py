"""`fitline init`: writes a standard nbgrader course. A sound file is never replaced."""

import os
import secrets
from collections.abc import Callable
from pathlib import Path
from unittest.mock import patch

from autograder.authoring.handout import REQUIREMENTS, give_out
from autograder.authoring.mending import Mender
from autograder.authoring.opening import as_it_stands, migrate
from autograder.course import Course, write_file
from autograder.errors import FitlineError
from autograder.gradebook.database import add_our_tables, connect
from autograder.gradebook.entering import enter_releases
from autograder.gradebook.policy import template
from autograder.judge.job import seed_for
from autograder.notebooks.release import Release, load_releases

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


def _new_gradebook(course: Course) -> None:
    from alembic.script import ScriptDirectory
    from nbgrader.api import Gradebook
    from nbgrader.dbutil import ALEMBIC_DIR

    # nbgrader would ask an `alembic` command for this, which is slow and may not be on PATH.
    with patch("nbgrader.api.get_alembic_version", ScriptDirectory(ALEMBIC_DIR).get_current_head):
        Gradebook(course.database_url, _COURSE_ID).close()
    with connect(course) as db:
        add_our_tables(db)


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
        _add_what_is_missing(course, say)
    return course


def _add_what_is_missing(course: Course, say: Callable[[str], None]) -> None:
    # These are slow to import, so not before the folder is known to be usable.
    from autograder.authoring.lessons import lesson_ids
    from autograder.authoring.releasing import commit

    if not course.identity.exists():
        taught = [lesson for lesson in lesson_ids() if course.source(lesson).is_dir()]
        course.set_lessons(taught or lesson_ids(), secrets.token_hex(16))
        for lesson in course.lessons:
            course.source(lesson).mkdir(parents=True, exist_ok=True)
    _add(course.config, _CONFIG.encode())
    (course.root / "submitted").mkdir(exist_ok=True)
    if not course.gradebook.exists():
        _new_gradebook(course)
    unfrozen = [x for x in course.lessons if not course.frozen(x).exists()]
    new = [_first_release(course, x) for x in unfrozen if course.source(x).is_dir()]
    migrate(course, say)
    course.set_lessons(x for x in course.lessons if x not in unfrozen or course.source(x).is_dir())
    commit(course, new)
    releases = load_releases(course)
    with connect(course) as db:
        enter_releases(db, releases, again=True)
    for lesson, release in releases.items():
        made = course.handout(lesson).exists() and (course.root / "release" / lesson).exists()
        if course.source(lesson).is_dir() and not made:
            give_out(course, release, say)
    _add(course.policy, template({x: release.points for x, release in releases.items()}).encode())


def _first_release(course: Course, lesson: str) -> Release:
    import nbformat

    from autograder.authoring.expansion import source_notebook
    from autograder.authoring.freezing import Freezer
    from autograder.authoring.lessons import lesson_ids
    from autograder.authoring.stock import stock_of

    if any(course.source(lesson).glob("*.ipynb")) or lesson not in lesson_ids():
        return as_it_stands(course, lesson)
    notebook = source_notebook(lesson, seed_for(course.secret, lesson))
    _add(course.source(lesson) / "requirements.txt", REQUIREMENTS.encode())
    _add(course.master(lesson), nbformat.writes(notebook).encode())
    return Freezer(
        course, lesson, stock=stock_of(notebook.cells), heading=[course.root.name]
    ).release()
