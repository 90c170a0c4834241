"""Packs Fitline and a course's master copies and policy into a Gradescope autograder zip."""

import re
from importlib.metadata import requires
from pathlib import Path

from autograder.authoring.handout import zipped
from autograder.course import Course
from autograder.gradebook.policy import course_policy
from autograder.judge.job import package_folder
from autograder.notebooks.release import load_releases
from autograder.notebooks.sources import files_of

_SCRIPTS = ("setup.sh", "run_autograder")
_NOT_FOR_GRADING = re.compile(r"anywidget|ipywidgets|jupyter|jupytext|nbgrader|.*extra ==")


def autograder_zip(course: Course, lesson: str) -> bytes:
    course.require_lesson(lesson)
    course_policy(
        course, load_releases(course)
    )  # a fault in it should show here, not on Gradescope
    files = {name: Path(__file__).with_name(name).read_bytes() for name in _SCRIPTS}
    needed = [line for line in requires("fitline") or () if not _NOT_FOR_GRADING.match(line)]
    files |= {"requirements.txt": "\n".join(needed).encode(), "lesson.txt": lesson.encode()}
    for package in ("autograder", "solutions", "fitline"):
        folder = package_folder(package)
        for path in files_of(folder):
            files[f"packages/{path.relative_to(folder.parent).as_posix()}"] = path.read_bytes()
    # Every release, so that another lesson's notebook is refused and doesn't score 0.
    for path in (
        course.identity,
        course.policy,
        *map(course.frozen, (*course.lessons, *course.withdrawn)),
    ):
        if path.exists():
            files[f"course/{path.relative_to(course.root).as_posix()}"] = path.read_bytes()
    return zipped(files, executable=_SCRIPTS)
