"""Lesson 02: the average size of a miss."""

import numpy as np

from solutions.declare import Exercise, Mistake
from solutions.edges import PREDICTION_EDGES
from solutions.exercises.mse import inputs


def mae(y_hat: np.ndarray, y: np.ndarray) -> float:
    """The mean absolute error, (1/n) Σ |ŷᵢ − yᵢ|, as one number."""
    error = y_hat - y
    distance = np.abs(error)
    return np.mean(distance)


DECLARATION = Exercise(
    mae,
    returns=("MAE",),
    example=(np.array([5.0, 8.0, 14.0]), np.array([4.0, 10.0, 8.0])),
    inputs=inputs,
    edges=PREDICTION_EDGES,
    points=1,
    ready_made=("sklearn.mean_absolute_error",),
    hints=(
        "Follow the worked example: find the errors, drop their signs, and average what is left.",
        "`np.abs` takes an array and drops the sign of each value. It has to come before "
        "`np.mean`, or the errors will already have cancelled.",
    ),
    mistakes=(
        Mistake(
            "sum-not-mean",
            "The misses are added up, but never divided by the number of houses.",
            {"np.mean": "np.sum"},
            common=True,
        ),
        Mistake(
            "absolute-missing",
            "The errors keep their signs, so misses above and below still cancel.",
            {"np.abs(error)": "error"},
            {"np.abs(error)": "-error"},
            common=True,
        ),
        Mistake(
            "absolute-after-mean",
            "The sign is dropped after the errors are combined, when they have already "
            "cancelled. Drop each one's sign first.",
            {"np.abs(error)": "error", "return ": "return abs(", "(distance)": "(distance))"},
        ),
        Mistake(
            "absolute-before-subtracting",
            "The signs are dropped from the predictions or the prices. It is their difference "
            "that has to lose its sign.",
            {"np.abs(error)": "np.abs(y_hat) - np.abs(y)"},
            {"np.abs(error)": "np.abs(y) - np.abs(y_hat)"},
            {"np.abs(error)": "np.abs(y_hat) - y"},
        ),
        Mistake(
            "square-not-absolute",
            "The errors are squared. That comes next; here they only lose their signs.",
            {"np.abs(error)": "error**2"},
            "return np.sqrt(np.mean((y_hat - y) ** 2))",
        ),
        Mistake(
            "one-side-only",
            "Only the misses on one side count. Too high and too low both add to the total.",
            {"np.abs(error)": "np.maximum(error, 0)"},
            {"np.abs(error)": "np.maximum(-error, 0)"},
        ),
        Mistake(
            "added-not-subtracted",
            "The prediction and the price are added. An error is the difference between them.",
            {"y_hat - y": "y_hat + y"},
        ),
        Mistake(
            "relative-error",
            "Each miss is divided by the price. Keep it in the price's own units.",
            {"np.abs(error)": "np.abs(error / y)"},
            {"np.abs(error)": "np.abs(error) / y"},
        ),
        Mistake(
            "median-not-mean",
            "It takes the median of the misses, the middle one. Take their mean.",
            {"np.mean": "np.median"},
        ),
        Mistake(
            "largest-not-mean",
            "It returns the largest miss. Take the mean of them all.",
            {"np.mean": "np.max"},
        ),
        Mistake(
            "last-sample-only",
            "Only the last house counts. Inside the loop, add to the total (`+=`), and set it to "
            "0 only once, before the loop.",
            {"(distance)": "(distance * (np.arange(len(y)) == len(y) - 1))"},
        ),
        Mistake(
            "return-inside-loop",
            "Only the first house counts. A `return` inside a loop ends it at once, so check the "
            "indentation.",
            {"(distance)": "(distance * (np.arange(len(y)) == 0))"},
        ),
        Mistake(
            "skips-first",
            "The first house is left out. Positions start at 0.",
            {"(distance)": "(distance * (np.arange(len(y)) > 0))"},
            {"(distance)": "(distance[1:])"},
        ),
        Mistake(
            "skips-last",
            "The last house is left out. `range(n)` already stops at n − 1.",
            {"(distance)": "(distance * (np.arange(len(y)) < len(y) - 1))"},
            {"(distance)": "(distance[:-1])"},
        ),
        Mistake(
            "divides-inside-loop",
            "The running total is divided by n on every pass of the loop. Divide once, after it.",
            """
            total = 0
            for error in y_hat - y:
                total = (total + abs(error)) / len(y)
            return total
            """,
        ),
        Mistake(
            "total-starts-at-one",
            "The total of the misses is 1 too large. A sum starts from 0.",
            "return (1 + np.sum(np.abs(y_hat - y))) / len(y)",
        ),
    ),
)
