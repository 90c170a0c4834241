"""The random parts of training a network, from a seed so that a run can be repeated."""

import numpy as np


def random_start(d: int, m: int, seed: int = 0) -> tuple[np.ndarray, np.ndarray, np.ndarray, float]:
    """(W, c, v, b) for d features and m units, sized for standardised features and prices."""
    rng = np.random.default_rng(seed)
    # Dividing by the root of the number of terms keeps each sum near 1, where tanh is not flat.
    W = rng.normal(size=(d, m)) / d**0.5
    return W, rng.normal(size=m), rng.normal(size=m) / (2 * m**0.5), 0.0


def random_batches(n: int, batch_size: int, epochs: int, seed: int = 0) -> list[np.ndarray]:
    """The row numbers of every batch of a run, with the n rows shuffled afresh for each epoch."""
    rng = np.random.default_rng(seed)
    cuts = np.arange(batch_size, n, batch_size)
    return [rows for _ in range(epochs) for rows in np.split(rng.permutation(n), cuts)]
