"""Whatever comes in, in any order: no work is lost, and a second run changes nothing."""

import random
import shutil
from datetime import UTC, datetime

import pytest

from inbox.desk import ONE, PDF, TWO, blank, work, zipped

STUDENTS = ("101", "102", "103")
FOREIGN = b'{"cells": [{"cell_type": "code", "source": "def mse(a):\\n    return a"}]}'


def act(desk, rng, step):
    """Returns the worked notebooks that were handed in."""
    made = []

    def content():
        lesson = rng.choice((ONE, TWO))
        if rng.random() < 0.4:
            return rng.choice((blank(lesson), PDF, b"", FOREIGN))
        made.append(work(f"{step}-{len(made)}", lesson))
        return made[-1]

    student, lesson = rng.choice(STUDENTS), rng.choice((ONE, TWO))
    some, name = rng.sample(STUDENTS, rng.randint(1, 3)), rng.choice(("hw.ipynb", f"{ONE}.ipynb"))
    match rng.randrange(7):
        case 0:
            desk.take({f"s{s}_{s}_{rng.randint(1000, 9999)}_{name}": content() for s in some})
        case 1:
            time = f"2030-01-{rng.randint(10, 28)}-12-00-00"
            desk.take({f"Week_{s}_attempt_{time}_{name}": content() for s in some})
        case 2:
            desk.take({f"{s}.zip": zipped({name: content(), "a/b.ipynb": content()}) for s in some})
        case 3:
            at = rng.choice((None, datetime(2030, 1, rng.randint(10, 28), tzinfo=UTC)))
            desk.collect(desk.write(name, content()), student=student, at=at)
        case 4:
            inside = rng.choice(
                (f"{student}/{lesson}", f"{student}/{lesson}/old", f"{lesson}/{student}")
            )
            desk.write(f"course/submitted/{inside}/{name}", content())
            desk.collect()
        case 5:
            shutil.rmtree(desk.course.submitted(student, lesson), ignore_errors=True)
            desk.write(f"course/submitted/{student}/{lesson}/{name}", content())
            desk.collect()
        case 6:
            desk.write("course/roster.csv", "\n".join(("id", *STUDENTS)))
            desk.collect()
    return made


@pytest.mark.parametrize("seed", range(12))
def test_work_is_kept_and_counts_and_a_second_run_changes_nothing(desk, seed):
    rng, handed_in, worked = random.Random(seed), set(), set()
    for step in range(15):
        handed_in.update(act(desk, rng, step))
        found, before = desk.submissions, desk.snapshot()
        assert handed_in <= set(desk.originals())
        assert {student for student, _ in found} <= set(STUDENTS)
        assert worked <= (worked := {key for key in found if found[key].worked})
        desk.collect()
        assert (desk.submissions, desk.snapshot()) == (found, before)
