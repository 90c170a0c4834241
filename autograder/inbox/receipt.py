"""The hidden file beside a submission that says where it came from."""

import json
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from autograder.course import write_file

RECEIPT = ".receipt.json"


@dataclass(frozen=True)
class Receipt:
    name: str = ""  # the student's, as the LMS gave it
    late: bool = False  # the LMS's own flag
    notes: tuple[str, ...] = ()
    doubts: tuple[str, ...] = ()  # reasons for a person to look
    lms: str = ""
    user: str = ""  # the LMS's id for the student
    aliases: tuple[str, ...] = ()
    prefix: str = ""  # the LMS's part of the file's name
    local_time: str = ""  # as the LMS gave it, kept in case the course's time zone is corrected
    serial: int = 0  # the LMS's count of uploads, which orders attempts that have no time
    stray: bool = False  # it was handed in for another lesson
    digest: str = ""  # tells this attempt from others
    passed_over: tuple[str, ...] = ()  # the digests of the attempts that don't count
    spoiled: float | None = None  # the time or serial of a later attempt that held no work


def _checked(receipt: Receipt) -> Receipt:
    """Raises unless its text is text: through nbgrader's exchange a student can supply the file."""
    single = (receipt.name, receipt.lms, receipt.user, receipt.local_time)
    several = receipt.notes + receipt.doubts + receipt.aliases + receipt.passed_over
    "".join(single + several).encode()
    if receipt.local_time:
        datetime.fromisoformat(receipt.local_time)
    return receipt


def read_receipt(folder: Path) -> Receipt:
    """The defaults for a folder that was filled by hand or by nbgrader."""
    try:
        fields: dict[str, Any] = json.loads((folder / RECEIPT).read_bytes())
        fields |= {key: tuple(value) for key, value in fields.items() if isinstance(value, list)}
        return _checked(Receipt(**fields))
    except (FileNotFoundError, NotADirectoryError):
        return Receipt()
    except (ValueError, TypeError, AttributeError, OSError):
        # One student's damaged file must not stop the class, nor quietly drop a late flag.
        return Receipt(doubts=(f"{RECEIPT} is damaged. Collect the download again.",))


def write_receipt(folder: Path, receipt: Receipt) -> None:
    write_file(folder / RECEIPT, json.dumps(vars(receipt)).encode())
