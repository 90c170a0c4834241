"""Which attempt counts, and what happens to the others."""

import shutil
import subprocess
import sys
from datetime import UTC, datetime
from itertools import permutations
from zoneinfo import ZoneInfo

import pytest

from autograder.inbox.stamps import read_stamp
from inbox.desk import ONE, PDF, TWO, blank, work, zipped

A = "student-001"


def attempt(day, content, name="hw.ipynb"):
    return {f"Week 1_{A}_attempt_2030-01-{day:02}-12-00-00_{name}": content}


def moodle(content):
    return {"Student 1_11_assignsubmission_file/hw.ipynb": content}


@pytest.mark.parametrize("days", list(permutations([1, 2, 3])))
def test_the_latest_attempt_counts_in_whatever_order_they_are_collected(desk, days):
    for day in days:
        desk.take(attempt(day, work(day)))
    assert desk.filed() == {(A, ONE): [work(3)]}
    assert desk.timestamp(A) == "2030-01-03 12:00:00.000000 UTC"
    assert work(1) in desk.originals() and work(2) in desk.originals()


def test_only_the_attempts_that_lose_have_a_fate(desk):
    fates = desk.take(attempt(1, work(1)) | attempt(3, work(3)) | attempt(2, work(2)))
    assert sorted((f.fate, f.path[-20:-18], f.student_id) for f in fates) == [
        ("superseded", "01", A),
        ("superseded", "02", A),
    ]


@pytest.mark.parametrize("last", [blank(), b"", PDF])
@pytest.mark.parametrize("order", [(0, 1, 2), (2, 0, 1), (0, 2, 1)])
def test_a_spoilt_last_attempt_gives_way_to_an_earlier_one_with_a_doubt(desk, last, order):
    attempts = [attempt(1, work(1)), attempt(2, work(2)), attempt(3, last, "01-model.ipynb")]
    for index in order:
        desk.take(attempts[index])
    assert desk.filed() == {(A, ONE): [work(2)]}
    assert desk.counting(A).doubts == (
        "A later attempt is blank or unreadable, so an earlier one was graded.",
    )


def test_a_good_attempt_after_a_spoilt_one_clears_the_doubt(desk):
    desk.take(attempt(1, work(1)) | attempt(2, blank()) | attempt(3, work(3)))
    assert desk.counting(A).doubts == ()


def test_collecting_a_download_again_changes_nothing_zipped_or_not(desk):
    files = attempt(1, work(1)) | attempt(2, work(2)) | attempt(3, blank())
    download = desk.zip(files)
    first = desk.collect(download)
    before = desk.snapshot()
    assert {fate.path for fate in desk.collect(download)} == {fate.path for fate in first}
    desk.collect(desk.folder(files))
    assert desk.snapshot() == before


def test_with_no_times_a_new_version_wins_and_one_seen_before_does_not(desk):
    for version in (1, 2, 1):
        desk.take(moodle(work(version)))
    assert desk.filed() == {("Student 1", ONE): [work(2)]}
    assert work(1) in desk.originals()


def test_canvas_attachment_ids_order_downloads(desk):
    desk.take({"student1_LATE_101_9002_hw.ipynb": work(2)})
    desk.take({"student1_101_9001_hw.ipynb": work(1)})
    assert desk.filed() == {("101", ONE): [work(2)]}
    assert desk.receipt("101").late


def test_a_late_flag_follows_the_latest_download_of_the_same_file(desk):
    desk.take({"student1_LATE_101_9001_hw.ipynb": work()})
    desk.take({"student1_101_9001_hw.ipynb": work()})
    assert not desk.receipt("101").late


def test_the_instructors_repair_survives_collecting_again(desk):
    files = attempt(1, work()[:-1], "01-model.ipynb")
    desk.take(files)
    desk.write(f"course/submitted/{A}/{ONE}/01-model.ipynb", work())
    desk.take(files)
    assert desk.filed() == {(A, ONE): [work()]}


def test_work_that_was_placed_by_hand_is_kept_when_it_is_replaced(desk):
    desk.write(f"course/submitted/{A}/{ONE}/hw.ipynb", work(1))
    (fate,) = desk.take(attempt(1, work(2)))
    assert fate.fate == "superseded" and "originals" in fate.path
    assert work(1) in desk.originals()


def test_the_download_itself_is_kept(desk):
    download = desk.zip(attempt(1, work()) | attempt(1, b"1,2", "houses.csv"))
    desk.collect(download)
    assert download.read_bytes() in desk.originals()


def test_an_old_lesson_handed_in_again_with_a_new_one_does_not_become_late(desk):
    desk.take({f"student{n}_10{n}_900{n}_hw.ipynb": work(n) for n in range(3)})
    week_two = {f"student{n}_10{n}_950{n}_hw.ipynb": work(n, TWO) for n in (1, 2)}
    everything = zipped({"01-model.ipynb": work(9), "02-mse.ipynb": work(0, TWO)})
    (fate,) = desk.take(week_two | {"student0_LATE_100_9500_all.zip": everything})
    assert "another lesson" in fate.reason
    assert desk.filed()["100", ONE] == [work(0)]
    assert (desk.receipt("100").late, desk.receipt("100", TWO).late) == (False, True)


def test_untouched_later_lessons_in_a_students_zip_are_not_graded(desk):
    desk.take({"student0_100_9000_all.zip": zipped({"hw1.ipynb": work(), "hw2.ipynb": blank(TWO)})})
    assert set(desk.filed()) == {("100", ONE)}


def test_a_time_zone_set_after_collection_corrects_the_timestamps(desk):
    desk.take(attempt(1, work()))
    desk.write("course/policy.toml", 'timezone = "America/New_York"')
    desk.collect()
    assert desk.timestamp(A) == "2030-01-01 17:00:00.000000 UTC"


def test_a_damaged_receipt_is_a_doubt(desk):
    desk.write(f"course/submitted/{A}/{ONE}/.receipt.json", "{")
    desk.collect()
    assert "damaged" in desk.counting(A).doubts[0]


def test_collecting_imports_nothing_heavy():
    code = "import sys, autograder.inbox; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numpy", "nbformat", "nbgrader", "pandas"} & set(loaded)


def test_all_lessons_so_far_handed_in_each_week_count_for_the_last_only(desk):
    desk.take({f"student{n}_10{n}_900{n}_hw.ipynb": work(n) for n in range(3)})
    for serial in (91, 92):
        both = zipped({"one.ipynb": work(serial), "two.ipynb": work(serial, TWO)})
        desk.take({f"student{n}_LATE_10{n}_{serial}0{n}_all.zip": both for n in range(3)})
    assert desk.filed() == {
        **{(f"10{n}", ONE): [work(n)] for n in range(3)},
        **{(f"10{n}", TWO): [work(92, TWO)] for n in range(3)},
    }
    assert not any(found.doubts for found in desk.submissions.values())


def test_a_lone_upload_that_belies_its_downloads_name_is_doubted(desk):
    desk.take({"student1_101_9001_hw.ipynb": work(1)})
    desk.collect(desk.zip({"student1_101_9002_hw.ipynb": work(2)}, f"{TWO}.zip"))
    assert desk.filed()["101", ONE] == [work(1)]
    assert "another lesson" in desk.counting("101").doubts[0]


def test_the_hand_outs_folder_in_a_students_zip_does_not_excuse_a_misfiled_draft(desk):
    desk.take({f"{A}.ipynb": work(1)})
    others = {f"{student}.ipynb": work(0, TWO) for student in ("b", "c")}
    desk.take(others | {f"{A}.zip": zipped({f"{ONE}/{ONE}.ipynb": work(2)})})
    assert desk.filed()[A, ONE] == [work(1)]
    assert "another lesson" in desk.counting(A).doubts[0]


def test_a_moodle_upload_to_another_assignment_is_doubted_and_makes_no_student(desk):
    desk.write("course/roster.csv", "id,name\ns1,Student 1")
    desk.take(moodle(work(1)))
    desk.take({"Student 1_21_assignsubmission_file/hw.ipynb": work(2)})
    assert desk.filed() == {("Student 1", ONE): [work(1)]}
    assert "another lesson" in desk.counting("Student 1").doubts[0]


@pytest.mark.parametrize(
    ("student", "download"),
    [("101", {"student1_101_9001_hw.ipynb": work(1)}), (A, attempt(1, work(1)))],
)
def test_a_download_that_may_be_older_than_emailed_work_is_doubted(
    desk, student, download, monkeypatch
):
    monkeypatch.setattr("time.time", lambda: 2e9)  # after the Blackboard attempt's time
    mail = desk.write("mail.ipynb", work(2))
    desk.collect(mail, student=student)
    monkeypatch.setattr("time.time", lambda: 3e9)
    desk.take(download)
    assert "may be newer" in desk.counting(student).doubts[0]
    desk.collect(mail, student=student)
    desk.take(download)
    assert desk.filed() == {(student, ONE): [work(2)]}
    assert desk.counting(student).doubts == ()


def test_a_time_corrected_by_hand_does_not_bring_back_an_older_attempt(desk):
    desk.take(attempt(2, work(2)) | attempt(3, work(3)))
    desk.write(f"course/submitted/{A}/{ONE}/timestamp.txt", "2030-01-01 00:00:00 UTC")
    desk.collect()
    assert desk.filed() == {(A, ONE): [work(3)]}
    assert desk.counting(A).submitted_at == datetime(2030, 1, 1, tzinfo=UTC).timestamp()


def test_nothing_that_a_person_left_in_a_folder_is_lost_when_it_is_replaced(desk):
    desk.take(attempt(1, work(1)))
    desk.write(f"course/submitted/{A}/{ONE}/.ipynb_checkpoints/hw.ipynb", b"a checkpoint")
    desk.take(attempt(2, work(2)))
    assert b"a checkpoint" in desk.originals()


def test_a_removed_folder_stays_removed_and_lost_originals_are_made_again(desk):
    desk.take({f"{A}.ipynb": work(1), "b.ipynb": work(2)})
    shutil.rmtree(desk.course.root / "submitted" / "b")
    shutil.rmtree(desk.course.root / "originals" / A)
    desk.collect()
    assert list(desk.submissions) == [(A, ONE)]
    assert work(1) in desk.originals()


@pytest.mark.parametrize(
    ("text", "zone", "utc"),
    [
        ("2030-07-01 12:00:00.000000 CEST", "UTC", "10:00"),
        ("2030-01-01 12:00:00.000000 CET\r\n", "UTC", "11:00"),
        ("2030-07-01 12:00:00.000000 EDT", "UTC", "16:00"),
        ("2030-07-01 12:00:00.000000 +03", "UTC", "09:00"),
        ("2030-07-01 12:00:00.000000 -0330", "UTC", "15:30"),
        ("2030-01-01 12:00:00.000000 CST", "America/Chicago", "18:00"),
        ("2030-01-01 12:00:00.000000 CST", "UTC", None),  # also China's
        ("2030-01-01T12:00", "Asia/Tokyo", "12:00"),
        ("soon", "UTC", None),
    ],
)
def test_an_exchanges_time_is_read_in_its_zone_or_not_at_all(text, zone, utc):
    moment = read_stamp(text, ZoneInfo(zone))
    assert (moment and f"{moment:%H:%M}") == utc
