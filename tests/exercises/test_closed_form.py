"""Lesson 06's references against the known facts, `lstsq`, and what the lesson says of solvers."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from answers import graded, namespace_with
from fitline import held_out, houses
from fitline.checking.calls import Local
from solutions import (
    design_matrix,
    gradients,
    held_out_rmse,
    matrix_fit,
    normal_equation,
    normal_system,
)

SQFT, PRICE = houses("sqft_living"), houses("price")
quick = settings(derandomize=True, max_examples=30, deadline=None)
generators = st.integers(0, 10**6).map(np.random.default_rng)


def test_the_houses_have_the_known_best_line():
    assert normal_equation(SQFT, PRICE) == pytest.approx((280.6235679, -43_580.743), rel=1e-8)


@quick
@given(generators, st.integers(3, 30))
def test_the_gradient_is_zero_at_the_closed_form(rng, n):
    x, y = rng.normal(2, 1, (2, n))
    assert gradients(x, y, *normal_equation(x, y)) == pytest.approx((0, 0), abs=1e-9)


@quick
@given(generators, st.integers(1, 5))
def test_the_matrix_form_agrees_with_lstsq(rng, d):
    features, y = rng.normal(1, 1, (d, 20)), rng.normal(size=20)
    best = np.linalg.lstsq(np.c_[features.T, np.ones(20)], y, rcond=None)[0]
    assert np.append(*matrix_fit(list(features), y)) == pytest.approx(best, abs=1e-9)


def test_the_three_areas_make_a_singular_design():
    above, basement = houses("sqft_above"), houses("sqft_basement")
    assert (above + basement == SQFT).all()
    assert np.linalg.matrix_rank(design_matrix([above, basement, SQFT])) == 3


def test_lstsq_keeps_more_of_wampler1_than_either_route_through_the_normal_equation():
    X = design_matrix([np.arange(21.0) ** k for k in range(1, 6)])
    y = X.sum(axis=1)
    A, v = normal_system(X, y)
    routes = np.linalg.inv(A) @ v, np.linalg.solve(A, v), np.linalg.lstsq(X, y, rcond=None)[0]
    inverse, solve, lstsq = (abs(theta - 1).max() for theta in routes)
    assert lstsq < 1e-8
    assert lstsq < min(solve, inverse)
    assert solve < 1e-5


def test_the_held_out_error_agrees_with_polyfit():
    test = held_out()
    misses = np.polyval(np.polyfit(SQFT[~test], PRICE[~test], 1), SQFT[test]) - PRICE[test]
    found = held_out_rmse(SQFT[~test], PRICE[~test], SQFT[test], PRICE[test])
    assert found == pytest.approx(np.linalg.norm(misses) / np.sqrt(test.sum()))


@pytest.mark.parametrize(
    "method",
    ["np.linalg.inv(X.T @ X) @ X.T @ y", "np.linalg.pinv(X) @ y", "np.linalg.lstsq(X, y)[0]"],
)
@pytest.mark.parametrize(
    ("name", "columns", "weights"), [("normal_equation", "x", "0"), ("matrix_fit", "*x", ":-1")]
)
def test_every_sound_solver_is_accepted_under_any_seed(name, columns, weights, method):
    source = f"""def {name}(x, y):
    X = np.column_stack([{columns}, np.ones(len(y))])
    theta = {method}
    return theta[{weights}], theta[-1]"""
    answer = Local(name, namespace_with(name, source))
    assert {graded(name, answer, seed).status for seed in range(20)} == {"right"}
