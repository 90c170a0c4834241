"""Lesson 02: the loss of every line on a grid."""

from collections.abc import Iterator

import numpy as np

from fitline.checking.values import Args
from solutions.declare import Exercise, Mistake
from solutions.edges import COUNTY, NEGATIVE, ONE_HOUSE, TINY, WHOLE
from solutions.exercises.mse import mse
from solutions.exercises.predict import predict
from solutions.inputs import datasets, spread


def loss_grid(x: np.ndarray, y: np.ndarray, ws: np.ndarray, bs: np.ndarray) -> np.ndarray:
    """A table of shape (len(ws), len(bs)), holding at [i, j] the MSE of the line ws[i], bs[j]."""
    losses = np.zeros((len(ws), len(bs)))
    for i in range(len(ws)):
        for j in range(len(bs)):
            y_hat = predict(x, ws[i], bs[j])
            losses[i, j] = mse(y_hat, y)
    return losses


# A square grid hides a mix-up of rows and columns, and only on one does that mix-up run at all.
_SHAPES = ((3, 3), (3, 2), (2, 2), (2, 4), (3, 1))


def inputs(rng: np.random.Generator) -> Iterator[Args]:
    for (x, y), (rows, columns) in zip(datasets(rng), _SHAPES, strict=True):
        yield x, y, spread(rng, rows, -2, 4), spread(rng, columns, -4, 3)


DECLARATION = Exercise(
    loss_grid,
    returns=("losses",),
    example=(
        np.array([1.0, 2.0]),
        np.array([3.0, 5.0]),
        np.array([1.0, 2.0]),
        np.array([0.0, 1.0, 4.0]),
    ),
    inputs=inputs,
    edges=(
        (*WHOLE, np.array([1, 2]), np.array([0, 4])),
        (*ONE_HOUSE, np.array([0.001]), np.array([6.2, 0.001])),
        (*COUNTY, np.array([-280.5, 280.5]), np.array([-43580.0])),
        (*NEGATIVE, np.array([280.5]), np.array([43580.0])),
        (*TINY, np.array([0.004]), np.array([1e-5])),
    ),
    points=3,
    hints=(
        "Start with one entry. Given a single weight and a single bias, which two functions take "
        "you from the sizes to the loss?",
        "Follow the times table: make a table of zeros, then loop over the rows and, inside that, "
        "over the columns. Rows go with `ws` and columns with `bs`.",
        "Inside both loops, call `predict` with the sizes, `ws[i]` and `bs[j]`. Give its result "
        "to `mse` together with the prices, and store the answer in row `i`, column `j`. Return "
        "the table after both loops have finished.",
    ),
    mistakes=(
        Mistake(
            "rows-and-columns-swapped",
            "Rows and columns have changed places. There is one row for each weight, and one "
            "column for each bias.",
            {"return losses": "return losses.T"},
            {"[i, j]": "[j, i]"},
            {"(len(ws), len(bs))": "(len(bs), len(ws))", "return losses": "return losses.T"},
            {"ws[i], bs[j]": "ws[j], bs[i]"},
            common=True,
        ),
        Mistake(
            "flat-not-table",
            "The losses come back in one long row. They need a row for each weight.",
            {"return losses": "return losses.ravel()"},
            {"return losses": "return losses.T.ravel()"},
        ),
        Mistake(
            "position-for-value",
            "A position (0, 1, 2, …) is used as a weight or a bias. Look up the value that `ws` "
            "or `bs` holds at that position.",
            {"ws[i], bs[j]": "i, j"},
            {"ws[i]": "i"},
            {"bs[j]": "j"},
        ),
        Mistake(
            "same-index-twice",
            "One loop variable picks both the weight and the bias. Each needs its own.",
            {"bs[j]": "bs[i]"},
            {"ws[i]": "ws[j]"},
        ),
        Mistake(
            "pairs-not-grid",
            "The first weight meets only the first bias, the second only the second, and so on. "
            "To try every pair, put one loop inside the other.",
            "return [mse(predict(x, w, b), y) for w, b in zip(ws, bs)]",
            {"= mse(y_hat, y)": "= mse(y_hat, y) * (i == j)"},
        ),
        Mistake(
            "return-inside-loop",
            "It stops before the table is full. A `return` inside a loop ends it at once, so "
            "line it up with the outer `for`.",
            {"    return losses": "        return losses"},
            {"    return losses": "            return losses"},
            {"    return losses": "        return losses[:1]"},
        ),
        Mistake(
            "stored-outside-loop",
            "Only the last column is filled in. The line that stores a loss belongs inside both "
            "loops, so check its indentation.",
            {"            losses[i, j]": "        losses[i, j]"},
        ),
        Mistake(
            "whole-row-stored",
            "Each loss overwrites a whole row. Give both a row and a column when you store it.",
            {"losses[i, j]": "losses[i]"},
        ),
        Mistake(
            "rows-shared",
            "Every row is a copy of the last. Multiplying a list of lists, or reusing one list, "
            "repeats the same row; `np.zeros` makes separate ones.",
            {"losses[i, j]": "losses[:, j]"},
        ),
        Mistake(
            "table-reset-in-loop",
            "Only the end of the table is filled in. Make the table once, before both loops.",
            {"        for j": "        losses[:] = 0\n        for j"},
            {"            y_hat =": "            losses[:] = 0\n            y_hat ="},
        ),
        Mistake(
            "last-loss-only",
            "Only the last line's loss comes back. Store each one in the table, and return that.",
            "return mse(predict(x, ws[-1], bs[-1]), y)",
        ),
        Mistake(
            "smallest-loss-only",
            "Only the smallest loss comes back. Return the whole table.",
            {"return losses": "return losses.min()"},
        ),
        Mistake(
            "square-grid-assumed",
            "One length is used for both rows and columns. `ws` and `bs` can differ in length.",
            {"len(bs)": "len(ws)"},
            {"len(ws)": "len(bs)"},
            {"range(len(bs))": "range(len(ws))"},
        ),
        Mistake(
            "grid-skips-edge",
            "A row or a column at the edge is never filled in. `range(n)` runs from 0 to n − 1, "
            "which is every position.",
            {"range(len": "range(1, len"},
            {"s)):": "s) - 1):"},
        ),
        Mistake(
            "compared-with-sizes",
            "The predictions are compared with the sizes. Compare them with the prices.",
            {"mse(y_hat, y)": "mse(y_hat, x)"},
        ),
        Mistake(
            "integer-truncation",
            "The losses are cut to whole numbers. A table made from whole numbers, such as one "
            "filled with `0` and not `0.0`, can hold nothing else.",
            {"len(bs)))": "len(bs)), int)"},
            {"len(bs)))": "len(bs)), ws.dtype)"},
        ),
        Mistake(
            "shape-needs-brackets",
            "`np.zeros` takes the shape as one argument, so the two lengths need their own pair "
            "of brackets.",
            {"((len(ws), len(bs)))": "(len(ws), len(bs))"},
            raises="Cannot interpret '\\d+' as a data type",
        ),
    ),
)
