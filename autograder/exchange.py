"""Makes nbgrader's exchange work for a class that resubmits, renames and e-mails its work.

Only the instructor's side changes, as students have plain nbgrader.
"""

from collections.abc import Callable
from datetime import UTC
from functools import wraps
from pathlib import Path
from typing import Any

from dateutil.tz import gettz
from nbgrader.exchange.default import ExchangeCollect, ExchangeReleaseFeedback
from nbgrader.utils import notebook_hash

from autograder.course import Course, write_file
from autograder.errors import FitlineError
from autograder.gradebook.policy import course_policy
from autograder.inbox import Delivery, Parcel, receive
from autograder.inbox.addressing import exchange_addresses
from autograder.inbox.stamps import stamp_in
from autograder.notebooks.master import load_masters
from autograder.outputs.publish import refresh
from autograder.pipeline import inbox_terms

Step = Callable[[Any], None]


def install(config: Any) -> None:
    """Called with the course's configuration.

    The stock classes are changed and not replaced, so that a hub's own kind of exchange stays.
    """
    for kind, ours in ((ExchangeCollect, _collect), (ExchangeReleaseFeedback, _release_feedback)):
        if not hasattr(kind.copy_files, "__wrapped__"):
            kind.copy_files = _in_our_lessons(ours, kind.copy_files)


def _in_our_lessons(ours: Callable[[Course, Any, Step], None], stock: Step) -> Step:
    @wraps(stock)
    def copy_files(exchange: Any) -> None:
        where = exchange.coursedir
        if exchange.config.Fitline.get("root") != where.root:
            return stock(exchange)
        try:
            course = Course.open(Path(where.root))
            if where.assignment_id not in course.lessons:
                return stock(exchange)
            return ours(course, exchange, stock)
        except (FitlineError, OSError) as error:
            exchange.fail(str(error))

    return copy_files


def _collect(course: Course, exchange: Any, stock: Step) -> None:
    """Every submission goes to the inbox, where nbgrader would take the last and drop the rest."""
    lesson, masters = exchange.coursedir.assignment_id, load_masters(course)
    terms = inbox_terms(course_policy(course, masters))
    inbound = Path(exchange.inbound_path)
    if exchange.before_duedate:
        folders = [inbound / record["filename"] for record in exchange.src_records]
    else:
        folders = sorted(inbound.glob(f"{exchange.coursedir.student_id or '*'}+{lesson}+*/"))
    parcels = [_parcel(folder, lesson, exchange) for folder in folders]
    with course.locked():
        fates = receive(course, masters, Delivery(parcels=parcels), terms).fates
        unassigned = {
            Path(fate.path).relative_to(inbound).parts[0]
            for fate in fates
            if fate.fate == "unassigned" and Path(fate.path).is_relative_to(inbound)
        }
        # In submitted/, each run lists them until the roster has their login.
        exchange.src_records = [r for r in exchange.src_records if r["filename"] in unassigned]
        for record in exchange.src_records:
            exchange.log.warning("No one on the roster has the login %r.", record["username"])
        if exchange.src_records:
            exchange.update = True
            stock(exchange)
    students = len({parcel.login for parcel in parcels})
    exchange.log.info(
        "Collected %d submissions of %s by %d students.", len(parcels), lesson, students
    )


def _parcel(folder: Path, lesson: str, exchange: Any) -> Parcel:
    login = folder.name.partition(f"+{lesson}+")[0]
    if exchange.check_owner and (owner := _owner(folder)) != login:
        exchange.log.warning("%r is not owned by %r, but by %r.", folder.name, login, owner)
    at = stamp_in(folder, gettz(exchange.timezone) or UTC)
    return Parcel(folder, login, lesson, at, chosen=exchange.before_duedate)


def _owner(folder: Path) -> str:
    try:
        return folder.owner()
    except KeyError:
        return "an unknown user"


def _release_feedback(course: Course, exchange: Any, stock: Step) -> None:
    """A student's nbgrader looks for a page for each notebook that they submitted, by its name."""
    where = exchange.coursedir
    lesson, excluded = where.assignment_id, where.student_id_exclude.split(",")
    grades = [g for g in refresh(course, lesson) if g.status not in ("missing", "pending")]
    released, unreachable = 0, []
    for student in (grade.student_id for grade in grades):
        if student in excluded or where.student_id not in ("", "*", student):
            continue
        addresses = exchange_addresses(course, student, lesson)
        for secret, notebook in addresses:
            name = notebook_hash(secret=secret, notebook_id=notebook)
            target = Path(exchange.dest_path, f"{name}.html")
            write_file(target, course.feedback(student, lesson).read_bytes())
            target.chmod(0o644)  # whatever the instructor's umask; the name is the secret
        if addresses:
            released += 1
        else:
            unreachable.append(student)
    exchange.log.info("Released feedback on %s for %d students.", lesson, released)
    if unreachable:
        exchange.log.warning(
            "These students submitted nothing through the exchange, so send them their pages "
            "from feedback/ yourself: %s",
            ", ".join(map(repr, unreachable)),
        )
