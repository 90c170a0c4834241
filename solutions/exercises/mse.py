"""Lesson 02: the loss."""

from collections.abc import Iterator

import numpy as np

from fitline.checking.values import Args
from solutions.declare import Exercise, Mistake
from solutions.inputs import datasets, parameter


def mse(y_hat: np.ndarray, y: np.ndarray) -> float:
    """The mean squared error, L = (1/n) Σ (ŷᵢ − yᵢ)², as one number."""
    error = y_hat - y
    squared = error**2
    return np.mean(squared)


def inputs(rng: np.random.Generator) -> Iterator[Args]:
    for x, y in datasets(rng):
        yield np.round(parameter(rng) * x + parameter(rng), 2), y


DECLARATION = Exercise(
    mse,
    returns=("L",),
    example=(np.array([5.0, 8.0, 14.0]), np.array([4.0, 10.0, 9.0])),
    inputs=inputs,
    hints=("Read the name backwards: error, squared, mean.", "`np.mean` averages an array."),
    mistakes=(
        Mistake(
            "sum-not-mean",
            "The squared errors are added up and never divided by the number of houses.",
            {"np.mean": "np.sum"},
            common=True,
        ),
    ),
)
