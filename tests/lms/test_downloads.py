"""What each LMS's file names say."""

import pytest

from inbox.desk import ONE, PDF, TWO, blank, work, zipped
from lms.samples import SAMPLES

CLASSMATE = {"student9_4109_880009_hw.ipynb": work(9)}


@pytest.mark.parametrize(
    ("name", "student", "late"),
    [
        ("student1_4101_880001_01-model-1.ipynb", "4101", False),
        ("student1_LATE_4101_880001_hw.ipynb", "4101", True),
        ("学生一_4101_880001_作业.ipynb", "4101", False),
        ("student_001_4101_880001_hw.ipynb", "4101", False),
        ("student_2_4101_880001_hw.ipynb", "4101", False),
        ("student_2_LATE_4101_880001_hw.ipynb", "4101", True),
        ("student1_4101_880001_2030_1_LATE_2_3_hw.ipynb", "4101", False),
        ("_4101_880001_hw.ipynb", "4101", False),
        ("student1_4101_text.html", "4101", False),
        ("LATE_anon_aB3x9_880001_hw.ipynb", "anon-aB3x9", True),
    ],
)
def test_canvas_names(desk, name, student, late):
    desk.take({name: work()} | CLASSMATE)
    assert desk.students() == {student, "4109"}
    assert desk.receipt(student).late == late


@pytest.mark.parametrize(
    ("name", "student"),
    [
        ("Student 1_11_assignsubmission_file_/hw.ipynb", "Student 1"),
        ("Student 1_11_assignsubmission_file/deep/hw.ipynb", "Student 1"),
        ("Студент 1_11_assignsubmission_file_hw_1_2_b.ipynb", "Студент 1"),
        ("Participant_11_assignsubmission_file_/hw.ipynb", "Participant-11"),
    ],
)
def test_moodle_names(desk, name, student):
    desk.take({name: work()})
    assert desk.filed() == {(student, ONE): [work()]}
    assert desk.receipt(student).user == "11"


def moodle(lesson, *students):
    return {
        f"{n}_{user}_assignsubmission_file/hw.ipynb": work(user, lesson) for n, user in students
    }


def test_a_moodle_student_keeps_one_id_across_lessons(desk):
    desk.take(moodle(ONE, ("Student 1", 11)))
    desk.take(moodle(TWO, ("Student 1", 21)))
    assert set(desk.filed()) == {("Student 1", ONE), ("Student 1", TWO)}


def test_moodle_namesakes_stay_apart_even_when_only_one_hands_in_later(desk):
    desk.take(moodle(ONE, ("Student 1", 11), ("Student 1", 12)))
    desk.take(moodle(TWO, ("Student 1", 22)))
    assert desk.students() == {"Student 1-11", "Student 1-12", "Student 1-22"}
    assert "shares a name" in desk.counting("Student 1-22", TWO).notes[0]


def test_a_moodle_namesake_in_a_later_download_does_not_replace_the_first(desk):
    desk.take(moodle(ONE, ("Student 1", 11)))
    desk.take(moodle(ONE, ("Student 1", 12)))
    desk.take(moodle(ONE, ("Student 1", 11), ("Student 1", 12)))
    assert desk.filed() == {("Student 1", ONE): [work(11)], ("Student 1-12", ONE): [work(12)]}
    assert "may be the same student" in desk.counting("Student 1-12").doubts[0]


def test_the_roster_reveals_moodle_namesakes_who_hand_in_different_lessons(desk):
    desk.write("course/roster.csv", "id,name\n1,Student 1\n2,Student 1\n")
    desk.take(moodle(ONE, ("Student 1", 11)))
    desk.take(moodle(TWO, ("Student 1", 22)))
    assert len(desk.students()) == 2


def test_a_folder_of_downloads_is_read_one_download_at_a_time(desk):
    weeks = {
        "a.zip": zipped(moodle(ONE, ("Student 1", 11))),
        "b.zip": zipped(moodle(TWO, ("Student 1", 21))),
    }
    desk.collect(desk.folder(weeks))
    assert desk.students() == {"Student 1"}


def test_blackboard_receipts_tell_where_the_title_ends_and_the_username_begins(desk):
    files = {}
    for n in (1, 2):
        stem = f"Week_1_student_00{n}_attempt_2030-01-31-23-59-30"
        files |= {
            f"{stem}.txt": f"Name: Student {n} (student_00{n})\r\n",
            f"{stem}_hw.ipynb": work(n),
        }
    fates = desk.take(files)
    assert desk.students() == {"student_001", "student_002"}
    assert desk.receipt("student_002").name == "Student 2"
    assert [fate.reason for fate in fates] == ["It is the LMS's receipt."] * 2


def test_blackboard_names_with_no_receipts_share_their_title(desk):
    desk.take({f"Week_1_{s}_poging_2030-01-31-23-59-30_hw.ipynb": work(s) for s in ("a_1", "b_1")})
    assert desk.students() == {"a_1", "b_1"}


@pytest.mark.parametrize(
    ("tail", "time"),
    [
        (" - Sep 24, 2030 926 PM/hw.ipynb", "2030-09-24 21:26"),
        (" - Sep 24, 2030 126 AM - hw - final.ipynb", "2030-09-24 01:26"),
        ("- Sep 4, 2030 1205 AM - hw.ipynb", "2030-09-04 00:05"),
        (" - 24 September 2030 12_05\u202fPM/hw.ipynb", "2030-09-24 12:05"),
        (" - 24 Sept. 2030 2126/hw.ipynb", "2030-09-24 21:26"),
    ],
)
def test_brightspace_names(desk, tail, time):
    desk.take({f"501-77 - Student-Number 1{tail}": work(), "index.html": "<html>"})
    assert desk.students() == {"501"}
    assert desk.receipt("501").name == "Student-Number 1"
    assert desk.timestamp("501").startswith(time)


def test_a_brightspace_time_in_another_language_is_not_guessed(desk):
    desk.take({"501-77 - Student 1 - 24 août 2030 2126/hw.ipynb": work()})
    assert desk.timestamp("501") is None
    assert "can't be read" in desk.counting("501").notes[0]


def test_a_stray_notebook_in_a_download_is_reported_and_not_graded(desk):
    (fate,) = desk.take(CLASSMATE | {"key.ipynb": work()})
    assert fate.fate == "unassigned"


def test_a_misnamed_pdf_counts_for_the_lesson_of_the_download(desk):
    desk.take(CLASSMATE | {"student1_4101_880001_02-mse.pdf": PDF})
    assert desk.filed()["4101", ONE] == [PDF]


@pytest.mark.parametrize("lms", SAMPLES)
def test_an_unzipped_download_is_the_same_given_whole_or_file_by_file(desk, lms):
    folder = desk.folder(SAMPLES[lms].download(work(1), work(2), blank()))
    desk.collect(*sorted(folder.iterdir()))
    assert desk.students() == set(SAMPLES[lms].ids) - {SAMPLES[lms].ids[4]}
    before = desk.snapshot()
    desk.collect(folder)
    assert desk.snapshot() == before
