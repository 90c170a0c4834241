"""The commented policy.toml that a new course starts with."""

from dataclasses import asdict

from autograder.gradebook.policy.rules import Points
from autograder.limits import Limits

# Headings stay uncommented, so that a line lands in the right table when its "#" is removed.
_COURSE = """\
## This course's grading policy. Remove a line's "# " to use it. As it stands, nothing is due and
## a wrong answer earns nothing. A change applies at once, to graded work too.

## Each hand-out shows this name, by default the folder's, and its due date, once it is released.
# name = "Statistics 101"

## The zone of the dates below, and of the times in Blackboard's and Brightspace's file names.
# timezone = "America/New_York"

[late]
## Taken off the student's score, marker's points included, for each 24 hours begun.
# percent_per_day = 10
# max_percent = 50
# grace_minutes = 15
## Canvas says that work is late, but not how late. By default that costs one day.
# flagged_percent = 10

[extensions]
## Extra days on every lesson, by the student_id in grades.csv, or the roster's login or e-mail.
# "student-001" = 2

[credit]
## The share of an exercise's points, from 0 to 1, that a recognised mistake still earns. Mistakes
## are named in the `mistake` column of results.csv. Two at once multiply.
# wrong-sign = 0.5
## For one exercise only, put its name first.
# gradients.sum-not-mean = 0.75

[limits]
## What a submission may use. The CPU time is for each call of an answer.
{limits}

## The lessons. A date with no time means the end of that day. An extension is a date or a number
## of days. Written questions are marked by a person, so they count only once given points.
"""

_LESSON = """
[lessons.{lesson}]
# due = "2030-01-31 23:59"
# extensions."student-001" = "2030-02-07 23:59"
{points}
"""


def template(points: Points) -> str:
    """`points` are the defaults, by lesson and then by exercise or question."""
    limits = "\n".join(f"# {key} = {value:g}" for key, value in asdict(Limits()).items())
    return _COURSE.format(limits=limits) + "".join(
        _LESSON.format(
            lesson=lesson,
            points="\n".join(f"# points.{name} = {value:g}" for name, value in worth.items()),
        )
        for lesson, worth in points.items()
    )
