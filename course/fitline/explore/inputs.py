"""Whatever a student passes as data or settings, made usable or refused in plain words."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from fitline.bowl import Bowl

SIZE, PRICE = "size (thousands of square feet)", "price (thousands of dollars)"
_LARGEST = 1e30  # so that the square of a diverged run's error is still a float


class Unusable(ValueError):
    """Input that nothing can be shown for. The message is written for the student."""


@dataclass(frozen=True, eq=False)
class Points:
    """Finite x and y of equal length. `note` says what was left out, if anything was."""

    x: np.ndarray
    y: np.ndarray
    x_label: str
    y_label: str
    note: str

    @property
    def noun(self) -> str:
        """What to call one point: students who name their own axes have left the houses."""
        return "house" if self.y_label == PRICE else "point"

    @cached_property
    def bowl(self) -> Bowl:
        """The loss on these points."""
        if np.ptp(self.x) <= max(1e-12 * np.abs(self.x).max(), 1 / _LARGEST):
            raise Unusable(
                f"Every x is the same ({self.x[0]:g}), so no slope fits better than another. "
                "A line needs at least two different values of x."
            )
        return Bowl.over(self.x, self.y)

    def sample(self, most: int) -> "Points":
        """At most this many of the points, the same ones every time."""
        if len(self.x) <= most:
            return self
        chosen = np.sort(np.random.default_rng(0).choice(len(self.x), most, replace=False))
        return replace(self, x=self.x[chosen], y=self.y[chosen])


def points(x: ArrayLike, y: ArrayLike, x_label: str = SIZE, y_label: str = PRICE) -> Points:
    """The pairs in x and y that are both finite."""
    xs, ys = _column(x, "x"), _column(y, "y")
    if len(xs) != len(ys):
        raise Unusable(f"x has {len(xs):,} values and y has {len(ys):,}. Each x needs one y.")
    finite = np.isfinite(xs) & np.isfinite(ys)
    if not finite.any():
        raise Unusable("x and y hold no pair of finite numbers.")
    note = ""
    if not finite.all():
        note = (
            f"Left out {np.count_nonzero(~finite):,} of the {len(xs):,} pairs, where x or y is "
            "missing or infinite. Remove them before training: one is enough to spoil w and b."
        )
        xs, ys = xs[finite], ys[finite]
    for name, size in (("x", np.abs(xs).max()), ("y", np.abs(ys).max())):
        if size > _LARGEST or 0 < size < 1 / _LARGEST:
            raise Unusable(f"{name} is of size {size:.0e}. Measure it in units nearer to 1 first.")
    return Points(xs, ys, str(x_label), str(y_label), note)


def _column(values: ArrayLike, name: str) -> np.ndarray:
    try:
        if np.iscomplexobj(values):
            raise TypeError
        column = np.array(values, dtype=float)
    except (TypeError, ValueError, OverflowError):
        raise Unusable(f"{name} must be a list or array of real numbers.") from None
    if column.size and column.size != max(column.shape, default=1):
        raise Unusable(f"{name} has shape {column.shape}, but must be a single column of numbers.")
    return column.ravel()


def setting(value: object, name: str) -> float:
    """One finite number, such as w or b."""
    try:
        result = float(np.asarray(value).item())
    except (TypeError, ValueError, OverflowError):
        result = np.nan
    if not abs(result) <= _LARGEST:
        raise Unusable(f"{name} must be one finite number of ordinary size, not {value!r:.60}.")
    return result


def schedule(lr: object, epochs: object, most: int) -> tuple[float, int]:
    """A learning rate and a number of epochs that descent can be run with."""
    rate, count = setting(lr, "lr"), setting(epochs, "epochs")
    if rate <= 0:
        raise Unusable(f"lr must be above 0. At {rate:g}, descent stands still or climbs.")
    if not (count.is_integer() and 1 <= count <= most):
        raise Unusable(f"epochs must be a whole number from 1 to {most:,}, not {count:g}.")
    return rate, int(count)
