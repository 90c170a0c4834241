"""Lesson 08: the forward pass through one hidden layer."""

from collections.abc import Iterator

import numpy as np

from fitline.checking.values import Args
from solutions.declare import Exercise, Mistake
from solutions.edges import NETWORK_EDGES
from solutions.feature_inputs import network_problems, small_network


def forward(
    X: np.ndarray, W: np.ndarray, c: np.ndarray, v: np.ndarray, b: float
) -> tuple[np.ndarray, np.ndarray]:
    """(H, y_hat), where Aᵢₖ = Σⱼ Xᵢⱼ Wⱼₖ + cₖ, Hᵢₖ = tanh(Aᵢₖ) and ŷᵢ = Σₖ Hᵢₖ vₖ + b.

    Shapes: X (n, d), W (d, m), c (m,) and v (m,) give H (n, m) and y_hat (n,).
    """
    A = X @ W + c
    H = np.tanh(A)
    y_hat = H @ v + b
    return H, y_hat


def inputs(rng: np.random.Generator) -> Iterator[Args]:
    for X, _, network in network_problems(rng):
        yield X, *network


DECLARATION = Exercise(
    forward,
    returns=("H", "y_hat"),
    example=(np.array([[1.0], [-1.0], [3.0]]), *small_network()),
    inputs=inputs,
    edges=tuple((X, *network) for X, _, *network in NETWORK_EDGES),
    hints=(
        "Three lines, one for each link: the units' scores `A`, then `H`, then `y_hat`.",
        "The first and the last are both the linear model of lesson 7, with different names. "
        "Adding `c` to an (n, m) table adds it to every row.",
        "`np.tanh` bends every entry of a table at once. Only the hidden layer is bent.",
    ),
    mistakes=(
        Mistake(
            "activation-missing",
            "The scores are never bent by tanh, so the network is still a linear model.",
            {"np.tanh(A)": "A"},
        ),
        Mistake(
            "wrong-activation",
            "The units are bent by some other function. This network uses tanh, with an h.",
            {"np.tanh(A)": "np.tan(A)"},
            {"np.tanh(A)": "np.arctan(A)"},
            {"np.tanh(A)": "np.maximum(A, 0)"},
            {"np.tanh(A)": "1 / (1 + np.exp(-A))"},
        ),
        Mistake(
            "hidden-bias-missing",
            "The units' biases `c` are never added to their scores.",
            {" + c": ""},
        ),
        Mistake(
            "bias-missing",
            "The output's bias `b` is never added to the predictions.",
            {" + b": ""},
            common=True,
        ),
        Mistake(
            "bias-outside-activation",
            "`c` is added after tanh. It is part of the score, so it goes in before the bend.",
            {" + c": "", "np.tanh(A)": "np.tanh(A) + c"},
        ),
        Mistake(
            "wrong-bias",
            "The hidden layer adds `b`. Its own biases are `c`, one for each unit.",
            {"+ c": "+ b"},
        ),
        Mistake(
            "activation-too-early",
            "tanh is applied to the features. It bends each unit's finished score.",
            {"X @ W": "np.tanh(X) @ W", "np.tanh(A)": "A"},
        ),
        Mistake(
            "output-squashed",
            "The prediction goes through tanh too, which traps it in a narrow range. The output "
            "layer is plain linear.",
            {"H @ v + b": "np.tanh(H @ v + b)"},
            {"H @ v + b": "np.tanh(H @ v) + b"},
        ),
        Mistake(
            "output-from-scores",
            "The prediction is made from the scores before tanh. It should be made from `H`.",
            {"H @ v": "A @ v"},
        ),
        Mistake(
            "returns-scores",
            "The first result is the scores before tanh. `H` is what comes out of tanh.",
            {"return H,": "return A,"},
        ),
        Mistake(
            "product-order",
            "A matrix product is turned round or transposed. The sizes that touch must match: "
            "(n, d) with (d, m), then (n, m) with (m,).",
            {"X @ W": "X @ W.T"},
            {"X @ W": "W @ X"},
            {"X @ W": "X.T @ W"},
            {"H @ v": "v @ H"},
        ),
        Mistake(
            "elementwise-product",
            "A layer multiplies entry by entry and never adds up. `*` is not the matrix product.",
            {"H @ v": "H * v"},
            {"X @ W": "X * W"},
            {"X @ W": "X * W", "H @ v": "H * v"},
        ),
        Mistake(
            "sum-without-axis",
            "All the houses' units are added into one prediction. Each row needs its own sum.",
            {"H @ v": "np.sum(H * v)"},
        ),
        Mistake(
            "bias-per-unit",
            "`b` is added once for every unit. A house gets it once, after the sum.",
            {"+ b": "+ len(v) * b"},
        ),
        Mistake(
            "hidden-not-returned",
            "Only the predictions come back. Return `H` as well: the backward pass needs it.",
            "return np.tanh(X @ W + c) @ v + b",
        ),
    ),
)
