"""Lesson 03: a gradient measured by central differences."""

from collections.abc import Callable, Iterator

import numpy as np

from fitline.checking.values import Args, Polynomial
from solutions.declare import Exercise
from solutions.inputs import datasets, number, parameter


def numerical_gradient(
    f: Callable[[float, float], float], w: float, b: float, h: float = 1e-5
) -> tuple[float, float]:
    """(dw, db): the slopes of f(w, b), each measured from h below the point to h above it."""
    dw = (f(w + h, b) - f(w - h, b)) / (2 * h)
    db = (f(w, b + h) - f(w, b - h)) / (2 * h)
    return dw, db


def inputs(rng: np.random.Generator) -> Iterator[Args]:
    for x, y in datasets(rng):
        yield (
            Polynomial(((1, 3, 1), (2, 1, 3))),
            parameter(rng),
            parameter(rng),
            number(rng, 0.1, 0.4),
        )


DECLARATION = Exercise(
    numerical_gradient,
    returns=("dw", "db"),
    example=(Polynomial(((1, 2, 1),)), 3.0, 2.0, 0.5),
    inputs=inputs,
    hints=("Work the example by hand.", "Write one line for each line of the formula."),
    mistakes=(),
)
