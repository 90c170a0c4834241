"""Made-up regression problems with far more features than the houses have."""

from dataclasses import dataclass

import numpy as np

SIGNAL, NOISE = 100.0, 10.0  # the spread of what the features explain, and of what they can't
PER_ROW = 3


def dense_problem(
    n: int, d: int, correlation: float = 0.0, seed: int = 0
) -> tuple[np.ndarray, np.ndarray]:
    """(X, y) with n rows and d standardised features, every two of them this correlated."""
    if n < 1 or d < 1 or not 0 <= correlation < 1:
        raise ValueError("n and d must be at least 1, and correlation from 0 to just under 1.")
    rng = np.random.default_rng(seed)
    X = rng.standard_normal((n, d))
    if correlation:
        X *= (1 - correlation) ** 0.5
        X += correlation**0.5 * rng.standard_normal((n, 1))
    return X, X @ rng.normal(0, SIGNAL / d**0.5, d) + rng.normal(0, NOISE, n)


@dataclass(frozen=True, eq=False)
class SparseRows:
    """Row i holds values[i] in the columns columns[i], and 0 in all the others."""

    columns: np.ndarray
    values: np.ndarray
    y: np.ndarray

    def rmse(self, w: np.ndarray, b: float) -> float:
        """How far these weights miss y on these rows."""
        fitted = np.einsum("ik,ik->i", self.values, np.take(w, self.columns))
        return float(np.linalg.norm(fitted + b - self.y) / len(self.y) ** 0.5)


def sparse_problem(d: int, seed: int = 0) -> tuple[SparseRows, SparseRows]:
    """2d training rows and some held-out ones, each with three of the d features.

    Every feature is in six training rows, with values that give its column a mean square of 1.
    That keeps the condition number near 20 whatever d is, which real data would not.
    """
    if d < 10:
        raise ValueError("d must be at least 10.")
    rng = np.random.default_rng(seed)
    weights, size = rng.normal(0, SIGNAL / d**0.5, d), (d / PER_ROW) ** 0.5

    def rows(columns: np.ndarray) -> SparseRows:
        values = np.where(rng.random(columns.shape) < 0.5, -size, size)
        y = np.einsum("ik,ik->i", values, weights[columns]) + rng.normal(0, NOISE, len(columns))
        return SparseRows(columns, values, y)

    training = rows(np.vstack([_deal(rng, d), _deal(rng, d)]))
    return training, rows(_deal(rng, d)[:20_000].copy())


def _deal(rng: "np.random.Generator", d: int) -> np.ndarray:
    """d rows in which every feature comes up PER_ROW times, but never twice in one row."""
    slots = [np.arange(d)]
    while len(slots) < PER_ROW:
        slot = rng.permutation(d)
        while (clashes := np.flatnonzero(np.any([slot == s for s in slots], axis=0))).size:
            for row, other in zip(clashes, rng.integers(d, size=clashes.size), strict=True):
                slot[[row, other]] = slot[[other, row]]
        slots.append(slot)
    return np.column_stack(slots)
