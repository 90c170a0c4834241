"""One grading run: collect → intake → run and judge → record → report."""

import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

from autograder.course import TIMESTAMP, Course
from autograder.gradebook.database import Standing, connect
from autograder.gradebook.recorder import Entry, Recorder
from autograder.inbox import collect
from autograder.inbox.receipt import read_receipt
from autograder.inbox.stamps import stamp_in
from autograder.inbox.submissions import Submission, submissions_of, submitted_folders
from autograder.judge.job import Job, checks_version, seed_for
from autograder.lms import class_list
from autograder.notebooks.master import Master, load_masters
from autograder.outputs.publish import publish
from autograder.policy import Policy, load_policy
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


def _standing(submission: Submission, policy: Policy) -> Standing:
    student, lesson = submission.student_id, submission.lesson
    receipt, seconds = read_receipt(submission.folder), stamp_in(submission.folder)
    doubts = receipt.doubts + submission.doubts
    if seconds is None and policy.due(lesson) and (submission.folder / TIMESTAMP).exists():
        doubts += ("timestamp.txt holds no time in ISO form, so lateness is unknown.",)
    at = None if seconds is None else datetime.fromtimestamp(seconds, UTC)
    late = policy.late_fraction(lesson, student, at, receipt.late)
    return Standing(receipt.name, seconds, late, receipt.notes + submission.notes, doubts)


def _with_progress(folders: dict[str, list[Path]]) -> Iterable[tuple[str, list[Path]]]:
    if not sys.stderr.isatty():
        return folders.items()
    from tqdm import tqdm

    tqdm.monitor_interval = 0  # its thread would not survive forking the workers
    return tqdm(folders.items(), desc="Grading", unit=" students", leave=False)


def _submissions(
    course: Course,
    students: dict[str, list[Path]],
    masters: Mapping[str, Master],
    policy: Policy,
    fates: list[FileFate],
) -> Iterator[Submission]:
    """Every student's, one at a time. What becomes of each file is added to `fates`."""
    for student, folders in _with_progress(students):
        if student.encode(errors="replace").decode() != student:
            reason = "The folder's name is not UTF-8. Rename it."
            fates.append(FileFate(f"submitted/{student}", "unassigned", reason))
            continue
        for found in submissions_of(course, student, folders, masters, policy.limits.notebook_mb):
            fates.extend(found.files)
            yield found


def grade_course(
    course: Course,
    paths: Sequence[Path] = (),
    *,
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
    with course.locked(), connect(course) as db:
        fates = collect(course, paths, masters, policy)
        roster, students = class_list(course), submitted_folders(course)
        recorder = Recorder(db, policy)
        gone, run = set(recorder.fingerprints), 0

        def jobs() -> Iterator[tuple[Entry, Job]]:
            for found in _submissions(course, students, masters, policy, fates):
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
        unknown = policy.named_students - roster.keys() - students.keys()
        warnings = [
            f"policy.toml gives `{s}` an extension, but no student has that id."
            for s in sorted(unknown)
        ]
        return Summary(run, publish(course, db, masters, roster, fates, warnings), fates, warnings)
