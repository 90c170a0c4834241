"""nbgrader's own example assignment, graded by Fitline and by plain nbgrader."""

import json
import random
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from statistics import median

from autograder.course import Course, write_file
from autograder.judge.job import package_folder
from benchmarks.classes import Workshop
from benchmarks.grading import CLASS, SAMPLE
from benchmarks.timing import FITLINE, NBGRADER, Row, seconds

LESSON = "ps1"
_GUARD = "    if {n} < 1:\n        raise ValueError('{n} must be positive')\n"
_ANSWERS = {
    "squares": [
        f"def squares({{n}}):\n{_GUARD}    return [i**2 for i in range(1, {{n}} + 1)]",
        f"def squares({{n}}):\n{_GUARD}    return [(i + 1) * (i + 1) for i in range({{n}})]",
        f"def squares({{n}}):\n{_GUARD}    return [i**2 for i in range({{n}})]",
        "def squares({n}):\n    return [i * i for i in range(1, {n} + 1)]",
    ],
    "sum_of_squares": [
        "def sum_of_squares({n}):\n    return sum(squares({n}))",
        "def sum_of_squares({n}):\n    return {n} * ({n} + 1) * (2 * {n} + 1) // 6",
        "def sum_of_squares({n}):\n    raise NotImplementedError()",
    ],
    "sum_of_squares_application": ["def pyramid({n}):\n    return sum_of_squares({n})"],
    "part-a": ["It computes Fibonacci number {n}."],
}


def _with_example(shop: Workshop, size: int, plugins: bool = True) -> Course:
    """No two students' code is the same, so that no cache can help."""
    course, guide = shop.new_course(plugins), package_folder("nbgrader") / "docs/source/user_guide"
    shutil.copytree(guide / "source" / LESSON, course.source(LESSON))
    shutil.copy(guide / "source" / "header.ipynb", course.root / "source")
    with course.config.open("a", encoding="utf-8") as config:
        config.write('\nc.IncludeHeaderFooter.header = "source/header.ipynb"\n')
    for number in range(1, size + 1):
        for path in (guide / "submitted" / "hacker" / LESSON).iterdir():
            content = _varied(path, number) if path.suffix == ".ipynb" else path.read_bytes()
            write_file(course.submitted(f"student-{number:03}", LESSON) / path.name, content)
    return course


def _varied(path: Path, number: int) -> bytes:
    notebook, rng = json.loads(path.read_bytes()), random.Random(number)
    for cell in notebook["cells"]:
        if options := _ANSWERS.get(cell["metadata"].get("nbgrader", {}).get("grade_id")):
            cell["source"] = rng.choice(options).format(n=f"n{number}")
    return json.dumps(notebook, indent=1).encode()


def _scores(course: Course) -> dict[str, float]:
    with closing(sqlite3.connect(course.gradebook)) as db:
        return dict(
            db.execute(
                "SELECT a.student_id, total(g.auto_score) FROM grade g "
                "JOIN submitted_notebook n ON n.id = g.notebook_id "
                "JOIN submitted_assignment a ON a.id = n.assignment_id GROUP BY a.student_id"
            )
        )


def _fitline(shop: Workshop, size: int) -> tuple[float, dict[str, float]]:
    """The work arrives after the release, which would otherwise grade it."""
    course = _with_example(shop, size)
    waiting = (course.root / "submitted").rename(course.root / "waiting")
    seconds([*FITLINE, "release", course.root, LESSON])
    waiting.rename(course.root / "submitted")
    return seconds([*FITLINE, "grade", course.root]), _scores(course)


def against_nbgrader(shop: Workshop, size: int = CLASS, sample: int = SAMPLE) -> Iterator[Row]:
    plain = _with_example(shop, sample, plugins=False)
    seconds([*NBGRADER, "generate_assignment", LESSON], cwd=plain.root)
    steps = ("autograde", "generate_feedback")
    theirs = sum(seconds([*NBGRADER, step, LESSON], cwd=plain.root) for step in steps) / sample
    expected = _scores(plain)
    runs = [_fitline(shop, size) for _ in range(3)]
    assert len(expected) == sample
    assert all(len(found) == size and expected.items() <= found.items() for _, found in runs)
    total = median(took for took, _ in runs)
    yield (
        f"`grade`, {size} × nbgrader's {LESSON}, of two notebooks",
        f"{total:.2f} s; {1000 * total / size:.1f} ms each; **{theirs * size / total:.0f}×**",
        f"{theirs:.2f} s each",
    )
