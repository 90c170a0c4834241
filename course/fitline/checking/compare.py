"""The one comparison of a result with what was expected, and fingerprints of wrong results."""

import math
from functools import cache

import numpy as np

from fitline.checking.values import Parts

TOLERANCE = 1e-6  # relative: far above rounding error, far below the effect of any mistake
_NOISE = 1e-9  # what is left where large numbers cancel


def close(got: np.ndarray, expected: np.ndarray, tolerance: float = TOLERANCE) -> bool:
    if got.shape != expected.shape:
        return False
    if not got.shape:  # most results are single numbers, for which NumPy is slow
        return abs(float(got) - float(expected)) <= tolerance * abs(float(expected)) + _NOISE
    allowed = tolerance * abs(expected).max(initial=0) + _NOISE
    return bool(abs(got - expected).max(initial=0) <= allowed)


def agree(got: Parts | None, expected: Parts, tolerance: float = TOLERANCE) -> bool:
    return (
        got is not None
        and len(got) == len(expected)
        and all(close(g, e, tolerance) for g, e in zip(got, expected, strict=True))
    )


@cache
def _weights(position: int, shape: tuple[int, ...]) -> np.ndarray:
    start = 1 + 17 * position + 101 * len(shape) + 7 * math.prod(shape)
    return 1 + np.sqrt(2.0) * np.arange(start, start + math.prod(shape)) ** 1.5 % 1


def fingerprint(parts: Parts | None) -> tuple[float, float]:
    """One number that stands for a result, and the scale on which to compare it.

    Tables hold these for hundreds of wrong variants. NaN stands for no finite result at all.
    """
    if parts is None:
        return math.nan, math.nan
    total = scale = 0.0
    for position, part in enumerate(parts):
        terms = _weights(position, part.shape) * part.ravel()
        total += terms.sum()
        scale += abs(terms).sum()
    return (float(total), float(scale)) if math.isfinite(scale) else (math.nan, math.nan)


def same_fingerprints(known: np.ndarray, results: list[Parts | None]) -> np.ndarray:
    """For each row of `known`, whether it has these results' fingerprints on every case."""
    prints, scales = np.array([fingerprint(parts) for parts in results]).T
    near = abs(known - prints) <= TOLERANCE * scales + 1e-13
    return np.asarray((near | (np.isnan(known) & np.isnan(prints))).all(axis=-1))
