"""Training runs from w = b = 0, made by the student's `step` where there is one that runs."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fitline.bowl import Bowl
from fitline.explore.student import Call, Function, Trouble, agree, tamed, trying
from fitline.explore.wording import number, pair

_RUNAWAY = 1e6  # a run is stopped once it is this many times farther off than it began
_WORK = 40_000  # points × calls that a pure-Python loop gets through in a tenth of a second
FEWEST_STAND_INS = 4

# Off-centre x, a start away from zero and unusual rates: each of these exposes some mistake.
_PROBE = np.array([1.0, 2.0, 4.0]), np.array([2.0, 3.0, 7.0])
_TRIALS = ((1.0, 0.5, 0.05), (-2.0, 3.0, 0.02), (4.0, -1.0, 0.3))


@dataclass(frozen=True, eq=False)
class Run:
    """The spots of one run, by epoch. They are NaN after `last`, if it had to be stopped."""

    bowl: Bowl
    rate: float
    spots: np.ndarray

    @property
    def last(self) -> int:
        """The last epoch that has a spot."""
        return int(np.isfinite(self.spots[:, 0]).sum()) - 1

    @property
    def losses(self) -> np.ndarray:
        """The loss by epoch."""
        return self.bowl.height(self.spots)


@dataclass(frozen=True)
class Outcome:
    """Some runs, and what became of the student's `step`."""

    runs: list[Run]
    fault: str = ""  # it ran, but is not gradient descent; the runs are its own
    trouble: Trouble | None = None  # it did not run; the runs are the course's

    @property
    def notice(self) -> str:
        """What an explorer should say above these runs."""
        return self.trouble.notice() if self.trouble else self.fault


def train(plans: Sequence[tuple[Bowl, float]], epochs: int, step: Function | None) -> Outcome:
    """One run for each (bowl, rate)."""
    ours = [_run(bowl, rate, bowl.roll(rate, np.arange(epochs + 1))) for bowl, rate in plans]
    if step is None:
        return Outcome(ours)
    size = max(FEWEST_STAND_INS, _WORK // (len(plans) * epochs))
    try:
        with trying(step, "step") as call:
            fault = _fault(call)
            theirs = [_follow(call, bowl, rate, epochs, size) for bowl, rate in plans]
    except Trouble as trouble:
        return Outcome(ours, trouble=trouble)
    if not fault and not all(map(_same_course, theirs, ours)):
        fault = "Your step is right on a small example, but strays from gradient descent here."
    if fault:
        count = min(size, plans[0][0].count)
        fault += f" It was run on {count:,} stand-in points that have the same loss as the data."
    return Outcome(theirs, fault)


def _run(bowl: Bowl, rate: float, spots: np.ndarray) -> Run:
    spots = tamed(spots)
    spots[np.isnan(spots).any(axis=1)] = np.nan
    gone = np.flatnonzero(~(bowl.distance(spots) <= _RUNAWAY * bowl.reach))
    if gone.size:
        spots[gone[0] + 1 :] = np.nan
    return Run(bowl, rate, spots)


def _follow(call: Call, bowl: Bowl, rate: float, epochs: int, size: int) -> Run:
    x, y = bowl.stand_ins(min(size, bowl.count))
    far_w, far_b = np.abs(bowl.contour(2 * _RUNAWAY * bowl.reach, 16)).max(axis=0).tolist()
    spots = np.full((epochs + 1, 2), np.nan)
    spots[0] = w, b = 0.0, 0.0
    for epoch in range(1, epochs + 1):
        spots[epoch] = moved = call((2,), x, y, w, b, rate)
        w, b = moved.tolist()
        if not (abs(w) < far_w and abs(b) < far_b):
            break
    return _run(bowl, rate, spots)


def _same_course(theirs: Run, ours: Run) -> bool:
    shared = min(theirs.last, ours.last) + 1
    if theirs.last < ours.last - 1:
        return False
    mine = ours.spots[:shared]
    apart = ours.bowl.distance(theirs.spots[:shared] - mine + ours.bowl.bottom)
    return bool(np.all(apart <= 1e-3 * (ours.bowl.reach + ours.bowl.distance(mine))))


def _fault(call: Call) -> str:
    """How one step on a tiny example differs from gradient descent, if it does."""
    trials = np.array(_TRIALS)
    starts, rates = trials[:, :2], trials[:, 2:]
    due = -rates * Bowl.over(*_PROBE).tilt(starts)
    made = np.array([call((2,), *_PROBE, *trial) for trial in _TRIALS]) - starts
    wrong = [i for i in range(len(trials)) if not agree(made[i], due[i])]
    if not wrong:
        return ""
    factor = made[0, 0] / due[0, 0]
    if np.isfinite(factor) and agree(made, factor * due):
        if factor < 0:
            return "Your step moves uphill: it goes with the gradient, not against it."
        if factor == 0:
            return "Your step returns w and b unchanged."
        if np.isclose(factor, len(_PROBE[0])):
            return "Your step moves n times too far, as if the gradients were summed, not averaged."
        return f"Your step moves the right way, but {number(factor, 3)} times as far as it should."
    (w, b, rate), i = _TRIALS[wrong[0]], wrong[0]
    x, y = (column.astype(int).tolist() for column in _PROBE)
    return (
        f"Your step is not gradient descent: with x = {x}, y = {y}, w = {w:g}, b = {b:g} and "
        f"lr = {rate:g} it should give {pair(starts[i] + due[i])}, "
        f"but gives {pair(starts[i] + made[i])}."
    )
