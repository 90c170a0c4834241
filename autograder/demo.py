"""`fitline demo`: an instructor's whole path, from Canvas downloads to a filled gradebook."""

import json
from collections.abc import Callable
from pathlib import Path

from autograder.authoring.handout import zipped
from autograder.authoring.new_course import init_course
from autograder.course import Course, write_file
from autograder.errors import FitlineError
from autograder.inbox.roster import roster_path
from autograder.notebooks.master import Master
from autograder.notebooks.release import load_masters
from autograder.outputs.filling import export
from autograder.outputs.tables import Csv
from autograder.pipeline import Summary, grade_course
from autograder.simulate import simulated_class

CLASS_SIZE = 30
_FIRST_ID = 1000
_EXPORTED = "03-chain-rule"
_POLICY = {"[late]\n": "percent_per_day = 10\n", "[credit]\n": "missing-factor-2 = 0.5\n"}


def _download(master: Master) -> bytes:
    """A Canvas zip. The exported lesson's has a real class's mishaps."""
    files = {}
    for number, (student, notebook) in enumerate(
        simulated_class(master, CLASS_SIZE, erring=0.6), 1
    ):
        mishap = number if master.lesson == _EXPORTED else 0
        late, name = "LATE_" * (mishap == 4), f"{master.lesson}.ipynb"
        start = (
            f"{student.replace('-', '')}_{late}{_FIRST_ID + number}_9{master.lesson[:2]}{number:03}"
        )
        if mishap == 9:  # the blank original, beside a completed copy
            files[f"{start}0_{name}"] = json.dumps(master.document).encode()
            name = f"{master.lesson} (1).ipynb"
        if mishap != 21:  # nothing handed in
            files[f"{start}1_{name}"] = notebook[:4000] if mishap == 15 else notebook  # cut short
    return zipped(files)


def _gradebook(lessons: list[str]) -> bytes:
    columns = [f"{lesson} ({500 + i})" for i, lesson in enumerate(lessons)]
    table = Csv(
        ["Student", "ID", "Section", *columns], [["Points Possible", "", "", *[100] * len(lessons)]]
    )
    for number in range(1, CLASS_SIZE + 1):
        table.add([[f"student-{number:03}", _FIRST_ID + number, "Section 1", *[""] * len(lessons)]])
    return bytes(table)


def run_demo(folder: Path, say: Callable[[str], None]) -> tuple[Course, Summary]:
    canvas = folder / "canvas-demo"
    first_time = not canvas.is_dir()
    if first_time and folder.exists() and any(folder.iterdir()):
        raise FitlineError(f"{folder} is not empty. Give the demo a new folder.")
    canvas.mkdir(parents=True, exist_ok=True)
    say(f"1. Making a course:  fitline init {folder}")
    course = init_course(folder)
    if first_time:
        lines = course.policy.read_text("utf-8").splitlines(keepends=True)
        write_file(course.policy, "".join(line + _POLICY.get(line, "") for line in lines).encode())
    say(f"2. Simulating {CLASS_SIZE} students:  Canvas downloads and a gradebook in {canvas}")
    gradebook, filled = canvas / "gradebook.csv", canvas / "gradebook-filled.csv"
    for path in (gradebook, roster_path(course)):
        write_file(path, _gradebook(course.lessons))
    downloads = {
        canvas / f"{lesson}.zip": master for lesson, master in load_masters(course).items()
    }
    for path, master in downloads.items():
        write_file(path, _download(master))
    say(f"3. Grading:  fitline grade {folder} {canvas / '*.zip'} --roster {gradebook}")
    summary = grade_course(course, list(downloads))
    say(
        f"4. Exporting:  fitline export {folder} --into {gradebook} --lesson "
        f"{_EXPORTED} --output {filled}"
    )
    for line in export(course, gradebook, _EXPORTED, None, filled).lines():
        say(f"   {line}")
    return course, summary
