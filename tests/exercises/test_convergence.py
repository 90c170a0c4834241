"""Lesson 05's references against the known facts and against NumPy's own linear algebra."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from answers import verdict_of
from fitline import houses
from solutions import (
    curvature,
    gradients,
    linear_regression,
    max_stable_lr,
    standardize,
    train_until_flat,
    unstandardize,
)

SQFT, PRICE = houses("sqft_living"), houses("price") / 1000
SCALES = {"feet": SQFT, "thousands": SQFT / 1000, "standardised": standardize(SQFT)[0]}
quick = settings(derandomize=True, max_examples=30, deadline=None)
sizes = st.lists(st.integers(-400, 400), min_size=3, max_size=12, unique=True).map(
    lambda values: np.array(values) / 100
)


def measured_hessian(x):
    """From the gradient alone: how it changes when w or b grows by 1."""
    return np.array([gradients(x, 0 * x, 1.0, 0.0), gradients(x, 0 * x, 0.0, 1.0)])


@pytest.mark.parametrize(
    ("scale", "limit", "condition"),
    [("feet", 1.93443e-7, 3.17e7), ("thousands", 0.165849, 43.1), ("standardised", 1, 1)],
)
def test_the_houses_have_the_known_limits_and_condition_numbers(scale, limit, condition):
    assert max_stable_lr(SCALES[scale]) == pytest.approx(limit, rel=3e-6)
    assert np.linalg.cond(measured_hessian(SCALES[scale])) == pytest.approx(condition, rel=2e-3)


@quick
@given(sizes)
def test_the_curvature_and_the_limit_follow_from_the_measured_hessian(x):
    hessian = measured_hessian(x)
    assert curvature(x) == pytest.approx(hessian[0, 0])
    assert max_stable_lr(x) == pytest.approx(2 / np.linalg.eigvalsh(hessian).max())


@pytest.mark.parametrize("scale", SCALES)
def test_the_loss_falls_just_below_the_limit_and_grows_just_above(scale):
    x = SCALES[scale]

    def loss_at(share):
        w, b = linear_regression(x, PRICE, share * max_stable_lr(x), 50)
        return np.mean((w * x + b - PRICE) ** 2)

    assert loss_at(0.999) < np.mean(PRICE**2) < loss_at(1.001)


@quick
@given(sizes)
def test_one_standardised_step_converts_back_to_the_best_line(x):
    y = x**2 + 3 * x + 1
    z, mean, std = standardize(x)
    line = unstandardize(*linear_regression(z, y, 0.5, 1), mean, std)
    assert (z.mean(), z.std()) == pytest.approx((0, 1))
    assert line == pytest.approx(np.polyfit(x, y, 1), abs=1e-8)


def test_training_stops_at_the_first_flat_gradient():
    x = SCALES["thousands"]
    w, b, epochs = train_until_flat(x, PRICE, 0.1, 1e-3, 1000)
    before = linear_regression(x, PRICE, 0.1, epochs - 1)
    assert (w, b) == linear_regression(x, PRICE, 0.1, epochs)
    assert max(np.abs(gradients(x, PRICE, w, b))) < 1e-3 < max(np.abs(gradients(x, PRICE, *before)))


def test_a_run_that_reaches_nan_is_never_called_flat():
    with np.errstate(all="ignore"):
        w, _, epochs = train_until_flat(SQFT, PRICE, 0.01, 1e-3, 100)
    assert np.isnan(w)
    assert epochs == 100


@pytest.mark.parametrize(
    "source",
    [
        """def max_stable_lr(x):
    X = np.c_[np.ones(len(x)), x]
    return len(x) / np.linalg.norm(X, 2) ** 2""",
        """def train_until_flat(x, y, lr, tol, max_epochs):
    theta, taken, X = np.zeros(2), 0, np.c_[x, np.ones(len(x))]
    while taken < max_epochs:
        slopes = 2 / len(x) * X.T @ (X @ theta - y)
        if np.all(abs(slopes) < tol):
            break
        theta -= lr * slopes
        taken += 1
    return [*theta, taken]""",
    ],
    ids=["limit-by-norm", "stopping-by-while"],
)
def test_other_sound_methods_are_accepted(source):
    assert verdict_of(source[4 : source.index("(")], source).status == "right"
