"""Lesson 01: the model."""

from collections.abc import Iterator

import numpy as np

from fitline.checking.values import Args
from solutions.declare import Exercise, Mistake
from solutions.edges import LINE_EDGES, THOUSANDS
from solutions.inputs import datasets, parameter


def predict(x: np.ndarray, w: float, b: float) -> np.ndarray:
    """The predicted price ŷ = wx + b of each house, in the same order as the sizes in x."""
    return w * x + b


def inputs(rng: np.random.Generator) -> Iterator[Args]:
    for x, _ in datasets(rng):
        w, b = parameter(rng), parameter(rng)
        yield x, w, b * 2 if abs(w) == abs(b) else b


def _loop(line: str, positions: str = "range(len(x))", start: str = "np.zeros(len(x))") -> str:
    return f"y_hat = {start}\nfor i in {positions}:\n    {line}\nreturn y_hat"


_STORE = "y_hat[i] = w * x[i] + b"
_APPEND = "y_hat.append(w * x[i] + b)"

DECLARATION = Exercise(
    predict,
    returns=("y_hat",),
    example=(np.array([1.0, 2.0, 4.0]), 3.0, 2.0),
    inputs=inputs,
    edges=(
        *((x, w, b) for x, _, w, b in LINE_EDGES),
        (THOUSANDS[0], 0, 540),  # a flat line
        (np.array([2.0, 5.0]), 250, 0),
    ),
    hints=(
        "Start with one house. What is its predicted price if its size is 2, $w = 3$ and $b = 2$? "
        "Your function does the same once for each size in `x`.",
        "Follow the loop that made square metres: make an array of zeros as long as `x`, fill it "
        "in one position at a time, and return it.",
        "At position `i` the size is `x[i]`. Multiply it by `w`, add `b`, and store that at "
        "position `i` of your new array. Line the `return` up with the `for`, so that it runs "
        "after the loop has finished.",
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
            "`b` gets multiplied by `w` too. Only the size is multiplied; `b` is added afterwards.",
            {"w * x + b": "w * (x + b)"},
        ),
        Mistake(
            "bias-subtracted",
            "`b` is subtracted from the prediction. It is always added, even when it is negative.",
            {"+ b": "- b"},
        ),
        Mistake(
            "bias-multiplied",
            "The prediction is multiplied by `b`. The bias is added, to lift the whole line.",
            {"+ b": "* b"},
        ),
        Mistake(
            "weight-missing",
            "The size is never multiplied by the weight `w`.",
            {"w * x": "x"},
        ),
        Mistake(
            "weight-added",
            "`w` is added to the size. It is a price per unit of size, so it multiplies.",
            {"w * x": "w + x"},
        ),
        Mistake(
            "weight-as-power",
            "The prediction raises to a power. `**` is a power, and a single `*` multiplies.",
            {"w * x": "w ** x"},
        ),
        Mistake(
            "weight-and-bias-swapped",
            "`w` and `b` have changed places. `w` multiplies the size, and `b` is added.",
            {"w * x + b": "b * x + w"},
        ),
        Mistake(
            "return-inside-loop",
            "Only the first house gets its price. A `return` inside a loop ends it at once, so "
            "check the indentation.",
            _loop(_STORE, "[0]"),
            "return w * x[0] + b",
            "return np.array([w * x[0] + b])",
        ),
        Mistake(
            "last-sample-only",
            "Only the last house's price is kept. Each pass of the loop has to store its "
            "prediction in a place of its own, in an array or list made before the loop.",
            _loop(_STORE, "[-1]"),
            "return w * x[-1] + b",
            "return np.array([w * x[-1] + b])",
        ),
        Mistake(
            "skips-first",
            "The first house gets no prediction. Positions start at 0.",
            _loop(_STORE, "range(1, len(x))"),
            "return w * x[1:] + b",
        ),
        Mistake(
            "skips-last",
            "The last house gets no prediction. `range(n)` already stops at n − 1.",
            _loop(_STORE, "range(len(x) - 1)"),
            "return w * x[:-1] + b",
        ),
        Mistake(
            "position-for-size",
            "`w` multiplies each house's position (0, 1, 2, …) where it should multiply its size.",
            "return w * np.arange(len(x)) + b",
        ),
        Mistake(
            "predictions-added-up",
            "The houses are added together. Each house needs a prediction of its own.",
            "return np.sum(w * x + b)",
            "return np.sum(w * x) + b",
            "return np.cumsum(w * x + b)",
        ),
        Mistake(
            "integer-truncation",
            "When the sizes are whole numbers, the predictions lose their fractions. An array "
            "made like `x`, or copied from it, holds only whole numbers if `x` does. Start from "
            "an array of floats.",
            _loop(_STORE, start="np.zeros_like(x)"),
        ),
        Mistake(
            "appends-to-zeros",
            "The predictions come after a row of zeros. Either start empty and append, or start "
            "with zeros and replace them.",
            "return np.append(np.zeros(len(x)), w * x + b)",
        ),
        Mistake(
            "stores-in-empty-list",
            "An empty list has no positions to store into. Append to it, or start from an array "
            "of zeros of the right length.",
            _loop(_STORE, start="[]"),
            raises="list assignment index out of range",
        ),
        Mistake(
            "append-on-array",
            "Lists have `.append`, but an array has a fixed length. Store each prediction at its "
            "own position.",
            _loop(_APPEND),
            raises="'numpy.ndarray' object has no attribute 'append'",
        ),
        Mistake(
            "times-sign-missing",
            "Algebra writes wx for w times x. Python reads `wx` as one name, and needs the `*`.",
            {"w * x": "wx"},
            raises="name 'wx' is not defined",
        ),
    ),
)
