"""A course that Fitline 0.1.0 made, graded and marked opens whole.

course-0.1.0.tar.xz is such a course, cut down to one lesson, with the grades.csv that it wrote.
Its policy has a due date, partial credit, and 4 points for the written answer, which all have had
marked. student-002 has an override with extra credit, student-003 is late by the clock and `8` by
Canvas's flag, student-004 has a settled doubt and student-005 an open one, student-006 changed a
marked answer, and student-007 is ungradable.
"""

import json
import shutil
from pathlib import Path

import pytest

import classroom
from autograder.authoring.opening import open_course
from autograder.course import Course
from autograder.gradebook import migration, open_book
from autograder.simulate import filled

LESSON = "02-mse"


@pytest.fixture
def old(tmp_path):
    shutil.unpack_archive(Path(__file__).with_name("course-0.1.0.tar.xz"), tmp_path / "course")
    return Course.open(tmp_path / "course")


def standings(course):
    columns = ("status", "score", "max_score", "late_penalty")
    return {s: [row[c] for c in columns] for s, row in classroom.grades(course).items()}


def test_an_export_comes_first_and_has_every_score_mark_and_comment(old):
    before = standings(old)
    final = {s: score if status == "graded" else "" for s, (status, score, *_) in before.items()}
    assert list(final.values()) == ["13.5", "14", "14.5", "11.2", "14", "", "", ""]
    assert classroom.exported(old, LESSON, before, points=15) == final
    assert standings(old) == before
    assert "Say why." in old.feedback("student-001", LESSON).read_text("utf-8")
    assert "Nearly." in old.feedback("student-002", LESSON).read_text("utf-8")


def test_a_run_comes_first_and_moves_no_grade_and_open_questions_can_be_settled(old):
    before = standings(old)
    assert "Lowered" not in classroom.fitline("grade", old.root)
    assert standings(old) == before
    classroom.mark(old, "student-005", LESSON, "check_mae", 1)
    classroom.mark(old, "student-006", LESSON, "written_scores", 3)
    assert classroom.exported(old, LESSON, ["student-005", "student-006"], points=15) == {
        "student-005": "14",
        "student-006": "14",
    }


def test_its_nbgrader_config_still_installs_the_plugins(old):
    before = standings(old)
    classroom.nbgrader("export", "--assignment", LESSON, "--to", "out.csv", cwd=old.root)
    found = {
        r["student_id"]: [r["status"], r["score"]] for r in classroom.rows(old.root / "out.csv")
    }
    assert found == {student: row[:2] for student, row in before.items()}


def test_work_that_it_had_not_yet_graded_is_pending_and_the_mark_is_queried(old):
    path = old.submitted("student-001", LESSON) / f"{LESSON}.ipynb"
    path.write_text(json.dumps(filled(json.loads(path.read_bytes()), {"written_scores": "No."})))
    assert classroom.exported(old, LESSON, ["student-001"]) == {"student-001": ""}
    assert "changed after it was marked" in classroom.grade(old)["student-001"]["notes"]


def test_a_new_policy_applies_to_it_and_the_run_says_what_fell(old):
    old.policy.write_text(old.policy.read_text().replace("per_day = 10", "per_day = 20"))
    assert "  8, 02-mse: 13.5 of 15 is now 12 of 15\n" in classroom.fitline("grade", old.root)


def test_a_migration_that_is_cut_short_changes_nothing(old, monkeypatch):
    before, write = old.gradebook.read_bytes(), migration.write_record

    def interrupted(db, record):
        if record.student_id == "student-004":
            raise KeyboardInterrupt
        write(db, record)

    monkeypatch.setattr(migration, "write_record", interrupted)
    with pytest.raises(KeyboardInterrupt), open_book(open_course(old.root)):
        pass
    assert old.gradebook.read_bytes() == before
