"""Timing a student's code, and sparing them a long wait for an answer that is right but slow."""

import time
from collections.abc import Callable

_ENOUGH_S = 0.2
_LONGEST_WAIT_S = 45


def seconds(work: Callable[..., object], *arguments: object) -> float:
    """How long work(*arguments) takes: the best of five tries, or fewer if they are slow."""
    times: list[float] = []
    while len(times) < 5 and sum(times) < _ENOUGH_S:
        start = time.perf_counter()
        work(*arguments)
        times.append(time.perf_counter() - start)
    return min(times)


def quick_enough(estimate: float) -> bool:
    """Whether a cell that will take about this many seconds is worth running. If not, says why."""
    if estimate > _LONGEST_WAIT_S:
        print(
            f"… Your answer is right, but this would take it {estimate:,.0f} seconds or more.\n"
            "  Look for a Python loop over single numbers, or a huge table. The hints show a\n"
            "  faster way. Your points don't depend on it."
        )
    return estimate <= _LONGEST_WAIT_S
