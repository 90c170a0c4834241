"""What one run of an ordinary test earns, and what the student may be told of it."""

import builtins
import math
from collections.abc import Collection, Sequence

from autograder.notebooks.master import Part
from autograder.reading.statements import Statement
from autograder.results import Answer
from fitline.checking import failures
from fitline.checking.calls import Failure


def scored(part: Part, value: bool | float | None) -> tuple[Answer, str]:
    """For a test that ran to its end, with any doubt. As in nbgrader, a number is the points."""
    passed = Answer(part.name, "right", message="the test passed.")
    if value is None or value is True or (value > 0 and not part.points):
        return passed, ""
    if math.isnan(value) or value <= 0:
        return Answer(part.name, "wrong", message="the test ran, and gave no credit."), ""
    share = round(value / part.points, 9)
    if share < 1:
        message = f"the test gave {share:.0%} of its points."
        return Answer(part.name, "wrong", message=message, share=share), ""
    doubt = f"The test `{part.name}` ended in {value:g}, and is worth only {part.points:g}."
    return passed, doubt if share > 1 else ""


def discreet(failure: Failure, public: str) -> Failure:
    """Once a hidden test has run, any text from that process may hold its values.

    So only that is kept which the student has in front of them, in `public`.
    """
    if not failure.kind:
        return failure._replace(line=failure.line if failure.line in public else "")
    known = hasattr(builtins, failure.kind) or failure.kind in public
    missing = failure.missing if failure.missing in public else ""
    return Failure(
        failure.kind if known else "an error",
        f"`{missing}` was not found" if missing else "",
        failure.line if failure.line in map(str.strip, public.splitlines()) else "",
        missing,
    )


def explanation(
    statement: Statement,
    failure: Failure,
    visible: Collection[str],
    earlier: Sequence[tuple[Statement, Failure]],
) -> tuple[str, str]:
    """The message, and the test's own lines if they may be shown. `earlier` failed on the way."""
    shown = statement.text in visible
    which = "this test" if shown else "a hidden test"
    if failure.kind == "AssertionError":
        lines = [f"{which} failed: {failure.text}" if failure.text else f"{which} failed."]
    else:
        if failure.line in statement.text:
            failure = failure._replace(line="")
        lines = [f"in {which}, {failures.what_happened(failure)}"]
    needs = {*statement.uses, failure.missing}
    for other, cause in reversed(earlier):
        if other.binds & needs:
            name = min(other.binds & needs)
            lines.append(f"Earlier, where `{name}` is set, {failures.what_happened(cause)}")
            break
    return "\n".join(lines), statement.text[:1000] if shown else ""
