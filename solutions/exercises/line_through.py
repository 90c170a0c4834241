"""Lesson 01: the line that two houses fix."""

from collections.abc import Iterator

import numpy as np

from fitline.checking.values import Args
from solutions.declare import LINE_FITTERS, Exercise, Mistake
from solutions.inputs import number, spread


def line_through(x1: float, y1: float, x2: float, y2: float) -> tuple[float, float]:
    """The (w, b) of the line through two houses, (x1, y1) and (x2, y2), of different sizes."""
    rise = y2 - y1
    run = x2 - x1
    w = rise / run
    b = y1 - w * x1
    return w, b


def inputs(rng: np.random.Generator) -> Iterator[Args]:
    """The larger house comes first and second, and is the dearer and the cheaper."""
    for i in range(4):
        x1, x2 = sorted(map(float, spread(rng, 2, 1.1, 4.5)), reverse=i % 2 == 1)
        y1, y2 = sorted((number(rng, 150, 400, 1), number(rng, 450, 900, 1)), reverse=i % 4 > 1)
        yield x1, y1, x2, y2
    yield x1, y1, x2, y1  # a level line


def _weights(*formulas: str) -> list[dict[str, str]]:
    """Once w is wrong, it matters which house b is worked out from."""
    either_house: tuple[dict[str, str], ...] = ({}, {"y1 - w * x1": "y2 - w * x2"})
    return [{"rise / run": formula} | house for formula in formulas for house in either_house]


DECLARATION = Exercise(
    line_through,
    returns=("w", "b"),
    example=(2.0, 500.0, 5.0, 1100.0),
    inputs=inputs,
    edges=(
        (1, 270, 4, 770),
        (770.0, 180e3, 9640.0, 4668e3),
        (0.3, 75.0, 0.32, 900.0),  # nearly the same size, so very steep
        (2.0, 900.0, 2.02, 75.0),
        (1.0, 250.0, 9.0, 250.01),  # nearly level
        (2.0, 500.01, 4.0, 1000.0),  # nearly through the origin
    ),
    ready_made=LINE_FITTERS,
    hints=(
        "Repeat the worked example with letters in place of numbers. Find `w` first, because you "
        "need it for `b`.",
        "`w` is the change in price divided by the change in size. Subtract in the same order in "
        "both, and remember that Python divides before it subtracts unless you use brackets.",
        "The first house is on the line, so $y_1 = w x_1 + b$. Rearrange that to leave $b$ on its "
        "own. End with `return w, b`.",
    ),
    mistakes=(
        Mistake(
            "ratio-upside-down",
            "`w` is the change in size over the change in price. It should be the other way up.",
            *_weights("run / rise"),
            common=True,
        ),
        Mistake(
            "sign-flipped",
            "`w` has the wrong sign. Subtract the sizes in the same order as the prices.",
            *_weights("-rise / run"),
            common=True,
        ),
        Mistake(
            "missing-brackets",
            "In `w`, the division is done before a subtraction. Put brackets round the change in "
            "price, and round the change in size.",
            *_weights("y2 - y1 / x2 - x1", "y1 - y2 / x1 - x2", "rise / x2 - x1", "y2 - y1 / run"),
        ),
        Mistake(
            "sign-dropped",
            "A change has lost its sign. The second house may be smaller or cheaper than the "
            "first, and a line may slope down.",
            *_weights("abs(rise / run)", "abs(rise) / run", "rise / abs(run)"),
        ),
        Mistake(
            "rate-not-slope",
            "`w` is a price divided by a size. It should be a change in price divided by a change "
            "in size.",
            *_weights("y1 / x1", "y2 / x2", "(y1 + y2) / (x1 + x2)", "(y1 / x1 + y2 / x2) / 2"),
        ),
        Mistake(
            "size-taken-from-price",
            "A size is subtracted from a price. Compare price with price, and size with size.",
            *_weights("(y2 - x2) / (y1 - x1)", "(y1 - x1) / (y2 - x2)"),
        ),
        Mistake(
            "run-missing",
            "The change in price is never divided by the change in size.",
            *_weights("rise", "rise * run"),
        ),
        Mistake(
            "floor-division",
            "`w` is cut to a whole number. `//` drops the fraction, and `/` keeps it.",
            *_weights("rise // run"),
        ),
        Mistake(
            "bias-sign",
            "`b` adds w times the size to the price. Going back to size 0 takes that much off.",
            {"- w *": "+ w *"},
            {"y1 - w * x1": "y2 + w * x2"},
            common=True,
        ),
        Mistake(
            "bias-negated",
            "The subtraction in `b` is the wrong way round. Start from the house's price.",
            {"y1 - w * x1": "w * x1 - y1"},
        ),
        Mistake(
            "houses-mixed",
            "`b` uses one house's price with the other's size. Take both from the same house.",
            {"w * x1": "w * x2"},
            {"b = y1": "b = y2"},
        ),
        Mistake(
            "bias-is-a-price",
            "`b` is simply a house's price. It should be the line's height at size 0.",
            {" - w * x1": ""},
            {"y1 - w * x1": "y2"},
        ),
        Mistake(
            "bias-ignores-size",
            "`b` takes off `w` only once. It has to come off for every unit of the house's size.",
            {"w * x1": "w"},
        ),
        Mistake(
            "bias-rearranged-wrongly",
            "`w` is right, but `b` doesn't put the house on the line. Write down price = w × size "
            "+ b, and subtract the same thing from both sides.",
            "w = (y2 - y1) / (x2 - x1)\nreturn w, y1 / (w * x1)",
            "w = (y2 - y1) / (x2 - x1)\nreturn w, x1 - w * y1",
            "w = (y2 - y1) / (x2 - x1)\nreturn w, (y1 - w) * x1",
            "w = (y2 - y1) / (x2 - x1)\nreturn w, y1 - w / x1",
            "w = (y2 - y1) / (x2 - x1)\nreturn w, y1 - x1",
        ),
    ),
)
