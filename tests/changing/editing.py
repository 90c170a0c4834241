"""An instructor's edits to a master, and the students who hold what was released."""

import json
import re
import zipfile
from contextlib import contextmanager
from pathlib import Path

import classroom
from autograder.authoring.lessons import answers_in
from autograder.simulate import filled, right_answer

LESSON, STUDENT, QUESTION = "02-mse", "student-001", "written_scores"
DOCS = Path(__file__).parents[2] / "docs"


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (DOCS / page).read_text("utf-8"), re.S)


@contextmanager
def master(course, lesson=LESSON):
    notebook = json.loads(course.master(lesson).read_bytes())
    for cell in notebook["cells"]:
        cell["source"] = "".join(cell["source"])
    yield notebook
    course.master(lesson).write_text(json.dumps(notebook, indent=1), "utf-8")


def reword(course, old, new):
    with master(course) as notebook:
        cell = next(cell for cell in notebook["cells"] if old in cell["source"])
        cell["source"] = cell["source"].replace(old, new, 1)


def remove(course, name):
    with master(course) as notebook:
        start = classroom.position(notebook, name)
        del notebook["cells"][start : start + 3]  # with its check and its hints


def add(course, *cells):
    with master(course) as notebook:
        index = classroom.position(notebook, "rmse")
        notebook["cells"][index:index] = [c | {"id": f"mine-{i}"} for i, c in enumerate(cells)]


def flagged(source, grade_id, **flags):
    usual = {"schema_version": 3, "grade": False, "solution": False, "locked": False, "task": False}
    return classroom.cell(source) | {
        "metadata": {"nbgrader": usual | flags | {"grade_id": grade_id}}
    }


def declare(course, name, source):
    course.exercises.mkdir(exist_ok=True)
    (course.exercises / f"{name}.py").write_text(source, "utf-8")


def release(course, *lessons, ok=True):
    return classroom.fitline("release", course.root, *(lessons or [LESSON]), ok=ok)


def handed_out(course, lesson=LESSON):
    with zipfile.ZipFile(course.handout(lesson)) as archive:
        return json.loads(archive.read(f"{lesson}/{lesson}.ipynb"))


def completed(course, **answers):
    """Today's hand-out, with right answers to Fitline's own exercises."""
    return filled(handed_out(course), {n: right_answer(n) for n in answers_in(LESSON)} | answers)


def standings(course):
    rows = classroom.grade(course).items()
    return {who: (row["status"], row["score"], row["max_score"]) for who, row in rows}


def snapshot(course):
    """Every file, but for the instructor's own edits and the lock."""
    paths = (path for path in course.root.rglob("*") if path.is_file())
    theirs = (course.master(LESSON), course.identity.with_name("lock"))
    return {
        p: p.read_bytes() for p in paths if p not in theirs and course.exercises not in p.parents
    }
