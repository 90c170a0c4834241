"""One grading run: collect → intake → run and judge → record → report."""

import sys
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

from autograder.course import Course
from autograder.gradebook.database import Standing, connect
from autograder.gradebook.policy import Policy, load_policy
from autograder.gradebook.policy.values import Setting
from autograder.gradebook.recorder import Entry, Recorder
from autograder.inbox import Delivery, Inbox, Submission, Terms, receive
from autograder.judge.job import Job, checks_version, seed_for
from autograder.notebooks.master import Master, load_masters
from autograder.outputs.publish import publish
from autograder.results import FileFate, Result
from autograder.workers import grade_all


@dataclass(frozen=True)
class Summary:
    run: int  # notebooks that were run, and not found unchanged
    statuses: Counter[str]
    files: list[FileFate]
    warnings: list[str]


def course_policy(course: Course, masters: Mapping[str, Master]) -> Policy:
    return load_policy(course, {lesson: master.points for lesson, master in masters.items()})


def inbox_terms(policy: Policy) -> Terms:
    return Terms(
        zones={lesson: policy.timezone_of(lesson) for lesson in policy.worth},
        notebook_mb=policy.limits.notebook_mb,
    )


def _standing(found: Submission, policy: Policy) -> Standing:
    seconds = found.submitted_at
    at = None if seconds is None else datetime.fromtimestamp(seconds, UTC)
    late = policy.late_fraction(found.lesson, found.student_id, at, found.late)
    doubts = found.doubts
    if found.time_unreadable and policy.due(found.lesson):
        doubts += ("timestamp.txt holds no time that can be read, so lateness is unknown.",)
    return Standing(found.name, seconds, late, found.notes, doubts)


def _with_progress(students: Collection[str]) -> Iterable[str]:
    if not sys.stderr.isatty():
        return students
    from tqdm import tqdm

    tqdm.monitor_interval = 0  # its thread would not survive forking the workers
    return tqdm(students, desc="Grading", unit=" students", leave=False)


def _submissions(inbox: Inbox) -> Iterator[Submission]:
    for student in _with_progress(inbox.students):
        yield from inbox.submissions_of(student)


def grade_course(
    course: Course,
    paths: Sequence[Path] = (),
    *,
    student: str = "",
    at: str = "",
    scheduler: str | None = None,
    force: bool = False,
    wanted: Callable[[str, str], bool] = lambda student, lesson: True,
) -> Summary:
    """Grade whatever is new or changed, and leave the gradebook and every report complete."""
    masters = load_masters(course)
    policy = course_policy(course, masters)
    seeds = {lesson: seed_for(course.secret, lesson) for lesson in masters}
    hidden = tuple(str(path.resolve()) for path in (course.root, *paths))
    checks = checks_version()
    moment = Setting(at, ("--at",)).moment(policy.zone) if at else None
    delivery = Delivery(paths, student, moment)
    with course.locked(), connect(course) as db:
        inbox = receive(course, masters, delivery, inbox_terms(policy))
        roster = {who: known.name for who, known in inbox.students.items() if known.on_roster}
        recorder = Recorder(db, policy)
        gone, run = set(recorder.fingerprints), 0

        def jobs() -> Iterator[tuple[Entry, Job]]:
            for found in _submissions(inbox):
                student, lesson = found.student_id, found.lesson
                gone.discard((student, lesson))
                if not wanted(student, lesson):
                    recorder.keep(student, lesson)
                    continue
                entry = Entry(student, lesson, _standing(found, policy))
                if found.problem:
                    recorder.add(replace(entry, result=Result(problem=found.problem)))
                    continue
                master, seed = masters[lesson].content, seeds[lesson]
                job = Job(lesson, master, found.cells, seed, policy.limits, checks, hidden)
                entry = replace(entry, fingerprint=job.fingerprint)
                if force or recorder.fingerprints.get((student, lesson)) != entry.fingerprint:
                    yield entry, job
                else:
                    recorder.add(entry)

        try:
            for entry, result in grade_all(jobs(), scheduler):
                run += 1
                fingerprint = "" if result.transient else entry.fingerprint
                recorder.add(replace(entry, result=result, fingerprint=fingerprint))
            recorder.keep_without_files(gone)
        finally:
            recorder.flush()  # what was finished before a Ctrl-C needn't be done again
        unknown = policy.named_students - inbox.students.keys()
        warnings = [
            f"policy.toml gives `{s}` an extension, but no student has that id."
            for s in sorted(unknown)
        ]
        statuses = publish(course, db, masters, roster, inbox.fates, warnings)
        return Summary(run, statuses, inbox.fates, warnings)
