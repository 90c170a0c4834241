"""The King County house sales. houses.md describes the columns and gives the credit."""

from functools import cache
from pathlib import Path

import numpy as np


@cache
def _columns() -> dict[str, np.ndarray]:
    header, *rows = Path(__file__).with_name("houses.csv").read_text("utf-8").splitlines()
    return dict(zip(header.split(","), np.loadtxt(rows, delimiter=",").T, strict=True))


def houses(column: str) -> np.ndarray:
    """One column of the 21,613 sales, such as "sqft_living" or "price", as a new float array."""
    if column not in _columns():
        raise ValueError(f"There is no column {column!r}. Choose from: {', '.join(_columns())}.")
    return _columns()[column].copy()


def held_out() -> np.ndarray:
    """True for every fifth sale: the houses that are kept out of training, to test a fit on."""
    return np.arange(len(_columns()["price"])) % 5 == 4
