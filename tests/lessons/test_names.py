"""A lesson's own cells share one namespace with the student's helpers, and leave them alone."""

import builtins
import symtable

import pytest

import solutions
from autograder.authoring.lessons import lesson_ids, read_lesson

pytestmark = pytest.mark.parametrize("lesson", lesson_ids())

# The only single words that a lesson may bind: the data, counters, and words that name no
# calculation or setting. Any other name says whose value it is, as `run_loss` does.
PLAIN_WORDS = """
    size price sqft above basement latitude bands contenders i j _ name few started halfway finished
    down across before after box old new derived measured together ends taken problem routes found
    timings narrowness places here there between
"""
# A name made of these words alone, such as `slope_w` or `one_epoch`, is as general as one of them.
GENERAL_WORDS = """
    a abs absolute activation all alpha average b backward batch batches bias c calc change compute
    cost count d db descend dw epoch epochs eps error errors f fit forward g get grad
    gradient gradients h hat hidden history house k layer learning line loss losses lr m max mean
    min miss misses model mse my n new norm num old one output pass pred predict prediction
    predictions rate residual residuals root scale score single slope slopes square squared std
    step steps sum the tol total train update v w weight weights x y
"""


def names_bound_by(lesson):
    """Outside functions, and after the locked cells, which run before any of the student's."""
    cells = [b.text for b in read_lesson(lesson) if b.kind == "code" and not b.markers]
    symbols = symtable.symtable("\n".join(cells), lesson, "exec").get_symbols()
    return {s.get_name() for s in symbols if s.is_assigned() or s.is_imported()}


def test_no_cell_binds_a_name_that_a_student_might_give_a_helper(lesson):
    names = names_bound_by(lesson)
    assert "price" in names
    words = {name: set(name.lower().split("_")) for name in names - set(PLAIN_WORDS.split())}
    general = set(GENERAL_WORDS.split())
    assert [name for name, own in words.items() if len(own) == 1 or own <= general] == []


def test_no_cell_rebinds_a_builtin_or_an_exercise(lesson):
    assert not names_bound_by(lesson) & {*dir(builtins), *solutions.names()}
