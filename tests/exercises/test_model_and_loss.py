"""The references of lessons 01 and 02 agree with the known facts and with independent oracles."""

import math
import statistics

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from answers import verdict_of
from fitline import houses
from solutions import (
    line_through,
    loss_grid,
    mae,
    mean_error,
    mse,
    predict,
    prediction_errors,
    price_per_sqft,
    r_squared,
    rmse,
)

SQFT, DOLLARS = houses("sqft_living"), houses("price")
W, B = 280.6235679, -43_580.743

quick = settings(derandomize=True, max_examples=40, deadline=None)
numbers = st.integers(-5000, 5000).map(lambda hundredths: hundredths / 100)
columns = st.lists(st.tuples(numbers, numbers), min_size=1, max_size=12).map(np.transpose)


def test_the_best_line_has_the_known_r_squared():
    score = r_squared(predict(SQFT, W, B), DOLLARS)
    assert score == pytest.approx(0.492853, abs=5e-7)
    assert score == pytest.approx(np.corrcoef(SQFT, DOLLARS)[0, 1] ** 2)


def test_the_loss_of_the_best_line_is_what_lstsq_leaves():
    _, [left], _, _ = np.linalg.lstsq(np.c_[SQFT, np.ones_like(SQFT)], DOLLARS)
    assert mse(predict(SQFT, W, B), DOLLARS) == pytest.approx(left / len(SQFT))


def test_the_grid_is_lowest_at_the_best_line():
    losses = loss_grid(SQFT, DOLLARS, W + np.arange(-1, 3), B + 1000 * np.arange(-2, 3))
    assert losses.shape == (4, 5)
    assert losses[1, 2] == losses.min()


def test_price_per_square_foot_is_the_same_in_thousands():
    assert price_per_sqft(1.18, 221.9) == pytest.approx(221_900 / 1180)


@pytest.mark.parametrize("slope", [250, 0, -250])
def test_any_line_through_the_means_has_no_mean_error(slope):
    bias = DOLLARS.mean() - slope * SQFT.mean()
    assert mean_error(SQFT, DOLLARS, slope, bias) == pytest.approx(0, abs=1e-6)


def test_r_squared_is_one_when_perfect_zero_for_the_baseline_and_negative_when_worse():
    baseline = np.full_like(DOLLARS, DOLLARS.mean())
    assert r_squared(DOLLARS, DOLLARS) == 1
    assert r_squared(baseline, DOLLARS) == pytest.approx(0)
    assert r_squared(baseline + DOLLARS.std(), DOLLARS) == pytest.approx(-1)


@quick
@given(st.lists(numbers, min_size=2, max_size=2, unique=True), numbers, numbers)
def test_the_line_through_two_houses_is_the_one_polyfit_finds(x, y1, y2):
    expected = np.polyfit(x, [y1, y2], 1)
    assert line_through(x[0], y1, x[1], y2) == pytest.approx(expected, abs=1e-6)


@quick
@given(columns, numbers, numbers)
def test_predictions_and_errors_agree_with_polyval(data, w, b):
    x, y = data
    assert predict(x, w, b) == pytest.approx(np.polyval([w, b], x))
    assert y + prediction_errors(x, y, w, b) == pytest.approx(np.polyval([w, b], x), abs=1e-9)


@quick
@given(columns)
def test_the_scores_agree_with_the_standard_library(data):
    y_hat, y = data
    assert rmse(y_hat, y) == pytest.approx(math.dist(y_hat, y) / math.sqrt(len(y)))
    assert mae(y_hat, y) == pytest.approx(statistics.fmean(map(math.fabs, y - y_hat)))
    assert mae(y_hat, y) <= rmse(y_hat, y) + 1e-9


def test_the_slip_that_lesson_one_invites_gets_one_plain_diagnosis():
    verdict = verdict_of("price_per_sqft", "def price_per_sqft(x, y):\n    return x * y")
    assert verdict.mistake == "multiplied-not-divided"
