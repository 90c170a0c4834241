"""nbgrader's timestamp.txt: when an attempt was handed in."""

import json
import re
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime, tzinfo
from functools import cache
from pathlib import Path
from zoneinfo import ZoneInfo, available_timezones

from autograder.course import TIMESTAMP, Course, write_file
from autograder.inbox.receipt import RECEIPT, read_receipt

_ZONE_NAME = re.compile(r"(.*\d) +([A-Za-z]{3,5})")


def stamp(moment: datetime) -> bytes:
    return f"{moment.astimezone(UTC):%Y-%m-%d %H:%M:%S.%f} UTC".encode()


def read_stamp(text: str, zone: tzinfo) -> datetime | None:
    """A time with no zone is in UTC, as nbgrader takes it.

    A name such as CEST is looked for in `zone`, and then in all the world's, which must agree.
    """
    named = _ZONE_NAME.fullmatch(text.strip())
    try:
        moment = datetime.fromisoformat(named[1] if named else text.strip())
        if not moment.tzinfo and named and named[2].upper() != "UTC":
            fitting = _in_zones(moment, named[2], [zone]) or _in_zones(moment, named[2], _world())
            return fitting.pop() if len(fitting) == 1 else None
        return moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(UTC)
    except (ValueError, OverflowError):
        return None


def _in_zones(moment: datetime, name: str, zones: Iterable[tzinfo]) -> set[datetime]:
    readings = (moment.replace(tzinfo=zone, fold=fold) for zone in zones for fold in (0, 1))
    return {reading.astimezone(UTC) for reading in readings if reading.tzname() == name}


@cache
def _world() -> list[ZoneInfo]:
    return [ZoneInfo(name) for name in available_timezones()]


def stamp_in(folder: Path, zone: tzinfo) -> datetime | None:
    path = folder / TIMESTAMP
    return read_stamp(path.read_text("utf-8-sig", "replace"), zone) if path.is_file() else None


def follow_timezone(course: Course, zones: Mapping[str, tzinfo]) -> None:
    """Stamp collected work again if the policy's zone has changed, as LMSs give local times."""
    record = course.identity.with_name("timezones.json")
    try:
        before = json.loads(record.read_bytes())
    except (FileNotFoundError, ValueError):
        before = {}
    changed = {lesson for lesson, zone in zones.items() if before.get(lesson) != str(zone)}
    for pattern, depth in (("submitted/*/*", -2), ("originals/*/*/*", -3)) if changed else ():
        for path in course.root.glob(f"{pattern}/{RECEIPT}"):
            lesson = path.parts[depth]
            if lesson in changed and (local_time := read_receipt(path.parent).local_time):
                moment = datetime.fromisoformat(local_time).replace(tzinfo=zones[lesson])
                write_file(path.with_name(TIMESTAMP), stamp(moment))
    write_file(record, json.dumps({lesson: str(zone) for lesson, zone in zones.items()}).encode())
