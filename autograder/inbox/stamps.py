"""nbgrader's timestamp.txt: when a submission was handed in."""

import json
from collections.abc import Mapping
from datetime import UTC, datetime, tzinfo
from pathlib import Path

from autograder.course import TIMESTAMP, Course, write_file
from autograder.inbox.receipt import read_receipt


def stamp(local_time: datetime, zone: tzinfo) -> bytes:
    moment = local_time.replace(tzinfo=zone).astimezone(UTC)
    return f"{moment:%Y-%m-%d %H:%M:%S.%f} UTC".encode()


def read_stamp(content: bytes) -> float | None:
    """In seconds, for ordering attempts. A time with no zone is in UTC, as nbgrader takes it."""
    try:
        moment = datetime.fromisoformat(content.decode().strip().removesuffix("UTC").strip())
        return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()
    except ValueError:
        return None


def stamp_in(folder: Path) -> float | None:
    path = folder / TIMESTAMP
    return read_stamp(path.read_bytes()) if path.is_file() else None


def follow_timezone(course: Course, zones: Mapping[str, tzinfo]) -> None:
    """Stamp collected work again if the policy's zone has changed, as LMSs give local times."""
    record = course.identity.with_name("timezones.json")
    names = {lesson: str(zones[lesson]) for lesson in course.lessons}
    before = json.loads(record.read_bytes()) if record.is_file() else {}
    for lesson in zones:
        if before.get(lesson) != names[lesson]:
            for folder in course.root.glob(f"submitted/*/{lesson}/"):
                if local_time := read_receipt(folder).local_time:
                    content = stamp(datetime.fromisoformat(local_time), zones[lesson])
                    write_file(folder / TIMESTAMP, content)
    write_file(record, json.dumps(names).encode())
