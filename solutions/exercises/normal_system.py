"""Lesson 06: both sides of the normal equation."""

from collections.abc import Iterator

import numpy as np

from fitline.checking.values import Args
from solutions.declare import Exercise, Mistake
from solutions.edges import COUNTY_TABLE, TINY, WHOLE_TABLE
from solutions.inputs import spread


def normal_system(X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return (A, v) of the normal equation Aθ = v, where A = XᵀX and v = Xᵀy.

    If X has k columns, A has shape (k, k) and v has shape (k,).
    """
    A = X.T @ X
    v = X.T @ y
    return A, v


def inputs(rng: np.random.Generator) -> Iterator[Args]:
    # On a square X a misplaced transpose runs, so its numbers can be recognised.
    for n, d in ((4, 1), (2, 1), (3, 2), (5, 2), (4, 3), (40, 3)):
        columns = [spread(rng, n, -1.5, 3.5) for _ in range(d)]
        yield np.column_stack([*columns, np.ones(n)]), spread(rng, n, -2, 9)


DECLARATION = Exercise(
    normal_system,
    returns=("A", "v"),
    example=(np.array([[1.0, 1.0], [2.0, 1.0], [3.0, 1.0]]), np.array([2.0, 7.0, 6.0])),
    inputs=inputs,
    edges=(
        (WHOLE_TABLE[0], TINY[1]),
        (np.array([[0.001, 1.0]]), np.array([-4668e3])),
        COUNTY_TABLE,
        (np.array([[-3770.0, 1.0], [0.01, 1.0]]), np.array([180e3, 0.0])),
    ),
    hints=(
        "The transpose of a matrix `M` is `M.T`, and the matrix product is `@`. `*` multiplies "
        "entry by entry, which is something else.",
        "Let the shapes guide you. In a product the two inner sizes must match, and they vanish: "
        "(k, n) with (n, k) gives (k, k). Neither result should have $n$ in its shape.",
    ),
    mistakes=(
        Mistake(
            "transpose-on-wrong-side",
            "It works out XXᵀ, with a row for every house. The order matters in a matrix "
            "product: the transpose comes first.",
            {"X.T @ X": "X @ X.T"},
            common=True,
        ),
        Mistake(
            "missing-transpose",
            "A product lacks its transpose. Both XᵀX and Xᵀy add up over the houses, so both "
            "begin with Xᵀ.",
            {"X.T @ y": "X @ y"},
            {"X.T @ X": "X @ X"},
            {"X.T": "X"},
        ),
        Mistake(
            "factors-reversed",
            "In Xᵀy the two factors have changed places. The order matters in a matrix product.",
            {"X.T @ y": "y @ X.T"},
        ),
        Mistake(
            "elementwise-product",
            "It multiplies entry by entry, with `*` or `**`. A matrix product, which also adds "
            "up, is `@`.",
            {" @ ": " * "},
            {"X.T @ y": "X.T * y"},
            {"X.T @ X": "X.T * X"},
            {"X.T @ X": "X * X"},
            common=True,
        ),
        Mistake(
            "scaled-by-n",
            "One side, or both, is still scaled by 1/n or 2/n. That factor cancels, and A and v "
            "are plain sums.",
            {"A = X.T @ X": "A = X.T @ X / len(y)"},
            {"v = X.T @ y": "v = X.T @ y / len(y)"},
            {"= X.T": "= 1 / len(y) * X.T"},
            {"= X.T": "= 2 / len(y) * X.T"},
        ),
        Mistake(
            "inverted-too-soon",
            "A is the inverse of XᵀX. It should be XᵀX itself.",
            {"X.T @ X": "np.linalg.inv(X.T @ X)"},
        ),
        Mistake(
            "prices-not-multiplied",
            "v is the prices themselves. They have to be multiplied by Xᵀ too.",
            {"X.T @ y": "y"},
        ),
        Mistake(
            "ones-added-twice",
            "It adds another column of ones. X already has one.",
            {"    A =": "    X = np.column_stack([X, np.ones(len(y))])\n    A ="},
        ),
    ),
)
