"""Lesson 04: one step of gradient descent."""

from collections.abc import Iterator

import numpy as np

from fitline.checking.values import Args
from solutions.declare import Exercise, Form, Mistake
from solutions.edges import (
    AT_THE_BOTTOM,
    COUNTY,
    ONE_HOUSE,
    ONLY_DB_ZERO,
    ONLY_DW_ZERO,
    THOUSANDS,
    TINY,
    WHOLE,
)
from solutions.exercises.gradients import gradients
from solutions.inputs import datasets, number, one_exact, parameter


def step(x: np.ndarray, y: np.ndarray, w: float, b: float, lr: float) -> tuple[float, float]:
    """The new (w, b): w − α·∂L/∂w and b − α·∂L/∂b, with both slopes taken at the old (w, b)."""
    dw, db = gradients(x, y, w, b)
    new_w = w - lr * dw
    new_b = b - lr * db
    return new_w, new_b


def inputs(rng: np.random.Generator) -> Iterator[Args]:
    for x, y in datasets(rng):
        lr = number(rng, 0.021, 0.049, 3)
        w, b = parameter(rng), parameter(rng)
        yield x, one_exact(x, y, b), w, b, lr
    yield x[:6], y[:6], 0.0, 0.0, lr  # where training starts


def _rule(formula: str, names: str = "wb") -> Form:
    """Another update rule, in which {p} stands for the parameter."""
    return {f"{p} - lr * d{p}": formula.format(p=p) for p in names}


def _first(line: str) -> Form:
    return {"    dw, db = ": f"    {line}\n    dw, db = "}


def _house_by_house(update: str) -> Form:
    return f"""
        n, sum_w, sum_b = len(x), 0.0, 0.0
        for i in range(n):
            dw, db = gradients(x[i : i + 1], y[i : i + 1], w, b)
            sum_w, sum_b = sum_w + dw, sum_b + db
            {update}
        return w, b
        """


DECLARATION = Exercise(
    step,
    returns=("w", "b"),
    example=(np.array([1.0, 2.0, 3.0]), np.array([270.0, 610.0, 770.0]), 220.0, 80.0, 0.1),
    inputs=inputs,
    edges=(
        (*WHOLE, 2.5, 0.25, 0.05),
        (*ONE_HOUSE, 3, 2, 0.05),
        (*ONLY_DW_ZERO, 0, 0, 0.125),
        (*ONLY_DB_ZERO, 0, 0, 0.125),
        (*AT_THE_BOTTOM, 0.0, 0.0, 0.125),
        (*TINY, 0.004, 1e-5, 0.9),
        (COUNTY[0], COUNTY[1] / 1000, -0.1, 540.0, 1e-8),  # in square feet
        (np.array([-3.0, 1.0]), np.array([610.0, -770.0]), -280.5, -43.5, 0.1),
        (*THOUSANDS, 220.0, 80.0, 0.9),  # far too large a rate: the step is taken all the same
    ),
    points=3,
    hints=(
        "There are two jobs: measure the slopes, then move. You already have a function for each.",
        "`gradients` returns two values. Catch them in two names, the slope for $w$ first.",
        "Call `gradients` exactly once, before anything moves. Then move each parameter by its "
        "own slope, and return the new $w$ and the new $b$.",
    ),
    mistakes=(
        Mistake(
            "sequential-update-w-first",
            "`w` moves first, and the slope for `b` is then taken at the new `w`. Work out both "
            "slopes before either parameter moves.",
            {"    new_b = ": "    db = gradients(x, y, new_w, b)[1]\n    new_b = "},
            common=True,
        ),
        Mistake(
            "gradient-ascent",
            "The step goes uphill. A slope points the way that the loss rises, so the update "
            "takes it away.",
            {"- lr": "+ lr"},
            common=True,
        ),
        Mistake(
            "sequential-update-b-first",
            "`b` moves first, and the slope for `w` is then taken at the new `b`. Work out both "
            "slopes before either parameter moves.",
            {"    new_w = ": "    dw = gradients(x, y, w, b - lr * db)[0]\n    new_w = "},
        ),
        Mistake(
            "one-parameter-ascends",
            "One parameter moves downhill and the other uphill. Both updates subtract.",
            *(_rule("{p} + lr * d{p}", name) for name in "wb"),
        ),
        Mistake(
            "equals-minus-typo",
            "A parameter is replaced by the move, and its old value is lost. `=-` only assigns a "
            "negative; it is `-=` that subtracts.",
            *(_rule("0 - lr * d{p}", names) for names in ("wb", "w", "b")),
        ),
        Mistake(
            "old-value-dropped",
            "The result is just the rate times the slope. That amount has to be taken away from "
            "the old value.",
            _rule("lr * d{p}"),
        ),
        Mistake(
            "subtraction-reversed",
            "The old value is subtracted from the move. It is the move that is subtracted.",
            _rule("lr * d{p} - {p}"),
        ),
        Mistake(
            "lr-missing",
            "A whole slope is subtracted. Each slope has to be multiplied by `lr` first.",
            *(_rule("{p} - d{p}", names) for names in ("wb", "w", "b")),
        ),
        Mistake(
            "hard-coded-lr",
            "A fixed number is used as the learning rate. Use the `lr` that is passed in.",
            *(_first(f"lr = {lr}") for lr in (0.01, 0.1, 0.001, 0.05, 0.5, 0.0001)),
            *(_rule("{p} - 0.01 * d{p}", name) for name in "wb"),
        ),
        Mistake(
            "lr-applied-twice",
            "A slope is multiplied by `lr` twice. Once is enough.",
            *(_rule("{p} - lr * lr * d{p}", names) for names in ("wb", "w", "b")),
        ),
        Mistake(
            "lr-not-multiplied",
            "`lr` and the slope are combined by the wrong operation. The move is their product.",
            *(_rule("{p} - " + move) for move in ("d{p} / lr", "lr - d{p}", "lr + d{p}")),
            _rule("{p} - lr / d{p}"),
        ),
        Mistake(
            "update-brackets",
            "The subtraction happens before the multiplication. Only the slope is multiplied by "
            "`lr`, and that product comes off the old value.",
            _rule("({p} - lr) * d{p}"),
            _rule("lr * ({p} - d{p})"),
            _rule("lr * {p} - d{p}"),
        ),
        Mistake(
            "update-times-parameter",
            "The move is multiplied by the parameter's own value. It is only the rate times the "
            "slope, and it is subtracted.",
            _rule("{p} - lr * d{p} * {p}"),
            _rule("{p} * lr * d{p}"),
            _rule("{p} * -lr * d{p}"),
        ),
        Mistake(
            "slope-not-used",
            "The move doesn't depend on the slope. It is the rate times the slope.",
            _rule("{p} - lr"),
            _rule("{p} - lr * {p}"),
        ),
        Mistake(
            "old-value-counted-twice",
            "The new value is worked out and then added to the old one, or taken from it. `-=` "
            "and `+=` already include the old value.",
            _rule("{p} + ({p} - lr * d{p})"),
            _rule("{p} - ({p} - lr * d{p})"),
        ),
        Mistake(
            "w-updated-with-db",
            "`w` is moved by the slope for `b`. Each parameter has its own slope.",
            {"lr * dw": "lr * db"},
        ),
        Mistake(
            "b-updated-with-dw",
            "`b` is moved by the slope for `w`. Each parameter has its own slope.",
            {"lr * db": "lr * dw"},
        ),
        Mistake(
            "slopes-swapped",
            "Each parameter is moved by the other's slope. The slope for `w` comes first, and it "
            "is the one with the size in it.",
            {"dw, db = ": "db, dw = "},
        ),
        Mistake(
            "starts-from-other-parameter",
            "One parameter's update starts from the other's value. Look for a copied line in "
            "which a letter wasn't changed.",
            {"new_b = b": "new_b = w"},
            {"new_b = b": "new_b = new_w"},
            {"new_w = w": "new_w = b"},
        ),
        Mistake(
            "bias-not-updated",
            "`b` never moves. Both parameters take a step, and both new values have to be kept.",
            _rule("{p}", "b"),
        ),
        Mistake(
            "weight-not-updated",
            "`w` never moves. Both parameters take a step, and both new values have to be kept.",
            _rule("{p}", "w"),
        ),
        Mistake(
            "nothing-updated",
            "`w` and `b` come back unchanged. Check that the new values are stored, and that they "
            "are the ones returned.",
            "return w, b",
        ),
        Mistake(
            "both-moves-on-w",
            "Both moves are applied to `w`, and none to `b`. Look for a copied line in which a "
            "letter wasn't changed.",
            {"return new_w, new_b": "return new_w + new_b - b, b"},
        ),
        Mistake(
            "returns-gradient",
            "The slopes themselves are taken as the new `w` and `b`. They only say which way to "
            "move from the old values.",
            {"return new_w, new_b": "return dw, db"},
        ),
        Mistake(
            "bias-updated-twice",
            "`b` moves twice as far as it should, as if it were updated twice.",
            _rule("{p} - lr * 2 * d{p}", "b"),
        ),
        Mistake(
            "weight-updated-twice",
            "`w` moves twice as far as it should, as if it were updated twice.",
            _rule("{p} - lr * 2 * d{p}", "w"),
        ),
        Mistake(
            "two-steps",
            "Two steps are taken where there should be one.",
            """
            for _ in range(2):
                dw, db = gradients(x, y, w, b)
                w, b = w - lr * dw, b - lr * db
            return w, b
            """,
        ),
        Mistake(
            "restarts-each-epoch",
            "The given `w` and `b` are overwritten with zeros. A step starts from wherever the "
            "last one ended.",
            _first("w = b = 0.0"),
        ),
        Mistake(
            "gradient-computed-once",
            "The slopes are taken at w = b = 0. They have to be taken at the current `w` and `b`.",
            {"gradients(x, y, w, b)": "gradients(x, y, 0.0, 0.0)"},
        ),
        Mistake(
            "updates-per-sample",
            "`w` and `b` move after every house, so later houses see a different line. Average "
            "the slopes over all the houses, and then move once.",
            _house_by_house("w, b = w - lr * dw, b - lr * db"),
            _house_by_house("w, b = w - lr * dw / n, b - lr * db / n"),
            _house_by_house("w, b = w - lr * sum_w / n, b - lr * sum_b / n"),
            _house_by_house("w -= lr * dw; b -= lr * gradients(x[[i]], y[[i]], w, b)[1]"),
        ),
        Mistake(
            "slope-sign-dropped",
            "The slopes lose their signs, so the parameters can only move one way. A negative "
            "slope has to make its parameter grow.",
            _rule("{p} - lr * abs(d{p})"),
        ),
        Mistake(
            "fixed-length-step",
            "Only the direction of the slopes is used. Their size matters too: steep ground gives "
            "a long step, and flat ground a short one.",
            _rule("{p} - lr * np.sign(d{p})"),
            _rule("{p} - lr * d{p} / np.hypot(dw, db)"),
        ),
        Mistake(
            "gradient-clipped",
            "Large slopes are cut down to a limit. Plain gradient descent uses them as they are.",
            *(_rule(f"{{p}} - lr * min(max(d{{p}}, -{top}), {top})") for top in (1, 5, 10)),
        ),
        Mistake(
            "integer-truncation",
            "The new values are cut to whole numbers. `int()` does that, and so does storing them "
            "in an array that was made from whole numbers.",
            {"return new_w, new_b": "return np.trunc(new_w + 1e-11), np.trunc(new_b + 1e-11)"},
            {"return new_w, new_b": "return np.array([new_w, new_b]).astype(type(w))"},
        ),
        Mistake(
            "rounded",
            "The new values are rounded. Keep them exact, and round only when you print.",
            *({"new_w, new_b": f"round(new_w, {k}), round(new_b, {k})"} for k in (2, 4)),
        ),
        Mistake(
            "uphill-step-refused",
            "The step is skipped when it would raise the loss. Plain gradient descent always "
            "takes it: that is how you find out that a rate is too large.",
            """
            dw, db = gradients(x, y, w, b)
            lines = (w - lr * dw, b - lr * db), (w, b)
            return min(lines, key=lambda line: ((line[0] * x + line[1] - y) ** 2).sum())
            """,
        ),
    ),
)
