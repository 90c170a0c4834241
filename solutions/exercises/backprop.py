"""Lesson 08: forward, then backward through both layers."""

from collections.abc import Iterator

import numpy as np

from fitline.checking.values import Args
from solutions.declare import Exercise, Mistake
from solutions.edges import NETWORK_EDGES
from solutions.exercises.forward import forward
from solutions.exercises.hidden_gradients import hidden_gradients
from solutions.exercises.output_gradients import output_gradients
from solutions.feature_inputs import network_problems, small_network


def backprop(
    X: np.ndarray, y: np.ndarray, W: np.ndarray, c: np.ndarray, v: np.ndarray, b: float
) -> tuple[np.ndarray, np.ndarray, np.ndarray, float]:
    """(dW, dc, dv, db): the gradient of the network's mean squared error on these houses."""
    H, y_hat = forward(X, W, c, v, b)
    dv, db, dH = output_gradients(H, y_hat, y, v)
    dW, dc = hidden_gradients(X, H, dH)
    return dW, dc, dv, db


def inputs(rng: np.random.Generator) -> Iterator[Args]:
    for X, y, network in network_problems(rng):
        yield X, y, *network


DECLARATION = Exercise(
    backprop,
    returns=("dW", "dc", "dv", "db"),
    example=(np.array([[1.0], [-1.0], [3.0]]), np.array([3.0, 1.0, 2.0]), *small_network()),
    inputs=inputs,
    edges=NETWORK_EDGES,
    hints=(
        "No new maths: three calls to functions that you have written. Which has to come first?",
        "The forward pass gives what the output layer's gradients need. Those include `dH`, which "
        "the hidden layer needs. Return the four gradients in the order of the parameters.",
    ),
    mistakes=(
        Mistake(
            "prediction-and-price-swapped",
            "The predictions and the prices have changed places, which flips every sign.",
            {"y_hat, y, v": "y, y_hat, v"},
        ),
        Mistake(
            "value-and-gradient-swapped",
            "`hidden_gradients` gets `H` and `dH` the wrong way round.",
            {"X, H, dH": "X, dH, H"},
        ),
        Mistake(
            "value-for-gradient",
            "`hidden_gradients` gets the same table twice. It needs `H`, and then `dH`.",
            {"X, H, dH": "X, H, H"},
            {"X, H, dH": "X, dH, dH"},
        ),
        Mistake(
            "scores-for-outputs",
            "The slope of tanh is worked out from the scores. 1 − H² needs what comes out of tanh.",
            {"X, H, dH": "X, X @ W + c, dH"},
        ),
        Mistake(
            "wrong-weights-passed-back",
            "The gradient goes back to the units through the wrong array. They reach the "
            "prediction through `v`.",
            {"y_hat, y, v": "y_hat, y, c"},
        ),
        Mistake(
            "results-in-backward-order",
            "The output layer's gradients come first. Return them in the order of the parameters: "
            "(dW, dc, dv, db).",
            {"return dW, dc, dv, db": "return dv, db, dW, dc"},
        ),
        Mistake(
            "returns-parameters",
            "It returns the parameters. Return their gradients.",
            {"return dW, dc, dv, db": "return W, c, v, b"},
        ),
    ),
    points=1,
)
