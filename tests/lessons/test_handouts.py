"""A hand-out holds all that its lesson needs, and no answer to it or to a later lesson."""

import importlib
import inspect
import json
import pkgutil
import re
import zipfile

import pytest

import fitline
import solutions
from autograder.authoring.lessons import answers_in, lesson_ids
from autograder.judge.job import seed_for
from fitline.checking.calls import Local
from fitline.checking.compare import agree
from fitline.checking.table import Table, load_table
from fitline.checking.values import split
from solutions.catalogue import declaration
from solutions.declare import Exercise


def squeezed(text):
    return re.sub(r"\s|\\n", "", text)


def secret_exercises(lesson):
    later = [name for other in lesson_ids() if other >= lesson for name in answers_in(other)]
    return [own for own in map(declaration, later) if isinstance(own, Exercise)]


@pytest.mark.parametrize("lesson", lesson_ids())
def test_it_holds_no_hidden_test_and_no_reference_code(pristine, lesson):
    with zipfile.ZipFile(pristine.root / "handouts" / f"{lesson}.zip") as archive:
        files = {n.removeprefix(f"{lesson}/"): archive.read(n).decode() for n in archive.namelist()}
    assert {
        f"{lesson}.ipynb",
        "requirements.txt",
        "fitline/houses.csv",
        "fitline/houses.md",
    } <= files.keys()
    assert {n[15:-5] for n in files if n.startswith("fitline/tables/")} == set(answers_in(lesson))
    cells = ["".join(cell["source"]) for cell in json.loads(files.pop(f"{lesson}.ipynb"))["cells"]]
    everything = squeezed("".join([*cells, *files.values()]))
    secrets = ["HIDDENTESTS", "BEGINSOLUTION", "hidden_check", "fromsolutions", "importsolutions"]
    secrets += [pristine.secret, str(seed_for(pristine.secret, lesson))]
    secrets += [squeezed(own.body) for own in secret_exercises(lesson)]
    assert [secret for secret in secrets if secret in everything] == []
    # An answer that is spread over several lines shouldn't show most of them either.
    given = squeezed("".join(cell for cell in cells if cell.startswith("def ")))
    for own in secret_exercises(lesson):
        lines = [squeezed(line) for line in own.body.splitlines() if len(squeezed(line)) > 24]
        shown = [line for line in lines if line in everything and line not in given]
        assert 2 * len(shown) <= len(lines), (own.name, shown)


def test_no_function_of_the_helper_answers_an_exercise():
    modules = [
        importlib.import_module(m.name) for m in pkgutil.walk_packages(fitline.__path__, "fitline.")
    ]
    functions = {
        f
        for m in modules
        for f in vars(m).values()
        if inspect.isfunction(f) and f.__module__.startswith("fitline.")
    }
    quiet = [
        f
        for f in functions
        if not re.search(r"plots|explore", f.__module__)
        or f.__annotations__.get("return") is not None
    ]
    assert len(quiet) > 30
    for table in (t for t in map(load_table, solutions.names()) if isinstance(t, Table)):
        args, expected = table.cases[1]
        for function in quiet:
            [outcome] = Local("f", {"f": function}).run([args])
            assert not agree(split(outcome.value, len(expected)), expected), (function, table.name)


def test_every_declaration_belongs_to_exactly_one_lesson():
    assert sorted(name for lesson in lesson_ids() for name in answers_in(lesson)) == sorted(
        solutions.names()
    )
