"""Lesson 03: the gradient of the mean loss."""

from collections.abc import Iterator

import numpy as np

from fitline.checking.values import Args
from solutions.declare import Exercise
from solutions.inputs import datasets, parameter


def gradients(x: np.ndarray, y: np.ndarray, w: float, b: float) -> tuple[float, float]:
    """(dw, db) for the mean loss: dw = (2/n) Σ (ŷ − y)·x and db = (2/n) Σ (ŷ − y)."""
    y_hat = w * x + b
    error = y_hat - y
    dw = 2 * np.mean(error * x)
    db = 2 * np.mean(error)
    return dw, db


def inputs(rng: np.random.Generator) -> Iterator[Args]:
    for x, y in datasets(rng):
        yield x, y, parameter(rng), parameter(rng)


DECLARATION = Exercise(
    gradients,
    returns=("dw", "db"),
    example=(np.array([1.0, 2.0, 4.0]), np.array([2.0, 3.0, 7.0]), 1.0, 0.0),
    inputs=inputs,
    hints=("Work the example by hand.", "Write one line for each line of the formula."),
    mistakes=(),
)
