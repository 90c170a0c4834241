"""One grading run: collect → intake → run and judge → record → report."""

import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

from autograder.collect import collect
from autograder.collect.receipt import read_receipt
from autograder.collect.stamps import stamp_in
from autograder.course import Course
from autograder.intake.master import Master, load_masters
from autograder.intake.submissions import Submission, submissions_of, submitted_folders
from autograder.judge.job import Job, checks_version, seed_for
from autograder.lms import class_list
from autograder.policy import Policy, load_policy
from autograder.record.database import Standing, connect
from autograder.record.recorder import Entry, Recorder
from autograder.report.publish import publish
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
    if seconds is None and policy.due(lesson) and (submission.folder / "timestamp.txt").exists():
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
    with course.locked(), connect(course) as db:
        fates = collect(course, paths, masters, policy)
        roster = class_list(course)
        recorder = Recorder(db, policy)
        gone, run = set(recorder.fingerprints), 0

        def jobs() -> Iterator[tuple[Entry, Job]]:
            for student, folders in _with_progress(submitted_folders(course)):
                if student.encode(errors="replace").decode() != student:
                    reason = "The folder's name is not UTF-8. Rename it."
                    fates.append(FileFate(f"submitted/{student}", "unassigned", reason))
                    continue
                for found in submissions_of(
                    course, student, folders, masters, policy.limits.notebook_mb
                ):
                    lesson = found.lesson
                    gone.discard((student, lesson))
                    fates.extend(found.files)
                    if not wanted(student, lesson):
                        recorder.keep(student, lesson)
                        continue
                    job = Job(
                        lesson,
                        masters[lesson].content,
                        found.cells,
                        seeds[lesson],
                        policy.limits,
                        checks_version(),
                        hidden,
                    )
                    entry = Entry(student, lesson, _standing(found, policy), job.fingerprint)
                    if found.problem:
                        recorder.add(
                            replace(entry, fingerprint="", result=Result(problem=found.problem))
                        )
                    elif (
                        not force
                        and recorder.fingerprints.get((student, lesson)) == entry.fingerprint
                    ):
                        recorder.add(entry)
                    else:
                        yield entry, job

        try:
            for entry, result in grade_all(jobs(), scheduler):
                run += 1
                recorder.add(
                    replace(
                        entry, result=result, fingerprint=entry.fingerprint * (not result.transient)
                    )
                )
            recorder.keep_without_files(gone)
        finally:
            recorder.flush()  # what was finished before a Ctrl-C needn't be done again
        unknown = policy.named_students - roster.keys() - submitted_folders(course).keys()
        warnings = [
            f"policy.toml gives `{s}` an extension, but no student has that id."
            for s in sorted(unknown)
        ]
        return Summary(run, publish(course, db, masters, roster, fates, warnings), fates, warnings)
