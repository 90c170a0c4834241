"""Lesson 04: the training loop."""

from collections.abc import Iterator

import numpy as np

from fitline.checking.values import Args
from solutions.declare import Exercise
from solutions.exercises.step import step
from solutions.inputs import datasets, number


def linear_regression(
    x: np.ndarray, y: np.ndarray, lr: float = 0.01, epochs: int = 100
) -> tuple[float, float]:
    """The (w, b) reached from w = b = 0 by exactly `epochs` steps, each at the rate `lr`."""
    w, b = 0.0, 0.0
    for _ in range(epochs):
        w, b = step(x, y, w, b, lr)
    return w, b


def inputs(rng: np.random.Generator) -> Iterator[Args]:
    for x, y in datasets(rng):
        yield x, y, number(rng, 0.02, 0.09), 4


DECLARATION = Exercise(
    linear_regression,
    returns=("w", "b"),
    example=(np.array([1.0, 2.0, 4.0]), np.array([2.0, 3.0, 7.0]), 0.1, 2),
    inputs=inputs,
    hints=("Work the example by hand.", "Write one line for each line of the formula."),
    mistakes=(),
)
