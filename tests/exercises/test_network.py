"""Lesson 08's references, against finite differences of a loss that is written independently."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from fitline import held_out, houses
from fitline.starts import random_batches, random_start
from solutions import backprop, forward, numerical_slope, standardize_columns, train_network

FEATURES = ["sqft_living", "sqft_lot", "bedrooms", "bathrooms", "floors", "waterfront"]
FEATURES += ["view", "condition", "grade", "yr_built", "lat", "long"]
quick = settings(max_examples=25, derandomize=True, deadline=None)


@st.composite
def problems(draw):
    n, d, m = (draw(st.integers(1, most)) for most in (6, 4, 4))
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    return [rng.normal(size=shape) for shape in ((n, d), n, (d, m), m, m, ())]


def predictions(X, W, c, v, b):
    def unit(row, k):
        return math.tanh(c[k] + sum(value * W[j][k] for j, value in enumerate(row)))

    return np.array([b + sum(v[k] * unit(row, k) for k in range(len(v))) for row in X])


def finite_differences(X, y, *parameters):
    def loss(which, entry, h):
        moved = [part.copy() for part in parameters]
        moved[which][entry] += h
        return np.mean((predictions(X, *moved) - y) ** 2)

    slopes = [np.zeros(part.shape) for part in parameters]
    for which, part in enumerate(slopes):
        for entry in np.ndindex(part.shape):
            part[entry] = (loss(which, entry, 1e-5) - loss(which, entry, -1e-5)) / 2e-5
    return slopes


@quick
@given(problems())
def test_the_forward_pass_agrees_with_plain_loops(problem):
    X, _, *network = problem
    assert_allclose(forward(X, *network)[1], predictions(X, *network), atol=1e-12)


@quick
@given(problems())
def test_every_gradient_agrees_with_finite_differences(problem):
    for found, slopes in zip(backprop(*problem), finite_differences(*problem), strict=True):
        assert np.shape(found) == slopes.shape
        assert_allclose(found, slopes, atol=1e-6)


@quick
@given(problems())
def test_the_student_s_gradient_check_agrees_with_backpropagation(problem):
    dW = backprop(*problem)[0]
    for j, k in np.ndindex(dW.shape):
        assert numerical_slope(*problem, j, k, 1e-5) == pytest.approx(dW[j, k], abs=1e-6)


@quick
@given(problems())
def test_each_step_goes_down_its_own_batch_s_slope_from_where_the_last_ended(problem):
    X, y, *network = problem
    batches = [np.arange(len(y)), np.array([len(y) - 1])]
    for rows in batches:
        slopes = finite_differences(X[rows], y[rows], *network)
        network = [np.array(p - 0.05 * s) for p, s in zip(network, slopes, strict=True)]
    for found, expected in zip(train_network(*problem, 0.05, batches), network, strict=True):
        assert_allclose(found, expected, atol=1e-6)


def test_from_zeros_only_the_output_bias_learns():
    X, y = np.array([[1.0], [2.0], [4.0]]), np.array([2.0, 3.0, 7.0])
    zeros = np.zeros((1, 3)), np.zeros(3), np.zeros(3), 0.0
    *still, b = train_network(X, y, *zeros, 0.1, [np.arange(3)] * 200)
    assert not any(part.any() for part in still)
    assert b == pytest.approx(y.mean())


@pytest.mark.parametrize("seed", range(3))
def test_the_network_beats_lstsq_on_held_out_houses_from_any_start(seed):
    table, test = np.column_stack([houses(name) for name in FEATURES]), held_out()
    Z, Z_test = standardize_columns(table[~test], table[test])
    y, y_test = standardize_columns(houses("price")[~test], houses("price")[test])
    batches = random_batches(len(y), 64, 20, seed)
    network = train_network(Z, y, *random_start(12, 16, seed), 0.02, batches)
    linear = Z_test @ np.linalg.lstsq(Z, y)[0]  # both are centred, so the bias is 0
    misses = [np.linalg.norm(guess - y_test) for guess in (forward(Z_test, *network)[1], linear)]
    assert misses[0] < 0.9 * misses[1]


def test_each_epoch_of_batches_holds_every_row_once_in_a_new_order():
    batches = random_batches(10, 4, epochs=2)
    assert list(map(len, batches)) == [4, 4, 2, 4, 4, 2]
    first, second = np.concatenate(batches).reshape(2, 10)
    assert_array_equal(np.sort([first, second]), [np.arange(10)] * 2)
    assert (first != second).any()
