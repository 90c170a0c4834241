"""Extra calls that ask a wrong function why it is wrong. They need no expected results."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from fitline.checking.calls import Outcome, Subject
from fitline.checking.values import Args


def _same(one: Outcome, other: Outcome) -> bool:
    return repr(one.value) == repr(other.value)  # as text, so that NaN equals NaN


def _is_finite(outcome: Outcome) -> bool:
    text = repr(outcome.value)
    return outcome.value is not None and not any(word in text for word in ("nan", "inf", "kind"))


def is_unrepeatable(subject: Subject, calls: Sequence[Args], first: Sequence[Outcome]) -> bool:
    """Whether the same call gives another result the second time."""
    again = subject.run(calls[:2])
    return any(
        not _same(one, other) and "kind" not in repr(one.value)
        for one, other in zip(first, again, strict=False)
    )


def _nudged(value: Any) -> Any:
    if isinstance(value, np.ndarray) and value.dtype.kind == "f":
        return value * 1.1 + 0.07 * np.arange(1, value.size + 1).reshape(value.shape) ** 0.5
    if isinstance(value, float):
        return value * 1.3 or 0.3
    return value + 1 if type(value) is int else None


def effects(subject: Subject, calls: Sequence[Args]) -> dict[int, list[bool]]:
    """For each argument, whether changing it alone changed the result, on a few of the cases."""
    width = max(map(len, calls))
    bases = [args for args in calls[1:] if len(args) == width][:5]
    found: dict[int, list[bool]] = {}
    for args in bases:
        nudged = {i: new for i, new in enumerate(map(_nudged, args)) if new is not None}
        twins = [(*args[:i], new, *args[i + 1 :]) for i, new in nudged.items()]
        base, *outcomes = subject.run([args, *twins])
        if _is_finite(base):
            for i, outcome in zip(nudged, outcomes, strict=True):
                found.setdefault(i, []).append(not _same(base, outcome))
    return found
