"""Lesson 05: a line fitted to standardised sizes, back in the original units."""

from collections.abc import Iterator

import numpy as np

from fitline.checking.values import Args
from solutions.declare import Exercise, Mistake
from solutions.inputs import number, parameter


def unstandardize(w: float, b: float, mean: float, std: float) -> tuple[float, float]:
    """The line ŷ = w·z + b, where z = (x − mean) / std, rewritten in terms of x.

    Return (w_new, b_new) such that w_new·x + b_new gives the same ŷ for every x.
    """
    w_new = w / std
    b_new = b - w_new * mean
    return w_new, b_new


def inputs(rng: np.random.Generator) -> Iterator[Args]:
    for _ in range(4):
        yield parameter(rng), parameter(rng), parameter(rng), number(rng, 1.3, 3.5)
    yield parameter(rng), parameter(rng), parameter(rng), number(rng, 0.2, 0.8)


DECLARATION = Exercise(
    unstandardize,
    returns=("w_new", "b_new"),
    example=(100.0, 500.0, 3.0, 2.0),
    inputs=inputs,
    edges=(
        (101, 500, 3, 2),
        (257730.0, 540088.0, 2080.0, 918.0),
        (-257.0, -540.0, -122.2, 0.14),
        (0.001, 0.002, 0.0, 1.0),  # standardised already
        (0.0, 540.0, 2.08, 0.92),  # a flat line
    ),
    hints=(
        "On paper, put $(x - \\text{mean})/\\text{std}$ in place of $z$ in $wz + b$, and multiply "
        "out the bracket.",
        "Whatever multiplies $x$ is the new weight. Everything else, together, is the new bias.",
        "One unit of $z$ is `std` units of $x$, so the price per unit of $x$ is that many times "
        "smaller. The old bias is the price at the mean size: walk back from there to size 0, "
        "using the new weight.",
    ),
    mistakes=(
        Mistake(
            "intercept-not-adjusted",
            "The bias is left as it was. That is the price at the mean size, and the new bias is "
            "the price at size 0.",
            {"b - w_new * mean": "b"},
            common=True,
        ),
        Mistake(
            "multiplies-by-std",
            "The weight is multiplied by `std`. It is a price per `std` units of size, so the "
            "price per single unit needs a division.",
            {"w / std": "w * std"},
            {"w / std": "w * std", "w_new * mean": "w * mean / std"},
            {"w_new * mean": "w * mean * std"},
            common=True,
        ),
        Mistake(
            "old-weight-in-bias",
            "The bias is corrected with the old weight, which is per unit of z. The mean is in "
            "units of x, so it goes with the new weight.",
            {"w_new * mean": "w * mean"},
            common=True,
        ),
        Mistake(
            "std-applied-twice",
            "The bias's correction is divided by `std` twice. If you have already replaced `w` by "
            "the new weight, it has its division.",
            {"w_new * mean": "w_new * mean / std"},
        ),
        Mistake(
            "sign-flipped",
            "The bias's correction has the wrong sign. Multiply out w·(x − mean) and watch the "
            "minus.",
            {"b - w_new": "b + w_new"},
            common=True,
        ),
        Mistake(
            "subtraction-reversed",
            "The new bias has its subtraction the wrong way round. Start from `b`.",
            {"b - w_new * mean": "w_new * mean - b"},
        ),
        Mistake(
            "weight-not-rescaled",
            "The weight comes back as it went in, still per unit of z.",
            {"return w_new": "return w"},
            {"w / std": "w"},
        ),
        Mistake(
            "bias-divided-too",
            "`b` is divided by `std` as well. Only the part that came from z is.",
            {"= b ": "= b / std "},
            {"b - w_new * mean": "(b - w * mean) / std"},
            {"b - w_new * mean": "b / std"},
        ),
        Mistake(
            "weight-missing-from-bias",
            "The bias is shifted by a size, without the weight that turns a size into a price.",
            {"w_new * mean": "mean / std"},
            {"w_new * mean": "mean"},
            {"- w_new * mean": "+ mean"},
        ),
        Mistake(
            "mean-missing-from-bias",
            "The bias's correction leaves out `mean`, the distance by which the sizes were moved.",
            {"w_new * mean": "w_new"},
        ),
        Mistake(
            "bias-missing",
            "The old bias `b` is left out of the new one.",
            {"b - w_new": "-w_new"},
        ),
        Mistake(
            "treated-as-data",
            "It converts `w` or `b` as if it were a size. They are the line's tilt and height: "
            "put the formula for z into the line, and collect the terms.",
            "return w * std + mean, b * std + mean",
            "return w * std, b * std + mean",
            "return w * std + mean, b",
            "return w * std, b * std",
            "return w / std, b * std + mean",
            "return (w - mean) / std, (b - mean) / std",
            "return (w - mean) / std, b",
        ),
        Mistake(
            "misplaced-brackets",
            "The subtraction is done before multiplying by `mean`, so `b` gets multiplied too.",
            {"b - w_new * mean": "(b - w_new) * mean"},
        ),
        Mistake(
            "fraction-upside-down",
            "A fraction is upside down. `std` goes underneath, and `w` and `mean` on top.",
            {"w / std": "std / w"},
            {"w_new * mean": "w * std / mean"},
            {"w_new * mean": "w_new / mean"},
        ),
        Mistake(
            "variance-for-std",
            "It divides by the square of `std`. z was divided by `std` only once.",
            {"w / std": "w / std**2"},
        ),
    ),
)
