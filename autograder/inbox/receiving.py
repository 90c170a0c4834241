"""Takes in a delivery, and then gives each student's submissions."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from autograder.course import TIMESTAMP, Course
from autograder.inbox.collecting import collect
from autograder.inbox.delivery import Delivery, Terms
from autograder.inbox.matching import Student, class_list
from autograder.inbox.receipt import read_receipt
from autograder.inbox.stamps import stamp_in
from autograder.inbox.submissions import Submission, submissions_of
from autograder.notebooks.master import Master
from autograder.results import FileFate


@dataclass(frozen=True)
class Inbox:
    course: Course
    masters: Mapping[str, Master]
    terms: Terms
    students: Mapping[str, Student]  # by id: the roster's, and all who have handed something in
    fates: list[FileFate]  # complete once every student's submissions have been taken

    def submissions_of(self, student: str) -> Iterator[Submission]:
        if student.encode(errors="replace").decode() != student:
            reason = "The folder's name is not UTF-8. Rename it."
            self.fates.append(FileFate(f"submitted/{student}", "unassigned", reason))
            return
        course, limit = self.course, self.terms.notebook_mb
        folders = [f for x in course.lessons if (f := course.submitted(student, x)).is_dir()]
        for found in submissions_of(course, student, folders, self.masters, limit):
            self.fates.extend(found.files)
            receipt, seconds = read_receipt(found.folder), stamp_in(found.folder)
            doubts = receipt.doubts + found.doubts
            stamped = (found.folder / TIMESTAMP).exists()
            if seconds is None and stamped and found.lesson in self.terms.dated:
                doubts += ("timestamp.txt holds no time in ISO form, so lateness is unknown.",)
            yield replace(
                found,
                name=receipt.name,
                submitted_at=seconds,
                late=receipt.late,
                notes=receipt.notes + found.notes,
                doubts=doubts,
            )


def receive(
    course: Course, masters: Mapping[str, Master], delivery: Delivery, terms: Terms
) -> Inbox:
    """File the delivery in the course. The caller holds the course's lock."""
    fates = collect(course, delivery, masters, terms)
    return Inbox(course, masters, terms, class_list(course), fates)
