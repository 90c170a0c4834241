"""docs/syllabus.md gives the points that are declared, and the times that the lessons state."""

import re
from pathlib import Path

from autograder.authoring.lessons import answers_in, lesson_ids, read_lesson
from solutions.catalogue import declaration

PAGE = (Path(__file__).parents[2] / "docs" / "syllabus.md").read_text("utf-8")
ROWS = re.findall(r"^\| `(\S+)` \|.*\| (\d+) \| ([\d.]+) \|", PAGE, re.M)


def test_the_points_match_the_declarations():
    declared = {
        lesson: sum(declaration(name).points for name in answers_in(lesson))
        for lesson in lesson_ids()
    }
    assert {lesson: float(points) for lesson, _, points in ROWS} == declared
    assert f" {sum(declared.values()):g} points" in PAGE


def test_the_times_match_the_lessons():
    assert ROWS
    for lesson, minutes, _ in ROWS:
        assert f"**Time:** about {minutes} minutes" in read_lesson(lesson)[0].text
