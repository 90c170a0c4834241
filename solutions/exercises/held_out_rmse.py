"""Lesson 06: judging a fit on houses that it has not seen."""

from collections.abc import Iterator

import numpy as np

from fitline.checking.values import Args
from solutions.declare import Exercise, Mistake
from solutions.edges import TINY
from solutions.exercises.mse import mse
from solutions.exercises.normal_equation import normal_equation
from solutions.exercises.predict import predict
from solutions.inputs import datasets, spread


def held_out_rmse(
    x_train: np.ndarray, y_train: np.ndarray, x_test: np.ndarray, y_test: np.ndarray
) -> float:
    """Fit the best line to the training houses alone, and return its RMSE on the test houses.

    The RMSE is the square root of the mean squared error.
    """
    w, b = normal_equation(x_train, y_train)
    y_hat = predict(x_test, w, b)
    loss = mse(y_hat, y_test)
    return np.sqrt(loss)


def inputs(rng: np.random.Generator) -> Iterator[Args]:
    # Sets of equal size let a mixed-up pair run, so that its numbers can be recognised.
    for (x, y), n in zip(datasets(rng), (3, 4, 4, 3, 30), strict=True):
        yield x, y, spread(rng, n), spread(rng, n, 1, 12)


# Sizes stay in thousands, as in the lesson, so that a line fitted by descent is right too.
_WIDE = np.array([-3.0, 0.001, 3.7])
_FIT = "normal_equation(x_train, y_train)"

DECLARATION = Exercise(
    held_out_rmse,
    returns=("rmse",),
    example=(
        np.array([1.0, 2.0, 3.0]),
        np.array([2.0, 7.0, 6.0]),
        np.array([2.0, 4.0]),
        np.array([4.0, 16.0]),
    ),
    inputs=inputs,
    edges=(
        (np.array([1.0, 3.0]), np.array([3.0, 7.0]), np.array([2.0]), np.array([5.0])),  # no miss
        (_WIDE, np.array([-180e3, 222e3, 538e3]), _WIDE, np.array([4668e3, -222e3, 180e3])),
        (_WIDE, TINY[1], *TINY),
    ),
    hints=(
        "Fit, predict, score. For each of the three, decide which houses it may look at.",
        "`normal_equation`, `predict` and `mse` do one stage each. Only the first sees the "
        "training houses, and one more operation turns an MSE into an RMSE.",
    ),
    mistakes=(
        Mistake(
            "root-missing",
            "It returns the mean squared error. The RMSE is its square root.",
            {"np.sqrt(loss)": "loss"},
            common=True,
        ),
        Mistake(
            "half-for-root",
            "The MSE is halved where its root is needed. `** 1/2` raises to the power 1 and then "
            "divides by 2.",
            {"np.sqrt(loss)": "loss / 2"},
        ),
        Mistake(
            "fitted-on-test",
            "The line is fitted to the test houses, so it has seen the answers. Fit it to the "
            "training houses.",
            {_FIT: "normal_equation(x_test, y_test)"},
        ),
        Mistake(
            "fitted-on-everything",
            "The line is fitted to both sets together, so the test houses aren't new to it.",
            {_FIT: "normal_equation(np.r_[x_train, x_test], np.r_[y_train, y_test])"},
        ),
        Mistake(
            "scored-on-training",
            "The line is scored on the houses that it was fitted to. Score it on the test houses.",
            {"_test": "_train"},
        ),
        Mistake(
            "scored-on-everything",
            "The score takes in the training houses as well. Use the test houses alone.",
            {"x_test": "np.r_[x_train, x_test]", "y_test": "np.r_[y_train, y_test]"},
        ),
        Mistake(
            "sets-exchanged",
            "It fits to the test houses and scores on the training houses: the wrong way round.",
            {"_test": "_train", _FIT: "normal_equation(x_test, y_test)"},
        ),
        Mistake(
            "sets-mixed",
            "Sizes from one set are paired with prices from the other. A house's size and price "
            "stay together.",
            {"x_test": "x_train"},
            {"y_test": "y_train"},
        ),
        Mistake(
            "compared-with-sizes",
            "The score compares a price with a size. It needs the predicted and the true prices.",
            {"mse(y_hat, y_test)": "mse(y_hat, x_test)"},
            {"mse(y_hat, y_test)": "mse(x_test, y_test)"},
        ),
        Mistake(
            "weight-and-bias-swapped",
            "The weight and the bias have changed places. The fit returns them as (w, b).",
            {"w, b = ": "b, w = "},
        ),
        Mistake(
            "root-before-mean",
            "It gives the mean size of the errors. For the RMSE, take the mean of the squares "
            "first and the root last.",
            {"np.sqrt(loss)": "np.mean(abs(y_hat - y_test))"},
        ),
        Mistake(
            "n-outside-root",
            "The division by n comes after the square root. It belongs inside.",
            {"np.sqrt(loss)": "np.sqrt(loss / len(y_hat))"},
        ),
        Mistake(
            "divided-by-training-size",
            "The squared errors are divided by the number of training houses. Average over the "
            "houses that are scored.",
            {"np.sqrt(loss)": "np.sqrt(loss * len(y_hat) / len(x_train))"},
        ),
        Mistake(
            "variance-of-residuals",
            "It gives the standard deviation of the errors, which forgives a line that is too "
            "high or too low everywhere. Square the errors as they are.",
            {"np.sqrt(loss)": "np.std(y_hat - y_test)"},
        ),
    ),
)
