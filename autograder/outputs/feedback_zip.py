"""Zips a lesson's feedback pages under the names by which an LMS hands them back to students."""

import re
import zipfile
from pathlib import Path

from autograder.course import Course
from autograder.errors import FitlineError
from autograder.inbox.addressing import Addresses
from autograder.lms.systems import systems
from autograder.outputs.publish import refresh

_UNSAFE = re.compile(r'^[\s.=+@~-]+|[\x00-\x1f<>:"/\\|?*]')  # Moodle skips a leading "." or "~"


def zip_feedback(course: Course, lesson: str, output: Path) -> int:
    """Returns the number of pages. Work that came by no LMS that takes such a zip is left out."""
    course.require_lesson(lesson)
    grades = [g for g in refresh(course, lesson) if g.status not in ("missing", "pending")]
    pages = [course.feedback(grade.student_id, lesson) for grade in grades]
    if not pages:
        raise FitlineError(f"There is no feedback on {lesson}. Run `fitline grade` first.")
    by_student = {page.parent.parent.name: page for page in pages}
    found = Addresses(course, lesson, by_student).feedback_names(f"{lesson}-feedback.html")
    names = {by_student[student]: _UNSAFE.sub("", name) for student, name in found.items()}
    if not names:
        able = ", ".join(lms.name for lms in systems().values() if lms.feedback_name)
        raise FitlineError(
            f"No work on {lesson} came from an LMS that takes a zip of feedback ({able}). "
            f"The pages are in {course.root / 'feedback'}."
        )
    try:
        output.parent.mkdir(parents=True, exist_ok=True)
        with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
            for page, name in names.items():
                archive.write(page, name)
    except OSError as error:
        raise FitlineError(f"{output} can't be written: {error.strerror}.") from None
    return len(names)
