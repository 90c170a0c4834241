"""Lesson 08: the backward pass through the hidden layer."""

from collections.abc import Iterator

import numpy as np

from fitline.checking.values import Args
from solutions.declare import Exercise, Mistake
from solutions.feature_inputs import NETWORK_SHAPES, features, signed


def hidden_gradients(X: np.ndarray, H: np.ndarray, dH: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """(dW, dc). With dAᵢₖ = dHᵢₖ (1 − Hᵢₖ²): dWⱼₖ = Σᵢ Xᵢⱼ dAᵢₖ and dcₖ = Σᵢ dAᵢₖ.

    Shapes: X (n, d), H (n, m) and dH (n, m) give dW (d, m) and dc (m,).
    """
    slope = 1 - H**2
    dA = dH * slope
    dW = X.T @ dA
    dc = dA.sum(axis=0)
    return dW, dc


def inputs(rng: np.random.Generator) -> Iterator[Args]:
    for n, d, m in NETWORK_SHAPES:
        H, dH = signed(rng, n, m, low=0.1, high=0.9), signed(rng, n, m, low=0.4, high=3)
        yield features(rng, n, d), H, dH


DECLARATION = Exercise(
    hidden_gradients,
    returns=("dW", "dc"),
    example=(
        np.array([[1.0], [2.0], [3.0]]),
        np.array([[0.5, 0.0], [0.0, -0.5], [0.5, 0.5]]),
        np.array([[4.0, 1.0], [2.0, 8.0], [-8.0, 4.0]]),
    ),
    inputs=inputs,
    edges=(
        (np.array([[2]]), np.array([[0.0, 0.8]]), np.array([[6.0, 0.001]])),
        (
            np.array([[9.0, 0.001], [-6.0, 0.0]]),
            np.array([[1.0, 0.1, -0.5], [-0.999, -0.001, 0.5]]),
            np.array([[0.001, -900.0, 610.0], [770.0, 0.0, 0.5]]),
        ),
    ),
    hints=(
        "First go back through tanh to get `dA`. That is entry by entry, with nothing added up. "
        "`H` has been through tanh already.",
        "`dW` must come out as (d, m), from `X`, which is (n, d), and `dA`, which is (n, m). The "
        "houses are added over, so n is the size that has to touch.",
        "`dW` is the same product with a transpose as in `gradients_multi`. `dc` adds down each "
        "column of `dA`. The $2/n$ came in with `dH`, so don't divide again.",
    ),
    mistakes=(
        Mistake(
            "activation-slope-missing",
            "The gradient skips the tanh link. On its way from `H` back to the scores, it is "
            "multiplied by the slope of tanh.",
            {"dH * slope": "dH"},
            {"dc = dA": "dc = dH"},
            {"@ dA": "@ dH"},
            common=True,
        ),
        Mistake(
            "tanh-applied-twice",
            "The slope puts `H` through tanh again. `H` is already the tanh of the scores.",
            {"H**2": "np.tanh(H) ** 2"},
        ),
        Mistake(
            "sigmoid-slope",
            "H(1 − H) is the slope of the sigmoid, a different bend. These units use tanh.",
            {"1 - H**2": "H * (1 - H)"},
        ),
        Mistake(
            "relu-slope",
            "A slope of 0 or 1 belongs to ReLU, a different bend. These units use tanh.",
            {"1 - H**2": "H > 0"},
        ),
        Mistake(
            "wrong-tanh-slope",
            "The slope of tanh is miscopied. Only `H` is squared, and that is taken from 1.",
            {"1 - H**2": "(1 - H) ** 2"},
            {"1 - H**2": "1 - H"},
            {"1 - H**2": "1 + H**2"},
            {"1 - H**2": "1 - H * 2"},
            {"1 - H**2": "1 - dH**2"},
        ),
        Mistake(
            "value-for-slope",
            "The gradient is multiplied by the unit's output. The chain rule wants its slope.",
            {"1 - H**2": "H"},
        ),
        Mistake(
            "missing-brackets",
            "`dH` multiplies only the 1. The whole slope needs brackets round it.",
            {"dH * slope": "dH - H**2"},
        ),
        Mistake(
            "incoming-gradient-ignored",
            "Only the slope of tanh is used. Multiply it by `dH`, which arrives from the loss.",
            {"dH * slope": "slope"},
        ),
        Mistake(
            "matrix-product-for-elementwise",
            "`dH` and the slope are combined by a matrix product. Each entry has its own slope, so "
            "multiply entry by entry.",
            {"dH * slope": "dH @ slope"},
        ),
        Mistake(
            "divided-by-n-twice",
            "It averages over the houses. `dH` has the 1/n in it already, so just add.",
            {"dA.sum(": "dA.mean("},
            {"X.T @ dA": "X.T @ dA / len(X)", "dA.sum(": "dA.mean("},
            {"X.T @ dA": "X.T @ dA / len(X)"},
        ),
        Mistake(
            "factor-applied-twice",
            "The 2/n is applied again. It came in with `dH`.",
            {"dH * slope": "2 / len(X) * dH * slope"},
        ),
        Mistake(
            "missing-transpose",
            "`dW` doesn't add over the houses. They are the rows of both `X` and `dA`, so one of "
            "the two needs a transpose: the one that makes the result (d, m).",
            {"X.T @ dA": "X @ dA"},
            {"X.T @ dA": "X @ dA.T"},
            {"X.T @ dA": "dA @ X.T"},
        ),
        Mistake(
            "elementwise-product",
            "`X` and `dA` are multiplied entry by entry. `dW` pairs every feature with every unit "
            "and adds over the houses, which is a matrix product.",
            {"X.T @ dA": "X.T * dA"},
            {"X.T @ dA": "X * dA"},
            {"X.T @ dA": "(X * dA).sum(axis=0)"},
        ),
        Mistake(
            "result-transposed",
            "`dW` has a row for each unit. Like `W`, it should have a row for each feature.",
            {"X.T @ dA": "dA.T @ X"},
        ),
        Mistake(
            "wrong-layer-input",
            "`dW` is made from `H`. What the weights in `W` multiply is the features, `X`.",
            {"X.T @": "H.T @"},
        ),
        Mistake(
            "sum-without-axis",
            "`dc` is added into one number. Each unit has its own bias: add over the houses only.",
            {"axis=0": ""},
        ),
        Mistake(
            "wrong-axis",
            "`dc` adds along each row, giving a value for each house. It should add down each "
            "column, giving a value for each unit.",
            {"axis=0": "axis=1"},
        ),
        Mistake(
            "dc-not-summed",
            "`dc` still has a row for each house. Add over the houses.",
            {"dA.sum(axis=0)": "dA"},
        ),
    ),
    points=3,
)
