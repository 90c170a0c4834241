"""Lesson 06: the closed form for any number of features."""

from collections.abc import Iterator

import numpy as np

from fitline.checking.values import Args
from solutions.declare import LINE_FITTERS, Exercise, Mistake
from solutions.edges import COUNTY, COUNTY_TABLE, NEGATIVE, TINY, WHOLE
from solutions.exercises.design_matrix import design_matrix
from solutions.exercises.normal_system import normal_system
from solutions.inputs import parameter, spread

# Low enough for every sound method, the inverse included, to agree far within the tolerance.
_MAX_CONDITION = 40


def matrix_fit(features: list[np.ndarray], y: np.ndarray) -> tuple[np.ndarray, float]:
    """Return (w, b) with the least mean squared error, by solving XᵀXθ = Xᵀy.

    `features` is a list of d arrays. w is an array of d weights, even when d is 1,
    and b is one number.
    """
    X = design_matrix(features)
    A, v = normal_system(X, y)
    theta = np.linalg.solve(A, v)
    return theta[:-1], theta[-1]


def inputs(rng: np.random.Generator) -> Iterator[Args]:
    for n, d in ((4, 1), (2, 1), (3, 2), (5, 2), (12, 4), (40, 2)):
        while True:
            features = [spread(rng, n, -1, 3.5) for _ in range(d)]
            if np.linalg.cond(design_matrix(features)) < _MAX_CONDITION:
                break
        exact = sum(parameter(rng) * feature for feature in features) + parameter(rng)
        yield features, np.round(exact + spread(rng, n, -1.2, 1.2), 2)


_SOLVE = "np.linalg.solve(A, v)"
_SPLIT = "theta[:-1], theta[-1]"

DECLARATION = Exercise(
    matrix_fit,
    returns=("w", "b"),
    example=([np.array([1.0, 2.0, 3.0])], np.array([2.0, 7.0, 6.0])),
    inputs=inputs,
    edges=(
        ([WHOLE[0]], WHOLE[1]),
        (list(COUNTY_TABLE[0].T), COUNTY[1]),
        ([NEGATIVE[0]], -NEGATIVE[1]),
        ([TINY[0]], TINY[1]),
    ),
    ready_made=LINE_FITTERS,
    hints=(
        "There are four stages: the matrix, the two sides of the equation, the solution, and "
        "taking the solution apart. You have written the first two.",
        "The ones are the last column of $X$, so the bias is the last entry of $\\theta$.",
        "For an array `a`, `a[-1]` is its last value and `a[:2]` is everything before position 2. "
        "A slice can end at a negative position too.",
    ),
    mistakes=(
        Mistake(
            "bias-taken-from-front",
            "The bias is read from the wrong end of θ. It sits where the column of ones sits.",
            {_SPLIT: "theta[1:], theta[0]"},
            {"theta[-1]": "theta[0]"},
            common=True,
        ),
        Mistake(
            "theta-not-split",
            "θ comes back in one piece. Take it apart into an array of weights and the bias.",
            {_SPLIT: "theta"},
        ),
        Mistake(
            "bias-left-in-weights",
            "The weights still have the bias on the end. They are all of θ but its last entry.",
            {"theta[:-1]": "theta"},
        ),
        Mistake(
            "one-feature-only",
            "It takes fixed positions of θ, as if there were always one feature. The weights are "
            "an array of everything before the last entry.",
            {_SPLIT: "theta[0], theta[1]"},
            {_SPLIT: "theta[0], theta[-1]"},
            {_SPLIT: "theta[:1], theta[1]"},
            {_SPLIT: "theta[:1], theta[-1]"},
        ),
        Mistake(
            "last-weight-dropped",
            "The last weight is missing. A slice already stops before its end position.",
            {"theta[:-1]": "theta[:-2]"},
        ),
        Mistake(
            "elementwise-inverse",
            "It divides by A's entries one at a time. `/` and `** -1` don't undo a matrix "
            "product; the equations have to be solved together.",
            {_SOLVE: "A**-1 @ v"},
            {_SOLVE: "v / A"},
            {_SOLVE: "v / np.diag(A)"},
        ),
        Mistake(
            "inverse-times-elementwise",
            "The inverse is multiplied by v entry by entry, with `*`. A matrix product is `@`.",
            {_SOLVE: "np.linalg.inv(A) * v"},
        ),
        Mistake(
            "multiplied-not-solved",
            "It multiplies v by A. θ is the unknown that A turns into v, so it has to be solved "
            "for.",
            {_SOLVE: "A @ v"},
            {_SOLVE: "np.linalg.solve(np.linalg.inv(A), v)"},
        ),
        Mistake(
            "solves-for-every-house",
            "`np.linalg.solve` needs a square matrix first and a flat array second. X has an "
            "equation for every house, and no line meets them all: solve the normal equation.",
            {_SOLVE: "np.linalg.solve(X, y)"},
            {_SOLVE: "np.linalg.solve(v, A)"},
            raises="must be square|must be at least two-dimensional",
        ),
        Mistake(
            "no-intercept",
            "The fit is made without the column of ones, so it is forced through the origin.",
            "return np.linalg.lstsq(np.column_stack(features), y, rcond=None)[0], 0.0",
        ),
        Mistake(
            "features-fitted-separately",
            "Each weight is fitted as if its feature were the only one. Features overlap, so the "
            "weights have to be solved for together.",
            """
            w = np.array([np.polyfit(feature, y, 1)[0] for feature in features])
            return w, np.mean(y) - w @ np.mean(features, axis=1)
            """,
        ),
    ),
)
