"""Lesson 03: the forward pass for one house."""

from collections.abc import Iterator

import numpy as np

from fitline.checking.values import Args
from solutions.declare import Exercise, Mistake
from solutions.edges import HOUSE_EDGES
from solutions.inputs import number, parameter


def example_forward(x: float, y: float, w: float, b: float) -> tuple[float, float, float]:
    """(y_hat, error, loss) for one house: ŷ = wx + b, then ŷ − y, then ℓ = (ŷ − y)²."""
    y_hat = w * x + b
    error = y_hat - y
    loss = error**2
    return y_hat, error, loss


def inputs(rng: np.random.Generator) -> Iterator[Args]:
    """Houses that are priced too high and too low in turn."""
    for i in range(4):
        x, w, b = number(rng, 1.1, 3.9), parameter(rng), parameter(rng)
        yield x, round(w * x + b + (-1) ** i * number(rng, 2.1, 4.9), 2), w, b
    yield x, w * x + b, w, b  # exactly right
    yield x, number(rng, 2.1, 4.9), 0.0, 0.0  # where training starts


DECLARATION = Exercise(
    example_forward,
    returns=("y_hat", "error", "loss"),
    example=(3.0, 770.0, 220.0, 80.0),
    inputs=inputs,
    edges=HOUSE_EDGES,
    points=1,
    hints=(
        "Write one line for each of the three boxes, from left to right.",
        "Each line uses the result of the one before. `return p, q, r` hands back three values.",
    ),
    mistakes=(
        Mistake(
            "sign-flipped",
            "The error is the wrong way round. It is prediction minus price: the square hides the "
            "difference, but the slopes will not.",
            {"y_hat - y": "y - y_hat"},
            common=True,
        ),
        Mistake(
            "extra-half",
            "The loss is halved. Some courses put a ½ in it; ours has none.",
            {"loss = ": "loss = 0.5 * "},
            common=True,
        ),
        Mistake(
            "absolute-error",
            "The error loses its sign, which says whether the prediction is too high or too low.",
            {"y_hat - y": "abs(y_hat - y)"},
        ),
        Mistake(
            "doubled-not-squared",
            "The error is doubled. The loss is its square, and a power is written `**`.",
            {"error**2": "error * 2"},
        ),
        Mistake(
            "absolute-not-square",
            "The loss is the size of the error. It should be the error's square.",
            {"error**2": "abs(error)"},
        ),
        Mistake("not-squared", "The loss is the error itself, not squared.", {"error**2": "error"}),
        Mistake(
            "squares-wrong-value",
            "The square isn't of the whole error. Subtract first, and square the result.",
            {"error**2": "y_hat - y**2"},
            {"error**2": "y_hat**2 - y**2"},
            {"error**2": "y_hat**2"},
        ),
        Mistake(
            "error-already-squared",
            "The error is returned already squared. Only the loss has the square.",
            {"return y_hat, error": "return y_hat, loss"},
            {"y_hat - y": "(y_hat - y) ** 2"},
        ),
        Mistake("bias-missing", "The prediction leaves out `b`.", {"w * x + b": "w * x"}),
        Mistake("bias-sign", "`b` is subtracted. The model adds it.", {"x + b": "x - b"}),
        Mistake(
            "bias-inside-brackets",
            "`b` is added before multiplying by `w`, so it gets multiplied too.",
            {"w * x + b": "w * (x + b)"},
        ),
        Mistake(
            "error-from-wrong-values",
            "The error isn't the prediction minus the price `y`. Check its two names and its sign.",
            {"y_hat - y": "y_hat - x"},
            {"y_hat - y": "y_hat + y"},
            {"y_hat - y": "x - y"},
        ),
    ),
)
