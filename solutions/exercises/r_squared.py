"""Lesson 02: the loss as a share of the baseline's."""

from collections.abc import Iterator

import numpy as np

from fitline.checking.values import Args
from solutions.declare import Exercise, Mistake
from solutions.exercises.mse import mse
from solutions.inputs import datasets, parameter


def r_squared(y_hat: np.ndarray, y: np.ndarray) -> float:
    """R² = 1 − L / L₀, where L is the MSE of y_hat and L₀ that of always predicting y's mean."""
    baseline = np.full(len(y), np.mean(y))
    model_loss = mse(y_hat, y)
    baseline_loss = mse(baseline, y)
    return 1 - model_loss / baseline_loss


def inputs(rng: np.random.Generator) -> Iterator[Args]:
    for x, y in datasets(rng):
        yield np.round(parameter(rng) * x + parameter(rng), 2), y


DECLARATION = Exercise(
    r_squared,
    returns=("r2",),
    example=(np.array([3.0, 5.0, 8.0]), np.array([2.0, 4.0, 9.0])),
    inputs=inputs,
    hints=("You need two losses.", "The baseline predicts the mean of `y` for every house."),
    mistakes=(Mistake("one-minus-missing", "The ratio is not taken from 1.", {"1 - ": ""}),),
)
