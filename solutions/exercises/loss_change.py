"""Lesson 03: what a gradient forecasts."""

from collections.abc import Iterator

import numpy as np

from fitline.checking.values import Args
from solutions.declare import Exercise, Mistake
from solutions.inputs import parameter


def loss_change(dw: float, db: float, move_w: float, move_b: float) -> float:
    """The change in the loss that the slopes forecast: (∂L/∂w)·Δw + (∂L/∂b)·Δb."""
    from_w = dw * move_w
    from_b = db * move_b
    return from_w + from_b


def inputs(rng: np.random.Generator) -> Iterator[Args]:
    for i in range(4):  # the two effects take every pair of signs
        dw, db = parameter(rng), parameter(rng)
        sign_w, sign_b = float(np.sign(dw)) * (-1) ** i, float(np.sign(db)) * (-1) ** (i // 2)
        yield dw, db, sign_w * abs(parameter(rng)), sign_b * abs(parameter(rng))
    yield parameter(rng), parameter(rng), 0.0, parameter(rng)  # one parameter stays put
    yield parameter(rng), parameter(rng), parameter(rng), 0.0


DECLARATION = Exercise(
    loss_change,
    returns=("change",),
    example=(-160.0, -60.0, 2.0, -1.0),
    inputs=inputs,
    edges=(
        (-160, -60, 2, -1),
        (27e5, -1080.0, 280.5, -43.5),
        (-27e5, 1080.0, 280.5, 43.5),
        (0.0, 0.02, -5.0, 0.003),
        (0.02, 0.0, 0.003, 5.0),
    ),
    points=1,
    hints=(
        "A slope is a change in the loss *per unit* of movement. What does moving $w$ alone do?",
        "Pair each slope with its own parameter's move, keep the signs, and add the two effects.",
    ),
    mistakes=(
        Mistake(
            "sign-flipped",
            "The forecast has the wrong sign. It is negative when the loss falls, and the signs "
            "of the slopes and the moves see to that by themselves.",
            {"from_w + from_b": "-(from_w + from_b)"},
            common=True,
        ),
        Mistake(
            "moves-swapped",
            "Each slope is multiplied by the other parameter's move.",
            {"dw * move_w": "dw * move_b", "db * move_b": "db * move_w"},
            common=True,
        ),
        Mistake(
            "one-name-twice",
            "One slope or one move is used for both parameters. Each has its own.",
            {"db * move_b": "db * move_w"},
            {"db * move_b": "dw * move_b"},
            {"dw * move_w": "dw * move_b"},
        ),
        Mistake(
            "one-effect-missing",
            "Only one parameter's move is counted. Both change the loss.",
            {"from_w + from_b": "from_w"},
            {"from_w + from_b": "from_b"},
        ),
        Mistake(
            "effects-multiplied",
            "The two effects are multiplied. Links along one route multiply, but these are "
            "separate moves, and their effects add.",
            {"from_w + from_b": "from_w * from_b"},
        ),
        Mistake(
            "effects-subtracted",
            "One effect is subtracted from the other. Each carries its own sign, so they add.",
            {"from_w + from_b": "from_w - from_b"},
            {"from_w + from_b": "from_b - from_w"},
        ),
        Mistake(
            "effects-averaged",
            "The two effects are averaged. The loss feels both in full.",
            {"from_w + from_b": "(from_w + from_b) / 2"},
        ),
        Mistake(
            "effects-not-added",
            "The two effects are returned separately. The forecast is their total.",
            {"from_w + from_b": "from_w, from_b"},
        ),
        Mistake(
            "signs-dropped",
            "Signs are dropped. They matter: one move can undo the other.",
            {"from_w + from_b": "abs(from_w) + abs(from_b)"},
            {"from_w + from_b": "np.hypot(from_w, from_b)"},
            {"move_w": "abs(move_w)", "move_b": "abs(move_b)"},
        ),
        Mistake(
            "slope-not-multiplied",
            "A slope is a change per unit moved, so each has to be multiplied by its own move.",
            {" * ": " + "},
            {" * ": " / "},
            "return dw + db",
            "return (dw + db) * (move_w + move_b)",
        ),
    ),
)
