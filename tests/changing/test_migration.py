"""A course of format 1 gets releases of its own, with the checks that its students had."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import classroom
from autograder.authoring import opening
from autograder.course import Course
from changing.editing import LESSON, add, flagged, standings
from classroom import fitline, hand_in, solved, with_cell
from fitline.checking.table import TABLES

pytestmark = [pytest.mark.installs, pytest.mark.xdist_group("changing")]
CHOICE, NEWCOMER = "cost_of_a_big_miss", "student-100"


@pytest.fixture
def old(tmp_path):
    fixture = Path(__file__).parents[1] / "grading" / "course-0.1.0.tar.xz"
    shutil.unpack_archive(fixture, tmp_path / "course")
    return Course.open(tmp_path / "course")


def stored(path):
    with closing(sqlite3.connect(path)) as db:
        return list(db.iterdump())


def as_it_was(course):
    rows = classroom.grades(course).items()
    return {who: (row["status"], row["score"], row["max_score"]) for who, row in rows}


def give_table(course, name, table):
    path = course.source(LESSON) / "fitline" / "tables" / f"{name}.json"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(table))


def test_it_is_migrated_once_with_a_backup_and_no_notebook_is_run_again(old):
    grades, gradebook = as_it_was(old), stored(old.gradebook)
    said = fitline("grade", old.root)
    assert ("to format 2" in said, "Ran 0 " in said) == (True, True)
    assert stored(old.identity.with_name("format-1") / "gradebook.db") == gradebook
    assert "format 2" not in fitline("grade", old.root, "--force")
    assert standings(old) == grades


def test_a_migration_that_is_killed_leaves_a_course_of_format_1_and_is_done_again(old, monkeypatch):
    grades = as_it_was(old)
    before = {path: path.read_bytes() for path in old.root.rglob("*") if path.is_file()}

    def killed(*args, **kwargs):
        raise KeyboardInterrupt

    monkeypatch.setattr(Course, "set_lessons", killed)
    with pytest.raises(KeyboardInterrupt):
        opening.open_course(old.root)
    assert {path: path.read_bytes() for path in before} == before
    assert standings(old) == grades


def test_its_hand_outs_own_checks_are_kept_even_where_this_fitline_has_no_such_exercise(old):
    replies = json.loads((TABLES / f"{CHOICE}.json").read_bytes())["replies"]
    turned = dict(zip(replies, [*list(replies.values())[1:], replies["a"]], strict=True))
    [letter] = [letter for letter, (mistake, _) in turned.items() if not mistake]
    give_table(old, CHOICE, {"replies": turned})
    give_table(old, "miss", json.loads((TABLES / "mae.json").read_bytes()))
    body = "    ### BEGIN SOLUTION\n    return abs(a - b).mean()\n    ### END SOLUTION"
    answer = f"def miss(a, b):\n{body}"
    add(
        old,
        flagged(answer, "miss", solution=True),
        flagged('check("miss")', "check_miss", grade=True, locked=True, points=2),
    )
    notebook = solved(LESSON, **{CHOICE: f"def {CHOICE}():\n    return {letter!r}"})
    hand_in(old, NEWCOMER, LESSON, with_cell(notebook, answer))
    classroom.grade(old)
    rows = classroom.results(old)[NEWCOMER]
    assert (rows[CHOICE]["points"], rows["miss"]["points"]) == ("1", "2")
