"""Where things are in a course folder."""

import json
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from autograder.errors import FitlineError

FORMAT = 1
TIMESTAMP = "timestamp.txt"
STAMPS = (TIMESTAMP, "submission_secret.txt")  # nbgrader's own files beside a submission


@dataclass(frozen=True)
class Course:
    """A standard nbgrader course, with Fitline's own few files beside nbgrader's."""

    root: Path

    @classmethod
    def open(cls, root: Path) -> "Course":
        course = cls(root.resolve())
        if not course.identity.is_file() or not course.gradebook.is_file():
            raise FitlineError(f"{root} is not a Fitline course. `fitline init` makes one.")
        if json.loads(course.identity.read_bytes())["format"] > FORMAT:
            raise FitlineError(f"{root} was made by a newer Fitline. Upgrade Fitline to open it.")
        return course

    @property
    def identity(self) -> Path:
        """Holds the format's version and the secret that seeds the hidden inputs."""
        return self.root / ".fitline" / "course.json"

    @property
    def gradebook(self) -> Path:
        return self.root / "gradebook.db"

    @property
    def policy(self) -> Path:
        return self.root / "policy.toml"

    @property
    def secret(self) -> str:
        return str(json.loads(self.identity.read_bytes())["secret"])

    @cached_property
    def lessons(self) -> list[str]:
        """The ids of Fitline's lessons in this course, which may hold other assignments too."""
        return list(json.loads(self.identity.read_bytes())["lessons"])

    def master(self, lesson: str) -> Path:
        return self.root / "source" / lesson / f"{lesson}.ipynb"

    def submitted(self, student: str, lesson: str) -> Path:
        return self.root.joinpath("submitted", student, lesson)

    def autograded(self, student: str, lesson: str) -> Path:
        return self.root.joinpath("autograded", student, lesson, f"{lesson}.ipynb")

    def feedback(self, student: str, lesson: str) -> Path:
        return self.root.joinpath("feedback", student, lesson, f"{lesson}.html")

    def require_lesson(self, lesson: str) -> None:
        if lesson not in self.lessons:
            raise FitlineError(
                f"There is no lesson {lesson!r}. Choose from: {', '.join(self.lessons)}."
            )

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Wait for any other run on this course. The lock dies with the process that holds it."""
        if sys.platform == "win32":
            raise FitlineError("Grading needs Linux. On Windows, run Fitline in WSL 2.")
        import fcntl

        with self.identity.with_name("lock").open("w") as lock:
            fcntl.lockf(lock, fcntl.LOCK_EX)
            yield


def write_file(path: Path, content: bytes) -> None:
    """Replace a file in one step, so that a kill leaves the old one or the new one, never half."""
    try:
        if path.read_bytes() == content:
            return
    except FileNotFoundError:
        path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{os.getpid()}.partial")
    partial.write_bytes(content)
    partial.replace(path)
