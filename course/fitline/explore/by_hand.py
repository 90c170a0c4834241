"""Fit by hand: move w and b, and see the misses, the loss and the spot on the contours follow."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from fitline.bowl import Bowl, elevations
from fitline.explore import inputs, panels
from fitline.explore.drawing.scene import By, Dots, Line, Marker, Panel, Scene, Slider, Sticks, Text
from fitline.explore.drawing.show import show
from fitline.explore.inputs import PRICE, SIZE, Points
from fitline.explore.runs import FEWEST_STAND_INS
from fitline.explore.student import Function, Trouble, agree, tamed, trying
from fitline.explore.wording import labels, number, numbers, round_steps

_KNOTS = 7  # a wrong `predict` need not be straight, so it is asked along the whole axis
_STICKS = 30
_SAMPLE = 400  # points on which a wrong `predict` is scored


@dataclass(frozen=True, eq=False)
class _Table:
    """A value for each position of the two sliders, and a notice if a function let us down."""

    values: np.ndarray
    notice: str = ""
    wrong: bool = False


def fit_by_hand(
    x: ArrayLike,
    y: ArrayLike,
    predict: Function | None = None,
    mse: Function | None = None,
    *,
    x_label: str = SIZE,
    y_label: str = PRICE,
) -> None:
    """Move a line over the points. Given only `predict`, the MSE and its contours are left out."""
    show(lambda: scene(inputs.points(x, y, x_label, y_label), predict, mse))


def scene(data: Points, predict: Function | None = None, mse: Function | None = None) -> Scene:
    """Every position of the two sliders."""
    bowl = data.bowl
    ws, bs = _ranges(bowl)
    spots = np.stack(np.meshgrid(ws, bs, indexing="ij"), axis=-1)
    left, right = panels.ends(data)
    knots, probe = np.linspace(left, right, _KNOTS), bowl.stand_ins(FEWEST_STAND_INS)
    guesses = _guesses(predict, spots, np.concatenate([knots, probe[0]]))
    keep = slice(0, _KNOTS, 1 if guesses.wrong else _KNOTS - 1)
    line_x, line_y = knots[keep], guesses.values[..., keep]

    scored = data.sample(_SAMPLE if guesses.wrong else panels.MOST_DOTS)
    miss = _curve_miss(scored, line_x, line_y) if guesses.wrong else _line_miss(scored, ws, bs)
    sampled = f" (on {len(scored.x):,} {data.noun}s)" * (scored is not data)
    miss_text, w_text, b_text = By("w b", numbers(miss, 4)), labels(ws), labels(bs)
    where = ("w = ", By("w", w_text), " and b = ", By("b", b_text))
    few, curve = panels.handful(data, _STICKS), By("w b", line_y)
    misses = f"{len(few.x)} of " * (len(few.x) < len(data.x)) + "the misses"
    marks = [
        Sticks(few.x, few.y, line_x, curve, ink="text", label=misses),
        Dots(few.x, few.y, 2.4),
        Line(line_x, curve, 2.6, ink="orange", label="your line"),
    ]
    shown = [panels.data_panel(data, ("A scatter plot, and the line with ", *where, "."), marks)]
    readouts: list[tuple[Text, Text]] = [("w", where[1]), ("b", where[3])]
    readouts.append((f"typical miss{sampled}", miss_text))
    sentence: tuple[str | By, ...] = (
        "With ",
        *where,
        f", the line misses a {data.noun} by ",
        miss_text,
    )
    sentence += (" thousand dollars" * (data.y_label == PRICE), " on average.")
    notices = [data.note, guesses.notice]
    task = "Which slider tilts the line, and which lifts it? How small can the typical miss get?"

    if mse is not None or predict is None:
        losses = _losses(mse, guesses.values[..., _KNOTS:], probe[1])
        loss_text = By("w b", numbers(losses.values))
        readouts += [("MSE", loss_text), ("least possible MSE", number(bowl.floor))]
        sentence += (" Its mean squared error is ", loss_text, ".")
        notices.append(losses.notice)
        alt = ("Rings of equal MSE around the best line, and your line at ", *where, ".")
        here = Marker(By("w", ws), By("b", bs), ink="orange", label="your line")
        axes = panels.padded("weight w", *ws[[0, -1]]), panels.padded("bias b", *bs[[0, -1]])
        shown.append(Panel("Contours of the MSE", alt, *axes, [*panels.bowl_marks(bowl), here]))
        task = "Find the best w, then move b. Will that w still be the best one?"

    sliders = [
        Slider("w", "weight w", w_text, int(np.abs(ws - 0.35 * bowl.bottom[0]).argmin())),
        Slider("b", "bias b", b_text, int(np.abs(bs).argmin())),
    ]
    return Scene("Fit by hand", task, sliders, shown, readouts, sentence, notices=notices)


def _ranges(bowl: Bowl) -> tuple[np.ndarray, np.ndarray]:
    """Round values of w and b, around the best line and including zero."""
    spots = np.vstack([bowl.contour(0.45 * bowl.reach), -0.2 * bowl.bottom])
    (w_low, b_low), (w_high, b_high) = spots.min(axis=0), spots.max(axis=0)
    return round_steps(w_low, w_high, 75), round_steps(b_low, b_high, 75)


def _guesses(predict: Function | None, spots: np.ndarray, at: np.ndarray) -> _Table:
    ours = elevations(spots, at)
    if predict is None:
        return _Table(ours)
    try:
        with trying(predict, "predict") as call:
            rows = [call(at.shape, at, w, b) for w, b in spots.reshape(-1, 2).tolist()]
    except Trouble as trouble:
        return _Table(ours, trouble.notice())
    theirs = tamed(np.reshape(rows, ours.shape))
    if agree(theirs, ours):
        return _Table(theirs)
    notice = "Your predict does not give the line with weight w and bias b. This is what it gives."
    return _Table(theirs, notice, wrong=True)


def _losses(mse: Function | None, guesses: np.ndarray, truth: np.ndarray) -> _Table:
    ours = np.linalg.norm(guesses - truth, axis=-1) ** 2 / len(truth)
    if mse is None:
        return _Table(ours)
    try:
        with trying(mse, "mse") as call:
            values = [call((), row, truth) for row in guesses.reshape(-1, len(truth))]
    except Trouble as trouble:
        return _Table(ours, trouble.notice())
    theirs = np.reshape(values, ours.shape)
    if agree(np.nan_to_num(theirs), np.nan_to_num(ours)):
        return _Table(theirs)
    notice = (
        "Your mse does not give the mean squared error. The MSE below is what it gives on "
        f"{len(truth)} stand-in points that have the same loss as the data; the contours are right."
    )
    return _Table(theirs, notice, wrong=True)


def _line_miss(data: Points, ws: np.ndarray, bs: np.ndarray) -> np.ndarray:
    """The mean |error| of every line. One sort for each w serves all values of b."""
    count, rows = len(data.x), []
    for slope in ws:
        needs = np.sort(data.y - slope * data.x)  # the b that would hit each point exactly
        totals = np.concatenate([[0], needs.cumsum()])
        under = needs.searchsorted(bs)
        rows.append((bs * (2 * under - count) + totals[-1] - 2 * totals[under]) / count)
    return np.maximum(rows, 0)


def _curve_miss(data: Points, knots: np.ndarray, curves: np.ndarray) -> np.ndarray:
    """The mean |error| of every curve, as it is drawn."""
    blend = np.array([np.interp(data.x, knots, unit) for unit in np.eye(len(knots))])
    return np.abs(curves @ blend - data.y).mean(axis=-1)
