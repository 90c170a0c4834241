"""The instructor's two commands, from each LMS's untidy download to its filled gradebook."""

import json
import zipfile

import pytest

import classroom
from autograder.notebooks.master import load_masters
from autograder.outputs.feedback_zip import zip_feedback
from inbox.desk import ONE, zipped
from lms.samples import SAMPLES


@pytest.mark.parametrize("lms", SAMPLES)
def test_every_students_cell_is_right(course, tmp_path, lms):
    sample, points = SAMPLES[lms], load_masters(course)[ONE].points
    others = sum(points.values()) - points["predict"]
    classroom.set_policy(course, f"lessons.{ONE}.points.predict = {others}")  # half of the total
    wrong = classroom.solved(ONE, predict="def predict(x, w, b):\n    return w * x")
    notebooks = (
        json.dumps(n).encode() for n in (classroom.solved(ONE), wrong, classroom.blank(ONE))
    )
    download, into, output = (tmp_path / name for name in ("download.zip", "in.csv", "out.csv"))
    download.write_bytes(zipped(sample.download(*notebooks)))
    into.write_bytes(sample.gradebook())

    grades = classroom.grade(course, download, "--roster", into)
    classroom.fitline("export", course.root, "--into", into, "--lesson", ONE, "--output", output)

    assert output.read_bytes() == sample.gradebook("20", "10", "3", "", "", "20")
    assert into.read_bytes() == sample.gradebook()
    statuses = sorted(row["status"] for row in grades.values())
    assert statuses == [*["graded"] * 4, "missing", "ungradable"]
    if lms != "Blackboard":
        assert zip_feedback(course, ONE, tmp_path / "back.zip") >= 4
        with zipfile.ZipFile(tmp_path / "back.zip") as archive:
            pages = set(map(archive.read, archive.namelist()))
        assert course.feedback(sample.ids[1], ONE).read_bytes() in pages
