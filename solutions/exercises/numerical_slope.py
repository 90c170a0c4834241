"""Lesson 08: one hidden weight's gradient by central differences, to check backpropagation."""

from collections.abc import Iterator

import numpy as np

from fitline.checking.values import Args
from solutions.declare import Exercise, Mistake
from solutions.edges import NETWORK_EDGES
from solutions.exercises.forward import forward
from solutions.feature_inputs import network_problems, small_network
from solutions.inputs import number


def numerical_slope(
    X: np.ndarray,
    y: np.ndarray,
    W: np.ndarray,
    c: np.ndarray,
    v: np.ndarray,
    b: float,
    j: int,
    k: int,
    h: float,
) -> float:
    """(L₊ − L₋) / 2h, an estimate of ∂L/∂Wⱼₖ that uses the forward pass only.

    L₊ is the network's mean squared error with W[j, k] alone raised by h, and L₋ with it lowered
    by h. Leave the caller's W as it was.
    """
    nudge = np.zeros(W.shape)
    nudge[j, k] = h
    _, above = forward(X, W + nudge, c, v, b)
    _, below = forward(X, W - nudge, c, v, b)
    rise = np.mean((above - y) ** 2) - np.mean((below - y) ** 2)
    return rise / (2 * h)


# One for each of the network's shapes: never all on the diagonal, which would hide W[k, j].
_ENTRIES = ((1, 2), (0, 1), (2, 0), (0, 1), (2, 0), (1, 3))


def inputs(rng: np.random.Generator) -> Iterator[Args]:
    # With a tiny h the estimate couldn't be told from the exact gradient, or from a one-sided one.
    for (X, y, network), entry in zip(network_problems(rng), _ENTRIES, strict=True):
        yield X, y, *network, *entry, number(rng, 0.05, 0.4)


_RISE = "np.mean((above - y) ** 2) - np.mean((below - y) ** 2)"

DECLARATION = Exercise(
    numerical_slope,
    returns=("slope",),
    example=(np.array([[1.0], [-1.0]]), np.array([3.0, 1.0]), *small_network(), 0, 1, 0.5),
    inputs=inputs,
    edges=(
        (*NETWORK_EDGES[0], 0, 0, 1e-5),
        (*NETWORK_EDGES[1], 1, 1, 0.5),
        (*NETWORK_EDGES[1], 1, 0, 0.5),
    ),
    hints=(
        "You need two versions of `W` that differ from it in one entry. `W.copy()` makes a table "
        "that you are free to change; a plain `=` only gives the same table a second name.",
        "Run `forward` with each version. It returns two things, and the loss needs the second.",
        "Subtract the lower version's mean squared error from the upper one's. The two are $2h$ "
        "apart, and that needs brackets when you divide.",
    ),
    mistakes=(
        Mistake(
            "missing-factor-2",
            "The rise is divided by h. The two points are 2h apart.",
            {"(2 * h)": "h"},
            common=True,
        ),
        Mistake(
            "missing-brackets",
            "Part of the fraction has lost its brackets. The whole rise is divided by the whole "
            "of 2h.",
            {"(2 * h)": "2 * h"},
            {_RISE: f"2 * h * {_RISE}"},
            common=True,
        ),
        Mistake(
            "not-divided-by-h",
            "The rise is never divided by the distance, 2h.",
            {" / (2 * h)": ""},
            {"(2 * h)": "2"},
        ),
        Mistake(
            "one-sided-difference",
            "One of the two losses is taken at the original weight. Go h up and h down from it: "
            "taking h off a weight that was just raised only brings it back.",
            {"W - nudge": "W"},
            {"W - nudge": "W", "(2 * h)": "h"},
            {"W + nudge": "W", "(2 * h)": "h"},
        ),
        Mistake(
            "no-copy",
            "Both losses come out the same, so the slope is 0. Check that the two versions of `W` "
            "are separate copies, and that `forward` is given them.",
            "return 0.0",
        ),
        Mistake(
            "sign-flipped",
            "The subtraction is the wrong way round. The loss at the raised weight comes first.",
            {"return rise": "return -rise"},
        ),
        Mistake(
            "many-weights-nudged",
            "More than one weight is nudged. Only the entry in row j and column k should move.",
            {"nudge[j, k]": "nudge[:]"},
            {"nudge[j, k]": "nudge[j]"},
            {"nudge[j, k]": "nudge[:, k]"},
        ),
        Mistake(
            "indices-swapped",
            "It nudges row k and column j. The feature, j, picks the row.",
            {"nudge[j, k]": "nudge[k, j]"},
        ),
        Mistake(
            "weight-replaced",
            "The weight is set to h or −h. It should move by that much from where it is.",
            {"    _, above": "    W = W.copy()\n    W[j, k] = 0\n    _, above"},
        ),
        Mistake(
            "hard-coded-h",
            "This is the slope for a tiny nudge, whatever `h` is. Use the `h` that is passed in, "
            "and the forward pass only: a check mustn't rely on the code that it checks.",
            {"    nudge = ": "    h = 1e-5\n    nudge = "},
        ),
        Mistake(
            "sum-not-mean",
            "The squared errors are added up. The loss is their mean.",
            {"np.mean": "np.sum"},
        ),
        Mistake(
            "error-not-squared",
            "The errors are averaged without each being squared first.",
            {" ** 2": ""},
            {"np.mean((": "(np.mean("},
        ),
        Mistake(
            "root-taken",
            "This is the slope of the RMSE. The loss has no square root.",
            {"** 2)": "** 2) ** 0.5"},
        ),
        Mistake(
            "predictions-not-loss",
            "It subtracts the predictions. The slope wanted is that of the loss.",
            {_RISE: "above - below"},
            {_RISE: "np.mean(above - below)"},
        ),
    ),
)
