"""Lesson 03: the chain rule for one house."""

from collections.abc import Iterator

import numpy as np

from fitline.checking.values import Args
from solutions.declare import Exercise, Mistake
from solutions.edges import HOUSE_EDGES
from solutions.inputs import number, parameter


def example_gradients(x: float, y: float, w: float, b: float) -> tuple[float, float]:
    """(dw, db) for one house: the slopes ∂ℓ/∂w and ∂ℓ/∂b of its loss ℓ = (ŷ − y)²."""
    y_hat = w * x + b
    error = y_hat - y
    d_y_hat = 2 * error
    dw = d_y_hat * x
    db = d_y_hat * 1
    return dw, db


def inputs(rng: np.random.Generator) -> Iterator[Args]:
    """Houses that are priced too high and too low in turn."""
    for i in range(5):
        x, w, b = number(rng, 1.1, 3.9), parameter(rng), parameter(rng)
        x *= -1 if i == 4 else 1
        yield x, round(w * x + b + (-1) ** i * number(rng, 2.1, 4.9), 2), w, b
    yield x, w * x + b, w, b  # exactly right
    yield x, number(rng, 2.1, 4.9), 0.0, 0.0  # where training starts


DECLARATION = Exercise(
    example_gradients,
    returns=("dw", "db"),
    example=(3.0, 770.0, 220.0, 80.0),
    inputs=inputs,
    edges=(
        *HOUSE_EDGES,
        (-4.5, 9.0, 3.0, 2.0),
        (0.0, 0.5, 3.0, 2.0),  # only dw is 0
    ),
    hints=(
        "Go forward first: you need the error before you can go back.",
        "Start at the loss with a slope of 1. At each link on the way back, multiply by that "
        "link's own slope, from the table above.",
        "Both routes share the way back as far as $\\hat y$, where the slope is twice the error. "
        "They differ only in the last link: the size for $w$, and 1 for $b$.",
    ),
    mistakes=(
        Mistake(
            "missing-factor-2",
            "The 2 from differentiating the square is missing, or a ½ cancels it. Some courses "
            "put a ½ in the loss; ours has none.",
            {"2 * error": "error"},
            common=True,
        ),
        Mistake(
            "sign-flipped",
            "The slopes have the wrong sign. The error is prediction minus price, and taken that "
            "way round it needs no minus in front.",
            {"y_hat - y": "y - y_hat"},
            common=True,
        ),
        Mistake(
            "dw-missing-x",
            "`dw` stops one link short. The last link on the way to `w` is ∂ŷ/∂w, the size.",
            {"d_y_hat * x": "d_y_hat"},
            common=True,
        ),
        Mistake(
            "one-sign-flipped",
            "One of the two slopes has the wrong sign. Both use the same error, prediction minus "
            "price, with no minus in front.",
            {"dw = ": "dw = -"},
            {"db = ": "db = -"},
        ),
        Mistake(
            "dw-missing-factor-2",
            "`db` has the 2 from differentiating the square, and `dw` has lost it.",
            {"dw = ": "dw = 0.5 * "},
        ),
        Mistake(
            "db-missing-factor-2",
            "`dw` has the 2 from differentiating the square, and `db` has lost it.",
            {"db = ": "db = 0.5 * "},
        ),
        Mistake(
            "extra-half",
            "The error is halved where it should be doubled. Our loss has no ½.",
            {"2 * error": "error / 2"},
        ),
        Mistake(
            "factor-2-twice",
            "The 2 from the square is used twice. Each link is crossed once.",
            {"d_y_hat = ": "d_y_hat = 2 * "},
            {"dw = ": "dw = 2 * "},
            {"db = ": "db = 2 * "},
        ),
        Mistake(
            "divided-by-n",
            "The slopes are divided by a number of houses. This is one house's own loss, so there "
            "is nothing to average.",
            *({"d_y_hat = ": f"d_y_hat = 1 / {n} * "} for n in (3, 21613)),
        ),
        Mistake(
            "db-times-x",
            "`db` is multiplied by the size too. The last link on the way to `b` is ∂ŷ/∂b = 1.",
            {"d_y_hat * 1": "d_y_hat * x"},
        ),
        Mistake(
            "dw-times-w",
            "`dw` is multiplied by `w` itself. Nudge `w` by 1 and the prediction moves by the "
            "size, so that is the last link.",
            {"d_y_hat * x": "d_y_hat * w"},
            {"d_y_hat * x": "d_y_hat * x * w"},
            {"d_y_hat * x": "d_y_hat * w", "d_y_hat * 1": "d_y_hat * b"},
        ),
        Mistake(
            "db-times-b",
            "`db` is multiplied by a parameter. Nudge `b` by 1 and the prediction moves by 1, so "
            "that is the last link.",
            {"d_y_hat * 1": "d_y_hat * b"},
            {"d_y_hat * 1": "d_y_hat * w"},
        ),
        Mistake(
            "db-zero",
            "`db` is always 0. `b` is no constant here: it is what we nudge, and the prediction "
            "moves with it.",
            {"d_y_hat * 1": "0.0"},
        ),
        Mistake(
            "dw-times-price",
            "`dw` is multiplied by a price, actual or predicted. The last link is the size.",
            {"d_y_hat * x": "d_y_hat * y"},
            {"d_y_hat * x": "d_y_hat * y_hat"},
        ),
        Mistake(
            "dw-times-x-twice",
            "`dw` is multiplied by the size twice. Each link is crossed once.",
            {"d_y_hat * x": "d_y_hat * x * x"},
        ),
        Mistake(
            "dw-keeps-bias",
            "`b` is left in the last link to `w`. While `w` is nudged `b` stays put, so it adds "
            "nothing to that link's slope.",
            {"d_y_hat * x": "d_y_hat * (x + b)"},
            {"d_y_hat * x": "d_y_hat * (x + 1)"},
        ),
        Mistake(
            "links-added",
            "The slopes of the links are added. Along a chain they multiply.",
            {"d_y_hat * x": "d_y_hat + x", "d_y_hat * 1": "d_y_hat + 1"},
            {"d_y_hat * x": "d_y_hat + 1 + x", "d_y_hat * 1": "d_y_hat + 2"},
            {"d_y_hat * x": "d_y_hat + x"},
            {"d_y_hat * 1": "d_y_hat + 1"},
        ),
        Mistake(
            "link-divided",
            "`dw` is divided by the size. Going backwards still multiplies by each link's slope.",
            {"d_y_hat * x": "d_y_hat / x"},
        ),
        Mistake(
            "last-link-only",
            "A result is only the slope of the prediction. Multiply it by the slope that comes "
            "back from the loss.",
            {"2 * error": "1.0"},
            {"d_y_hat * 1": "1.0"},
            {"d_y_hat * x": "x"},
        ),
        Mistake(
            "error-missing",
            "The error never comes in. The slope of a square is twice the thing that is squared.",
            {"2 * error": "2.0"},
            {"y_hat - y": "y_hat"},
        ),
        Mistake(
            "squared-error-as-gradient",
            "The error is still squared. The loss has the square; its slope is twice the error.",
            {"2 * error": "error**2"},
            {"2 * error": "2 * error**2"},
            {"2 * error": "2 * error**3"},
        ),
        Mistake(
            "absolute-error",
            "The error loses its sign. A slope needs the sign: it says whether the prediction is "
            "too high or too low.",
            {"y_hat - y": "abs(y_hat - y)"},
        ),
        Mistake(
            "sign-of-error",
            "Only the sign of the error is used. The slope of a square grows with the miss.",
            {"y_hat - y": "np.sign(y_hat - y)"},
        ),
        Mistake(
            "error-missing-brackets",
            "A factor multiplies only part of the error. Work out prediction minus price first, "
            "or put it in brackets.",
            {"2 * error": "2 * y_hat - y"},
            {"2 * error": "2 * w * x + b - y"},
            {"2 * error": "2 * y_hat - y", "d_y_hat * x": "2 * y_hat - y * x"},
            {"2 * error": "2 * w * x + b - y", "d_y_hat * x": "2 * w * x + b - y * x"},
            {"d_y_hat * x": "2 * (y_hat - y * x)"},
            {"d_y_hat * x": "2 * y_hat - y * x"},
            {"d_y_hat * x": "2 * x * y_hat - y"},
        ),
        Mistake(
            "bias-sign",
            "`b` enters the error with the wrong sign. If the prediction is subtracted, all of it "
            "has to be, so it needs brackets.",
            {"w * x + b": "w * x - b"},
        ),
        Mistake(
            "bias-missing",
            "The prediction leaves out `b`. Both slopes depend on the whole prediction.",
            {"w * x + b": "w * x"},
        ),
        Mistake(
            "bias-inside-brackets",
            "In the prediction, `b` is added before multiplying by `w`, so it is multiplied too.",
            {"w * x + b": "w * (x + b)"},
        ),
        Mistake(
            "error-from-wrong-values",
            "What is used as the error isn't the prediction minus the price. Print it for the "
            "example.",
            {"y_hat - y": "y_hat - x"},
            {"y_hat - y": "y_hat + y"},
            {"y_hat - y": "x - y"},
            {"w * x + b": "w * y + b"},
            {"w * x + b": "w + x + b"},
        ),
    ),
)
