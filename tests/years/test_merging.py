"""The three-way merge takes Fitline's changes and keeps the instructor's."""

import random
from copy import deepcopy

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from autograder.authoring.expansion import source_notebook
from autograder.authoring.merging import Merge
from autograder.authoring.stock import stock_of


def cells(text):
    """`a` is a text cell and `a'` a rewording of it. `X2` is a graded cell worth 2."""
    made = []
    for word in text.split():
        words = " ".join(f"{word[0]}{number}" for number in range(20))
        made.append(new_markdown_cell(f"{word.rstrip('0123456789')} {words}"))
        if word[0].isupper():
            made[-1].metadata["nbgrader"] = {"grade_id": word[0], "points": int(word[-1])}
    return made


def merged(base, mine, new, questions=()):
    notebook, conflicts = Merge(stock_of(base), new_notebook(cells=mine), new).result(questions, ())
    return notebook.cells, conflicts


def shown(cell):
    return cell.source.split()[0] + str(cell.metadata.get("nbgrader", {}).get("points", ""))


@pytest.mark.parametrize(
    ("base", "mine", "new", "expected", "conflicts"),
    [
        ("a b c", "a' b c", "a b c+", "a' b c+", 0),
        ("a b c", "a b' c", "a b+ c", "a b' c", 1),
        ("a b c", "a b+ c", "a b+ c", "a b+ c", 0),
        ("a b c", "a c", "a b c+", "a c+", 0),
        ("a b c", "a c", "a b+ c", "a c", 1),
        ("a b c", "a b c", "a c", "a c", 0),
        ("a b c", "a b' c", "a c", "a b' c", 1),
        ("a b c", "a m b' c", "a n b+ c", "a m n b' c", 1),
        ("a b c", "a b c m", "a b c n", "a b c m n", 0),
        ("a b c d", "b c d a", "a+ b c d", "b c d a+", 0),
        ("a b c d", "b c d a'", "a+ b c d", "b c d a'", 1),
        ("a b c d", "a' b m c d", "b c d a", "b m c d a'", 0),
        ("a b c d", "a d", "a b n c d", "a d", 1),
        ("a b c", "a c", "a z c", "a c", 1),
        ("a X2", "a X5", "a X+2", "a X+5", 0),
        ("a X2", "a X'2", "a X3", "a X'3", 0),
        ("a X2", "a X5", "a X3", "a X5", 1),
        ("a X2", "a X5", "a", "a X5", 1),
        ("a", "a X'1", "a X2", "a X'1", 1),
    ],
)
def test_each_side_keeps_what_only_it_changed(base, mine, new, expected, conflicts):
    result, found = merged(cells(base), cells(mine), cells(new))
    assert ([*map(shown, result)], len(found)) == (expected.split(), conflicts)
    assert [*map(shown, merged(cells(base), result, cells(new))[0])] == expected.split()


@pytest.mark.parametrize(
    "mine",
    [["old = 2", "print(old)"], ["old = 1", "print(old, 2)"], ["old = 1", "print(old)", "old + 1"]],
)
def test_a_renamed_variable_is_not_taken_by_halves(mine):
    versions = (["old = 1", "print(old)"], mine, ["new = 1", "print(new)"])
    result, conflicts = merged(*([*map(new_code_cell, sources)] for sources in versions))
    assert ([cell.source for cell in result], len(conflicts)) == (mine, 2)


def test_a_notebook_without_cell_ids_stays_valid():
    master = new_notebook(cells=cells("a b"))
    master.nbformat_minor = 4
    for cell in master.cells:
        del cell["id"]
    notebook, _ = Merge(stock_of(cells("a b")), master, cells("a+ n b")).result((), ())
    nbformat.validate(notebook)
    assert [*map(shown, notebook.cells)] == ["a+", "n", "b"]


@pytest.mark.parametrize("seed", range(15))
def test_no_edit_to_a_real_lesson_is_lost_and_every_other_mend_arrives(seed):
    rng, base = random.Random(seed), source_notebook("02-mse", seed=0).cells
    mine, new, places = deepcopy(base), deepcopy(base), range(len(base))
    edited, deleted, mended = (set(rng.sample(places, size)) for size in (10, 3, 15))
    deleted = {i for i in deleted if base[i].cell_type == "markdown"}
    for i in places:
        mine[i].id = f"saved-{i}"
        if i in edited:
            mine[i].source += "\n# mine"
        if i in mended:
            new[i].source, new[i].id = new[i].source + "\n# mended", f"mended-{i}"
    expected = [(mine if i in edited else new)[i].source for i in places if i not in deleted]
    mine = [mine[i] for i in places if i not in deleted]
    for _ in range(3):
        own, place = new_markdown_cell(f"Ours, {rng.random()}"), rng.randrange(len(mine))
        mine.insert(place, own)
        expected.insert(place, own.source)
    result, conflicts = merged(base, mine, new)
    assert [cell.source for cell in result] == expected
    assert len(conflicts) == len(mended & (edited | deleted))
