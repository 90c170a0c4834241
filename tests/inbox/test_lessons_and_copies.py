"""Which lesson a notebook is and which copy counts, through `fitline grade` on the real lessons."""

import json

import pytest

import classroom
from autograder.simulate import filled, right_answer
from classroom import blank, cell, hand_in, solved
from inbox.desk import zipped

ONE, TWO, THREE, FOUR = "01-model", "02-mse", "03-chain-rule", "04-update-rule"


def saved(notebook):
    return json.dumps(notebook).encode()


def fresh(*sources):
    return {"nbformat": 4, "cells": [cell(source) for source in sources]}


def draft(lesson, name):
    return filled(blank(lesson), {name: right_answer(name)})


def reworded(notebook):
    """As another release has it: no cell of prose, set-up or stub is quite the same."""
    for each in notebook["cells"]:
        source = "".join(each["source"]).replace('"""', '"""Now. ', 1)
        if not each["id"].startswith(("check_", "written_")):
            each["source"] = source + ("\nearlier = 1" if each["cell_type"] == "code" else " Too.")
    return notebook


def canvas(folder, serial, notebooks):
    path = folder / f"submissions ({serial}).zip"
    files = {f"student{n}_{n}_{serial}{n}_hw.ipynb": saved(nb) for n, nb in notebooks.items()}
    path.write_bytes(zipped(files))
    return path


def standing(course, lesson):
    """By student: the status, and whether the score is full, none, or some."""
    words = {"": "no score", "0": "zero"}
    return {
        student: (row["status"], (words | {row["max_score"]: "full"}).get(row["score"], "some"))
        for student, row in classroom.grades(course, lesson).items()
    }


def fates(course):
    return {row["file"]: row["fate"] for row in classroom.rows(course.root / "files.csv")}


HOMEWORK = fresh("import numpy as np", "def mse(a, b):\n    return np.mean((a - b) ** 2)")
FULL, REVIEW = ("graded", "full"), ("needs_review", "full")


def test_another_homework_that_shares_a_functions_name_replaces_nothing(course, tmp_path):
    classroom.grade(course, canvas(tmp_path, 1, dict.fromkeys((11, 12, 13), solved(TWO))))
    next_week = {11: HOMEWORK, 12: solved(THREE), 13: solved(THREE)}
    classroom.grade(course, canvas(tmp_path, 2, next_week))
    assert standing(course, THREE)["11"] == ("ungradable", "no score")
    said = classroom.fitline(
        "grade", course.root, canvas(tmp_path, 3, {11: HOMEWORK, 12: HOMEWORK})
    )
    assert said.count("no notebook of this course") == 2
    assert standing(course, TWO) == dict.fromkeys(("11", "12", "13"), FULL)
    classroom.grade(course, canvas(tmp_path, 4, {11: HOMEWORK, 12: solved(TWO)}))
    assert standing(course, TWO) == {"11": REVIEW, "12": FULL, "13": FULL}


def test_an_old_draft_uploaded_to_the_next_lesson_replaces_nothing(course, tmp_path):
    classroom.grade(course, canvas(tmp_path, 1, dict.fromkeys((11, 12, 13), solved(THREE))))
    old = filled(draft(THREE, "gradients"), {"loss_change": "def loss_change(): return 0"})
    classroom.grade(course, canvas(tmp_path, 2, {11: old, 12: solved(FOUR), 13: solved(FOUR)}))
    assert standing(course, THREE)["11"] == FULL
    assert f"is lesson {THREE}" in classroom.grades(course, FOUR)["11"]["notes"]
    # Of two uploads, either may be the misfiled one.
    classroom.grade(course, canvas(tmp_path, 3, {12: old, 13: solved(FOUR)}))
    assert standing(course, THREE) == {"11": FULL, "12": REVIEW, "13": FULL}
    (tmp_path / "mail.ipynb").write_bytes(saved(old))
    classroom.grade(course, tmp_path / "mail.ipynb", "--student", "12")
    assert standing(course, THREE)["12"] == ("graded", "some")


def test_a_notebook_with_the_last_lesson_pasted_above_is_the_later_lesson(course, tmp_path):
    both = solved(FOUR)
    both["cells"][:0] = solved(THREE)["cells"]
    hand_in(course, "by-hand", FOUR, both)
    classroom.grade(course, canvas(tmp_path, 1, {11: both}))
    assert standing(course, FOUR) == {"by-hand": FULL, "11": FULL}
    assert standing(course, THREE) == {}


def test_blank_and_worked_are_told_from_the_answers_alone(course):
    stripped = reworded(blank(TWO))
    for each in stripped["cells"]:
        each.update(id="", metadata={})
    later = {
        "blank": blank(TWO),
        "other-release": reworded(blank(TWO)),
        "no-labels": stripped,
        "only-experiments": classroom.with_cell(blank(TWO), "def twice(x):\n    return 2 * x"),
        "unrelated": HOMEWORK,
        "misfiled": solved(ONE),
        "cut-short": saved(solved(TWO))[:999],
        "honest-but-worse": reworded(draft(TWO, "mse")),
    }
    for student in later:
        hand_in(course, student, TWO, solved(TWO))
    classroom.grade(course)
    for student, notebook in later.items():
        hand_in(course, student, TWO, notebook)
    expected = dict.fromkeys(later, REVIEW) | {"honest-but-worse": ("graded", "some")}
    for _ in range(2):
        classroom.grade(course)
        assert standing(course, TWO) == expected
    assert standing(course, ONE) == {"misfiled": FULL}
    for student in later:
        kept = course.root.glob(f"originals/{student}/{TWO}/*/*.ipynb")
        assert saved(solved(TWO)) in [path.read_bytes() for path in kept]


@pytest.fixture(scope="module")
def untidy(pristine, tmp_path_factory):
    top = tmp_path_factory.mktemp("folders")
    course = classroom.copy_course(pristine, top / "course")
    answers = [c["source"] for c in solved(ONE)["cells"] if str(c["source"]).startswith("def ")]
    right, empty = saved(solved(ONE)), saved(blank(ONE))
    files = {
        f"nested/{ONE}/{ONE}/{ONE}.ipynb": right,
        f"nested/{ONE}/{ONE}/fitline/__init__.py": b"",
        f"nested/{ONE}/{ONE}/fitline/tables/predict.json": b"{}",
        f"beside/{ONE}/{ONE}.ipynb": empty,
        f"beside/{ONE}/work/{ONE}.ipynb": right,
        f"scratch/{ONE}/{ONE}.ipynb": right,
        f"scratch/{ONE}/Untitled.ipynb": saved(fresh("def predict(x, w, b):\n    return 0")),
        f"scratch/{ONE}/Untitled1.ipynb": saved(fresh("1 + 1")),
        f"all-afresh/{ONE}/mine.ipynb": saved(fresh("import numpy as np", *answers)),
        f"some-afresh/{ONE}/mine.ipynb": saved(fresh(right_answer("predict"))),
        f"some-afresh/{ONE}/{ONE}.ipynb": empty,
        f"{ONE}/turned-1/{ONE}.ipynb": right,
        f"{ONE}/turned-2/{ONE}.ipynb": saved(draft(ONE, "predict")),
    }
    for name, content in files.items():
        path = course.root / "submitted" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    copies = {f"{n}.ipynb": right for n in range(51)}
    (top / "all.zip").write_bytes(zipped({"many.zip": zipped(copies), "one.ipynb": right}))
    classroom.grade(course, top / "all.zip")
    return course


def test_each_untidy_folder_gets_its_result_and_keeps_it(untidy):
    for _ in range(2):
        assert standing(untidy, ONE) == {
            **dict.fromkeys(("nested", "beside", "scratch", "all-afresh", "turned-1"), FULL),
            "turned-2": ("graded", "some"),
            "some-afresh": ("needs_review", "some"),
            "many": ("ungradable", "no score"),
            "one": FULL,
        }
        assert "Ran 0 " in classroom.fitline("grade", untidy.root)


def test_each_file_is_listed_and_the_helper_once(untidy):
    listed = fates(untidy)
    assert listed[f"submitted/beside/{ONE}/work/{ONE}.ipynb"] == "graded"
    assert listed[f"submitted/beside/{ONE}/{ONE}.ipynb"] == "superseded"
    assert listed[f"submitted/scratch/{ONE}/Untitled1.ipynb"] == "ignored"
    assert sorted(path for path in listed if path.startswith("submitted/nested/")) == [
        f"submitted/nested/{ONE}/{ONE}/{ONE}.ipynb",
        f"submitted/nested/{ONE}/{ONE}/fitline/",
    ]
