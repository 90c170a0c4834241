"""The gradients and the training loop, against independent oracles and the facts of the houses."""

import textwrap

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from answers import verdict_of
from fitline import houses
from solutions import (
    downhill,
    example_forward,
    example_gradients,
    gradients,
    linear_regression,
    loss_change,
    loss_history,
    numerical_gradient,
    step,
)

quickly = settings(derandomize=True, max_examples=40, deadline=None, database=None)
numbers = st.floats(-10, 10)
samples = st.lists(st.tuples(numbers, numbers), min_size=1, max_size=8).map(lambda s: np.array(s).T)


def loss(x, y, w, b):
    return np.mean((np.polyval([w, b], x) - y) ** 2)


def complex_step(f, w, b):
    """Derivatives to full precision, by neither the chain rule nor a subtraction."""
    return f(w + 1e-20j, b).imag * 1e20, f(w, b + 1e-20j).imag * 1e20


def near(expected):
    return pytest.approx(expected, rel=1e-7, abs=1e-7)


@pytest.fixture(scope="module")
def thousands():
    return houses("sqft_living") / 1000, houses("price") / 1000


@quickly
@given(numbers, numbers, numbers, numbers)
def test_one_houses_gradient_is_the_derivative_of_its_forward_pass(x, y, w, b):
    slopes = complex_step(lambda w, b: example_forward(x, y, w, b)[2], w, b)
    assert example_gradients(x, y, w, b) == near(slopes)


@quickly
@given(samples, numbers, numbers)
def test_the_gradient_is_the_derivative_of_the_mean_loss(sample, w, b):
    assert gradients(*sample, w, b) == near(complex_step(lambda w, b: loss(*sample, w, b), w, b))


@quickly
@given(samples, numbers, numbers)
def test_the_gradient_is_the_mean_of_the_houses_gradients(sample, w, b):
    own = [example_gradients(x, y, w, b) for x, y in sample.T]
    assert gradients(*sample, w, b) == near(np.mean(own, axis=0))


def test_halving_h_quarters_the_error_of_a_central_difference():
    def f(w, b):
        return np.sin(w) * np.exp(b)

    exact = np.array(complex_step(f, 0.7, 0.3))
    wide, narrow = (numerical_gradient(f, 0.7, 0.3, h) - exact for h in (0.02, 0.01))
    assert wide / narrow == pytest.approx([4, 4], rel=1e-3)
    assert numerical_gradient(f, 0.7, 0.3) == near(exact)


@quickly
@given(samples, numbers, numbers, numbers, numbers)
def test_the_forecast_misses_only_the_curvature(sample, w, b, move_w, move_b):
    actual = loss(*sample, w + move_w, b + move_b) - loss(*sample, w, b)
    bend = loss(sample[0], 0, move_w, move_b)
    assert loss_change(*gradients(*sample, w, b), move_w, move_b) == near(actual - bend)


@quickly
@given(samples, numbers, numbers, st.floats(0, 1))
def test_a_step_moves_both_parameters_by_the_slopes_at_the_old_point(sample, w, b, lr):
    dw, db = complex_step(lambda w, b: loss(*sample, w, b), w, b)
    assert step(*sample, w, b, lr) == near((downhill(w, dw, lr), downhill(b, db, lr)))


@pytest.mark.parametrize("epochs", [0, 1, 7, 100])
def test_training_follows_the_matrix_power_towards_least_squares(thousands, epochs):
    x, y = thousands
    design = np.c_[x, np.ones_like(x)]
    best = np.linalg.lstsq(design, y)[0]
    shrink = np.eye(2) - 0.1 * 2 * design.T @ design / len(x)
    expected = best - np.linalg.matrix_power(shrink, epochs) @ best
    assert linear_regression(x, y, 0.1, epochs) == near(expected)


def test_a_long_run_reaches_the_best_line(thousands):
    assert linear_regression(*thousands, 0.15, 600) == near((280.6235679, -43.580743))


def test_the_defaults_stop_short_in_thousands(thousands):
    assert linear_regression(*thousands) == pytest.approx((238.03, 59.43), abs=0.005)


def test_the_defaults_give_nan_in_square_feet():
    with np.errstate(all="ignore"):
        assert np.isnan(linear_regression(houses("sqft_living"), houses("price"))).all()


def test_the_history_holds_the_loss_of_each_line_from_the_start(thousands):
    lines = [linear_regression(*thousands, 0.1, epochs) for epochs in range(6)]
    assert loss_history(*thousands, 0.1, 5) == near([loss(*thousands, *line) for line in lines])


def verdict_on_loop(epoch, head="x, y, lr=0.01, epochs=100"):
    """The verdict on a loop that is written out in full, with these lines after the slopes."""
    source = f"""
def linear_regression({head}):
    w = b = 0
    before = np.inf
    for t in range(epochs):
        miss = w * x + b - y
        now, dw, db = miss @ miss / len(x), 2 * miss @ x / len(x), 2 * miss.mean()
{textwrap.indent(epoch, " " * 8)}
        before = now
    return w, b
"""
    return verdict_of("linear_regression", source)


MOVE = "w -= lr * dw; b -= lr * db"


@pytest.mark.parametrize("tolerance", [1e-3, 1e-4, 1e-6])
@pytest.mark.parametrize("small", ["abs(before - now)", "before - now", "np.hypot(dw, db)"])
@pytest.mark.parametrize("order", ["{stop}\n{move}", "{move}\n{stop}"])
def test_an_early_exit_is_named_whatever_its_rule(order, small, tolerance):
    epoch = order.format(stop=f"if {small} < {tolerance}: break", move=MOVE)
    assert verdict_on_loop(epoch).mistake == "early-exit"


@pytest.mark.parametrize(
    ("epoch", "mistake"),
    [
        ("w -= lr * dw; b -= lr * 2 * np.mean(w * x + b - y)", "sequential-update-w-first"),
        ("b -= lr * db; w -= lr * 2 * np.mean((w * x + b - y) * x)", "sequential-update-b-first"),
        ("w -= 0.01 * dw / 2; b -= 0.01 * db / 2", "hard-coded-lr+missing-factor-2"),
        (f"{MOVE}; lr *= 0.99", "lr-changes"),
        (f"if now > before: break\n{MOVE}", "stops-when-loss-rises"),
    ],
)
def test_a_mistake_is_named_in_a_loop_that_uses_no_helper(epoch, mistake):
    assert verdict_on_loop(epoch).mistake == mistake


def test_changed_defaults_are_named():
    assert verdict_on_loop(MOVE, "x, y, lr=0.001, epochs=1000").mistake == "wrong-default"


def test_a_loop_that_reports_its_progress_is_right():
    assert verdict_on_loop(f"{MOVE}\nif t % 10 == 0: print(now)").status == "right"
