"""Lesson 07's references and generated problems, against lstsq and finite differences."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from fitline import held_out, houses, stopwatch
from fitline.generated import NOISE, SIGNAL, dense_problem, sparse_problem
from solutions import (
    gradients,
    gradients_multi,
    minibatch_epoch,
    predict_multi,
    sparse_gradients,
    standardize,
    standardize_columns,
)

FEATURES = ["sqft_living", "sqft_lot", "bedrooms", "bathrooms", "floors", "waterfront"]
FEATURES += ["view", "condition", "grade", "yr_built", "lat", "long"]
quick = settings(max_examples=25, derandomize=True, deadline=None)


@st.composite
def problems(draw):
    n, d = draw(st.integers(2, 12)), draw(st.integers(1, 6))
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    return rng.normal(1, 2, (n, d)), rng.normal(size=n), rng.normal(size=d), rng.normal()


def least_squares(X, y):
    return np.linalg.lstsq(np.c_[X, np.ones(len(X))], y)[0]


def in_full(rows, d):
    X = np.zeros((len(rows.y), d))
    np.put_along_axis(X, rows.columns, rows.values, axis=1)
    return X


@pytest.fixture(scope="module")
def training():
    table, test = np.column_stack([houses(name) for name in FEATURES]), held_out()
    return standardize_columns(table[~test], table[test])[0], houses("price")[~test] / 1000


def test_descent_on_twelve_features_of_the_houses_agrees_with_lstsq(training):
    Z, y = training
    w, b, order = np.zeros(12), 0.0, np.arange(len(y))
    for _ in range(300):
        w, b = minibatch_epoch(Z, y, w, b, 0.25, len(y), order)
    assert_allclose([*w, b], least_squares(Z, y), atol=1e-6)


def test_mini_batches_with_a_falling_rate_come_close_to_lstsq(training):
    Z, y = training
    w, b, rng = np.zeros(12), 0.0, np.random.default_rng(0)
    for epoch in range(12):
        w, b = minibatch_epoch(Z, y, w, b, 0.02 * 0.6**epoch, 64, rng.permutation(len(y)))
    assert_allclose([*w, b], least_squares(Z, y), atol=1.5)  # the largest weight is 159


@quick
@given(problems())
def test_the_gradient_agrees_with_finite_differences(problem):
    X, y, w, b = problem
    design, theta = np.c_[X, np.ones(len(X))], np.append(w, b)

    def loss(theta):
        return np.mean((design @ theta - y) ** 2)

    slopes = [(loss(theta + h) - loss(theta - h)) / 2e-4 for h in 1e-4 * np.eye(len(theta))]
    assert_allclose(np.append(*gradients_multi(*problem)), slopes, atol=1e-7)
    assert_allclose(predict_multi(X, w, b), design @ theta, atol=1e-12)


@quick
@given(problems())
def test_one_column_gives_the_earlier_lessons_results(problem):
    X, y, w, b = problem
    one = np.append(*gradients_multi(X[:, :1], y, w[:1], b))
    assert_allclose(one, gradients(X[:, 0], y, w[0], b), atol=1e-12)
    assert_allclose(standardize_columns(X, X)[0][:, 0], standardize(X[:, 0])[0], atol=1e-9)


@quick
@given(problems())
def test_a_held_out_house_is_scaled_like_the_same_house_in_training(problem):
    X = problem[0]
    Z_train, Z_test = standardize_columns(X, np.vstack([X[-1], 100 * X]))
    assert_allclose(Z_test[0], Z_train[-1])
    assert_allclose(Z_train.mean(axis=0), 0, atol=1e-9)
    assert_allclose(Z_train.std(axis=0), 1)


def test_an_epoch_takes_the_batches_in_order_and_ends_with_the_short_one():
    X, y = np.array([[1.0], [2.0], [3.0]]), np.array([2.0, 5.0, 4.0])
    w, b = minibatch_epoch(X, y, np.array([1.0]), 0.0, 0.1, 2, np.array([2, 0, 1]))
    # Rows 2 and 0 move (1, 0) to (1.4, 0.2), where row 1's error is −2.
    assert_allclose([*w, b], [2.2, 0.6])


@pytest.mark.parametrize("seed", range(5))
def test_the_sparse_gradient_equals_that_of_the_full_table(seed):
    rows, _ = sparse_problem(10, seed)
    X, w = in_full(rows, 12), np.random.default_rng(seed).normal(size=12)
    sparse = sparse_gradients(rows.columns, rows.values, rows.y, w, 3.0)
    assert_allclose(np.append(*sparse), np.append(*gradients_multi(X, rows.y, w, 3.0)))
    assert rows.rmse(w, 3.0) == pytest.approx(np.mean((X @ w + 3 - rows.y) ** 2) ** 0.5)


def test_sparse_descent_agrees_with_lstsq_and_predicts_held_out_rows():
    train, test = sparse_problem(300)
    w, b = np.zeros(300), 0.0
    assert test.rmse(w, b) == pytest.approx(SIGNAL, rel=0.2)
    for _ in range(300):
        dw, db = sparse_gradients(train.columns, train.values, train.y, w, b)
        w, b = w - 0.4 * dw, b - 0.4 * db
    assert_allclose([*w, b], least_squares(in_full(train, 300), train.y), atol=1e-6)
    assert test.rmse(w, b) < 2 * NOISE


@pytest.mark.parametrize("d", [100, 600])
def test_the_sparse_problem_is_scaled_and_well_conditioned_at_any_size(d):
    X = in_full(sparse_problem(d)[0], d)
    assert set(np.count_nonzero(X, axis=0)) == {6}
    assert_allclose(np.mean(X**2, axis=0), 1)
    assert 15 < np.linalg.cond(X.T @ X) < 25


@pytest.mark.parametrize("d", [10, 300])
def test_thirty_steps_come_within_one_per_cent_on_tables_as_wide_as_the_race_s(d):
    X, y = dense_problem(800, d)  # the same ratio of rows to features as 8,000 to 3,000
    w, b = np.zeros(d), 0.0
    for _ in range(30):
        w, b = minibatch_epoch(X, y, w, b, 0.35, len(y), np.arange(len(y)))
    least = np.linalg.norm(X @ np.linalg.lstsq(X, y)[0] - y)
    assert np.linalg.norm(X @ w + b - y) < 1.01 * least


@pytest.mark.parametrize("correlation", [0, 0.5, 0.9])
def test_dense_features_are_standardised_and_as_correlated_as_asked(correlation):
    X, _ = dense_problem(20_000, 3, correlation)
    assert_allclose(np.cov(X.T), correlation + (1 - correlation) * np.eye(3), atol=0.04)


@pytest.mark.parametrize(
    "make",
    [lambda: sparse_problem(2), lambda: dense_problem(5, 0), lambda: dense_problem(5, 2, 1.5)],
)
def test_an_impossible_problem_is_refused(make):
    with pytest.raises(ValueError, match="must be at least"):
        make()


@pytest.mark.parametrize(
    ("durations", "best"), [([0.03, 0.01, 0.02, 0.02, 0.02], 0.01), ([4], 4)], ids=["quick", "slow"]
)
def test_quick_work_is_timed_five_times_and_slow_work_once(monkeypatch, durations, best):
    clock, left = [0.0], list(durations)
    monkeypatch.setattr(stopwatch.time, "perf_counter", lambda: sum(clock))
    assert stopwatch.seconds(lambda: clock.append(left.pop(0))) == pytest.approx(best)
    assert not left


def test_a_long_wait_is_declined_with_a_reason(capsys):
    assert stopwatch.quick_enough(3) and not capsys.readouterr().out
    assert not stopwatch.quick_enough(3000)
    assert "3,000 seconds" in capsys.readouterr().out
