"""The policy file: what it decides, and how it reports mistakes in itself."""

import re
from datetime import UTC, datetime

import pytest

from autograder.course import Course
from autograder.errors import FitlineError
from autograder.gradebook.policy import Names, load_policy, template
from autograder.limits import Limits
from solutions import mistake_slugs

POINTS = {"01-model": {"predict": 2, "why": 0}, "03-chain-rule": {"gradients": 3}}
NAMES = Names({name: mistake_slugs(name) for name in ("predict", "gradients")})
LATE = """
timezone = "America/New_York"
[late]
percent_per_day = 10
max_percent = 25
[extensions]
student.002 = 2
[lessons.01-model]
due = "2030-03-09 23:59"
extensions."student-003" = 2030-04-01
"""


@pytest.fixture
def load(tmp_path):
    def load(text):
        (tmp_path / "policy.toml").write_bytes(text if isinstance(text, bytes) else text.encode())
        return load_policy(Course(tmp_path), POINTS, NAMES)

    return load


def utc(text):
    return datetime.fromisoformat(text).replace(tzinfo=UTC)


def test_the_template_and_an_empty_file_both_give_the_defaults(load):
    absent = load("")
    assert load(template(POINTS)) == absent
    assert (absent.limits, absent.points("01-model", "predict")) == (Limits(), 2)
    assert absent.due("01-model") is None
    assert absent.credit("gradients", "sum-not-mean") == 0
    assert absent.late_fraction("01-model", "student-001", None, True) == 0


def test_every_example_in_the_template_is_valid(load):
    policy = load(re.sub(r"(?m)^# ", "", template(POINTS)))
    assert policy.due("01-model", "student-001") == utc("2030-02-08 04:59")
    assert policy.credit("gradients", "wrong-sign") == 0.5


def test_points_and_limits_can_be_changed(load):
    policy = load("\ufeff[limits]\r\ncpu_seconds = 2\r\n[lessons.01-model.points]\r\nwhy = 1.5")
    assert (policy.points("01-model", "why"), policy.points("01-model", "predict")) == (1.5, 2)
    assert policy.limits == Limits(cpu_seconds=2)


@pytest.mark.parametrize(
    ("exercise", "mistake", "share"),
    [
        ("predict", "wrong-sign", 0.5),
        ("gradients", "wrong-sign", 0.25),
        ("gradients", "wrong-sign+sum-not-mean", 0.2),
        ("gradients", "wrong-sign/sum-not-mean", 0.8),
        ("gradients", "rounded+sum-not-mean/wrong-sign", 0.25),
        ("gradients", "rounded", 0),
        ("gradients", "", 0),
    ],
)
def test_credit_by_mistake(load, exercise, mistake, share):
    policy = load("[credit]\nwrong-sign = 0.5\nsum-not-mean = 0.8\ngradients.wrong-sign = 0.25")
    assert policy.credit(exercise, mistake) == share


@pytest.mark.parametrize(
    ("student", "at", "flagged", "share"),
    [
        ("student-001", "2030-03-10 04:59:59", True, 0),
        ("student-001", "2030-03-10 05:00", False, 0.1),
        ("student-001", "2030-03-11 05:00", False, 0.2),
        ("student-001", "2030-06-01 00:00", False, 0.25),
        ("student.002", "2030-03-12 03:59", False, 0),  # the clocks went forward meanwhile
        ("student.002", "2030-03-12 04:00", False, 0.1),
        ("student-003", "2030-04-02 03:59", False, 0),
        ("student-001", None, True, 0.1),
        ("student-001", None, False, 0),
        ("student-003", None, True, 0),
    ],
)
def test_the_late_penalty(load, student, at, flagged, share):
    assert load(LATE).late_fraction("01-model", student, at and utc(at), flagged) == share


def test_grace_and_the_cost_of_a_bare_flag_can_be_set(load):
    policy = load(LATE.replace("[late]", "[late]\ngrace_minutes = 15\nflagged_percent = 20"))
    assert policy.late_fraction("01-model", "student-001", utc("2030-03-10 05:14"), False) == 0
    assert policy.late_fraction("03-chain-rule", "student-001", None, True) == 0.2


@pytest.mark.parametrize(
    "due",
    [
        '"2030/02/13 17:00"',
        '"13.02.2030 17:00"',
        '"Feb 13, 2030 5pm"',
        "2030-02-13T16:00:00Z",
        "\xa02030-02-13 17:00:00",
    ],
)
def test_a_date_that_reads_only_one_way_is_accepted(load, due):
    policy = load(f'timezone = "Europe/Paris"\nlessons.01-model.due = {due}')
    assert policy.due("01-model") == utc("2030-02-13 16:00")


def test_students_with_extensions_are_named(load):
    assert load(LATE).named_students == {"student.002", "student-003"}


def test_an_extension_goes_to_the_one_student_who_has_that_id(load):
    policy = load(
        'lessons.01-model.due = 2030-01-01T12:00:00Z\n[extensions]\n"S1@x.edu" = 1\n'
        "shared = 2\n3 = 3\nthird = 9"
    ).for_class({"1": ["s1@x.edu", "shared"], "2": ["shared", "3"], "3": ["third"]})
    assert [policy.due("01-model", student).day for student in "123"] == [2, 1, 4]
    assert policy.named_students == {"1", "3", "shared"}


def test_with_no_zone_a_due_dates_offset_is_that_of_the_lms_times(load):
    policy = load("lessons.01-model.due = 2030-01-31T23:59:00+09:00")
    assert str(policy.timezone_of("01-model")) == "UTC+09:00"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[late]\npercent_per_dya = 1", r"`percent_per_dya` in \[late\].*mean `percent_per_day`"),
        ("[limit]", "`limit`.*mean `limits`"),
        ("[lessons.01-modle]", "`01-modle`.*mean `01-model`"),
        ("lessons.01-model.points.predikt = 1", "`predikt`.*mean `predict`"),
        ("credit.wrong-sing = 0.5", "`wrong-sing`.*mean `wrong-sign`"),
        ("credit.gradient.wrong-sign = 0.5", "`gradient`.*mean `gradients`"),
        ("credit.gradients.times-sign-missing = 0.5", "not a known mistake"),
        ("credit.wrong-sign = 50", "from 0 to 1, not `50`"),
        ('timezone = "America/NewYork"', "America/New_York"),
        ("lessons.01-model.due = 2030-01-31", "no time zone"),
        ('timezone = "UTC"\nlessons.01-model.due = "01/02/2030"', "only one way"),
        ('timezone = "UTC"\nlessons.01-model.due = "31 January"', "a whole date"),
        ('lessons.01-model.due = "2030-01-31 23:59 CST"', "only one way"),
        (LATE.replace("2030-04-01", "2029-04-01"), "before the lesson's own due date"),
        ("lessons.01-model.points.predict = -1", "at least 0"),
        ("limits.memory_mb = true", "a number"),
        ("limits.cpu_seconds = nan", "a number"),
        ("late = 10", "must be a table"),
        ("\n\ntimezone = UTC", "line 3"),
        ("# é".encode("utf-16"), "UTF-8"),
    ],
)
def test_a_mistake_in_the_file_is_an_error_that_names_it(load, text, message):
    with pytest.raises(FitlineError, match=rf"policy\.toml: .*{message}"):
        load(text)
