"""Reads a course's policy.toml into a Policy, refusing whatever it would have to ignore."""

import re
import tomllib
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, replace
from datetime import datetime, timedelta, tzinfo
from typing import Any

from autograder.course import Course
from autograder.errors import FitlineError, printable
from autograder.gradebook.policy.rules import EVERY, LateRule, Points, Policy
from autograder.gradebook.policy.values import Setting, suggestion
from autograder.limits import Limits
from autograder.notebooks.release import Release, load_release
from fitline.checking.slugs import Slug

SECTIONS = ("name", "timezone", "late", "extensions", "credit", "limits", "lessons")
LESSON_KEYS = ("due", "points", "extensions")
MAX_DAYS = 3650
_ABSENT = Setting({})


@dataclass(frozen=True)
class Names:
    """What a policy may speak of, besides the parts that carry points today."""

    mistakes: Mapping[str, Collection[str]] = field(default_factory=dict)  # declared, by answer
    former: Collection[str] = ()  # parts and lessons that the course no longer has


def course_policy(course: Course, releases: Mapping[str, Release]) -> Policy:
    manifests = [release.manifest for release in releases.values()]
    withdrawn = course.withdrawn - releases.keys()
    manifests += [load_release(course, lesson).manifest for lesson in withdrawn]
    mistakes: dict[str, set[str]] = {}
    for manifest in manifests:
        for name in (*manifest.mistakes, *manifest.former_mistakes):
            mistakes.setdefault(name, set()).update(manifest.slugs_of(name))
    removed = (name for manifest in manifests for name in manifest.removed)
    names = Names(mistakes, {*course.known, *withdrawn, *removed})
    points = {lesson: release.points for lesson, release in releases.items()}
    return load_policy(course, points, names)


def load_policy(course: Course, points: Points, names: Names) -> Policy:
    """`points` are the defaults, and so also tell which lessons and exercises there are."""
    with read_policy(course) as (document, source):
        policy = _policy(Setting(document), course.root.name, points, names.former)
        if policy.credits:
            _check_mistakes(Setting(document["credit"], ("credit",)), names)
        return replace(policy, source=source)


def load_outline(course: Course) -> Policy:
    """Only the name, the dates and the limits, which can be read before anything is released."""
    with read_policy(course) as (document, _):
        return _outline(Setting(document).table(SECTIONS), course.root.name)


@contextmanager
def read_policy(course: Course) -> Iterator[tuple[dict[str, Any], bytes]]:
    """The file, parsed and as it is. An error that is raised in the block gets the file's name."""
    try:
        source = course.policy.read_bytes()
        # A no-break space comes with text that is pasted from a web page, and can't be seen.
        yield tomllib.loads(source.decode("utf-8-sig").replace("\xa0", " ")), source
        return
    except FileNotFoundError:
        raise FitlineError(
            f"{course.policy} is missing, and grades depend on it. Put it back, or run "
            f"{course.remedy} to get the one that was last used."
        ) from None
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


def _outline(top: Mapping[str, Setting], folder: str) -> Policy:
    zone = top["timezone"].zone() if "timezone" in top else None
    lessons = {x: dict(section.items()) for x, section in top.get("lessons", _ABSENT).items()}
    return Policy(
        name=top["name"].line() if "name" in top else printable(folder),
        limits=_limits(top.get("limits", _ABSENT)),
        zone=zone,
        deadlines={x: own["due"].moment(zone) for x, own in lessons.items() if "due" in own},
    )


def _policy(document: Setting, folder: str, points: Points, former: Collection[str]) -> Policy:
    top = document.table(SECTIONS)
    outline = _outline(top, folder)
    worth = {lesson: dict(defaults) for lesson, defaults in points.items()}
    extensions: dict[tuple[str, str], datetime | timedelta] = {
        (EVERY, student): _days(days) for student, days in _students(top.get("extensions", _ABSENT))
    }
    for lesson, section in _current(top.get("lessons", _ABSENT), points, former, "lesson"):
        settings = section.table(LESSON_KEYS)
        worth[lesson] |= _points(settings.get("points", _ABSENT), worth[lesson], former)
        for student, value in _students(settings.get("extensions", _ABSENT)):
            due = outline.deadlines.get(lesson)
            extensions[lesson, student] = _extension(value, due, outline.zone)
    return replace(
        outline,
        worth=worth,
        late=_late_rule(top.get("late", _ABSENT)),
        extensions=extensions,
        credits=dict(_credits(top.get("credit", _ABSENT))),
    )


def _points(table: Setting, parts: Collection[str], former: Collection[str]) -> dict[str, float]:
    """An id that several notebooks have sets them all, and "notebook/id" sets one."""
    ids = {name: name.rpartition("/")[2] for name in parts}
    stated = dict(_current(table, dict.fromkeys([*parts, *ids.values()]), former, "exercise"))
    chosen = {name: stated.get(name, stated.get(ids[name])) for name in parts}
    return {name: setting.number() for name, setting in chosen.items() if setting is not None}


def _current(
    table: Setting, known: Collection[str], former: Collection[str], kind: str
) -> Iterable[tuple[str, Setting]]:
    """The settings of what has been taken out of the course may stay in the file."""
    kept = {key: entry.value for key, entry in table.items() if key in known or key not in former}
    return Setting(kept, table.keys).table(known, kind).items()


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


def _scopes(table: Setting) -> dict[str, Setting]:
    """The [credit] table's shares: those of single exercises, and those for every one."""
    scopes = {key: entry for key, entry in table.items() if isinstance(entry.value, dict)}
    course_wide = {key: entry.value for key, entry in table.items() if key not in scopes}
    return scopes | {EVERY: Setting(course_wide, table.keys)}


def _credits(table: Setting) -> Iterator[tuple[tuple[str, str], float]]:
    for exercise, scope in _scopes(table).items():
        for slug, share in scope.items():
            yield (exercise, slug), share.number(0, 1)


def _check_mistakes(table: Setting, names: Names) -> None:
    slugs = {name: {*declared, *Slug} for name, declared in names.mistakes.items()}
    for exercise, scope in _scopes(table).items():
        if exercise == EVERY:
            scope.table(set(Slug).union(*slugs.values()), "mistake")
        elif exercise in slugs:
            scope.table(slugs[exercise], "mistake")
        else:
            raise scope.error(f"is not a known exercise. {suggestion(exercise, slugs)}")
