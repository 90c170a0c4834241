"""What the inbox is given: the files, and the few values of the policy that bear on filing."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, tzinfo
from pathlib import Path


@dataclass(frozen=True)
class Delivery:
    paths: Sequence[Path] = ()
    student: str = ""  # whose they all are, by any id that the student goes by
    at: datetime | None = None  # when that student handed them in


@dataclass(frozen=True)
class Terms:
    zones: Mapping[str, tzinfo]  # by lesson: the zone of an LMS's local times
    dated: Collection[str]  # the lessons with a due date, where an unreadable time matters
    notebook_mb: int
