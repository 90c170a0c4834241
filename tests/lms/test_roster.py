"""Reading a roster, and reconciling its ids with the collected work."""

import pytest

from autograder.errors import FitlineError
from autograder.inbox import class_list
from autograder.inbox.roster import read_roster
from inbox.desk import ONE, TWO, blank, work
from lms.samples import SAMPLES


def listed(desk, content):
    desk.write("course/roster.csv", content)
    return {student: known.name for student, known in class_list(desk.course).items()}


@pytest.mark.parametrize(
    "content",
    [
        "student_id,name\n001,Élève 1\n002,Élève 2\n",
        "\ufeffMy class\r\n\r\nName;Student ID\r\nÉlève 1; 001 \r\n;\r\nÉlève 2;002\r\nTotal;2\r\n",
        'id,first_name,last_name,email\n="001",Élève,1,a@example.org\n\'002,Élève,2,\n',
        "ID\tFull name\n001\tÉlève 1\n002\tÉlève 2\n002\tÉlève 2".encode("utf-16"),
        "username,name\n001,Élève 1\n002,Élève 2\n".encode("cp1252"),
        "001,Élève 1\n002,Élève 2\n",
    ],
)
def test_a_plain_roster_is_read_however_it_was_saved(desk, content):
    assert listed(desk, content) == {"001": "Élève 1", "002": "Élève 2"}


def test_a_bare_list_of_ids_is_a_roster(desk):
    assert list(listed(desk, "s1\ns2\n")) == ["s1", "s2"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("Matrikel,Name\n001,Student 1\n", "no column of student ids"),
        ("id,name\n1,Student 1\n1,Student 2\n", "line 3 gives the id 1 a second name"),
        ("id,name\n,Student 1\n", "line 2 has nothing under id"),
        ("id,name\n", "lists no students"),
    ],
)
def test_a_bad_roster_is_an_error_that_names_the_cause(desk, content, cause):
    with pytest.raises(FitlineError, match=cause):
        read_roster(desk.write("roster.csv", content))


def test_a_rosters_ids_are_made_safe_as_collected_ones_are(desk):
    desk.take({"=1+1.ipynb": work()})
    assert set(listed(desk, "id\n=1+1\n")) == desk.students()


@pytest.mark.parametrize("lms", SAMPLES)
@pytest.mark.parametrize("roster", ["gradebook", "plain"])
def test_only_the_student_who_handed_in_nothing_is_missing(desk, lms, roster):
    plain = (
        "id,name\ns1,Student 1\ns2,Студент 2\ns3,Student 3\ns4,Student 4\ns5,Student 5\ns6,学生 6"
    )
    desk.write("course/roster.csv", plain if roster == "plain" else SAMPLES[lms].gradebook())
    desk.take(SAMPLES[lms].download(work(1), work(2), blank()))
    everyone = class_list(desk.course)
    assert desk.students() < set(everyone)
    assert [
        known.name for student, known in everyone.items() if student not in desk.students()
    ] in (
        ["Student 5"],
        ["5, Student"],
    )


def test_one_moodle_worksheet_is_the_roster_for_every_lesson(desk):
    desk.write("course/roster.csv", SAMPLES["Moodle"].gradebook())
    desk.take({"Student 1_11_assignsubmission_file/hw.ipynb": work(1, ONE)})
    desk.take({"Student 3_23_assignsubmission_file/hw.ipynb": work(3, TWO)})
    assert set(class_list(desk.course)) == set(SAMPLES["Moodle"].ids)


def test_a_course_with_no_roster_has_an_empty_class_list(desk):
    assert class_list(desk.course) == {}
