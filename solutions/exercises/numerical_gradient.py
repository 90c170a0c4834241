"""Lesson 03: a gradient measured by central differences."""

from collections.abc import Callable, Iterator

import numpy as np

from fitline.checking.values import Args, Polynomial
from solutions.declare import Exercise, Form, Mistake
from solutions.inputs import number, parameter


def numerical_gradient(
    f: Callable[[float, float], float], w: float, b: float, h: float = 1e-5
) -> tuple[float, float]:
    """(dw, db): the slopes of f(w, b), each measured from h below the point to h above it."""
    dw = (f(w + h, b) - f(w - h, b)) / (2 * h)
    db = (f(w, b + h) - f(w, b - h)) / (2 * h)
    return dw, db


def _curved(rng: np.random.Generator) -> Polynomial:
    """On a quadratic every h gives the same answer, and without mixed terms w can't affect db."""
    return Polynomial(tuple((number(rng, 1, 3, 1), i, j) for i, j in ((3, 1), (1, 3), (2, 0))))


def inputs(rng: np.random.Generator) -> Iterator[Args]:
    for _ in range(4):
        yield _curved(rng), parameter(rng), parameter(rng), number(rng, 0.11, 0.45)
    yield _curved(rng), number(rng, 1.2, 3), number(rng, 1.2, 3)
    # So sharply curved that the result is a multiple of h², which shows what the default h is.
    yield Polynomial(((1e10, 3, 0), (2e10, 0, 3))), 0.0, 0.0


def _both(formula: str) -> Form:
    """Another formula for both slopes, in terms of `at(t)`: f with one parameter nudged by t."""
    return {
        "(f(w + h, b) - f(w - h, b)) / (2 * h)": f"(lambda at: {formula})(lambda t: f(w + t, b))",
        "(f(w, b + h) - f(w, b - h)) / (2 * h)": f"(lambda at: {formula})(lambda t: f(w, b + t))",
    }


def _before(name: str, line: str) -> Form:
    return {f"    {name} = ": f"    {line}\n    {name} = "}


_USUAL_H = (1e-5, 1e-4, 1e-6, 1e-3, 1e-2, 1e-7, 0.1)

DECLARATION = Exercise(
    numerical_gradient,
    returns=("dw", "db"),
    example=(Polynomial(((1, 2, 1), (1, 0, 2))), 3.0, 2.0, 0.5),
    inputs=inputs,
    edges=(
        (Polynomial(((1.0, 3, 0),)), 0.5, 1.0, 0.25),  # only db is 0
        (Polynomial(((1.0, 0, 3),)), 2.0, 0.01, 1.0),  # only dw is 0
        (Polynomial(((5.0, 2, 0), (4.0, 1, 1))), 2800.0, -435.0, 0.5),
        (Polynomial(((5.0, 2, 0), (4.0, 1, 1))), -2800.0, 435.0, 0.01),
    ),
    ready_made=("scipy.approx_fprime",),
    hints=(
        "`f` is a function, so you can call it: `f(3, 2)` is its value at $w = 3$, $b = 2$. "
        "You need four values in all.",
        "For `dw`, keep $b$ where it is and call `f` once on each side of $w$. For `db`, go back "
        "to the original $w$ and do the same to $b$.",
        "A slope is rise over run. The two points are $2h$ apart, and both the rise and the run "
        "need brackets of their own.",
    ),
    mistakes=(
        Mistake(
            "forward-difference",
            "It compares the point itself with one h above it. A central difference goes h to "
            "each side, which is far more accurate.",
            {"f(w - h, b)": "f(w, b)", "f(w, b - h)": "f(w, b)", "(2 * h)": "h"},
            {"f(w - h, b)) / (2 * h)": "f(w, b)) / h"},
            {"f(w, b - h)) / (2 * h)": "f(w, b)) / h"},
            common=True,
        ),
        Mistake(
            "divides-by-h",
            "The rise is divided by h, but the two points are 2h apart.",
            {"(2 * h)": "h"},
            {"h, b)) / (2 * h)": "h, b)) / h"},
            {"b - h)) / (2 * h)": "b - h)) / h"},
            common=True,
        ),
        Mistake(
            "precedence-2-times-h",
            "The rise is divided by 2 and then multiplied by h. Python works through `/` and `*` "
            "from left to right, so the whole run needs brackets.",
            {"(2 * h)": "2 * h"},
            {"h, b)) / (2 * h)": "h, b)) / 2 * h"},
            {"b - h)) / (2 * h)": "b - h)) / 2 * h"},
            common=True,
        ),
        Mistake(
            "sign-flipped",
            "The subtraction is the wrong way round. The rise is the value above the point minus "
            "the value below it.",
            {"dw = ": "dw = -1 * ", "db = ": "db = -1 * "},
            {"dw = ": "dw = -1 * "},
            {"db = ": "db = -1 * "},
            common=True,
        ),
        Mistake(
            "backward-difference",
            "It compares the point itself with one h below it. A central difference goes h to "
            "each side, which is far more accurate.",
            {"f(w + h, b)": "f(w, b)", "f(w, b + h)": "f(w, b)", "(2 * h)": "h"},
        ),
        Mistake(
            "one-side-only",
            "It divides by 2h, but one of its two points is the unmoved point itself. Go h to "
            "each side: taking h off a value that is already nudged only brings it back.",
            {"f(w - h, b)": "f(w, b)", "f(w, b - h)": "f(w, b)"},
            {"f(w + h, b)": "f(w, b)", "f(w, b + h)": "f(w, b)"},
            {"f(w - h, b)": "f(w, b)"},
            {"f(w, b - h)": "f(w, b)"},
        ),
        Mistake(
            "nudge-halved",
            "The points are h/2 to each side. Here they are a whole h to each side.",
            _before("dw", "h = h / 2"),
            _both("(at(h / 2) - at(-h / 2)) / (2 * h)"),
        ),
        Mistake(
            "nudge-doubled",
            "A point is 2h away. Each is h from the centre; 2h is the distance between the two.",
            _before("dw", "h = 2 * h"),
            _both("(at(2 * h) - at(-2 * h)) / (2 * h)"),
            _both("(at(2 * h) - at(0)) / (2 * h)"),
            _both("(at(h) - at(-2 * h)) / (2 * h)"),
        ),
        Mistake(
            "numerator-missing-brackets",
            "Only the second value of `f` is divided. Subtract first: the rise needs brackets.",
            _both("at(h) - at(-h) / (2 * h)"),
            _both("at(h) - at(-h) / 2 * h"),
            {"(f(w + h, b) - f(w - h, b))": "f(w + h, b) - f(w - h, b)"},
            {"(f(w, b + h) - f(w, b - h))": "f(w, b + h) - f(w, b - h)"},
        ),
        Mistake(
            "not-divided-by-h",
            "The rise is never divided by the run, so this is a change in `f` and not a slope.",
            {" / (2 * h)": ""},
            {"(2 * h)": "2"},
        ),
        Mistake(
            "wrong-run",
            "The rise is right, but it isn't divided by the distance between the points, 2h.",
            *({"(2 * h)": run} for run in ("h**2", "(2 + h)", "2**h", "(h / 2)", "(4 * h)")),
            {"(2 * h)": "(2 * h**2)"},
            {"/ (2 * h)": "* (2 * h)"},
        ),
        Mistake(
            "values-added",
            "The two values of `f` are added. The rise is their difference.",
            {") - f(": ") + f("},
        ),
        Mistake(
            "same-point-twice",
            "A slope is always 0, as when `f` is called twice at the same point. Check that one "
            "call goes above the point and the other below.",
            {"w - h": "w + h", "b - h": "b + h"},
            {"w - h": "w + h"},
            {"b - h": "b + h"},
        ),
        Mistake(
            "nudges-both-at-once",
            "`w` and `b` are nudged together, which mixes their slopes. Nudge one and hold the "
            "other still.",
            _both("(f(w + h, b + h) - f(w - h, b - h)) / (2 * h)"),
            _both("(f(w + h, b + h) - f(w, b)) / h"),
            {"f(w + h, b)": "f(w + h, b + h)", "f(w - h, b)": "f(w - h, b - h)"},
            {"f(w, b + h)": "f(w + h, b + h)", "f(w, b - h)": "f(w - h, b - h)"},
        ),
        Mistake(
            "nudge-not-undone",
            "One parameter is still nudged while the other's slope is measured. Both slopes "
            "belong to the original point, so leave `w` and `b` as they are.",
            _before("db", "w = w - h"),
            _before("db", "w = w + h"),
            {"h, b)": "h, b + h)"},
            {"h, b)": "h, b - h)"},
            """
            here = f(w, b)
            return (f(w + h, b) - here) / h, (f(w + h, b + h) - here) / h
            """,
        ),
        Mistake(
            "nudges-same-parameter",
            "Both results are the slope for the same parameter. `dw` nudges `w`; `db` nudges `b`.",
            {"return dw, db": "return dw, dw"},
            {"return dw, db": "return db, db"},
        ),
        Mistake(
            "nudges-mixed-up",
            "In one of the slopes, one call nudges `w` and the other nudges `b`. The two calls of "
            "a pair move the same parameter.",
            {"f(w, b - h)": "f(w - h, b)"},
            {"f(w, b + h)": "f(w + h, b)"},
            {"f(w - h, b)": "f(w, b - h)"},
        ),
        Mistake(
            "f-arguments-swapped",
            "`f` is called with `b` first. It always takes `w` first, whichever one is nudged.",
            {"f(w, b + h)": "f(b + h, w)", "f(w, b - h)": "f(b - h, w)"},
            _before("dw", "f = lambda w, b, f=f: f(b, w)"),
        ),
        Mistake(
            "other-parameter-zero",
            "While one parameter is nudged, the other is set to 0. Hold it at its given value.",
            {"h, b)": "h, 0)", "f(w, b": "f(0, b"},
        ),
        Mistake(
            "nudges-the-result",
            "h is added to what `f` returns. It has to go on the parameter, inside the call.",
            _both("((at(0) + h) - (at(0) - h)) / (2 * h)"),
        ),
        Mistake(
            "relative-nudge",
            "The nudge grows with the parameter. Here it is simply h, whatever `w` and `b` are.",
            {
                "w + h": "w + w * h",
                "w - h": "w - w * h",
                "b + h": "b + b * h",
                "b - h": "b - b * h",
            },
            """
            dw = (f(w + w * h, b) - f(w - w * h, b)) / (2 * h * w)
            db = (f(w, b + b * h) - f(w, b - b * h)) / (2 * h * b)
            return dw, db
            """,
        ),
        Mistake(
            "second-difference",
            "This measures how `f` bends, from three points. A slope needs only the outer two.",
            _both("(at(h) - 2 * at(0) + at(-h)) / h**2"),
            _both("(at(h) - 2 * at(0) + at(-h)) / (2 * h)"),
        ),
        Mistake(
            "five-point-formula",
            "This is a higher-order formula, with four points for each slope. The exercise asks "
            "for the central difference, with two.",
            _both("(8 * (at(h) - at(-h)) - at(2 * h) + at(-2 * h)) / (12 * h)"),
        ),
        Mistake(
            "hard-coded-h",
            "A fixed number is used where `h` should be. Use the `h` that is passed in, both to "
            "nudge and to divide.",
            *(_before("dw", f"h = {h}") for h in _USUAL_H),
            _before("db", "h = 1e-5"),
            {"(2 * h)": "2e-5"},
            {"+ h": "+ 1e-5", "- h": "- 1e-5"},
            {"+ h": "+ 1", "- h": "- 1"},
        ),
        Mistake(
            "wrong-default",
            "It is right when `h` is given, and wrong when `h` is left out. Keep the default in "
            "the `def` line as it was.",
            *(_before("dw", f"h = {h} if h == 1e-5 else h") for h in (*_USUAL_H[1:], 1e-8, 1e5)),
        ),
    ),
)
