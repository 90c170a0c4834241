"""Lesson 04: the update rule for one parameter."""

from collections.abc import Iterator

import numpy as np

from fitline.checking.values import Args
from solutions.declare import Exercise, Mistake
from solutions.inputs import number, parameter


def downhill(value: float, slope: float, lr: float) -> float:
    """A parameter's new value, after it moves against its slope by lr times that slope."""
    move = lr * slope
    return value - move


def inputs(rng: np.random.Generator) -> Iterator[Args]:
    for i in range(4):  # slopes of both signs, gentle and steep
        slope = (-1) ** i * (number(rng, 0.2, 0.9) if i < 2 else number(rng, 11, 40))
        yield parameter(rng), slope, number(rng, 0.11, 0.45)
    yield parameter(rng), 0.0, number(rng, 0.11, 0.45)  # level ground
    yield 0.0, parameter(rng), number(rng, 0.11, 0.45)  # where training starts


DECLARATION = Exercise(
    downhill,
    returns=("value",),
    example=(220.0, -160.0, 0.1),
    inputs=inputs,
    edges=(
        (220, -165, 0.1),
        (-43580.0, 27e8, 1e-7),
        (43580.0, -27e8, 2),
        (2e-5, 3e-5, 0.25),
    ),
    points=1,
    hints=(
        "If the slope is positive, should the value grow or shrink? And if it is negative?",
        "One subtraction covers both cases, with no `if`: taking away a negative number adds.",
    ),
    mistakes=(
        Mistake(
            "gradient-ascent",
            "It goes uphill. A slope points the way that the loss rises, so move against it.",
            {"value - move": "value + move"},
            common=True,
        ),
        Mistake(
            "lr-missing",
            "The whole slope is used. It has to be multiplied by `lr` first.",
            {"lr * slope": "slope"},
            common=True,
        ),
        Mistake(
            "hard-coded-lr",
            "A fixed number is used as the learning rate. Use the `lr` that is passed in.",
            *({"lr * ": f"{lr} * "} for lr in (0.1, 0.01, 0.001, 0.05, 0.5)),
        ),
        Mistake(
            "old-value-dropped",
            "Only the move is returned, and the old value is lost. Return where the move ends. "
            "(`=-` assigns a negative; it is `-=` that subtracts.)",
            {"value - move": "-move"},
            {"value - move": "move"},
        ),
        Mistake(
            "nothing-updated",
            "The value comes back unchanged. Check that the new one is what you return.",
            "return value",
        ),
        Mistake(
            "subtraction-reversed",
            "The value is subtracted from the move. It is the move that is subtracted.",
            {"value - move": "move - value"},
        ),
        Mistake(
            "slope-sign-dropped",
            "It moves the same way whatever the sign of the slope. Subtracting a negative slope "
            "already makes the value grow, so no `if` or `abs` is needed.",
            {"* slope": "* abs(slope)"},
        ),
        Mistake(
            "fixed-length-step",
            "The move has the same length on any ground. It should grow with the slope.",
            {"* slope": "* np.sign(slope)"},
            {"lr * slope": "lr"},
        ),
        Mistake(
            "update-brackets",
            "Only the slope is multiplied by `lr`, and that product comes off the old value. Here "
            "the old value gets multiplied too.",
            "return (value - lr) * slope",
            "return lr * (value - slope)",
            "return lr * value - slope",
            "return value * (1 - lr * slope)",
        ),
        Mistake(
            "lr-not-multiplied",
            "`lr` and the slope are combined by the wrong operation. The move is their product.",
            *({"lr * slope": move} for move in ("slope / lr", "lr / slope", "lr + slope")),
        ),
        Mistake(
            "factor-2-twice",
            "The move is doubled. The 2 from the square is already inside the slope.",
            {"move = ": "move = 2 * "},
        ),
    ),
)
