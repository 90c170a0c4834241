"""The range that some cases cover, in every argument and every result.

Code with a cap, a clip or a threshold behaves alike on two sets of cases only if they reach equally
far, so hidden cases are kept within the span of the visible ones.
"""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from fitline.checking.table import Case
from fitline.checking.values import Polynomial

Span = dict[tuple[str, int, str], tuple[float, float]]  # the least and greatest of each measure
_ZERO = 1e-12  # anything smaller is rounding error, which differs between machines


def _numbers(value: Any) -> list[float]:
    if isinstance(value, Polynomial):
        return _numbers(value.terms)
    if isinstance(value, list | tuple):
        return [number for item in value for number in _numbers(item)]
    return np.ravel(value).tolist()


def _measures(value: Any) -> Iterator[tuple[str, list[float]]]:
    numbers = _numbers(value)
    sizes = [abs(number) for number in numbers if abs(number) > _ZERO]
    yield "value", numbers
    yield "size", sizes
    yield "has a zero", [len(sizes) < len(numbers)]
    if isinstance(value, list) or np.ndim(value):
        yield "length", [len(value)]
        yield "count", [len(numbers)]


def span_of(cases: Iterable[Case]) -> Span:
    found: dict[tuple[str, int, str], list[float]] = {}
    for case in cases:
        for side, values in (("argument", case.args), ("result", case.expected)):
            for position, value in enumerate(values):
                for measure, numbers in _measures(value):
                    found.setdefault((side, position, measure), []).extend(numbers)
    return {key: (min(numbers), max(numbers)) for key, numbers in found.items() if numbers}


def is_within(case: Case, span: Span) -> bool:
    return all(
        key in span and span[key][0] <= low and high <= span[key][1]
        for key, (low, high) in span_of([case]).items()
    )
