"""Lesson 06: the houses as a matrix."""

from collections.abc import Iterator

import numpy as np

from fitline.checking.values import Args
from solutions.declare import Exercise, Mistake
from solutions.edges import TINY, WHOLE
from solutions.inputs import spread


def design_matrix(features: list[np.ndarray]) -> np.ndarray:
    """The matrix X with a row for each house: the features as columns, then a column of ones.

    `features` is a list of d arrays of n values each, so X has shape (n, d + 1).
    Leave the list as it is.
    """
    ones = np.ones(len(features[0]))
    return np.column_stack([*features, ones])


def inputs(rng: np.random.Generator) -> Iterator[Args]:
    for n, d in ((4, 1), (2, 1), (4, 2), (3, 3), (2, 3), (23, 4)):
        yield ([spread(rng, n) for _ in range(d)],)


DECLARATION = Exercise(
    design_matrix,
    returns=("X",),
    example=([np.array([1.0, 2.0, 3.0])],),
    inputs=inputs,
    edges=(
        ([WHOLE[0], TINY[0]],),  # whole numbers beside fractions
        ([np.array([9640.0]), np.array([-122.2]), np.array([0.0])],),  # one house
    ),
    points=1,
    hints=(
        "How long must the column of ones be? The length of the list is the number of features; "
        "the length of one array in it is the number of houses.",
        "`[1, 2] + [3]` makes a new list, `[1, 2, 3]`, and leaves the old ones alone. "
        "`np.column_stack` wants one list with every column in it.",
    ),
    mistakes=(
        Mistake(
            "ones-first",
            "The column of ones comes first. Many books do that; here it comes last, so that the "
            "bias is the last parameter.",
            {"[*features, ones]": "[ones, *features]"},
            common=True,
        ),
        Mistake(
            "ones-missing",
            "There is no column of ones, so there is nothing for the bias to multiply.",
            {"[*features, ones]": "features"},
        ),
        Mistake(
            "zeros-for-ones",
            "The last column holds zeros, which would wipe out the bias. It needs ones.",
            {"np.ones": "np.zeros"},
        ),
        Mistake(
            "houses-as-columns",
            "The matrix is on its side, with a column for each house. Each house is a row.",
            {"np.column_stack": "np.array"},
        ),
        Mistake(
            "joined-end-to-end",
            "The columns are joined end to end, into one long array. They go side by side.",
            {"np.column_stack": "np.hstack"},
        ),
        Mistake(
            "reshape-for-transpose",
            "The values are poured into the right shape in the wrong order. `reshape` doesn't "
            "turn rows into columns.",
            {"np.column_stack": "np.reshape", "ones])": "ones], (len(ones), -1))"},
        ),
        Mistake(
            "one-feature-only",
            "Only one of the features is used. Every array in the list becomes a column.",
            {"*features": "features[0]"},
            {"*features": "features[-1]"},
        ),
        Mistake(
            "ones-added-to-features",
            "1 is added to every value. `list + array` does arithmetic; to lengthen a list, add "
            "another list to it.",
            {"[*features, ones]": "features + ones"},
        ),
        Mistake(
            "ones-wrong-length",
            "The columns differ in length. The ones need a value for each house, and the features "
            "go in one by one, not as a list inside a list.",
            {"len(features[0])": "len(features)"},
            {"*features": "features"},
            raises="along dimension 0, the array at index",
        ),
        Mistake(
            "integer-truncation",
            "When the first feature holds whole numbers, the others lose their fractions. An "
            "array made like one of whole numbers, or copied from it, can hold nothing else. "
            "Start from an array of floats.",
            {"ones])": "ones]).astype(features[0].dtype)"},
        ),
    ),
)
