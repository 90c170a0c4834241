"""Whether a run is crawling, converging, oscillating or diverging, and why."""

from dataclasses import dataclass
from math import isclose

import numpy as np

from fitline.bowl import Bowl
from fitline.explore.runs import Run
from fitline.explore.wording import number

CLOSE = 0.01  # a run has arrived when its line is this near the best one, as a share of y's spread
NARROW = 10  # the ratio of curvatures above which the scale of x is worth mentioning
_ZIGZAG = -0.5  # an overshoot that keeps less than half of the distance dies too fast to see
_PATIENCE = 3  # a run that needs more than this many times its epochs is crawling


@dataclass(frozen=True)
class Pace:
    """One word for a run, and a reason that reads on from it."""

    word: str
    why: str


def arrival(bowl: Bowl, rate: float) -> int | None:
    """The first epoch at which descent has arrived, or None if there never is one."""

    def there(epoch: int) -> bool:
        return bool(np.hypot(*bowl.remainders(rate, epoch)) <= CLOSE * bowl.y_spread)

    if rate >= bowl.limit * (1 - 1e-12):
        return None
    if there(0):
        return 0
    early, late = 0, 1
    while not there(late):
        early, late = late, 4 * late
        if late > 1e100:
            return None
    while late - early > max(1, late // 10_000):
        middle = (early + late) // 2
        early, late = (early, middle) if there(middle) else (middle, late)
    return late


def steps(count: int | None) -> str:
    """A number of steps, with no false precision."""
    if count is None:
        return "more steps than could ever be run"
    if count < 1000:
        return f"{count} step{'' if count == 1 else 's'}"
    return f"about {_rough(count)} steps"


def pace(bowl: Bowl, rate: float, epochs: int) -> Pace:
    """How correct gradient descent behaves at this rate."""
    kept = 1 - rate * bowl.curvatures[0]  # of the distance across the valley, by each step
    limit = number(bowl.limit, 4)
    if isclose(rate, bowl.limit, rel_tol=1e-12):
        why = "α is exactly at the limit, so each step lands as high up the far wall as it began."
        return Pace("oscillating", f"{why} The run bounces for ever.")
    if rate > bowl.limit:
        return Pace(
            "diverging",
            f"α is above the limit of {limit}. Each step jumps over the valley and lands "
            f"{_apart_from_one(-kept)} times as far up the other side, so the loss keeps growing.",
        )
    needed = arrival(bowl, rate)
    in_sight = needed is not None and needed <= _PATIENCE * epochs
    takes = f"Reaching the best line takes {steps(needed)}."
    across, along = bowl.remainders(rate, epochs)
    if kept < _ZIGZAG and (in_sight or across > along):
        return Pace(
            "oscillating",
            f"α is close to the limit of {limit}. Each step jumps over the valley and lands "
            f"{_apart_from_one(-kept)} times as far up the other side, so the zigzag "
            f"{'does die' if in_sight else 'barely dies'} down. {takes}",
        )
    if in_sight:
        how = "overshoots the valley only a little" if kept < -1e-9 else "goes steadily downhill"
        return Pace("converging", f"α is safely below the limit of {limit}, and {how}. {takes}")
    if along > across and narrowness(bowl) > NARROW:
        return Pace(
            "crawling",
            f"The valley is {number(narrowness(bowl), 3)} times more curved across than along. "
            f"Its walls keep α below {limit}, and at this α each step covers only "
            f"{_fraction(rate * bowl.curvatures[1])} of the way along its floor. {takes}",
        )
    share = _fraction(min(rate * bowl.curvatures[0], 1))
    why = f"α is far below the limit of {limit}" if kept > 0.8 else "There are too few steps"
    return Pace("crawling", f"{why}: each step covers at most {share} of the way down. {takes}")


def observed(run: Run) -> Pace:
    """How a run behaved, for one made by a faulty step, which the theory says nothing about."""
    away = run.bowl.distance(run.spots[: run.last + 1])
    losses = run.losses
    went = (
        f"With your step, the loss goes from {number(losses[0])} to {number(losses[run.last])} "
        f"in {steps(run.last)}. The least possible is {number(run.bowl.floor)}."
    )
    if run.last < len(run.spots) - 1 or away[-1] > away[0] * (1 + 1e-9):
        return Pace("diverging", went)
    if away[-1] <= CLOSE * run.bowl.y_spread:
        return Pace("converging", went)
    moves = np.diff(run.spots[-3:], axis=0)
    return Pace("oscillating" if moves[0] @ moves[-1] < 0 else "crawling", went)


def narrowness(bowl: Bowl) -> float:
    """The Hessian's condition number."""
    return float(bowl.curvatures[0] / bowl.curvatures[1])


def _apart_from_one(factor: float) -> str:
    """The factor, with enough digits to show which side of 1 it is on."""
    return next((text for d in range(3, 16) if (text := number(factor, d)) != "1"), "1")


def _fraction(share: float) -> str:
    return f"{number(100 * share, 2)}%" if share >= 1e-4 else f"one part in {_rough(1 / share)}"


def _rough(count: float) -> str:
    rounded = float(f"{count:.2g}")
    return f"{rounded:,.0f}" if rounded < 1e10 else number(rounded)
