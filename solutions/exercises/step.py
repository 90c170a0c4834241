"""Lesson 04: one step of gradient descent."""

from collections.abc import Iterator

import numpy as np

from fitline.checking.values import Args
from solutions.declare import Exercise
from solutions.exercises.gradients import gradients
from solutions.inputs import datasets, number, parameter


def step(x: np.ndarray, y: np.ndarray, w: float, b: float, lr: float) -> tuple[float, float]:
    """The new (w, b): w − α·∂L/∂w and b − α·∂L/∂b, with both slopes taken at the old (w, b)."""
    dw, db = gradients(x, y, w, b)
    new_w = w - lr * dw
    new_b = b - lr * db
    return new_w, new_b


def inputs(rng: np.random.Generator) -> Iterator[Args]:
    for x, y in datasets(rng):
        yield x, y, parameter(rng), parameter(rng), number(rng, 0.02, 0.09)


DECLARATION = Exercise(
    step,
    returns=("w", "b"),
    example=(np.array([1.0, 2.0, 4.0]), np.array([2.0, 3.0, 7.0]), 1.0, 0.0, 0.1),
    inputs=inputs,
    hints=("Work the example by hand.", "Write one line for each line of the formula."),
    mistakes=(),
)
