"""Lesson 01: the model."""

from collections.abc import Iterator

import numpy as np

from fitline.checking.values import Args
from solutions.declare import Exercise, Mistake
from solutions.inputs import datasets, parameter


def predict(x: np.ndarray, w: float, b: float) -> np.ndarray:
    """The predicted price of each house: its size times w, plus b."""
    return w * x + b


def inputs(rng: np.random.Generator) -> Iterator[Args]:
    for x, _ in datasets(rng):
        yield x, parameter(rng), parameter(rng)


DECLARATION = Exercise(
    predict,
    returns=("y_hat",),
    example=(np.array([1.0, 2.0, 4.0]), 3.0, 2.0),
    inputs=inputs,
    hints=(
        "What would you do for one house of size 2, with $w = 3$ and $b = 2$?",
        "Arithmetic on a NumPy array is done to each of its values, so no loop is needed.",
    ),
    mistakes=(
        Mistake(
            "bias-missing",
            "The bias `b` is never added, so the line is forced through the origin.",
            {" + b": ""},
            common=True,
        ),
        Mistake(
            "bias-inside-brackets",
            "`b` is added before multiplying by `w`, so it gets multiplied too.",
            {"w * x + b": "w * (x + b)"},
        ),
        Mistake(
            "return-inside-loop",
            "Only the first house gets its price. A `return` inside a loop ends it at once.",
            """
            y_hat = np.zeros(len(x))
            y_hat[0] = w * x[0] + b
            return y_hat
            """,
            "return w * x[0] + b",
            "return [w * x[0] + b]",
        ),
    ),
)
