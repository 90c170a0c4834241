"""Lesson 07: the model with many features."""

from collections.abc import Iterator

import numpy as np

from fitline.checking.values import Args
from solutions.declare import Exercise, Mistake
from solutions.edges import TABLE_EDGES
from solutions.feature_inputs import linear_problems


def predict_multi(X: np.ndarray, w: np.ndarray, b: float) -> np.ndarray:
    """The predicted price of each house: ŷᵢ = Σⱼ Xᵢⱼ wⱼ + b.

    X has shape (n, d), a row for each house. w has shape (d,), and the result (n,).
    """
    return X @ w + b


def inputs(rng: np.random.Generator) -> Iterator[Args]:
    for X, _, w, b in linear_problems(rng):
        yield X, w, b


DECLARATION = Exercise(
    predict_multi,
    returns=("y_hat",),
    example=(np.array([[1.0, 2.0], [2.0, 3.0], [3.0, 5.0]]), np.array([200.0, 10.0]), 50.0),
    inputs=inputs,
    edges=tuple((X, w, b) for X, _, w, b in TABLE_EDGES),
    hints=(
        "For one house: multiply each feature by its weight, add the products, then add $b$ once.",
        "`*` multiplies and stops there. Lesson 6 had an operator that also adds up each row.",
        "With `@`, the sizes that touch must match: (n, d) with (d,) gives (n,).",
    ),
    mistakes=(
        Mistake(
            "bias-missing",
            "The bias `b` is never added to the predictions.",
            {" + b": ""},
            common=True,
        ),
        Mistake(
            "bias-subtracted", "The bias `b` is subtracted. The model adds it.", {"+ b": "- b"}
        ),
        Mistake(
            "bias-per-feature",
            "`b` is added once for every feature. A house gets it once, after the sum.",
            {"+ b": "+ len(w) * b"},
        ),
        Mistake(
            "bias-inside-brackets",
            "`b` is added before the multiplication, so it gets multiplied too.",
            {"X @ w + b": "X @ (w + b)"},
            {"X @ w + b": "(X + b) @ w"},
        ),
        Mistake(
            "elementwise-product",
            "Each feature is multiplied by its weight, but a house's products are never added up. "
            "`*` keeps the whole (n, d) table.",
            {"X @ w": "X * w"},
        ),
        Mistake(
            "product-order",
            "The weights run down the columns of `X`, one to each house. They belong along each "
            "row, one to each feature. Look at the order of the product, and for a transpose.",
            {"X @ w": "w @ X"},
        ),
        Mistake(
            "wrong-axis",
            "The products are added down each column, over the houses. A prediction adds along "
            "a row, over one house's features.",
            {"X @ w": "(X * w).sum(axis=0)"},
        ),
        Mistake(
            "sum-without-axis",
            "The products of all the houses are added into one number. Each row needs its own sum.",
            {"X @ w": "np.sum(X * w)"},
            "return np.sum(X * w + b)",
        ),
        Mistake(
            "mean-over-features",
            "A house's products are averaged. The model adds them up.",
            {"X @ w": "X @ w / len(w)"},
        ),
        Mistake(
            "one-feature-only",
            "Only one feature counts towards each prediction. Look for `=` where a total should "
            "grow, or a line that is outside the loop over the features.",
            {"X @ w": "X[:, -1] * w[-1]"},
            {"X @ w": "X[:, 0] * w[0]"},
        ),
        Mistake(
            "feature-skipped",
            "The first or the last feature is left out of the predictions. Columns run from 0 to "
            "d − 1, and none of them stands for the bias.",
            {"X @ w": "X[:, 1:] @ w[1:]"},
            {"X @ w": "X[:, :-1] @ w[:-1]"},
        ),
        Mistake(
            "total-not-reset",
            "Each prediction includes the houses before it. Start the total afresh for each house.",
            {"X @ w": "np.cumsum(X @ w)"},
        ),
        Mistake(
            "hard-coded-feature-count",
            "The prediction is written out for a fixed number of features. `X` may have any "
            "number of columns.",
            {"X @ w": "X[:, 0] * w[0] + X[:, 1] * w[1]"},
            {"X @ w": "X[:, 0] * w[0] + X[:, 1] * w[1] + X[:, 2] * w[2]"},
        ),
        Mistake(
            "return-inside-loop",
            "Only the first house gets its price. A `return` inside a loop ends it at once.",
            "return X[0] @ w + b",
            "return [X[0] @ w + b]",
            "return np.append(X[0] @ w + b, np.zeros(len(X) - 1))",
        ),
        Mistake(
            "integer-truncation",
            "When `X` holds whole numbers, the predictions lose their fractions. An array made "
            "like one of whole numbers, or copied from it, can hold nothing else. Start from an "
            "array of floats.",
            "return (X @ w + b).astype(X.dtype)",
        ),
    ),
    points=1,
)
