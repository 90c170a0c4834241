"""Mends a damaged course from its spare copies. What is replaced is set aside, never deleted."""

from collections.abc import Callable
from datetime import datetime
from pathlib import Path

from autograder.course import FORMAT, Course, write_file
from autograder.errors import Damage
from autograder.gradebook.database import connect
from autograder.gradebook.spares import check_gradebook, spare_of
from autograder.notebooks.cells import Unreadable, read_notebook
from autograder.notebooks.release import Release, load_release


class Mender:
    """It says all that it does. What has no spare copy is left missing, for `init` to make anew."""

    def __init__(self, course: Course, say: Callable[[str], None]) -> None:
        self.course, self.say = course, say
        self.shelf = course.shelf

    def mend(self) -> None:
        course = self.course
        if not self._gradebook_is_sound():
            self._restore_gradebook()
        try:
            lessons = course.lessons
        except Damage:
            anew = "with a new secret, so the next run grades everything again; marks are kept"
            self._restore(course.identity, anew)
            lessons = course.lessons if course.identity.exists() else []
        for lesson in lessons:
            self._mend_lesson(lesson)
        if not course.policy.exists():
            anew = "with no due dates, points or credit. Set yours again, or grades will change"
            self._restore(course.policy, anew)
        if not course.config.exists():
            self._restore(course.config, "with none of your own settings")
        if self.shelf.exists():
            self.say(f"What was replaced is in {self.shelf}.")

    def _mend_lesson(self, lesson: str) -> None:
        """A lesson whose whole folder is gone from source/ was deleted on purpose."""
        course, release = self.course, _sound_release(self.course, lesson)
        if not release and course.format == FORMAT:
            self._restore(course.frozen(lesson), "from the master as it now stands")
            release = _sound_release(course, lesson)
        folder = course.source(lesson)
        masters = list(folder.glob("*.ipynb"))
        if not release:
            taught = folder.is_dir() or any(course.root.glob(f"submitted/*/{lesson}/"))
            if taught and not _is_notebook(course.master(lesson)):
                self._set_aside(course.master(lesson))
                self.say(
                    f"{lesson}'s master is made anew from Fitline's, with no changes of yours."
                )
                folder.mkdir(parents=True, exist_ok=True)
            return
        for name, content in release.files("source") if folder.is_dir() else ():
            if not _is_notebook(folder / name) and (folder / name in masters or not masters):
                self._set_aside(folder / name)
                write_file(folder / name, content)
                self.say(f"Restored source/{lesson}/{name} as it was last released.")

    def _gradebook_is_sound(self) -> bool:
        if not self.course.gradebook.is_file():
            return False
        try:
            with connect(self.course) as db:
                check_gradebook(self.course, db)
                return db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        except Damage:
            return False

    def _restore_gradebook(self) -> None:
        course = self.course
        self._set_aside(course.gradebook, Path(f"{course.gradebook}-journal"))
        if course.backup.is_file():
            write_file(course.gradebook, course.backup.read_bytes())
            if self._gradebook_is_sound():
                when = datetime.fromtimestamp(course.backup.stat().st_mtime).astimezone()
                return self.say(
                    f"Restored gradebook.db from its backup of {when:%Y-%m-%d %H:%M %Z}. Any marks "
                    "and comments given after that are lost, and must be entered again."
                )
            course.gradebook.unlink()
            self._set_aside(course.backup)
        if course.report.exists():
            self.say(
                "gradebook.db has no backup, so its marks and comments are lost. Put back a copy "
                "of your own, or run `fitline grade` and enter them again from the old pages."
            )
            shown = ("grades.csv", "results.csv", "feedback")
            self._set_aside(*(course.root / name for name in shown), course.report)
        return None

    def _restore(self, path: Path, anew: str) -> None:
        self._set_aside(path)
        name, content = path.relative_to(self.course.root), None
        if self.course.gradebook.exists():
            with connect(self.course) as db:
                content = spare_of(self.course, db, path)
        if content is None:
            self.say(f"There is no copy of {name}. It is made anew, {anew}.")
        else:
            write_file(path, content)
            self.say(f"Restored {name} as it was last used.")

    def _set_aside(self, *paths: Path) -> None:
        for path in filter(Path.exists, paths):
            self.shelf.mkdir(mode=0o700, parents=True, exist_ok=True)
            path.rename(self.shelf / path.name)


def _sound_release(course: Course, lesson: str) -> Release | None:
    try:
        return load_release(course, lesson)
    except Damage:
        return None


def _is_notebook(path: Path) -> bool:
    try:
        return bool(read_notebook(path.read_bytes()).cells)
    except (FileNotFoundError, Unreadable):
        return False
