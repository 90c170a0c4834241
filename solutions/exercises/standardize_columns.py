"""Lesson 07: standardising every feature, by the training houses' statistics."""

from collections.abc import Iterator

import numpy as np

from fitline.checking.values import Args
from solutions.declare import STANDARDISERS, Exercise, Mistake
from solutions.edges import COUNTY_TABLE
from solutions.feature_inputs import SHAPES, features


def standardize_columns(X_train: np.ndarray, X_test: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """(Z_train, Z_test): in both tables, each entry becomes (value − mean) / std.

    Each column has its own mean and std (dividing by n), and both come from X_train alone.
    The tables have the same columns, and no column of X_train is constant.
    """
    mean = X_train.mean(axis=0)
    std = X_train.std(axis=0)
    Z_train = (X_train - mean) / std
    Z_test = (X_test - mean) / std
    return Z_train, Z_test


def inputs(rng: np.random.Generator) -> Iterator[Args]:
    for (n, d), tested in zip(SHAPES, (3, 2, 3, 2, 1, 6), strict=True):
        yield features(rng, n, d), features(rng, tested, d)


_BOTH = "np.vstack([X_train, X_test])"
_BY_ROW = "(X_{0} - X_{0}.mean(axis=1)[:, None]) / X_{0}.std(axis=1)[:, None]"

DECLARATION = Exercise(
    standardize_columns,
    returns=("Z_train", "Z_test"),
    example=(np.array([[1.0, 10.0], [5.0, 30.0]]), np.array([[7.0, 15.0]])),
    inputs=inputs,
    edges=(
        (np.array([[0.0, 1.0]] * 5 + [[1.0, 0.0]]), np.array([[1.0, 1.0]])),  # yes-or-no features
        (COUNTY_TABLE[0], np.array([[-9e5, 0.001], [9e5, 0.0]])),  # test houses far outside
        (np.array([[47.3, 0.0], [47.501, -1.0], [47.7, 0.0]]), np.array([[47.5, 1.0]])),
    ),
    ready_made=STANDARDISERS,
    hints=(
        "You need d means and d standard deviations. Which of the two tables do they come from?",
        "`.mean` and `.std` both take `axis=0`, which works down each column.",
        "A table minus a row of d values subtracts that row from every house, and division works "
        "the same way. Treat both tables alike, with the same two rows.",
    ),
    mistakes=(
        Mistake(
            "test-own-statistics",
            "`X_test` is scaled by its own mean or std. The weights were learnt on the training "
            "houses' scale, so a held-out house must be put on that same scale.",
            {"(X_test - mean) / std": "(X_test - X_test.mean(axis=0)) / X_test.std(axis=0)"},
            {"X_test - mean": "X_test - X_test.mean(axis=0)"},
            {"(X_test - mean) / std": "(X_test - mean) / X_test.std(axis=0)"},
            common=True,
        ),
        Mistake(
            "pooled-statistics",
            "The mean and std are taken over both tables together, so the held-out houses leak "
            "into training. Use `X_train` alone.",
            {"= X_train.": f"= {_BOTH}."},
        ),
        Mistake(
            "statistics-from-test",
            "The mean and std come from `X_test`. They should come from `X_train`.",
            {"= X_train.": "= X_test."},
        ),
        Mistake(
            "missing-axis",
            "One mean or std is taken over the whole table, mixing bedrooms with square feet. "
            "Each column needs its own: look at `axis`.",
            {"axis=0": ""},
            {"std(axis=0)": "std()"},
            {"mean(axis=0)": "mean()"},
            common=True,
        ),
        Mistake(
            "wrong-axis",
            "The statistics are taken along each row, over one house's features. Take them down "
            "each column, over the houses.",
            {"axis=0": "axis=1"},
            {"axis=0": "axis=1, keepdims=True"},
            f"return {_BY_ROW.format('train')}, {_BY_ROW.format('test')}",
        ),
        Mistake(
            "n-minus-one",
            "The std divides by n − 1, as a sample's does. This course divides by n.",
            {"std(axis=0)": "std(axis=0, ddof=1)"},
            common=True,
        ),
        Mistake(
            "variance-not-std",
            "It divides by the variance. The std is the square root of that.",
            {".std(": ".var("},
        ),
        Mistake(
            "sum-not-mean",
            "The std adds up the squared distances without dividing by n.",
            {"std(axis=0)": "std(axis=0) * len(X_train) ** 0.5"},
        ),
        Mistake(
            "missing-brackets",
            "Only the mean is divided by the std, because division comes before subtraction. "
            "Look at the brackets.",
            {"(X_train - mean)": "X_train - mean", "(X_test - mean)": "X_test - mean"},
            {"(X_test - mean)": "X_test - mean"},
        ),
        Mistake(
            "not-centred",
            "The mean is never subtracted.",
            {" - mean": ""},
            {"X_test - mean": "X_test"},
        ),
        Mistake(
            "not-scaled",
            "The values are centred but never divided by the std.",
            {" / std": ""},
            {"(X_test - mean) / std": "X_test - mean"},
        ),
        Mistake("multiplied-by-std", "It multiplies by the std. Divide by it.", {"/ std": "* std"}),
        Mistake(
            "sign-flipped",
            "Each value is subtracted from the mean. Subtract the mean from the value.",
            {"X_train - mean": "mean - X_train", "X_test - mean": "mean - X_test"},
        ),
        Mistake(
            "min-max-scaling",
            "It divides by each column's range, largest minus smallest. Use the std, and centre "
            "on the mean.",
            {"X_train.mean(": "X_train.min(", "X_train.std(": "np.ptp(X_train, "},
            {"X_train.std(": "np.ptp(X_train, "},
        ),
        Mistake(
            "test-not-standardised",
            "`X_test` comes back unchanged. If you do scale it, check that the mean and std are "
            "those of the original training values: after standardising they are 0 and 1.",
            {"(X_test - mean) / std": "X_test"},
        ),
        Mistake(
            "train-returned-twice",
            "Both results are made from `X_train`. The second should hold the houses of `X_test`.",
            {"(X_test - mean)": "(X_train - mean)"},
        ),
        Mistake(
            "returns-statistics",
            "It returns the mean and the std, as `standardize` did. This one returns two tables.",
            {"return Z_train, Z_test": "return Z_train, mean, std"},
            {"return Z_train, Z_test": "return Z_train, Z_test, mean, std"},
        ),
    ),
)
