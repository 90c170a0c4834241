"""Lesson 01: a first function, on one house."""

from collections.abc import Iterator

import numpy as np

from fitline.checking.values import Args
from solutions.declare import Exercise, Mistake
from solutions.inputs import number


def price_per_sqft(x: float, y: float) -> float:
    """Dollars per square foot, for one house of size x and price y (both in thousands)."""
    return y / x


def inputs(rng: np.random.Generator) -> Iterator[Args]:
    for _ in range(5):
        yield number(rng, 1.1, 4.5), number(rng, 150, 900, 1)


DECLARATION = Exercise(
    price_per_sqft,
    returns=("rate",),
    example=(2.0, 501.0),
    inputs=inputs,
    edges=((4, 901), (0.29, 7700.0), (13.54, 75.0)),
    points=1,
    hints=(
        "This is a hint. Each one gives away a little more, so open only as many as you need. "
        'Here is the first: "per" means "divided by".',
        "The price is `y` and the size is `x`. Write one line that starts with `return`, indented "
        "by four spaces, and divides with `/`. The thousands cancel, so there is no 1000 in it.",
    ),
    mistakes=(
        Mistake(
            "multiplied-not-divided",
            'The price is multiplied by the size. "Per" means that it is shared out over the size.',
            {"y / x": "y * x"},
        ),
        Mistake(
            "ratio-upside-down",
            "The size is divided by the price, which gives square feet per dollar.",
            {"y / x": "x / y"},
            common=True,
        ),
        Mistake(
            "subtracted-not-divided",
            "The size is subtracted from the price. Share the price out over the size.",
            {"y / x": "(y - x)"},
        ),
        Mistake(
            "units-converted",
            "There is a stray factor of 1000. The price and the size are both in thousands, so "
            "the thousands cancel.",
            {"return ": "return 1000 * "},
            {"return ": "return 0.001 * "},
            {"return ": "return 1e6 * "},
        ),
        Mistake(
            "floor-division",
            "The fraction is dropped. `//` and `int()` give whole numbers; `/` keeps it all.",
            {"y / x": "y // x"},
        ),
    ),
)
