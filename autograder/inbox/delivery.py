"""What the inbox is given: the files, and the few values of the policy that bear on filing."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, tzinfo
from pathlib import Path


@dataclass(frozen=True)
class Parcel:
    """One submission in nbgrader's exchange."""

    folder: Path
    login: str
    lesson: str
    at: datetime | None  # None leaves it to the folder's own timestamp.txt
    chosen: bool = False  # it is to count, though there may be later ones


@dataclass(frozen=True)
class Delivery:
    paths: Sequence[Path] = ()
    student: str = ""  # whose the paths are, by any id that the student goes by
    at: datetime | None = None  # when that student handed them in
    parcels: Sequence[Parcel] = ()


@dataclass(frozen=True)
class Terms:
    zones: Mapping[str, tzinfo]  # by lesson: the zone of an LMS's local times
    notebook_mb: int
