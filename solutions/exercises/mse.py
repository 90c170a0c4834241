"""Lesson 02: the loss."""

from collections.abc import Iterator

import numpy as np

from fitline.checking.values import Args
from solutions.declare import Exercise, Mistake
from solutions.edges import PREDICTION_EDGES
from solutions.inputs import SIZES, number, spread


def mse(y_hat: np.ndarray, y: np.ndarray) -> float:
    """The mean squared error, L = (1/n) Σ (ŷᵢ − yᵢ)², as one number."""
    error = y_hat - y
    squared = error**2
    return np.mean(squared)


def inputs(rng: np.random.Generator) -> Iterator[Args]:
    """Predictions that miss on both sides and on average, by less and more than y's own spread."""
    for i, n in enumerate(SIZES):
        y = spread(rng, n, *((-3, 5) if i % 3 == 2 else (1, 9)))
        miss = spread(rng, n, -1, 1) + number(rng, 0.05, 0.12) * (-1) ** i
        miss[4:5] = 0  # in the larger sets, one prediction is exact
        yield np.round(y + miss * (1.7, 9)[i % 2], 2), y
    yield y[:4].copy(), y[:4]  # a perfect fit


DECLARATION = Exercise(
    mse,
    returns=("L",),
    example=(np.array([5.0, 8.0, 14.0]), np.array([4.0, 10.0, 9.0])),
    inputs=inputs,
    edges=PREDICTION_EDGES,
    ready_made=("sklearn.mean_squared_error",),
    hints=(
        "Read the name backwards. First the **errors**, then **square** each one, then take the "
        "**mean**.",
        "Subtracting one array from another gives all the errors at once. A power in Python is "
        "written `**`, and it works on each value of an array.",
        "Use three lines: make the array of errors, make the array of their squares, and return "
        "what `np.mean` makes of that. There is no ½ and no square root.",
    ),
    mistakes=(
        Mistake(
            "sum-not-mean",
            "The squared errors are added up, but never divided by the number of houses.",
            {"np.mean": "np.sum"},
            common=True,
        ),
        Mistake(
            "extra-half",
            "The loss is halved. Some courses divide by 2n; this one uses the plain mean.",
            {"squared = ": "squared = 0.5 * "},
            common=True,
        ),
        Mistake(
            "root-taken",
            "A square root is taken of the loss. The mean squared error stays in squared units.",
            {"(squared)": "(squared) ** 0.5"},
            common=True,
        ),
        Mistake(
            "absolute-not-square",
            "It uses each error's absolute value where it needs the error's square.",
            {"error**2": "np.abs(error)"},
        ),
        Mistake(
            "not-squared",
            "The errors are never squared, so misses above and below cancel.",
            {"error**2": "error"},
            {"error**2": "-error"},
        ),
        Mistake(
            "doubled-not-squared",
            "The errors are doubled, not squared. `*` multiplies, and `**` raises to a power.",
            {"error**2": "error * 2"},
            {"error**2": "error * -2"},
        ),
        Mistake(
            "square-after-mean",
            "The errors are averaged first and squared afterwards, when they have already "
            "cancelled. Square each one first.",
            {"error**2": "np.mean(error) ** 2"},
        ),
        Mistake(
            "square-after-sum",
            "The errors are added up first and squared afterwards, when they have already "
            "cancelled. Square each one first.",
            {"error**2": "np.sum(error) ** 2 / np.size(error)"},
            "return np.sum(y_hat - y) ** 2",
        ),
        Mistake(
            "mae-squared",
            "The sizes of the errors are averaged first and squared afterwards. Square each one "
            "first, so that the large ones count for more.",
            "return np.mean(np.abs(y_hat - y)) ** 2",
        ),
        Mistake(
            "squares-subtracted",
            "The prediction and the price are squared separately. Subtract first, then square.",
            {"error**2": "(y_hat**2 - y**2)"},
            {"error**2": "(y**2 - y_hat**2)"},
        ),
        Mistake(
            "square-missing-brackets",
            "Only one side of the subtraction is squared. `**` is done before `-`, so the error "
            "needs brackets round it.",
            {"error**2": "(y_hat - y**2)"},
            {"error**2": "(y - y_hat**2)"},
        ),
        Mistake(
            "added-not-subtracted",
            "The prediction and the price are added. An error is the difference between them.",
            {"y_hat - y": "y_hat + y"},
        ),
        Mistake(
            "relative-error",
            "Each error is divided by the price. Square the plain difference.",
            "return np.mean(((y_hat - y) / y) ** 2)",
        ),
        Mistake(
            "every-pair-compared",
            "Every prediction is compared with every price, as happens with one loop inside "
            "another. Each belongs with just one price: its own house's.",
            "return np.sum(np.subtract.outer(y_hat, y) ** 2) / len(y)",
        ),
        Mistake(
            "total-under-the-line",
            "It divides by the total of the squared errors. Only n goes underneath; check the "
            "brackets.",
            "return 1 / (len(y) * np.sum((y_hat - y) ** 2))",
            "return 1 / np.mean((y_hat - y) ** 2)",
        ),
        Mistake(
            "compared-with-mean",
            "The mean price is used in the error. Compare each prediction with that same "
            "house's price.",
            "return np.mean((y_hat - np.mean(y)) ** 2)",
            "return np.var(y)",
        ),
        Mistake(
            "variance-of-residuals",
            "This is the variance of the errors, which forgives a line that is too high or too "
            "low everywhere. Square the errors as they are.",
            "return np.var(y_hat - y)",
        ),
        Mistake(
            "root-of-sum",
            "The square root of the total is divided by n. There is no root in the loss, and "
            "`np.linalg.norm` takes one.",
            "return np.linalg.norm(y_hat - y) / len(y)",
        ),
        Mistake(
            "median-not-mean",
            "It takes the median of the squared errors, the middle one. The loss is their mean.",
            "return np.median((y_hat - y) ** 2)",
        ),
        Mistake(
            "n-minus-one",
            "The total is divided by n − 1, which is the last position. There are n houses.",
            {"(squared)": "(squared) * len(y) / (len(y) - 1)"},
        ),
        Mistake(
            "last-sample-only",
            "Only the last house's squared error counts. Inside the loop, add to the total "
            "(`+=`), and set it to 0 only once, before the loop.",
            {"(squared)": "(squared * (np.arange(len(y)) == len(y) - 1))"},
        ),
        Mistake(
            "return-inside-loop",
            "Only the first house's squared error counts. A `return` inside a loop ends it at "
            "once, so check the indentation.",
            {"(squared)": "(squared * (np.arange(len(y)) == 0))"},
        ),
        Mistake(
            "skips-first",
            "The first house is left out of the loss. Positions start at 0.",
            {"(squared)": "(squared * (np.arange(len(y)) > 0))"},
            "return np.mean((y_hat - y)[1:] ** 2)",
        ),
        Mistake(
            "skips-last",
            "The last house is left out of the loss. `range(n)` already stops at n − 1.",
            {"(squared)": "(squared * (np.arange(len(y)) < len(y) - 1))"},
            "return np.mean((y_hat - y)[:-1] ** 2)",
        ),
        Mistake(
            "divides-inside-loop",
            "The running total is divided by n on every pass of the loop. Divide once, after it.",
            """
            total = 0
            for error in y_hat - y:
                total = (total + error**2) / len(y)
            return total
            """,
        ),
        Mistake(
            "total-starts-at-one",
            "The total of the squared errors is 1 too large. A sum starts from 0.",
            "return (1 + np.sum((y_hat - y) ** 2)) / len(y)",
        ),
    ),
)
