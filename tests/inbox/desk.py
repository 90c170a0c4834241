"""A course of two tiny lessons, and downloads to collect into it."""

import io
import json
import zipfile

from autograder.course import Course
from autograder.gradebook.policy import course_policy
from autograder.inbox import Delivery, receive
from autograder.inbox.receipt import read_receipt
from autograder.notebooks.release import Manifest, Release, load_releases
from autograder.pipeline import inbox_terms

ONE, TWO = "01-model", "02-mse"
EXERCISES = {ONE: "predict", TWO: "mse"}
PDF = b"%PDF-1.7 a printed notebook"


def _document(lesson, body):
    name = EXERCISES[lesson]
    flags = {"grade": True, "grade_id": f"check_{name}", "points": 1}
    cells = [
        {"cell_type": "markdown", "metadata": {}, "source": f"# {lesson}"},
        {"cell_type": "code", "metadata": {}, "source": f"def {name}():\n    {body}"},
        {"cell_type": "code", "metadata": {"nbgrader": flags}, "source": f"check({name})"},
    ]
    return json.dumps({"cells": cells}).encode()


def blank(lesson=ONE):
    return _document(lesson, "pass")


def work(mark=0, lesson=ONE):
    """A completed notebook that differs from those with another mark."""
    return _document(lesson, f"return {mark!r}")


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


class Desk:
    """An instructor's folder, with the course in it."""

    def __init__(self, root):
        self.root, self.course = root, Course(root / "course")
        self.course.identity.parent.mkdir(parents=True)
        self.course.identity.write_text(
            json.dumps({"format": 2, "secret": "", "lessons": list(EXERCISES)})
        )
        for lesson in EXERCISES:
            manifest = Manifest([lesson], mistakes={EXERCISES[lesson]: []})
            members = {f"release/{lesson}.ipynb": blank(lesson)}
            self.write(self.course.frozen(lesson), Release.of(lesson, manifest, members).content)
            self.write(self.course.master(lesson), blank(lesson))
        self.write(self.course.policy, "")

    def write(self, name, content):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def zip(self, files, name="download.zip"):
        return self.write(name, zipped(files))

    def folder(self, files, name="download"):
        for inner, content in files.items():
            self.write(f"{name}/{inner}", content)
        return self.root / name

    def collect(self, *paths, **options):
        """Returns the fates of the files that don't stand for a submission."""
        releases = load_releases(self.course)
        terms = inbox_terms(course_policy(self.course, releases))
        inbox = receive(self.course, releases, Delivery(paths, **options), terms)
        found = (s for student in inbox.students for s in inbox.submissions_of(student))
        self.submissions = {(s.student_id, s.lesson): s for s in found}
        self.fates = inbox.fates
        return [fate for fate in inbox.fates if fate.fate not in ("graded", "ungradable")]

    def take(self, files):
        return self.collect(self.zip(files))

    def filed(self):
        """The contents of the submitted files, by student and lesson."""
        return {
            (folder.parent.name, folder.name): sorted(
                path.read_bytes()
                for path in folder.iterdir()
                if path.is_file() and path.name not in (".receipt.json", "timestamp.txt")
            )
            for folder in self.course.root.glob("submitted/*/*/")
        }

    def students(self):
        return {student for student, _ in self.filed()}

    def receipt(self, student, lesson=ONE):
        return read_receipt(self.course.submitted(student, lesson))

    def counting(self, student, lesson=ONE):
        return self.submissions[student, lesson]

    def timestamp(self, student, lesson=ONE):
        path = self.course.submitted(student, lesson) / "timestamp.txt"
        return path.read_text() if path.exists() else None

    def originals(self):
        return [p.read_bytes() for p in self.course.root.glob("originals/**/*") if p.is_file()]

    def snapshot(self):
        files = (path for path in self.course.root.rglob("*") if path.is_file())
        return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in files}
