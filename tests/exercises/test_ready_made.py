"""A library's version of the very thing asked for is refused. Its other tools are welcome."""

import pytest

from answers import graded, namespace_with, verdict_of
from fitline.checking.calls import Local
from solutions.catalogue import exercise

REFUSED = [
    ("normal_equation", "return np.polyfit(x, y, 1)"),
    ("normal_equation", "from numpy import polyfit as f; return f(x, y, 1)"),
    ("normal_equation", "return getattr(np, 'poly' + 'fit')(x, y, 1)"),
    ("normal_equation", "return np.polynomial.polynomial.polyfit(x, y, 1)[::-1]"),
    ("normal_equation", "b, w = np.polynomial.Polynomial.fit(x, y, 1, [-1, 1]); return w, b"),
    ("normal_equation", "import statistics as s; return s.linear_regression(list(x), list(y))"),
    ("line_through", "return np.polyfit([x1, x2], [y1, y2], 1)"),
]
WELCOME = [
    ("normal_equation", "return np.linalg.lstsq(np.c_[x, np.ones(len(x))], y, rcond=None)[0]"),
    ("normal_equation", "return np.linalg.pinv(np.c_[x, np.ones(len(x))]) @ y"),
    ("line_through", "return np.linalg.solve([[x1, 1], [x2, 1]], [y1, y2])"),
    ("predict", "return np.polyval([w, b], x)"),
    (
        "held_out_rmse",
        "return mse(np.polyval(np.polyfit(x_train, y_train, 1), x_test), y_test) ** 0.5",
    ),
]


def verdicts(name, body):
    """From the notebook's check, and from the grader's."""
    source = f"{exercise(name).head}\n    {body}"
    subject = Local(name, namespace_with(name, source))
    found = verdict_of(name, source), graded(name, subject, seed=1)
    return {(verdict.status, verdict.mistake) for verdict in found}


@pytest.mark.parametrize(("name", "body"), REFUSED)
def test_a_ready_made_version_is_refused_under_any_name(name, body):
    assert verdicts(name, body) == {("wrong", "ready-made")}


@pytest.mark.parametrize(("name", "body"), WELCOME)
def test_a_general_tool_is_accepted(name, body):
    assert verdicts(name, body) == {("right", "")}
