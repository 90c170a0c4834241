"""Lesson 05: how sharply the loss bends along w."""

from collections.abc import Iterator

import numpy as np

from fitline.checking.values import Args
from solutions.declare import Exercise, Mistake
from solutions.edges import COUNTY, NEGATIVE, ONE_HOUSE, TINY
from solutions.inputs import datasets


def curvature(x: np.ndarray) -> float:
    """How much dw grows when w grows by 1: (2/n) Σ xᵢ²."""
    return 2 * np.mean(x**2)


def inputs(rng: np.random.Generator) -> Iterator[Args]:
    for x, _ in datasets(rng):
        yield (x,)


DECLARATION = Exercise(
    curvature,
    returns=("c",),
    example=(np.array([1.0, 2.0, 5.0]),),
    inputs=inputs,
    edges=tuple((x,) for x, _ in (ONE_HOUSE, COUNTY, NEGATIVE, TINY)),
    points=1,
    hints=(
        "By hand, for sizes 1, 2 and 5: the squares are 1, 4 and 25, and the curvature is 20.",
        "Adding up and dividing by $n$ is taking a mean. Square first, then average, then double.",
    ),
    mistakes=(
        Mistake(
            "missing-factor-2",
            "The curvature along w lacks its factor 2, which comes from the square in the loss.",
            {"2 * np.mean": "np.mean"},
            common=True,
        ),
        Mistake(
            "sum-not-mean",
            "The squared sizes are added up and never divided by n.",
            {"np.mean": "np.sum"},
        ),
        Mistake(
            "square-after-mean",
            "It squares the mean size. Each size has to be squared before the mean is taken.",
            {"(x**2)": "(x) ** 2"},
            "return 2 / len(x) * np.sum(x) ** 2",
            common=True,
        ),
        Mistake(
            "square-missing",
            "The sizes are averaged without being squared.",
            {"x**2": "x"},
        ),
        Mistake(
            "doubled-not-squared",
            "The sizes are doubled where they should be squared. `*` multiplies; a power is `**`.",
            {"x**2": "x * 2"},
        ),
        Mistake(
            "factor-inside-square",
            "The curvature along w is twice too big: its 2 is squared too, or applied twice.",
            {"2 * np.mean": "4 * np.mean"},
        ),
        Mistake(
            "variance-for-mean-square",
            "It uses the variance, which subtracts the mean before squaring. The curvature "
            "squares the sizes as they are.",
            {"np.mean(x**2)": "np.var(x)"},
        ),
        Mistake(
            "n-minus-one",
            "The squared sizes are divided by n − 1. A mean divides by n.",
            {"np.mean(x**2)": "np.sum(x**2) / (len(x) - 1)"},
        ),
        Mistake(
            "divided-by-n-twice",
            "The mean of the squares is divided by n again. A mean has its own division.",
            {"(x**2)": "(x**2) / len(x)"},
        ),
        Mistake(
            "extra-half",
            "The mean of the squares is halved where it should be doubled. It is 2/n, not 1/(2n).",
            {"2 * np.mean": "0.5 * np.mean"},
        ),
        Mistake(
            "root-taken",
            "It takes the square root of the mean square. The curvature has no root in it.",
            {"(x**2)": "(x**2) ** 0.5"},
        ),
        Mistake(
            "last-sample-only",
            "Only the last house's square counts. In a loop, `=` replaces a total and `+=` adds "
            "to it, and the adding has to be indented inside the loop.",
            "return 2 * x[-1] ** 2 / len(x)",
        ),
        Mistake(
            "return-inside-loop",
            "Only the first house's square counts. A `return` inside a loop ends it at once.",
            "return 2 * x[0] ** 2 / len(x)",
        ),
        Mistake(
            "skips-first-sample",
            "The first house's square is left out. Positions start at 0.",
            "return 2 * np.sum(x[1:] ** 2) / len(x)",
        ),
        Mistake(
            "skips-last-sample",
            "The last house's square is left out. `range(n)` already stops at n − 1.",
            "return 2 * np.sum(x[:-1] ** 2) / len(x)",
        ),
        Mistake(
            "limit-for-curvature",
            "It gives 2 divided by the curvature, which is a learning rate, in place of the "
            "curvature itself.",
            "return 1 / np.mean(x**2)",
        ),
    ),
)
