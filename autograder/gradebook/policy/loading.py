"""Reads a course's policy.toml into a Policy, refusing whatever it would have to ignore."""

import re
import tomllib
import unicodedata
from collections.abc import Iterator
from dataclasses import asdict, replace
from datetime import datetime, timedelta, tzinfo
from typing import Any

from autograder.course import Course
from autograder.errors import FitlineError
from autograder.gradebook.policy.rules import EVERY, LateRule, Points, Policy
from autograder.gradebook.policy.values import Setting
from autograder.limits import Limits

SECTIONS = ("timezone", "late", "extensions", "credit", "limits", "lessons")
LESSON_KEYS = ("due", "points", "extensions")
MAX_DAYS = 3650
_ABSENT = Setting({})


def load_policy(course: Course, points: Points) -> Policy:
    """`points` are the defaults, and so also tell which lessons and exercises there are."""
    try:
        text = course.policy.read_text(encoding="utf-8-sig")
        # A no-break space comes with text that is pasted from a web page, and can't be seen.
        return _policy(Setting(tomllib.loads(text.replace("\xa0", " "))), points)
    except FileNotFoundError:
        return Policy(points)
    except UnicodeDecodeError:
        problem = "TOML files are UTF-8, and this one is not. Save it again as UTF-8."
    except tomllib.TOMLDecodeError as error:
        problem = (
            f"this is not valid TOML: {error}. Text and dates go in straight double quotes, "
            "decimals take a point, and a key or a [heading] may appear only once."
        )
    except (FitlineError, OSError) as error:
        problem = str(error)
    raise FitlineError(f"{course.policy}: {problem}")


def _policy(document: Setting, points: Points) -> Policy:
    top = document.table(SECTIONS)
    zone = top["timezone"].zone() if "timezone" in top else None
    worth = {lesson: dict(defaults) for lesson, defaults in points.items()}
    deadlines: dict[str, datetime] = {}
    extensions: dict[tuple[str, str], datetime | timedelta] = {
        (EVERY, student): _days(days) for student, days in _students(top.get("extensions", _ABSENT))
    }
    for lesson, section in top.get("lessons", _ABSENT).table(points, "lesson").items():
        settings = section.table(LESSON_KEYS)
        if "due" in settings:
            deadlines[lesson] = settings["due"].moment(zone)
        for name, value in settings.get("points", _ABSENT).table(worth[lesson], "exercise").items():
            worth[lesson][name] = value.number()
        for student, value in _students(settings.get("extensions", _ABSENT)):
            extensions[lesson, student] = _extension(value, deadlines.get(lesson), zone)
    return Policy(
        worth=worth,
        limits=_limits(top.get("limits", _ABSENT)),
        zone=zone,
        late=_late_rule(top.get("late", _ABSENT)),
        deadlines=deadlines,
        extensions=extensions,
        credits=dict(_credits(top.get("credit", _ABSENT), points)),
    )


def _students(table: Setting, start: str = "") -> Iterator[tuple[str, Setting]]:
    for key, entry in table.items():
        if isinstance(entry.value, dict):  # TOML splits an unquoted id at its dots
            yield from _students(entry, f"{start}{key}.")
        else:
            yield unicodedata.normalize("NFC", start + key).strip(), entry


def _days(setting: Setting) -> timedelta:
    return timedelta(days=setting.number(0, MAX_DAYS))


def _extension(setting: Setting, due: datetime | None, zone: tzinfo | None) -> datetime | timedelta:
    if re.fullmatch(r"-?\d+(\.\d+)?", str(setting.value)):
        return _days(setting)
    moment = setting.moment(zone or (due.tzinfo if due else None))
    if due and moment < due:
        raise setting.error(f"is before the lesson's own due date, {due:%Y-%m-%d %H:%M}.")
    return moment


def _limits(table: Setting) -> Limits:
    defaults = asdict(Limits())
    chosen: dict[str, Any] = {}
    for key, setting in table.table(defaults).items():
        whole = isinstance(defaults[key], int)
        chosen[key] = round(setting.number(1)) if whole else setting.number(0.01)
    return replace(Limits(), **chosen)


def _late_rule(table: Setting) -> LateRule:
    return LateRule(
        **{
            key: setting.number(0, 100 if "percent" in key else MAX_DAYS * 24 * 60)
            for key, setting in table.table(asdict(LateRule())).items()
        }
    )


def _credits(table: Setting, points: Points) -> Iterator[tuple[tuple[str, str], float]]:
    entries = dict(table.items())
    if not entries:
        return
    import solutions  # loads numpy, which a policy with no credit never needs

    judged = {name for names in points.values() for name in names}.intersection(solutions.names())
    slugs = {name: solutions.mistake_slugs(name) for name in judged}
    per_exercise = {key: entry.value for key, entry in entries.items() if type(entry.value) is dict}
    course_wide = {key: entry.value for key, entry in entries.items() if key not in per_exercise}
    scopes = Setting(per_exercise, table.keys).table(slugs, "exercise")
    scopes[EVERY] = Setting(course_wide, table.keys)
    slugs[EVERY] = set().union(*slugs.values())
    for exercise, scope in scopes.items():
        for slug, share in scope.table(slugs[exercise], "mistake").items():
            yield (exercise, slug), share.number(0, 1)
