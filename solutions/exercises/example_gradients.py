"""Lesson 03: the chain rule for one house."""

from collections.abc import Iterator

import numpy as np

from fitline.checking.values import Args
from solutions.declare import Exercise
from solutions.inputs import datasets, parameter


def example_gradients(x: float, y: float, w: float, b: float) -> tuple[float, float]:
    """(dw, db) for one house: the slopes ∂ℓ/∂w and ∂ℓ/∂b of its loss ℓ = (ŷ − y)²."""
    y_hat = w * x + b
    error = y_hat - y
    d_y_hat = 2 * error
    dw = d_y_hat * x
    db = d_y_hat * 1
    return dw, db


def inputs(rng: np.random.Generator) -> Iterator[Args]:
    for x, y in datasets(rng):
        yield float(x[0]), float(y[0]), parameter(rng), parameter(rng)


DECLARATION = Exercise(
    example_gradients,
    returns=("dw", "db"),
    example=(3.0, 10.0, 4.0, 2.0),
    inputs=inputs,
    hints=("Work the example by hand.", "Write one line for each line of the formula."),
    mistakes=(),
)
