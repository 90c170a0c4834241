"""E-mailed work and groups, from `fitline grade` to the export and the feedback zip."""

import csv
import json
import zipfile

import pytest

import classroom
from autograder.simulate import filled, right_answer
from classroom import blank, solved
from inbox.desk import ONE, zipped

RIGHT = json.dumps(solved(ONE)).encode()
PART = json.dumps(filled(blank(ONE), {"predict": right_answer("predict")})).encode()
CANVAS = "Student,ID,SIS Login ID,Section,01-model (8)\nPoints Possible,,,,100\n" + "".join(
    f'"{n}, Student",41{n},login{n}@example.org,A,\n' for n in range(1, 6)
)
WORKSHEET = 'Identifier,"Full name","Email address",Status,{}Grade,"Maximum Grade"\n'


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        path = tmp_path / "desk" / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


def exported(course, into, column):
    output = into.with_name("filled.csv")
    classroom.fitline("export", course.root, "--into", into, "--lesson", ONE, "--output", output)
    rows = [
        row
        for row in csv.reader(output.read_text().splitlines())
        if row[0][-1].isdigit() or "," in row[0]
    ]
    return ["full" if row[column] == "100" else row[column] and "part" for row in rows]


def returned(course):
    said = classroom.fitline("feedback", course.root, ONE)
    with zipfile.ZipFile(course.root / f"{ONE}-feedback.zip") as archive:
        pages = {
            n.removesuffix(f"_{ONE}-feedback.html"): archive.read(n) for n in archive.namelist()
        }
    return pages, said


def test_an_emailed_notebook_is_its_students_or_nobodys(course, write):
    roster = write("gradebook.csv", CANVAS)
    download = zipped({f"student{n}_41{n}_90{n}_hw.ipynb": PART for n in (1, 2, 3, 4, 9)})
    said = classroom.fitline("grade", course.root, write("d.zip", download), "--roster", roster)
    assert "student9_419_909_hw.ipynb. Its student is not on the roster" in said
    names = ["411", "LOGIN2", "hw1_login3@example.org (1)", ONE, "stranger"]
    said = classroom.fitline("grade", course.root, *(write(f"{n}.ipynb", RIGHT) for n in names))
    assert said.count("--student") == 2
    assert exported(course, roster, -1) == ["full", "full", "full", "part", ""]

    nameless = write(f"{ONE}.ipynb", RIGHT)
    grades = classroom.grade(course, nameless, "--student", "login5@example.org")
    assert list(grades) == [f"41{n}" for n in range(1, 6)]
    assert exported(course, roster, -1) == ["full", "full", "full", "part", "full"]
    pages, said = returned(course)
    assert str(course.feedback("415", ONE)) in said  # Canvas has no upload to attach it to
    assert pages == {
        f"student{n}_41{n}_90{n}": course.feedback(f"41{n}", ONE).read_bytes() for n in (1, 2, 3, 4)
    }


def test_the_time_of_an_emailed_notebook_is_read_as_a_due_date_is(course, write):
    policy = (
        f'timezone = "Europe/Berlin"\nlate.percent_per_day = 50\nlessons.{ONE}.due = 2030-07-01'
    )
    classroom.set_policy(course, policy)
    (course.root / "roster.csv").write_text("id,email\ns1,one@example.org\n")
    give = ["grade", course.root, write("mail.ipynb", RIGHT)]
    for options, cause in {
        ("--student", "s2"): "'s2'",
        ("--student", "s1", "--at", "07/02/2030"): "reads only one way",
        ("--at", "2030-07-02"): "--student",
    }.items():
        assert cause in classroom.fitline(*give, *options, ok=False)
    assert not list(course.root.glob("submitted/*"))
    for at, share in (("2030-07-02 00:30", 0.5), ("1 July 2030 11:30 pm", 1)):  # then corrected
        classroom.fitline(*give, "--student", "ONE", "--at", at)
        row = classroom.grades(course)["s1"]
        assert (row["status"], float(row["score"])) == ("graded", share * float(row["max_score"]))


def test_moodle_work_that_came_only_by_email_is_exported_and_returned(course, write):
    rows = "".join(f"Participant 1{n},Student {n},s{n}@example.org,,,100\n" for n in (1, 2, 3))
    roster = write("worksheet.csv", WORKSHEET.format("") + rows)
    classroom.grade(course, write("s1.ipynb", RIGHT), "--roster", roster)
    download = zipped({f"Student {n}_1{n}_assignsubmission_file/hw.ipynb": PART for n in (2, 3)})
    classroom.grade(course, write("d.zip", download))
    classroom.grade(course, write("s2@example.org.ipynb", RIGHT))
    assert exported(course, roster, -2) == ["full", "full", "part"]
    assert sorted(returned(course)[0]) == [
        f"Student {n}_1{n}_assignsubmission_file" for n in (1, 2, 3)
    ]


@pytest.mark.parametrize("roster", ["none", "first", "later"])
def test_a_moodle_groups_grade_is_each_members_and_no_one_elses(course, write, roster):
    # Red's id is also that of a participant in Blue, and Blue's that of one in Green.
    groups = {11: "Team Red", 12: "Team Red", 41: "Team_Blue", 14: "Team_Blue", 42: "Team Green"}
    rows = (f"Participant {n},Student {n},s{n}@example.org,,{g},,100\n" for n, g in groups.items())
    worksheet = write("worksheet.csv", WORKSHEET.format("Group,") + "".join(rows))
    folders = {
        "Team Red_41_assignsubmission_file": RIGHT,
        "Team Blue_42_assignsubmission_file": PART,
    }
    download = write("d.zip", zipped({f"{name}/hw.ipynb": nb for name, nb in folders.items()}))
    grades = classroom.grade(
        course, download, *(["--roster", worksheet] if roster == "first" else [])
    )
    if roster == "first":
        assert {s: row["status"] for s, row in grades.items()} == {
            f"Student {n}": "missing" if n == 42 else "graded" for n in groups
        }
    if roster == "later":
        grades = classroom.grade(course, "--roster", worksheet)
        assert grades["Student 41"]["score"] != grades["Team Red"]["score"]
    assert exported(course, worksheet, -2) == ["full", "full", "part", "part", ""]
    assert returned(course)[0].keys() == folders.keys()

    classroom.grade(course, write("mail.ipynb", RIGHT), "--student", "Student 41")
    assert exported(course, worksheet, -2) == ["full", "full", "full", "part", ""]
    teammate = "Student 14" if roster == "first" else "Team Blue"
    page = course.feedback(teammate, ONE).read_bytes()
    assert returned(course)[0]["Team Blue_42_assignsubmission_file"] == page
