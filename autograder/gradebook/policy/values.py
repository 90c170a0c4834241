"""Checks the policy file's keys and values, and names the place of a bad one."""

import difflib
import math
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta, timezone, tzinfo
from typing import Any
from zoneinfo import ZoneInfo, available_timezones

from dateutil import parser

from autograder.errors import FitlineError

FIRST_YEAR, LAST_YEAR = 2000, 2999  # outside these, a year is a slip of the finger


@dataclass(frozen=True)
class Setting:
    """A value of the file, with the keys that lead to it."""

    value: Any
    keys: tuple[str, ...] = ()

    def error(self, problem: str) -> FitlineError:
        *table, key = self.keys
        place = f"`{key}` in [{'.'.join(table)}]" if table else f"`{key}`"
        return FitlineError(f"{place} {problem}")

    def wrong(self, expected: str) -> FitlineError:
        found = "a table" if isinstance(self.value, dict) else f"`{self.value}`"
        return self.error(f"must be {expected}, not {found}.")

    def items(self) -> Iterator[tuple[str, "Setting"]]:
        if not isinstance(self.value, dict):
            raise self.wrong(f"a table, headed [{'.'.join(self.keys)}]")
        return ((key, Setting(value, (*self.keys, key))) for key, value in self.value.items())

    def table(self, known: Collection[str], kind: str = "setting") -> dict[str, "Setting"]:
        """The table's entries, all of which must be among the known ones."""
        entries = dict(self.items())
        for key, entry in entries.items():
            if key not in known:
                raise entry.error(f"is not a known {kind}. {suggestion(key, known)}")
        return entries

    def number(self, least: float = 0, most: float = math.inf) -> float:
        try:
            number = float(str(self.value))  # a number in quotes is as clear as one without
        except ValueError:
            number = math.nan
        if not (math.isfinite(number) and least <= number <= most):
            span = f"from {least:g} to {most:g}" if most < math.inf else f"of at least {least:g}"
            raise self.wrong(f"a number {span}")
        return number

    def line(self) -> str:
        if isinstance(self.value, dict | list) or not str(self.value).strip():
            raise self.wrong('some text in quotes, such as "Statistics 101"')
        return " ".join(str(self.value).split())

    def zone(self) -> tzinfo:
        name = str(self.value).strip()
        try:
            return ZoneInfo(name)
        except (KeyError, ValueError, OSError):
            near = _nearest(name, available_timezones()) or "America/New_York"
            raise self.wrong(f'the name of a time zone, such as "{near}"') from None

    def moment(self, zone: tzinfo | None) -> datetime:
        """A deadline. A day with no time lasts to its end."""
        moment = _moment(str(self.value).strip())
        if moment is None or not FIRST_YEAR <= moment.year <= LAST_YEAR:
            raise self.wrong('a whole date that reads only one way, such as "2030-01-31 23:59"')
        if moment.tzinfo is None and zone is None:
            raise self.error(
                'has no time zone. Set one at the top of the file: timezone = "America/New_York".'
            )
        return moment if moment.tzinfo else moment.replace(tzinfo=zone)


def _moment(text: str) -> datetime | None:
    """Read twice, assuming the opposite of all that may be left unsaid, to see that none was."""
    day_first = not text[:4].isdigit()
    try:
        one, other = (
            parser.parse(text, default=default, dayfirst=order, tzinfos=_offset_only)
            for default, order in ((datetime(4, 1, 1), False), (datetime(8, 3, 2, 1), day_first))
        )
    except (ValueError, OverflowError):
        return None
    if one.date() != other.date():
        return None
    return one if one == other else one.replace(hour=23, minute=59, second=59)


def _offset_only(name: str | None, seconds: int | None) -> tzinfo | None:
    if name and (name != "UTC" or seconds):
        raise ValueError("CST is one of several zones, and UTC+2 is east or west by convention")
    return None if seconds is None else timezone(timedelta(seconds=seconds))


def suggestion(word: str, known: Collection[str]) -> str:
    if near := _nearest(word, known):
        return f"Did you mean `{near}`?"
    return f"Choose from: {', '.join(sorted(known))}." if known else "There are none here."


def _nearest(word: str, known: Collection[str]) -> str | None:
    folded = {name.casefold(): name for name in known}
    near = difflib.get_close_matches(word.casefold(), folded, n=1)
    return folded[near[0]] if near else None
