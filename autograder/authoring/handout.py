"""What goes to students beside a lesson's notebook, and the zip that holds it all."""

import io
import json
import shutil
import zipfile
from collections.abc import Callable, Collection, Mapping
from pathlib import Path

import fitline
from autograder.course import Course, write_file
from autograder.notebooks.release import Release
from autograder.notebooks.sources import HELPER, files_of

REQUIREMENTS = """\
anywidget>=0.9
ipywidgets>=7.7
jupyterlab>=4.2
matplotlib>=3.8
numpy>=2.0
"""


def helper_files(release: Release) -> dict[str, bytes]:
    """The helper, with the checks for this assignment's answers only. None if it has no such."""
    answers = [name for master in release.masters for name in master.exercises]
    if not answers:
        return {}
    folder = Path(fitline.__path__[0])
    files = {
        path.relative_to(folder).as_posix(): path.read_bytes()
        for path in files_of(folder)
        if path.parent.name != "tables"
    }
    files |= {f"tables/{name}.json": release.frozen(name)["visible"].encode() for name in answers}
    files["lessons.json"] = json.dumps({release.lesson: {"answers": answers, "given": []}}).encode()
    return {f"{HELPER}/{name}": content for name, content in files.items()}


def zipped(files: dict[str, bytes], executable: Collection[str] = ()) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, data in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (0o100755 if name in executable else 0o100644) << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED, compresslevel=3)
    return content.getvalue()


def _fill(folder: Path, files: Mapping[str, bytes]) -> None:
    """Make the folder hold these files and no others."""
    for name, content in files.items():
        write_file(folder / name, content)
    for path in list(files_of(folder)):
        if path.relative_to(folder).as_posix() not in files:
            path.unlink()


def give_out(course: Course, release: Release, say: Callable[[str], None]) -> None:
    """Rebuild release/ and the hand-out, and the helper beside the master, from the release."""
    lesson, helper = release.lesson, helper_files(release)
    files, folder = dict(release.files("release")) | helper, course.root / "release" / lesson
    for path in list(files_of(course.source(lesson) / HELPER)):
        name = path.relative_to(course.source(lesson)).as_posix()
        copy = folder / name
        if copy.is_file() and path.read_bytes() not in (copy.read_bytes(), helper.get(name)):
            kept = course.shelf / "source" / lesson / name
            write_file(kept, path.read_bytes())
            say(f"{path} is made by Fitline, so your changes to it were moved to {kept}.")
    _fill(course.source(lesson) / HELPER, {n.partition("/")[2]: c for n, c in helper.items()})
    _fill(folder, files)
    # One folder for each lesson, so that a student can unpack them side by side.
    write_file(course.handout(lesson), zipped({f"{lesson}/{n}": c for n, c in files.items()}))


def withdraw(course: Course, lesson: str) -> None:
    shutil.rmtree(course.root / "release" / lesson, ignore_errors=True)
    course.handout(lesson).unlink(missing_ok=True)
