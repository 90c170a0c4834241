"""Hidden inputs reach no further than visible ones, so a cap or a guard gets one verdict."""

from dataclasses import replace

import numpy as np
import pytest

from answers import namespace_with
from exercises.declared import each
from fitline.checking.calls import Local
from fitline.checking.judge import judge
from fitline.checking.table import Case, load_table
from solutions.catalogue import exercise
from solutions.span import is_within, span_of
from solutions.tables import hidden_table


def is_right(table, subject):
    return judge(table, subject, explain=False).status == "right"


@pytest.mark.parametrize(
    ("x", "result", "within"),
    [
        ([-1.0, 0.5, 4.0], 7.0, True),
        ([1.0, 4.5], 7.0, False),
        ([-2.5, 1.0], 7.0, False),
        ([0.1, 1.0], 7.0, False),
        ([0.0, 1.0], 7.0, False),
        ([1.0], 7.0, False),
        ([1.0, 2.0], 9.5, False),
        ([1.0, 2.0], -7.0, False),
    ],
)
def test_a_span_bounds_values_sizes_zeros_lengths_and_results(x, result, within):
    def case(x, result):
        return Case((np.array(x),), (np.array(result),))

    span = span_of([case([-2.0, 0.5], 3.0), case([1.0, 2.0, 4.0], 9.0)])
    assert is_within(case(x, result), span) == within


@each("Exercise")
def test_hidden_cases_are_fresh_and_within_the_visible_ones(name):
    """Where no draw fits, the visible case is used again: `edges` have to reach further."""
    visible = load_table(name)
    span = span_of(visible.cases)
    for seed in range(25):
        cases = hidden_table(name, seed).cases
        assert all(is_within(case, span) for case in cases)
        reused = set(map(id, cases)) & set(map(id, visible.cases))
        assert len(reused) <= (0 if visible.edges else len(cases) / 2)


@each("Exercise")
def test_no_result_overflows_where_integers_have_32_bits(name):
    def narrow(value):
        if isinstance(value, list | tuple):
            return type(value)(map(narrow, value))
        whole = isinstance(value, np.ndarray) and value.dtype.kind == "i"
        return value.astype(np.int32) if whole else value

    table = load_table(name)
    cases = tuple(Case(narrow(case.args), case.expected) for case in table.cases)
    assert is_right(replace(table, cases=cases), Local(name, {name: exercise(name).reference}))


@pytest.mark.parametrize("name", ["linear_regression", "loss_history", "train_until_flat"])
@pytest.mark.parametrize(
    "guard",
    [
        "np.mean((w * x + b - y) ** 2) > limit",
        "max(abs(dw), abs(db)) > limit",
        "max(abs(w), abs(b)) > limit",
        "0 < max(abs(dw), abs(db)) < 1 / limit",
    ],
)
def test_a_guard_inside_a_loop_that_passes_the_check_passes_the_hidden_inputs(name, guard):
    source = f"""
def step(x, y, w, b, lr):
    dw, db = gradients(x, y, w, b)
    assert not {guard}
    return w - lr * dw, b - lr * db
"""
    namespace = namespace_with(name, source + exercise(name).source)
    subject = Local(name, namespace)
    namespace["limit"] = 1.0
    while not is_right(load_table(name), subject):  # the tightest guard that gets its ✓
        namespace["limit"] *= 4
        assert namespace["limit"] < 1e9
    assert all(is_right(hidden_table(name, seed), subject) for seed in range(25))
