"""Lesson 01: how far a line misses each house."""

from collections.abc import Iterator

import numpy as np

from fitline.checking.values import Args
from solutions.declare import Exercise, Mistake
from solutions.edges import LINE_EDGES
from solutions.exercises.predict import predict
from solutions.inputs import datasets, number, one_exact


def prediction_errors(x: np.ndarray, y: np.ndarray, w: float, b: float) -> np.ndarray:
    """Each house's error ŷ − y under the line (w, b): positive where the line is too high."""
    y_hat = predict(x, w, b)
    return y_hat - y


def inputs(rng: np.random.Generator) -> Iterator[Args]:
    """Lines that cross the houses, so that errors of both signs occur, and miss on average."""
    for i, (x, y) in enumerate(datasets(rng)):
        w = number(rng, 3.5, 5) * (-1 if i % 3 == 1 else 1)
        b = round(float(np.mean(y - w * x)) + number(rng, 0.2, 0.6) * (-1) ** i, 2)
        yield x, one_exact(x, y, b), w, b


DECLARATION = Exercise(
    prediction_errors,
    returns=("errors",),
    example=(np.array([1.0, 2.0, 4.0]), np.array([4.0, 10.0, 9.0]), 3.0, 2.0),
    inputs=inputs,
    edges=LINE_EDGES,
    hints=(
        "There are two steps: predict each price, then compare it with the real one. Your "
        "`predict` already does the first, and you can call it here.",
        "Give `predict` this function's own `x`, `w` and `b`. Subtracting one array from another "
        "works position by position. The prediction comes first, and the signs stay.",
    ),
    mistakes=(
        Mistake(
            "sign-flipped",
            "The prediction is taken from the price. An error is the prediction minus the price, "
            "so that positive means too high.",
            {"y_hat - y": "y - y_hat"},
            common=True,
        ),
        Mistake(
            "sign-flipped-no-brackets",
            "Only w times the size is taken from the price, and `b` is then added. Work out the "
            "whole prediction first, and take the price from it.",
            {"y_hat - y": "y - w * x + b"},
        ),
        Mistake(
            "sign-dropped",
            "Each error has lost its sign. Keep it: it says whether the line is too high or too "
            "low.",
            {"y_hat - y": "np.abs(y_hat - y)"},
            common=True,
        ),
        Mistake(
            "errors-squared",
            "The errors are squared. That comes in the next lesson; keep them as they are.",
            {"y_hat - y": "(y_hat - y) ** 2"},
        ),
        Mistake(
            "price-not-subtracted",
            "The real prices are never subtracted from the predictions.",
            {"y_hat - y": "y_hat"},
        ),
        Mistake(
            "added-not-subtracted",
            "The prediction and the price are added. An error is the difference between them.",
            {"y_hat - y": "y_hat + y"},
        ),
        Mistake(
            "compared-with-sizes",
            "The size is subtracted from the prediction. Compare a price with a price.",
            {"y_hat - y": "y_hat - x"},
        ),
        Mistake(
            "predicted-from-prices",
            "The prediction is made from the prices `y`. The model is given the sizes.",
            {"predict(x,": "predict(y,"},
        ),
        Mistake(
            "line-not-used",
            "The price is subtracted from the size. Turn the size into a prediction first.",
            {"predict(x, w, b)": "x"},
        ),
        Mistake(
            "relative-error",
            "It divides by the price. An error is a plain difference, in the price's own units.",
            {"y_hat - y": "(y_hat - y) / y"},
            {"y_hat - y": "y_hat / y"},
        ),
        Mistake(
            "return-inside-loop",
            "Only the first house's error counts. A `return` inside a loop ends it at once, so "
            "check the indentation.",
            "return (predict(x, w, b) - y) * (np.arange(len(x)) == 0)",
            "return (predict(x, w, b) - y)[0]",
            "return (predict(x, w, b) - y)[:1]",
        ),
        Mistake(
            "last-sample-only",
            "Only the last house's error counts. Check that each pass of the loop keeps what the "
            "earlier ones found.",
            "return (predict(x, w, b) - y) * (np.arange(len(x)) == len(x) - 1)",
            "return (predict(x, w, b) - y)[-1]",
            "return (predict(x, w, b) - y)[-1:]",
        ),
        Mistake(
            "integer-truncation",
            "When the sizes and prices are whole numbers, the errors lose their fractions. An "
            "array made like `x` or `y`, or copied from one, then holds only whole numbers. Start "
            "from an array of floats.",
            {"return y_hat - y": "return (y_hat - y).astype(y.dtype)"},
        ),
        Mistake(
            "skips-first",
            "The first house's error is left out. Positions start at 0.",
            "return (predict(x, w, b) - y) * (np.arange(len(x)) > 0)",
            "return (predict(x, w, b) - y)[1:]",
        ),
        Mistake(
            "skips-last",
            "The last house's error is left out. `range(n)` already stops at n − 1.",
            "return (predict(x, w, b) - y) * (np.arange(len(x)) < len(x) - 1)",
            "return (predict(x, w, b) - y)[:-1]",
        ),
    ),
)
