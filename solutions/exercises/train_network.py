"""Lesson 08: the training loop, for four parameters and batches that are given."""

from collections.abc import Iterator

import numpy as np

from fitline.checking.values import Args
from solutions.declare import Exercise, Mistake
from solutions.edges import NETWORK_EDGES
from solutions.exercises.backprop import backprop
from solutions.feature_inputs import network_problems, shuffled, small_network
from solutions.inputs import number


def train_network(
    X: np.ndarray,
    y: np.ndarray,
    W: np.ndarray,
    c: np.ndarray,
    v: np.ndarray,
    b: float,
    lr: float,
    batches: list[np.ndarray],
) -> tuple[np.ndarray, np.ndarray, np.ndarray, float]:
    """(W, c, v, b) after one step for each batch in turn, starting from the given values.

    A batch is an array of row numbers. Its step moves all four parameters at once, by −lr times
    the gradient of those houses' mean loss. Leave the caller's arrays as they were.
    """
    for rows in batches:
        dW, dc, dv, db = backprop(X[rows], y[rows], W, c, v, b)
        W = W - lr * dW
        c = c - lr * dc
        v = v - lr * dv
        b = b - lr * db
    return W, c, v, b


def inputs(rng: np.random.Generator) -> Iterator[Args]:
    counts = (2, 1, 2, 3, 2, 3)
    for (X, y, network), count in zip(network_problems(rng), counts, strict=True):
        n = len(y)
        batches = [shuffled(rng, n)[: max(1, n - 1 - i)] for i in range(count)]
        yield X, y, *network, number(rng, 0.02, 0.06, 3), batches


_START = "    for rows"
_GRADIENT = "backprop(X[rows], y[rows], W, c, v, b)"

DECLARATION = Exercise(
    train_network,
    returns=("W", "c", "v", "b"),
    example=(
        np.array([[1.0], [-1.0], [3.0]]),
        np.array([3.0, 1.0, 2.0]),
        *small_network(),
        0.1,
        [np.array([1]), np.array([2, 0])],
    ),
    inputs=inputs,
    edges=(
        (*NETWORK_EDGES[0], 0.1, []),  # no steps at all
        (*NETWORK_EDGES[0], 0.01, [np.array([0])] * 6),  # the same batch again and again
        (*NETWORK_EDGES[1], 0.01, [np.array([2, 0, 1])]),
    ),
    hints=(
        "It is `minibatch_epoch` with the slicing done for you: loop over `batches` directly.",
        "For each batch, pick its rows out of `X` and `y` and call `backprop` once.",
        "Then four updates of the same form, all inside the loop. Avoid `-=`, which would change "
        "the caller's arrays, and with them the start that you want to use again.",
    ),
    mistakes=(
        Mistake(
            "gradient-ascent",
            "A step goes uphill. The gradient points up, so subtract it.",
            {"- lr": "+ lr"},
        ),
        Mistake(
            "parameter-not-updated",
            "At least one of the four parameters never moves. Each has its own update.",
            {"W - lr * dW": "W"},
            {"c - lr * dc": "c"},
            {"v - lr * dv": "v"},
            {"b - lr * db": "b"},
            {"c - lr * dc": "c", "b - lr * db": "b"},
            {"W - lr * dW": "W", "c - lr * dc": "c"},
        ),
        Mistake(
            "gradients-mixed-up",
            "A parameter is moved by another one's gradient. `backprop` returns (dW, dc, dv, db).",
            {"dW, dc, dv, db =": "dW, dv, dc, db ="},
            {"lr * dc": "lr * db"},
            {"lr * dv": "lr * dc"},
            {"lr * dc": "lr * dv"},
        ),
        Mistake(
            "learning-rate-missing",
            "A gradient is subtracted whole, without being multiplied by `lr`.",
            {"lr * ": ""},
            {"lr * db": "db"},
            {"lr * dc": "dc", "lr * db": "db"},
        ),
        Mistake(
            "whole-data-each-step",
            "Every step uses all the houses. Use only the batch's rows of `X` and `y`.",
            {"X[rows], y[rows]": "X, y"},
        ),
        Mistake(
            "same-batch-every-step",
            "Every step uses the first batch.",
            {"[rows]": "[batches[0]]"},
        ),
        Mistake(
            "one-step-per-house",
            "It takes a step for each house. A batch makes one step, from its houses' mean loss.",
            {"in batches": "in np.concatenate(batches)[:, None]"},
        ),
        Mistake(
            "batch-skipped",
            "The first or the last batch is left out.",
            {"in batches": "in batches[1:]"},
            {"in batches": "in batches[:-1]"},
        ),
        Mistake(
            "update-outside-loop",
            "There is one update, from the last batch alone. Each batch should carry on from the "
            "one before: look at the indentation and the names.",
            {"in batches": "in batches[-1:]"},
        ),
        Mistake(
            "return-inside-loop",
            "Only the first batch is used. A `return` inside a loop ends it at once.",
            {"    return": "        return"},
        ),
        Mistake(
            "stale-gradient",
            "Every gradient is taken at the starting parameters. Take each at the latest ones.",
            {_START: f"    first = W, c, v, b\n{_START}", "], W, c, v, b)": "], *first)"},
        ),
        Mistake(
            "sequential-update",
            "Some gradients are worked out after other parameters have moved. Get all four first.",
            {f"lr * d{name}": f"lr * {_GRADIENT}[{i}]" for i, name in enumerate("Wcvb")},
            """
            for rows in batches:
                H, y_hat = forward(X[rows], W, c, v, b)
                dv, db, _ = output_gradients(H, y_hat, y[rows], v)
                v, b = v - lr * dv, b - lr * db
                dW, dc = hidden_gradients(X[rows], H, output_gradients(H, y_hat, y[rows], v)[2])
                W, c = W - lr * dW, c - lr * dc
            return W, c, v, b
            """,
        ),
        Mistake(
            "divided-by-batch-twice",
            "The step is divided by the size of the batch, and the gradient is already a mean.",
            {"lr *": "lr / len(rows) *"},
        ),
        Mistake(
            "restarts-from-zero",
            "It starts from zeros, where no unit can learn. Start from the given parameters.",
            {_START: f"    W, c, v, b = 0 * W, 0 * c, 0 * v, 0.0\n{_START}"},
        ),
        Mistake(
            "returns-gradients",
            "It returns the last gradients. Return the parameters.",
            {"return W, c, v, b": "return dW, dc, dv, db"},
        ),
    ),
)
