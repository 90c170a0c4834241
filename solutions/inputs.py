"""Random inputs that expose mistakes, in round numbers that a student can read."""

from collections.abc import Iterator

import numpy as np

# Small sizes catch a typed-in length; the last catches code that only looks at the first few.
SIZES = (3, 2, 4, 5, 120)


def number(rng: np.random.Generator, low: float, high: float, digits: int = 2) -> float:
    return round(float(rng.uniform(low, high)), digits)


def parameter(rng: np.random.Generator) -> float:
    """A weight or a bias of either sign. Never 0 or 1, which hide a missing term or factor."""
    return number(rng, 1.2, 3.4) * float(rng.choice((-1, 1)))


def spread(rng: np.random.Generator, n: int, low: float = 0.4, high: float = 3.6) -> np.ndarray:
    """n unsorted values that are never all alike, even when n is 2."""
    share = (rng.permutation(n) + rng.uniform(0.15, 0.85, n)) / n
    return np.round(low + (high - low) * share, 2)


def datasets(rng: np.random.Generator) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """(x, y) of each size. x is never centred, which would hide how w and b affect each other.

    The points miss any one line, and some sets slope down or hold negative, zero or repeated x.
    """
    for i, n in enumerate(SIZES):
        x = spread(rng, n, *((-2.9, 1.1) if i % 3 == 2 else (0.4, 3.6)))
        if n >= 5:
            x[-1], x[2] = x[1], 0
        slope = number(rng, 1.5, 3) * (-1 if i % 4 == 3 else 1)
        yield x, np.round(slope * x + number(rng, 1, 3) + spread(rng, n, -1.2, 1.2), 2)


def one_exact(x: np.ndarray, y: np.ndarray, b: float) -> np.ndarray:
    """y, with the house of size 0 priced at b: an error that is 0 however it is worked out."""
    return np.where(x == 0, b, y)
