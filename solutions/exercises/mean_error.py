"""Lesson 01: a first, flawed, score for a line."""

import numpy as np

from solutions.declare import Exercise, Mistake
from solutions.edges import LINE_EDGES, THOUSANDS
from solutions.exercises.prediction_errors import inputs, prediction_errors


def mean_error(x: np.ndarray, y: np.ndarray, w: float, b: float) -> float:
    """The mean of the houses' errors ŷ − y under the line (w, b), with their signs kept."""
    errors = prediction_errors(x, y, w, b)
    return np.mean(errors)


DECLARATION = Exercise(
    mean_error,
    returns=("mean",),
    example=(np.array([1.0, 2.0, 4.0]), np.array([4.0, 10.0, 7.0]), 3.0, 2.0),
    inputs=inputs,
    edges=(*LINE_EDGES, (*THOUSANDS, 250.0, 50.0)),
    hints=(
        "You have a function that gives every house's error. What is left to do to them?",
        "Pass all four arguments on to `prediction_errors`. Then average the array that comes "
        "back, in either of the two ways that found the mean price.",
    ),
    mistakes=(
        Mistake(
            "sum-not-mean",
            "The errors are added up, but never divided by the number of houses.",
            {"np.mean": "np.sum"},
            common=True,
        ),
        Mistake(
            "absolute-after-mean",
            "The mean has lost its sign. Keep it: it says whether the line is high or low.",
            "return abs(np.mean(prediction_errors(x, y, w, b)))",
        ),
        Mistake(
            "median-not-mean",
            "It takes the median of the errors, the middle one. Take their mean.",
            {"np.mean": "np.median"},
        ),
        Mistake(
            "n-minus-one",
            "The total is divided by n − 1, which is the last position. There are n houses.",
            {"(errors)": "(errors) * len(x) / (len(x) - 1)"},
        ),
        Mistake(
            "divides-inside-loop",
            "The running total is divided by n on every pass of the loop. Divide once, after it.",
            """
            total = 0
            for error in prediction_errors(x, y, w, b):
                total = (total + error) / len(x)
            return total
            """,
        ),
        Mistake(
            "total-starts-at-one",
            "The total of the errors is 1 too large. A sum starts from 0.",
            "return (1 + np.sum(prediction_errors(x, y, w, b))) / len(x)",
        ),
    ),
)
