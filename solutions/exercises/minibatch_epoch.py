"""Lesson 07: one pass through the houses, a batch at a time."""

from collections.abc import Iterator

import numpy as np

from fitline.checking.values import Args
from solutions.declare import Exercise, Mistake
from solutions.edges import TABLE_EDGES, WHOLE_TABLE
from solutions.exercises.gradients_multi import gradients_multi
from solutions.feature_inputs import linear_problems, shuffled
from solutions.inputs import number


def minibatch_epoch(
    X: np.ndarray,
    y: np.ndarray,
    w: np.ndarray,
    b: float,
    lr: float,
    batch_size: int,
    order: np.ndarray,
) -> tuple[np.ndarray, float]:
    """(w, b) after one epoch that starts from the given w and b.

    `order` holds the n row numbers, already shuffled. Take them batch_size at a time; the last
    batch may be shorter. For each batch, move w and b by −lr times the gradient of that batch's
    mean loss. Leave the caller's w as it was.
    """
    for start in range(0, len(order), batch_size):
        rows = order[start : start + batch_size]
        dw, db = gradients_multi(X[rows], y[rows], w, b)
        w = w - lr * dw
        b = b - lr * db
    return w, b


# (n, d, batch size): a short last batch, an exact fit, single houses, and one batch for all.
_PLANS = ((5, 2, 2), (6, 3, 3), (3, 2, 1), (7, 1, 3), (4, 3, 4), (3, 2, 8), (11, 4, 4))


def inputs(rng: np.random.Generator) -> Iterator[Args]:
    problems = linear_problems(rng, [(n, d) for n, d, _ in _PLANS])
    for problem, (n, _, batch_size) in zip(problems, _PLANS, strict=True):
        yield *problem, number(rng, 0.02, 0.09, 3), batch_size, shuffled(rng, n)


_LOOP = "for start in range(0, len(order), batch_size):"
_ROWS = "order[start : start + batch_size]"
_UPDATE = "        w = w - lr * dw\n        b = b - lr * db"

DECLARATION = Exercise(
    minibatch_epoch,
    returns=("w", "b"),
    example=(
        np.array([[1.0], [2.0], [3.0]]),
        np.array([2.0, 5.0, 4.0]),
        np.array([1.0]),
        0.0,
        0.1,
        2,
        np.array([2, 0, 1]),
    ),
    inputs=inputs,
    edges=(
        (*WHOLE_TABLE, np.zeros(2), 0, 0.05, 2, np.array([2, 0, 1])),
        (*TABLE_EDGES[1], 0.25, 1000, np.array([0])),
        (*TABLE_EDGES[2], 1e-8, 3, np.array([2, 0, 3, 1])),
        (*TABLE_EDGES[3], 1e-8, 4, np.array([2, 0, 3, 1])),
    ),
    hints=(
        "With 5 houses and batches of 2, the batches begin at positions 0, 2 and 4 of `order`. "
        "`range` takes a third argument: the size of its stride.",
        "Slice `order` to get one batch's row numbers. A slice that runs past the end just stops "
        "there, so the short batch needs no special care.",
        "In the loop: pick those rows out of both `X` and `y`, call `gradients_multi` on them, and "
        "update `w` and `b`. Avoid `-=` on `w`, which would change the caller's array.",
    ),
    mistakes=(
        Mistake(
            "order-ignored",
            "The houses are taken in the order of the table. Take their row numbers from `order`.",
            {_ROWS: "slice(start, start + batch_size)"},
            common=True,
        ),
        Mistake(
            "last-batch-dropped",
            "The last batch is left out, at least when it is short. Every house gets its turn.",
            {"0, len(order),": "0, len(order) // batch_size * batch_size,"},
            {"0, len(order),": "0, len(order) - batch_size,"},
            {"0, len(order),": "0, len(order) - 1,"},
            common=True,
        ),
        Mistake(
            "empty-last-batch",
            "When `batch_size` divides n exactly, the loop goes round once more with no houses.",
            {"0, len(order),": "0, len(order) + 1,"},
        ),
        Mistake(
            "first-batch-skipped",
            "The loop starts too far into `order`. Positions begin at 0.",
            {"range(0,": "range(1,"},
            {"range(0,": "range(batch_size,"},
        ),
        Mistake(
            "rows-and-prices-mismatched",
            "Only one of `X` and `y` is shuffled, so houses get other houses' prices.",
            {"y[rows]": "y[start : start + batch_size]"},
            {"X[rows]": "X[start : start + batch_size]"},
        ),
        Mistake(
            "prices-not-picked",
            "The batch's rows are picked out of `X`, but `y` is passed whole. Pick from both.",
            {"y[rows]": "y"},
        ),
        Mistake(
            "shuffled-twice",
            "`order` is applied twice: to the table, and again when picking a batch from it.",
            {"X[rows], y[rows]": "X[order][rows], y[order][rows]"},
        ),
        Mistake(
            "whole-data-each-step",
            "Every step uses the gradient of all the houses. Use only the batch's rows.",
            {"X[rows], y[rows]": "X, y"},
        ),
        Mistake(
            "overlapping-batches",
            "Each batch starts one house after the last one did, so they overlap. The start "
            "should move on by a whole batch.",
            {"len(order), batch_size)": "len(order))"},
            {_LOOP: "for start in range(-(-len(order) // batch_size)):"},
            {_LOOP: "for start in range(len(order) // batch_size):"},
        ),
        Mistake(
            "batch-off-by-one",
            "Each batch has one house too few or too many. A slice stops just before its end.",
            {"start + batch_size]": "start + batch_size - 1]"},
            {"start + batch_size]": "start + batch_size + 1]"},
        ),
        Mistake(
            "slice-end-fixed",
            "Every batch after the first is empty. A slice runs from a start to an end position, "
            "so the end has to move along with the start.",
            {"start + batch_size]": "batch_size]"},
        ),
        Mistake(
            "same-batch-every-step",
            "Every step uses the first batch. The slice has to move along `order`.",
            {_ROWS: "order[:batch_size]"},
        ),
        Mistake(
            "one-house-per-batch",
            "Each step uses a single house, whatever `batch_size` is.",
            {"start + batch_size]": "start + 1]"},
            {"    for start": "    batch_size = 1\n    for start"},
        ),
        Mistake(
            "batches-evened-out",
            "`order` is split into nearly equal parts. `batch_size` is the number of houses in "
            "each batch, and only the last may have fewer.",
            *(
                {_LOOP: f"for rows in np.array_split(order, {count}):", _ROWS: "rows"}
                for count in (
                    "batch_size",
                    "-(-len(order) // batch_size)",
                    "len(order) // batch_size",
                )
            ),
        ),
        Mistake(
            "short-batch-underweighted",
            "A short batch's sum is divided by `batch_size`. Divide by the houses that it has.",
            {"lr *": "lr * len(rows) / batch_size *"},
        ),
        Mistake(
            "divided-by-all-houses",
            "A batch's sum is divided by the number of all the houses. Take the batch's own mean.",
            {"lr *": "lr * len(rows) / len(y) *"},
        ),
        Mistake(
            "divided-by-batch-twice",
            "The step is divided by the size of the batch, and the gradient is already a mean.",
            {"lr *": "lr / batch_size *"},
        ),
        Mistake(
            "update-outside-loop",
            "There is one update, from the last batch alone. Each batch should move w and b from "
            "where the one before left them: look at the indentation and the names.",
            {_UPDATE: "    w = w - lr * dw\n    b = b - lr * db"},
        ),
        Mistake(
            "stale-gradient",
            "Every batch's gradient is taken at the starting w and b. Update after each batch, "
            "and take the next gradient at the new values.",
            {"    for start": "    w0, b0 = w, b\n    for start", "], w, b)": "], w0, b0)"},
        ),
        Mistake(
            "return-inside-loop",
            "Only the first batch is used. A `return` inside a loop ends it at once.",
            {"    return": "        return"},
        ),
        Mistake(
            "restarts-from-zero",
            "It starts from zeros. An epoch carries on from the `w` and `b` that it is given.",
            {"    for start": "    w, b = np.zeros(len(w)), 0.0\n    for start"},
        ),
        Mistake(
            "gradient-ascent",
            "The step goes uphill. The gradient points up, so subtract it.",
            {"- lr": "+ lr"},
        ),
        Mistake(
            "bias-not-updated",
            "`b` never moves. It takes a step after each batch, as `w` does.",
            {"b - lr * db": "b"},
        ),
        Mistake(
            "learning-rate-missing",
            "A gradient is subtracted whole, without being multiplied by `lr`.",
            {"lr * ": ""},
            {"lr * db": "db"},
        ),
        Mistake(
            "sequential-update",
            "`db` is worked out after `w` has moved. Both gradients come from the same w and b.",
            {"lr * db": "lr * gradients_multi(X[rows], y[rows], w, b)[1]"},
        ),
    ),
    points=3,
)
