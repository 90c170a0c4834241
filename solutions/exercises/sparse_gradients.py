"""Lesson 07: the same gradient, from only the entries of X that aren't zero."""

from collections.abc import Iterator

import numpy as np

from fitline.checking.values import Args
from solutions.declare import Exercise, Form, Mistake
from solutions.feature_inputs import signed
from solutions.inputs import parameter, spread


def sparse_gradients(
    columns: np.ndarray, values: np.ndarray, y: np.ndarray, w: np.ndarray, b: float
) -> tuple[np.ndarray, float]:
    """(dw, db), as gradients_multi would give for the full table X, without ever building X.

    columns and values have shape (n, k). Row i of X holds values[i] in the k different columns
    columns[i], and 0 everywhere else. dw has the shape of w, with 0 for a feature that no row has.
    """
    n = len(y)
    y_hat = (values * w[columns]).sum(axis=1) + b
    error = y_hat - y
    pulls = values * error[:, None]
    totals = np.bincount(columns.ravel(), pulls.ravel(), minlength=len(w))
    dw = 2 / n * totals
    db = 2 / n * error.sum()
    return dw, db


# (n, k, d). Where n = k, errors that are spread along the rows give numbers and not an exception.
_SHAPES = ((4, 2, 5), (2, 2, 4), (3, 3, 6), (5, 1, 4), (2, 3, 7), (16, 4, 12))


def inputs(rng: np.random.Generator) -> Iterator[Args]:
    for i, (n, k, d) in enumerate(_SHAPES):
        used = d - i % 2  # in every other case no row has the last feature
        columns = np.array([rng.permutation(used)[:k] for _ in range(n)])
        columns[-1] = columns[0, ::-1]  # so that rows always share a feature
        values, w = signed(rng, n, k, low=0.4, high=2.6), signed(rng, d, low=1.2, high=3.4)
        yield columns, values, spread(rng, n, -2, 7), w, parameter(rng)


def _factor(new: str) -> tuple[Form, ...]:
    """Another factor in place of 2/n: in both results, then in each alone."""
    return {"2 / n": new}, {"dw = 2 / n": f"dw = {new}"}, {"db = 2 / n": f"db = {new}"}


_GATHER = "np.bincount(columns.ravel(), pulls.ravel(), minlength=len(w))"

DECLARATION = Exercise(
    sparse_gradients,
    returns=("dw", "db"),
    example=(
        np.array([[0, 3], [3, 1]]),
        np.array([[2.0, 1.0], [4.0, 5.0]]),
        np.array([6.0, 16.0]),
        np.array([1.0, 2.0, 3.0, 2.0, 5.0]),
        1.0,
    ),
    inputs=inputs,
    edges=(
        (
            np.array([[0, 2], [2, 1]]),
            np.array([[2, 1], [4, 0]]),
            np.array([6.5, 1.25]),
            np.zeros(3),
            0,
        ),
        (np.array([[1]]), np.array([[0.01]]), np.array([2e-4]), np.array([0.5, 0.002]), 1e-4),
        (
            np.array([[0], [1]]),
            np.array([[2570.0], [-770.0]]),
            np.array([-538e3, 180e3]),
            np.array([280.5, -35.0]),
            43580.0,
        ),
        (
            np.array([[0], [1]]),
            np.array([[2570.0], [770.0]]),
            np.array([5380e3, 0.0]),
            np.array([280.5, 350.0]),
            -43580.0,
        ),
    ),
    hints=(
        "Predictions first. `w[columns]` has the shape of `values`, and holds the weight that goes "
        "with each value. Multiply, then add along each row.",
        "Each stored value pulls on its weight by the value times its row's error. To multiply "
        "row by row, turn the errors into a column with `[:, None]`.",
        "Flatten `columns` and the pulls, and let `np.bincount` total the pulls for each of the d "
        "weights. Then comes the usual $2/n$. `db` is as it always was.",
    ),
    mistakes=(
        Mistake(
            "repeats-overwritten",
            "When several rows share a feature, only the last one's pull is kept. `=` overwrites, "
            "and so does `+=` with an array of positions that repeat. They must add up.",
            {_GATHER: "np.zeros(len(w))\n    totals[columns] += pulls"},
            common=True,
        ),
        Mistake(
            "sum-not-mean",
            "The rows' gradients are added up. The loss is a mean, so take their mean.",
            *_factor("2"),
            common=True,
        ),
        Mistake(
            "missing-factor-2",
            "The 2 from the slope of the squared error is missing.",
            *_factor("1 / n"),
            common=True,
        ),
        Mistake(
            "sign-flipped",
            "The gradient points the wrong way. The error is prediction minus `y`.",
            {"y_hat - y": "y - y_hat"},
            common=True,
        ),
        Mistake(
            "divided-by-n-twice",
            "There is one division by n too many. A mean already has its own.",
            *_factor("2 / n / n"),
        ),
        Mistake(
            "divided-by-features",
            "The mean divides by a number of features. It is over the n rows.",
            {"len(y)": "len(w)"},
            {"len(y)": "values.shape[1]"},
        ),
        Mistake(
            "divided-by-all-entries",
            "The mean divides by n × k, every stored value. It is over the n rows.",
            {"len(y)": "values.size"},
        ),
        Mistake(
            "divided-by-feature-count",
            "Each weight's total is divided by the number of rows that have its feature. The other "
            "rows count too, with a pull of 0: divide by n.",
            {"2 / n * totals": "2 * totals / np.bincount(columns.flat, None, len(w)).clip(1)"},
        ),
        Mistake("bias-missing", "The bias `b` is never added to the predictions.", {" + b": ""}),
        Mistake(
            "bias-per-feature",
            "`b` is added once for every stored value. A row gets it once, after the sum.",
            {"w[columns])": "w[columns] + b)", "axis=1) + b": "axis=1)"},
        ),
        Mistake(
            "values-ignored",
            "The stored values are treated as if they were 1, in the predictions or in the pulls. "
            "Both multiply by them.",
            {"values * error": "np.ones(values.shape) * error"},
            {"values * w": "w"},
            {"values * ": "np.ones(values.shape) * "},
        ),
        Mistake(
            "columns-ignored",
            "The first k weights are used for every row. `columns` says which weights a row uses.",
            {"w[columns]": "w[: values.shape[1]]"},
        ),
        Mistake(
            "sum-without-axis",
            "All the rows' products are added into one prediction. Each row needs its own sum.",
            {"sum(axis=1)": "sum()"},
        ),
        Mistake(
            "wrong-axis",
            "The products are added down the columns. A prediction adds along its row.",
            {"axis=1": "axis=0"},
        ),
        Mistake(
            "mean-over-features",
            "A row's products are averaged. The model adds them up.",
            {"sum(axis=1)": "mean(axis=1)"},
        ),
        Mistake(
            "errors-along-rows",
            "The n errors are spread along each row of k values. Each row should be multiplied by "
            "its own one error, so the errors need to be a column.",
            {"error[:, None]": "error"},
        ),
        Mistake(
            "weight-for-feature",
            "The pulls are multiplied by the weights. The slope of ŷ with respect to a weight is "
            "just the stored value.",
            {"values * error": "w[columns] * error"},
            {"values * error": "values * w[columns] * error"},
        ),
        Mistake(
            "dw-too-short",
            "`dw` stops at the last feature that some row has. It needs an entry for every weight.",
            {", minlength=len(w)": ""},
        ),
        Mistake(
            "pulls-not-gathered",
            "`dw` is laid out like `values`. It needs one entry for each weight, with every pull "
            "added at the place that `columns` gives.",
            {"n * totals": "n * pulls"},
            {"n * totals": "n * pulls.sum(axis=0)"},
        ),
        Mistake(
            "errors-missing",
            "The stored values are added up as they are. Multiply each by its row's error.",
            {" * error[:, None]": ""},
        ),
        Mistake(
            "positions-not-whole",
            "Fractions are used as positions. `np.bincount` takes the positions first, from "
            "`columns`, and then the amounts.",
            {"columns.ravel(), pulls.ravel()": "pulls.ravel(), columns.ravel()"},
            raises=r"Cannot cast array data from dtype\('float64'\) to dtype\('int",
        ),
        Mistake(
            "pulls-counted",
            "`dw` counts how many rows have each feature. `np.bincount` needs the pulls as well, "
            "or it adds 1 for each.",
            {" pulls.ravel(),": ""},
        ),
        Mistake(
            "not-flattened",
            "`np.bincount` takes flat arrays only, and this one is still a table.",
            {".ravel()": ""},
            raises="object too deep for desired array",
        ),
        Mistake(
            "wrong-start-value",
            "The totals don't start at 0.",
            {"totals = ": "totals = 1 + "},
            {"totals = ": "totals = w + "},
        ),
        Mistake(
            "db-not-summed",
            "`db` still has a value for each row. There is one bias, so add them into one number.",
            {"error.sum()": "error"},
        ),
        Mistake(
            "db-from-pulls",
            "`db` is made from the pulls on the weights. The bias feels the errors alone.",
            {"error.sum()": "pulls.sum()"},
        ),
    ),
    points=3,
)
