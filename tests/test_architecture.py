"""Imports point one way, and the student's side runs anywhere."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

import autograder
import fitline
import solutions

POSIX_ONLY = {"fcntl", "grp", "posix", "pty", "pwd", "resource", "signal", "termios", "tty"}
# A submission flows this way, and each stage knows only those before it.
STAGES = ["notebooks", "reading", "sandbox", "judge", "gradebook", "outputs"]


def imports(folder):
    found = set()
    for path in Path(folder).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                found.update(alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                found.add(node.module)
    return found


def packages(package):
    return {name.partition(".")[0] for name in imports(package.__path__[0])}


def test_the_helper_needs_only_what_a_hand_out_requires():
    allowed = {
        "fitline",
        "numpy",
        "matplotlib",
        "mpl_toolkits",
        "PIL",
        "ipywidgets",
        "anywidget",
        "IPython",
        "traitlets",
    }
    assert packages(fitline) - sys.stdlib_module_names <= allowed
    assert not packages(fitline) & POSIX_ONLY


def test_solutions_know_the_helper_but_not_the_grader():
    assert packages(solutions) - sys.stdlib_module_names == {"fitline", "numpy", "solutions"}


@pytest.mark.parametrize("stage", STAGES)
def test_a_stage_imports_no_later_one(stage):
    later = {*STAGES[STAGES.index(stage) + 1 :], "pipeline", "workers", "cli", "plugins"}
    used = {
        name.split(".")[1]
        for name in imports(Path(autograder.__path__[0], stage))
        if name.startswith("autograder.")
    }
    assert not used & later


def test_the_process_that_forks_student_code_never_loads_solutions():
    code = "import sys, autograder.sandbox.zygote; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    ).stdout
    assert not [
        name for name in loaded.split() if name.startswith(("solutions", "nbformat", "nbgrader"))
    ]
