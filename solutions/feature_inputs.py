"""Random inputs for the exercises whose houses have many features, and for the network."""

from collections.abc import Iterable, Iterator

import numpy as np

from solutions.inputs import number, parameter, spread

# (n, d). A missing transpose raises on any other shape, so only the square ones can identify it.
SHAPES = ((4, 2), (2, 3), (3, 3), (2, 2), (5, 1), (23, 5))
# (n, d, m), square in each pair of sizes for the same reason.
NETWORK_SHAPES = ((4, 2, 3), (2, 1, 3), (3, 3, 3), (2, 2, 2), (5, 3, 1), (11, 2, 4))

Network = tuple[np.ndarray, np.ndarray, np.ndarray, float]


def signed(rng: np.random.Generator, *shape: int, low: float, high: float) -> np.ndarray:
    """Values of either sign whose sizes lie between low and high, so that none is 0."""
    return np.round(rng.uniform(low, high, shape) * rng.choice((-1, 1), shape), 2)


def features(rng: np.random.Generator, n: int, d: int) -> np.ndarray:
    """Columns that differ in centre and in spread, none of them constant."""
    lows = [number(rng, -1.5, 0.8) for _ in range(d)]
    return np.column_stack([spread(rng, n, low, low + number(rng, 1.5, 3)) for low in lows])


def linear_problems(
    rng: np.random.Generator, shapes: Iterable[tuple[int, int]] = SHAPES
) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray, float]]:
    """(X, y, w, b), where w and b are far from fitting."""
    for n, d in shapes:
        w = signed(rng, d, low=1.2, high=3.4)
        yield features(rng, n, d), spread(rng, n, -2, 7), w, parameter(rng)


def network_problems(rng: np.random.Generator) -> Iterator[tuple[np.ndarray, np.ndarray, Network]]:
    """(X, y, (W, c, v, b)). W is small, because a saturated unit passes no gradient to check."""
    for n, d, m in NETWORK_SHAPES:
        W, c = signed(rng, d, m, low=0.2, high=0.7), signed(rng, m, low=0.2, high=0.8)
        v = signed(rng, m, low=1.2, high=2.4)
        yield features(rng, n, d), spread(rng, n, -2, 5), (W, c, v, parameter(rng))


def shuffled(rng: np.random.Generator, n: int) -> np.ndarray:
    """The row numbers in one long cycle, so that the order differs from its own inverse."""
    rows = rng.permutation(n)
    order = np.empty(n, dtype=int)
    order[rows] = np.roll(rows, 1)
    return order


def small_network() -> Network:
    """One feature and two units, for examples to work by hand."""
    return np.array([[1.0, 0.5]]), np.array([-1.0, 0.5]), np.array([2.0, -3.0]), 4.0
