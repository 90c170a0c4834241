"""Lesson 08: the backward pass through the output layer."""

from collections.abc import Iterator

import numpy as np

from fitline.checking.values import Args
from solutions.declare import Exercise, Mistake
from solutions.feature_inputs import NETWORK_SHAPES, signed
from solutions.inputs import spread


def output_gradients(
    H: np.ndarray, y_hat: np.ndarray, y: np.ndarray, v: np.ndarray
) -> tuple[np.ndarray, float, np.ndarray]:
    """(dv, db, dH). With gᵢ = (2/n)(ŷᵢ − yᵢ): dvₖ = Σᵢ gᵢ Hᵢₖ, db = Σᵢ gᵢ and dHᵢₖ = gᵢ vₖ.

    Each gradient has the shape of what it belongs to: dv (m,), db one number and dH (n, m).
    """
    g = 2 / len(y) * (y_hat - y)
    dv = H.T @ g
    db = g.sum()
    dH = g[:, None] * v
    return dv, db, dH


def inputs(rng: np.random.Generator) -> Iterator[Args]:
    for n, _, m in NETWORK_SHAPES:
        H, v = signed(rng, n, m, low=0.1, high=0.9), signed(rng, m, low=1.2, high=2.4)
        yield H, spread(rng, n, 1, 7), spread(rng, n, -2, 5), v


DECLARATION = Exercise(
    output_gradients,
    returns=("dv", "db", "dH"),
    example=(
        np.array([[0.5, -0.5], [0.2, 0.8], [0.0, 0.5]]),
        np.array([4.0, 2.0, 7.0]),
        np.array([1.0, 8.0, 1.0]),
        np.array([2.0, -3.0]),
    ),
    inputs=inputs,
    edges=(
        (np.array([[0.0, 0.8]]), np.array([50.0]), np.array([4.0]), np.array([3.5, 0.001])),
        (
            np.array([[1.0, -1.0], [0.001, 1.0]]),
            np.array([770.0, -610.0]),
            np.array([-270.0, 900.0]),
            np.array([40.0, -30.0]),
        ),
        (
            np.array([[0.5], [0.25]]),
            np.array([0.001, 0.0]),
            np.array([0.002, 0.0]),
            np.array([2.0]),
        ),
    ),
    hints=(
        "Work out `g` first: n values. It already holds the $2/n$, so after it you only add and "
        "never average.",
        "`dv` and `db` are lesson 7's gradients, with `H` in the place of `X`.",
        "`dH` is a times table: every house's `g` times every unit's `v`. A column of shape (n, 1) "
        "times a flat array of m values makes one, and `[:, None]` makes the column.",
    ),
    mistakes=(
        Mistake(
            "sum-not-mean",
            "The division by n is missing. The loss is a mean, so every gradient carries its 1/n.",
            {"2 / len(y)": "2"},
            {"None] * v": "None] * v * len(y)"},
            common=True,
        ),
        Mistake(
            "missing-factor-2",
            "The 2 from the slope of the squared error is missing.",
            {"2 / len(y)": "1 / len(y)"},
            {"None] * v": "None] * v / 2"},
            common=True,
        ),
        Mistake(
            "sign-flipped",
            "The gradients point the wrong way. The error is prediction minus price.",
            {"y_hat - y": "y - y_hat"},
        ),
        Mistake(
            "divided-by-n-twice",
            "There is one division by n too many. `g` has the 1/n already, so add over the houses "
            "and don't average.",
            {"g.sum()": "g.mean()"},
            {"H.T @ g": "H.T @ g / len(y)"},
            {"H.T @ g": "H.T @ g / len(y)", "g.sum()": "g.mean()"},
        ),
        Mistake(
            "divided-by-units",
            "The mean divides by a count that involves the units. It is over the n houses only.",
            {"len(y)": "len(v)"},
            {"len(y)": "H.size"},
        ),
        Mistake(
            "missing-brackets",
            "Only the prediction is multiplied by 2/n. The whole error needs brackets.",
            {"(y_hat - y)": "y_hat - y"},
        ),
        Mistake(
            "error-squared",
            "The errors are squared, as in the loss. Its slope has the error itself.",
            {"(y_hat - y)": "(y_hat - y) ** 2"},
        ),
        Mistake(
            "raw-error-passed-back",
            "`dH` is made from the plain errors, without the 2/n that `g` has.",
            {"g[:, None]": "(y_hat - y)[:, None]"},
        ),
        Mistake(
            "missing-transpose",
            "`dv` multiplies `g` along the rows of `H`. There is one `g` for each house, so it "
            "must run down each column.",
            {"H.T @ g": "H @ g"},
            {"H.T @ g": "(H * g).sum(axis=0)"},
        ),
        Mistake(
            "sum-without-axis",
            "`dv` is added into one number. Each unit needs its own: add over the houses only.",
            {"H.T @ g": "np.sum(H.T @ g)"},
        ),
        Mistake(
            "db-not-summed",
            "`db` still has a value for each house. There is one bias, so add them up.",
            {"g.sum()": "g"},
        ),
        Mistake(
            "not-an-outer-product",
            "`dH` pairs the houses with the units one to one. It needs every house with every "
            "unit: an (n, m) table.",
            {"g[:, None] * v": "g * v"},
            {"g[:, None] * v": "g @ v"},
        ),
        Mistake(
            "result-transposed",
            "`dH` has a row for each unit. Like `H`, it should have a row for each house.",
            {"g[:, None] * v": "v[:, None] * g"},
        ),
        Mistake(
            "wrong-local-slope",
            "`dH` is multiplied by `H`. The slope of ŷ with respect to a unit's output is just "
            "that unit's weight in `v`.",
            {"None] * v": "None] * H"},
            {"None] * v": "None] * H * v"},
        ),
        Mistake(
            "output-weights-skipped",
            "The gradient is passed back without being multiplied by `v`. A unit matters as much "
            "as its weight says.",
            {"None] * v": "None] * np.ones(len(v))"},
        ),
        Mistake(
            "tanh-slope-twice",
            "`dH` is already multiplied by the slope of tanh. That link belongs to the hidden "
            "layer, and is crossed once.",
            {"None] * v": "None] * v * (1 - H**2)"},
        ),
    ),
)
