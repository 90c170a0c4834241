"""The shared maths agrees with the textbook's formulas and with the known facts of the houses."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from explorers.cases import FEET, PRICE, SIZE, descend, example_gradients, mse, normal_equation
from fitline.bowl import Bowl
from fitline.explore.pace import narrowness


@st.composite
def data(draw):
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    count, unit = draw(st.integers(2, 40)), 10.0 ** draw(st.integers(-3, 3))
    x = unit * (rng.permutation(count) + rng.uniform(0, 0.5, count) + rng.uniform(-20, 20))
    return x, rng.normal() * x / unit + rng.normal(5, 3, count)


@pytest.mark.parametrize(
    ("bowl", "limit", "condition"),
    [
        (Bowl.over(FEET, PRICE), 1.93443e-7, 3.17e7),
        (Bowl.over(FEET, PRICE).remeasured(0, 1000), 0.165849, 43.1),
        (Bowl.over(FEET, PRICE).rounded, 1, 1),
    ],
)
def test_the_houses_have_their_known_limits_and_condition_numbers(bowl, limit, condition):
    assert bowl.limit == approx(limit, rel=1e-5)
    assert narrowness(bowl) == approx(condition, rel=2e-3)


def test_the_default_run_stops_short_where_it_is_known_to():
    assert Bowl.over(SIZE, PRICE).roll(0.01, 100) == approx([238.03, 59.43], abs=0.005)


@settings(deadline=None, derandomize=True)
@given(data(), st.floats(-9, 9), st.floats(-9, 9))
def test_height_tilt_and_bottom_match_the_textbook(points, w, b):
    (x, y), bowl, spot = points, Bowl.over(*points), np.array([w, b])
    assert bowl.height(spot) == approx(mse(w * x + b, y))
    assert bowl.tilt(spot) == approx(np.mean(example_gradients(x, y, w, b), axis=1), rel=1e-5)
    assert bowl.bottom == approx(normal_equation(x, y))


@settings(deadline=None, derandomize=True)
@given(data(), st.floats(0.001, 1.2))
def test_rolling_by_formula_matches_stepping(points, share):
    bowl = Bowl.over(*points)
    assert bowl.roll(share * bowl.limit, 25) == approx(descend(*points, share * bowl.limit, 25))


@settings(deadline=None, derandomize=True)
@given(data(), st.integers(3, 30))
def test_stand_ins_have_the_same_loss_as_the_data(points, count):
    (x, y), (u, v) = points, Bowl.over(*points).stand_ins(count)
    assert len(u) == len(v) == count
    assert mse(2 * u - 3, v) == approx(mse(2 * x - 3, y))


def test_adding_a_point_is_the_same_as_starting_again():
    grown = Bowl.over(SIZE[:9], PRICE[:9]).plus_point(SIZE[9], PRICE[9])
    assert grown.triangle == approx(Bowl.over(SIZE[:10], PRICE[:10]).triangle)


def test_the_loss_is_the_same_all_round_a_contour():
    bowl = Bowl.over(SIZE, PRICE)
    losses = [mse(w * SIZE + b, PRICE) for w, b in bowl.contour(100, 12)]
    assert losses == approx([bowl.floor + 100**2] * 13)
